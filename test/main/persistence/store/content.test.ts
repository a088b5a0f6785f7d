import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseWorldFile } from '../../../../dist/main/content/load/world-file.js';
import { templateSchema } from '../../../../dist/main/content/schema/templates.js';
import { MIGRATIONS } from '../../../../dist/main/database/worker/migrations.js';
import { importWorld } from '../../../../dist/main/tools/cli/import.js';
import { AT, grant, kill, LAIR, onBoth, open, query, spawnTicks, tempFolder } from './support.ts';

/** No field has its default. */
const DRAKE = {
  moves: ['walk', 'fly'],
  flyHeight: [2, 6],
  width: 2,
  avoids: ['Water'],
  experience: 2 ** 40,
  respawnTimerMs: 86_400_000_000,
  bodyRemoveTimerMs: 5,
  health: 7,
  speedWalk: 0.1,
  speedRun: 6.5,
  speedSwim: 0,
  roamRadius: 3,
  height: 2.5,
  stepHeight: 2,
  dropHeight: 4,
  script: 'patrol',
  detectionRange: 0,
  maxChaseDistance: 9,
  attackRange: 2,
  attackDamage: 3,
  attackIntervalMs: 4,
  spellIds: ['fire'],
  whenHit: 'flee',
  fleeBelow: 0.3,
  helpRange: 5,
  radius: 0.5,
  groups: ['Drakes'],
  hostileTo: ['Drakes'],
  attacksPlayers: false,
  loot: [{ item: 'scale', chance: 0.5, count: [1, 2] }],
  data: { model: 'drake' },
  friendlyTo: ['Drakes'],
  evades: false,
  regenPerSecond: 0.5,
  attackApplies: ['burn'],
  immuneTo: ['burn'],
  keepDistance: 1.5,
  stats: { armour: 30 },
};
/** What the rows name, and the store does not hold. */
const named = {
  spells: { fire: { damage: 5 } },
  effects: { burn: { durationMs: 1000 } },
  spawnPools: { rare: { max: 5 } },
};

function writeWorld(fields) {
  const path = join(tempFolder(), 'world.json');
  writeFileSync(path, JSON.stringify(fields));
  return path;
}

/** Imports a world file, and gives the status and all that was printed. */
async function importing(path, db) {
  let text = '';
  const spies = [process.stdout, process.stderr].map((stream) => {
    return vi.spyOn(stream, 'write').mockImplementation((more) => Boolean((text += more)));
  });
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
  return { status: await importWorld(path, { db }), text };
}

const templatesOf = (world) => world.internals.sim.options.templates;

