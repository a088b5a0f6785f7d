import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { replay, type WorldOptions } from '../../../../src/index.ts';
import { examineContent } from '../../../../src/main/content/load/load.ts';
import { templateSchema } from '../../../../src/main/content/schema/templates.ts';
import { clientFor, loadWithStore } from '../../../../src/main/database/content.ts';
import { NO_CONTENT } from '../../../../src/main/database/protocol.ts';
import { formatRoleReports } from '../../../../src/main/tools/cli/role-reports.ts';
import { dataPath, hasData } from '../../../support/shared-data.ts';
import { only, stage } from '../../../support/world.ts';
import { brief, folderOf, SPAWN } from '../load/support.ts';
import { modOf, single, variant } from './support.ts';

const pointOf = (template: string) => [{ name: 'Den', template, at: [0, 64, 0] }] as WorldOptions['spawnPoints'];
const arrive = { type: 'join', player: 'ann', at: [4, 64, 0] } as const;

test.each([
  ['Aggressive', ['Elk', 'Hen']],
  ['Neutral', ['Hen', 'Lynx']],
  ['Passive', ['Elk', 'Lynx']],
])('suppressing %s leaves %j', async (temper, left) => {
  const roles = {
    Lynx: variant('Template_Predator'),
    Elk: variant('Template_Animal_Neutral'),
    Hen: variant('Template_Livestock'),
  };
  const names = Object.keys(roles);
  const { step, run, seen } = await stage({
    assets: modOf({ roles }),
    rules: {
      markers: Object.fromEntries(names.map((Name) => [Name, { NPCs: [{ Name }] }])),
      suppression: { Camp: { SuppressionRadius: 50, SuppressedGroups: [temper], SuppressSpawnMarkers: true } },
    },
    markers: names.map((rule, i) => ({ name: rule, rule, at: [i * 8, 64, 20] })),
    suppressors: [{ name: 'Fire', rule: 'Camp', at: [0, 64, 20] }],
  });
  await step(arrive);
  await run(60);
  expect(
    seen('spawned')
      .map(({ template }) => template)
      .toSorted(),
  ).toEqual(left);
});

test('a changed role is reloaded, and a snapshot and a recording carry on with it', async () => {
  const lynx = (MaxHealth: number) => variant('Template_Predator', { MaxHealth, DropList: 'Pelts', Appearance: 'Cat' });
  const Container = { Type: 'Multiple', MinCount: 2, MaxCount: 5, Containers: [single('Pelt'), single('Claw', 50)] };
  const options = {
    assets: modOf({ roles: { Lynx: lynx(30) }, drops: { Pelts: { Container } } }),
    spawnPoints: pointOf('Lynx'),
  };
  const { world, step, run, seen } = await stage(options);
  const recording = join(folderOf({}), 'run.rec');
  const recorder = await world.record(recording);
  await step(arrive);
  const { creature } = seen('spawned')[0];
  expect(world.creature(creature)).toMatchObject({ maxHealth: 30, data: { appearance: 'Cat' } });

  writeFileSync(join(options.assets, 'Server/NPC/Roles/Beasts/Lynx.json'), JSON.stringify(lynx(90)));
  await world.reload();
  await run(40);
  expect(world.creature(creature)).toMatchObject({ maxHealth: 90, state: 'combat' });

  const copy = await stage({ ...options, restore: await world.save() });
  const kill = { type: 'hit', by: 'ann', creature, damage: 90 } as const;
  const events = await step(kill);
  expect(only(events, 'loot')[0].items.length).toBeGreaterThan(1);
  expect(await copy.step(kill)).toEqual(events);
  expect(copy.world.hash()).toBe(world.hash());
  await recorder.stop();
  expect(await replay(recording, { threads: 0 })).toMatchObject({ matches: true, hash: world.hash() });
});

test("a store's row changes a role only in the columns that are not at their default", async () => {
  const store = join(folderOf({}), 'realm.db');
  const client = clientFor({ store })!;
  const row = templateSchema.parse({ speedRun: 9 });
  await client.call((calls) => calls.writeContent({ ...NO_CONTENT, templates: [['Lynx', row]] }));
  await client.close();
  const assets = modOf({ roles: { Lynx: variant('Template_Predator', { MaxHealth: 61, MaxSpeed: 7 }) } });
  const { options, roleReports } = await loadWithStore({ assets, store });
  expect(options.templates.Lynx).toMatchObject({ health: 61, speedRun: 9 });
  expect(roleReports[0].overridden).toEqual(['speedRun']);
});

