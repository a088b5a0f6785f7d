import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ContentError } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';
import { folderOf } from '../../content/load/support.ts';
import { beaconWorld, HERE, join, kill, markerWorld, move, oneChunk, STILL, TEMPLATES, wildWorld } from './support.ts';

const wild = (Id: string, fields: object = {}) => ({ Environments: ['Env_Forest'], NPCs: [{ Id, ...fields }] });

describe.each([0, 2])('on %i workers', (threads) => {
  test('a saved file takes effect, and a broken one changes nothing', async () => {
    const file = 'Server/NPC/Spawn/World/R.json';
    const assets = folderOf({ [file]: wild('Wolf') });
    const worldSpawns = { perChunk: 100, everySeconds: 1 };
    const { world, run } = await stage({ threads, assets, templates: TEMPLATES, terrain: oneChunk(), worldSpawns });
    const next = async () => only(await run(20), 'spawned').map(({ template }) => template);
    expect(await next()).toEqual(['Wolf']);

    writeFileSync(`${assets}/${file}`, JSON.stringify(wild('Deer', { Weight: -1 })));
    const hash = world.hash();
    await expect(world.reload({ templates: { Wolf: { health: 1 } } })).rejects.toThrow(ContentError);
    expect(world.hash()).toBe(hash);
    expect(await next()).toEqual(['Wolf']);

    writeFileSync(`${assets}/${file}`, JSON.stringify(wild('Elk', { SpawnBlockSet: 'Soil' })));
    await world.reload();
    expect(await next()).toEqual(['Elk']);
    expect(world.warnings.map(({ code }) => code)).toContain('unknown-role');
    expect(world.creatures().map(({ health }) => health)).toEqual([100, 100, 100]);
  });

  test('rules come and go, and creatures stay', async () => {
    const { world, run } = await wildWorld({}, { threads, worldSpawns: { perChunk: 100 } });
    await run(20);
    await world.reload({ rules: {} });
    expect(await run(40)).toEqual([]);
    await world.reload({ rules: { world: { New: wild('Yak') } }, templates: { Yak: { health: 7 } } });
    expect(await run(20)).toMatchObject([{ rule: 'New' }]);
    expect(world.creatures()).toMatchObject([
      { template: 'Wolf', health: 100 },
      { template: 'Yak', health: 7 },
    ]);
  });
});

test('reloading the same content in mid-tick changes no event and no hash', async () => {
  const play = async (reloads: boolean) => {
    const rule = { MaxSpawnedNPCs: 5, NPCIdleDespawnTime: 4 };
    const { world, step, run, events } = await beaconWorld(rule, { templates: { Wolf: {} } });
    await step(join());
    await run(90);
    await Promise.all([run(), reloads && world.reload()]);
    await run(90);
    return [events, world.hash()];
  };
  expect(await play(true)).toEqual(await play(false));
});

test('a timer that is running keeps its length, and the next has the new one', async () => {
  const { world, step, until } = await markerWorld();
  await step(join());
  await step(kill('m'));
  await world.reload({ templates: { Wolf: { ...STILL, respawnTimerMs: 500 } } });
  expect((await until('spawned')).tick).toBe(62);
  await step(kill('m'));
  expect((await until('spawned')).tick).toBe(73);
});

test('a changed template reaches the living: the whole stay whole, and the wounded keep their health', async () => {
  const spawnPoints = [{ name: 'den', template: 'Wolf', at: HERE, count: 2 }];
  const { world, step, run } = await stage({ templates: TEMPLATES, spawnPoints });
  await run();
  await step({ type: 'hit', creature: 1, damage: 30 });
  await world.reload({ templates: { Wolf: { health: 200, roamRadius: 10 } } });
  expect(world.creatures()).toMatchObject([{ health: 70, maxHealth: 200 }, { health: 200 }]);
  await run(400);
  expect(world.creature(2)?.at).not.toEqual(HERE);
});

test('a removed template still serves its spawn point, but nothing new', async () => {
  const { world, step, run, until } = await stage({
    templates: TEMPLATES,
    spawnPoints: [{ name: 'den', template: 'Wolf', at: HERE }],
  });
  await run();
  await world.reload({ templates: {} });
  expect(await step({ type: 'spawn', template: 'Wolf', at: HERE })).toMatchObject([{ reason: 'unknown' }]);
  await step(kill('den'));
  expect(await until('spawned')).toMatchObject({ template: 'Wolf' });
});

test('a marker whose rule is removed wakes its creature, and carries on if the rule comes back', async () => {
  const { world, step, run, until } = await markerWorld();
  await step(join());
  await step(move([100, 64, 0]));
  await world.reload({ rules: {} });
  await run();
  expect(world.creature(1)?.state).toBe('idle');
  await step(move(HERE), kill('m'));
  expect(only(await run(100), 'spawned')).toEqual([]);
  await world.reload({ rules: { markers: { R: { NPCs: [{ Id: 'Deer' }] } } } });
  expect(await until('spawned')).toMatchObject({ source: 'm', template: 'Deer' });
});

test('an automatic beacon whose rule is removed goes with its last creature', async () => {
  const { world, step, run } = await beaconWorld({}, { autoBeacons: true, beacons: [], limits: { sources: 1 } });
  const place = () => step({ type: 'place', spawnPoint: { name: 'den', template: 'Deer', at: HERE } });
  await step(join());
  await run(30);
  await world.reload({ rules: {} });
  expect(await place()).toMatchObject([{ reason: 'limit' }]);
  await step({ type: 'despawn', creature: 1 });
  expect(await place()).toMatchObject([{ type: 'spawned' }]);
});

test('a new ExclusionRadius applies to a marker that is already occupied', async () => {
  const rule = { NPCs: [{ Id: 'Wolf' }] };
  const { world, step } = await markerWorld();
  await step(join());
  await world.reload({ rules: { markers: { R: { ...rule, ExclusionRadius: 100 }, Plain: rule } } });
  expect(await step({ type: 'place', marker: { name: 'n', rule: 'Plain', at: [30, 64, 0] } })).toEqual([]);
  expect(world.stats().refusals).toEqual({ Plain: { exclusion: 1 } });
});

test('a new Despawn reaches the creatures that are already there', async () => {
  const { world, run } = await wildWorld();
  await run(40);
  await world.reload({
    rules: { world: { R: { ...wild('Wolf'), DayTimeRange: [0, 1], Despawn: { DayTimeRange: [6, 18] } } } },
  });
  expect(await run(20)).toMatchObject([{ reason: 'time' }, { reason: 'time' }]);
});