onBoth((fresh) => {
  test('a row with only a name has every default, and a reload reads the rows again', async () => {
    const url = await fresh();
    const { world, step } = await open(url, { templates: { Mine: { health: 1 } } });
    await query(url, `insert into creature_templates (name) values ('Wolf'), ('Mine')`);
    await world.reload();
    expect(templatesOf(world).Wolf).toEqual(templateSchema.parse({}));
    expect(templatesOf(world).Mine.health).toBe(1);
    const [row] = await query(url, 'select experience, respawn_timer_ms, remove_timer_ms from creature_templates');
    expect(Object.values(row).map(Number)).toEqual([20, 180_000, 120_000]);
    await expect(query(url, 'update creature_templates set experience = null')).rejects.toThrow(/not.null/i);

    await query(url, `update creature_templates set health = 55`);
    await world.reload();
    await query(url, `update creature_templates set health = 0`);
    await expect(world.reload()).rejects.toThrow(/creature_templates\.Wolf\.health/);
    const [{ creature }] = await step({ type: 'spawn', template: 'Wolf', at: AT });
    expect(world.creature(creature).health).toBe(55);
  });

  test('what is imported comes back whole, and the options win on the same name', async () => {
    expect(Object.keys(DRAKE).sort()).toEqual(Object.keys(templateSchema.shape).sort());
    const url = await fresh();
    const spawnPoints = [
      { name: 'a', template: 'Drake', at: [1.5, 64, 2], count: 2, radius: 3, waypoints: [AT, { at: AT, waitMs: 5 }] },
      {
        name: 'b',
        template: 'Drake',
        min: [-4, -5],
        max: [6, 7],
        count: 1,
        radius: 0,
        encounter: 'nest',
        spawnPool: 'rare',
        with: { health: 9, stats: { armour: 1 } },
      },
      { name: 'c', template: 'Drake', at: AT, count: 9, radius: 0 },
    ];
    await importing(writeWorld({ levels: [1, 2, 3], templates: { Drake: {} } }), url);
    const { status, text } = await importing(
      writeWorld({ templates: { Drake: DRAKE }, ...named, levels: [10, 20], spawnPoints }),
      url,
    );
    expect([status, text]).toEqual([0, expect.stringContaining('1 template, 2 level thresholds and 3 spawn points')]);

    const { world, step } = await open(url, { ...named, spawnPoints: [{ ...spawnPoints[2], count: 0 }] });
    expect(templatesOf(world).Drake).toEqual(DRAKE);
    expect(['a', 'b'].map((name) => world.internals.sim.sources.byName.get(name).options)).toEqual(
      spawnPoints.slice(0, 2),
    );
    expect(spawnTicks(await step({ type: 'join', player: 'ada', at: AT, level: 1 }, grant('ada', 99)))).toHaveLength(3);
    expect(world.player('ada')).toMatchObject({ level: 3, experience: 69, required: null });

    await world.reload();
    expect(world.creatures().map(({ maxHealth }) => maxHealth)).toEqual([7, 7, 9]);

    const elsewhere = await open({ url, world: 'elsewhere' }, { ...named, levels: [7] });
    expect(await elsewhere.step({ type: 'join', player: 'bob', at: AT, level: 1 })).toEqual([]);
    expect(elsewhere.world.player('bob').required).toBe(7);
  });

  test('rows of format 1 gain the new columns, with their defaults', async () => {
    const url = await fresh();
    const old = [
      ...MIGRATIONS[0],
      'create table teeming_format (version integer not null)',
      'insert into teeming_format values (1)',
      `insert into creature_templates (name, health) values ('Wolf', 60)`,
      `insert into spawn_points (name, template, x, y, z) values ('den', 'Wolf', 0, 64, 0)`,
    ];
    await query(url, old.join(';'));
    const first = await open(url);
    expect(templatesOf(first.world).Wolf).toEqual(templateSchema.parse({ health: 60 }));
    await first.world.close();

    await query(url, `update creature_templates set stats = '{"armour":3}', evades = false, keep_distance = 8`);
    await query(url, `update spawn_points set overrides = '{"health":0}'`);
    await expect(open(url)).rejects.toThrow(/spawn_points\.den\.overrides\.health/);
    await query(url, `update spawn_points set overrides = '{"health":70}'`);
    const { world, step } = await open(url);
    await step();
    expect(templatesOf(world).Wolf).toMatchObject({ stats: { armour: 3 }, evades: false, keepDistance: 8 });
    expect(world.creatures()).toMatchObject([{ template: 'Wolf', source: 'den', health: 70 }]);
  });

  test('each bad row is named by its database, table, row and column', async () => {
    const url = await fresh();
    await importing(writeWorld({}), url);
    const columns = 'name, remove_timer_ms, script, loot';
    await query(url, `insert into creature_templates (${columns}) values ('Old Wolf', -1, 'idel', '[oops')`);
    await query(url, `insert into spawn_points (name, template, x, z) values ('den', 'Bear', 1, 2)`);
    await query(url, `insert into level_thresholds values (1, 0), (3, 10)`);
    const { errors } = await open(url, LAIR).catch((error) => error);
    expect(errors.map(({ field }) => field).sort()).toEqual([
      'creature_templates["Old Wolf"].loot',
      'creature_templates["Old Wolf"].remove_timer_ms',
      'creature_templates["Old Wolf"].script',
      'level_thresholds',
      'level_thresholds[1].experience',
      'spawn_points.den.template',
      'spawn_points.den.y',
    ]);
    expect(new Set(errors.map(({ file }) => file))).toEqual(new Set([url.replace(/:[^:/@]+@/, '@')]));
  });

  test('odd names stay plain text, and stay apart', async () => {
    const url = await fresh();
    const long = Array.from({ length: 999 }, (_, i) => String.fromCharCode(0x4e00 + ((i * 7919) % 20_000))).join('');
    const odd = [
      `'; drop table player_progress; --`,
      '"\\',
      'a\nb',
      '__proto__',
      'constructor',
      '$1 ?',
      '007',
      '7',
      '🐺',
    ];
    odd.push('a\0b', 'a\0c', '\ud800', '\ud801', '\ufffd', '\uffff0000', '\0', 'Ada', 'ada', 'ada ');
    const templates = Object.fromEntries(odd.map((name, i) => [name, { experience: i + 1, data: name }]));
    const point = (name, template) => ({ name, template, at: AT });
    const store = { url, world: `${long}'` };
    const file = writeWorld({ store, templates, spawnPoints: odd.map((name) => point(name, name)) });
    expect((await importing(file, undefined)).status).toBe(0);

    const names = [...odd, `${long}a`, `${long}b`];
    const options = { spawnPoints: names.slice(-2).map((name) => point(name, '7')) };
    const first = await open(store, options);
    const spawned = (await first.step()).filter(({ source }) => odd.includes(source));
    expect(spawned.map(({ source, template, data }) => [source, template, data])).toEqual(
      odd.toSorted().map((name) => [name, name, name]),
    );
    await first.enter(...names);
    await first.step(...names.slice(0, -1).map((name) => kill(name, name)));
    await first.world.close();

    const { world, enter } = await open(store, options);
    expect(await enter(...names)).toEqual([...odd.map((_, i) => [1, i + 1]), [1, 8], [1, 0]]);
    expect(world.creatures().map(({ source }) => source)).toEqual([`${long}b`]);
    expect(await query(url, `select level from player_progress where player = 'a\nb'`)).toHaveLength(1);
  });
});

test("a world file's store is relative to the file, and bad content creates none", async () => {
  const path = writeWorld({ store: 'realm.db', templates: { Wolf: { health: 0 } } });
  expect(await importing(path, undefined)).toMatchObject({
    status: 1,
    text: expect.stringContaining('templates.Wolf.health'),
  });
  const { options } = await parseWorldFile(path);
  expect(options.store).toBe(join(path, '../realm.db'));
  await expect(open(options.store, options)).rejects.toThrow(/health/);
  expect(existsSync(options.store)).toBe(false);

  const url = 'postgres://127.0.0.1/realm';
  expect((await parseWorldFile(writeWorld({ store: { url } }))).options.store).toEqual({ url });
  expect(await importing(writeWorld({}), undefined)).toMatchObject({
    status: 2,
    text: expect.stringContaining('--db'),
  });
});