test('a shark spawns in the sea and stays under water, and a bird flies at its height', async () => {
  const roles = {
    Shark: variant('Template_Swimming_Aggressive', { WanderRadius: 20 }),
    Gull: variant('Template_Birds_Passive', { WanderRadius: 20, MinHeightOverGround: 8, MaxHeightOverGround: 12 }),
  };
  const coast = (Id: string) => ({ Environments: ['Coast'], NPCs: [{ Id, Weight: 1 }] });
  const { world, step, run, seen } = await stage({
    assets: modOf(
      { roles },
      { [`${SPAWN}/World/Sea.json`]: coast('Shark'), [`${SPAWN}/World/Sky.json`]: coast('Gull') },
    ),
    terrain: {
      min: [0, 0],
      max: [96, 96],
      environment: 'Coast',
      patches: [{ min: [48, 0], max: [96, 96], floor: 58, fluid: { tag: 'Water', depth: 6 } }],
    },
    worldSpawns: { everySeconds: 1, minPlayerDistance: 4 },
  });
  await step({ ...arrive, at: [30, 64, 48] });
  await run(600);
  const all = (role: string) =>
    seen('spawned').flatMap(({ template, creature, at }) =>
      template === role ? { from: at, to: world.creature(creature)!.at } : [],
    );
  const places = all('Shark').flatMap(({ from, to }) => [from, to]);
  expect(places.filter(([x, y]) => x < 48 || y < 58 || y >= 64)).toEqual([]);
  expect(all('Shark').some(({ from, to }) => Math.abs(from[0] - to[0]) > 2)).toBe(true);
  expect(all('Gull').length).toBeGreaterThan(0);
  expect(all('Gull').filter(({ to: [, y] }) => y < 66 || y > 77)).toEqual([]);
  expect(all('Gull').some(({ from, to }) => Math.abs(from[0] - to[0]) > 2)).toBe(true);
});

describe.skipIf(!hasData('hytale-roles'))('real mods', () => {
  const [birds, relics, undead] = [
    'Antikyth+Te-Whenua-o-Aotearoa',
    'BoxxedDev+FallenRelics',
    'Darthsae+MementoMori',
  ].map((mod) => dataPath('hytale-roles', mod));
  const SKELETON = 'Skeleton_Forgotten_Nytha_Fifth_Regiment';

  test.each([
    [birds, 'Te_Whenua_Kaakaapoo', { health: 38, speedRun: 6, roamRadius: 12, whenHit: 'flee', groups: ['Neutral'] }],
    [
      relics,
      'Defensive_Bot',
      { health: 500, speedRun: 10, attackIntervalMs: 1750, maxChaseDistance: 60, attacksPlayers: false },
    ],
    [undead, 'Spectre', { health: 200, attackDamage: 45, attackRange: 3.5, detectionRange: 8 }],
    [undead, `${SKELETON}_Mage_Wander`, { health: 250, roamRadius: 7, attackRange: 15, groups: ['Aggressive'] }],
    [undead, `${SKELETON}_Soldier_Patrol`, { health: 250, roamRadius: 3 }],
    [undead, 'Forgotten_Nytha_Merchant', { health: 50, speedRun: 5, groups: ['Neutral'] }],
    [undead, 'Goblin_Elite_Scavenger_Sword', { health: 125, groups: ['Aggressive'] }],
    [undead, 'Servas', { health: 74, whenHit: 'fight', groups: ['Neutral'] }],
  ])('%#: %s has %s', async (assets, role, fields) => {
    expect((await examineContent({ assets })).options.templates[role]).toMatchObject(fields);
  });

  test("the role that refers to itself draws the only warning, and the game's base that is left out one note", async () => {
    const { errors, warnings, notes } = await examineContent({ assets: [birds, relics, undead] });
    expect(brief([...errors, ...warnings])).toEqual(['cycle Reference']);
    expect(notes.filter(({ message }) => message.includes('Template_Goblin_Scavenger'))).toHaveLength(1);
  });

  test('a spectre attacks for its damage and drops its loot, and a kākāpō leaves a player alone', async () => {
    const spawnPoints = ['Spectre', 'Te_Whenua_Kaakaapoo'].map((name) => ({ ...pointOf(name)![0], name }));
    const { step, run, seen } = await stage({ assets: [birds, undead], spawnPoints });
    await step(arrive);
    await run(100);
    const { creature } = seen('spawned').find(({ template }) => template === 'Spectre')!;
    expect(new Set(seen('attack').map((attack) => `${attack.creature} ${attack.damage}`))).toEqual(
      new Set([`${creature} 45`]),
    );
    await step({ type: 'hit', by: 'ann', creature, damage: 200 });
    expect(seen('loot')[0].items[0].item).toBe('Ingredient_Spectral_Remnant');
  });

  test('check says what was read, assumed and left out', async () => {
    expect(formatRoleReports((await examineContent({ assets: birds })).roleReports)).toEqual([
      'Role Te_Whenua_Kaakaapoo, made from Template_Animal_Neutral',
      '    read: health 38, speedRun 6, roamRadius 12, loot Te_Whenua_Drop_Kaakaapoo, data Te_Whenua_Kaakaapoo',
      expect.stringMatching(
        /^ {4}assumed: Neutral \(as Template_Animal_Neutral\), .*no AttitudeGroup \(Prey is in no pack\)/,
      ),
      expect.stringMatching(/^ {4}left out: FlockArray, LovedItems, /),
    ]);
  });
});
