import { describe, expect, test } from 'vitest';
import { distance, FLAT, only, stage } from '../../../support/world.ts';
import { join, move, oneChunk, TEMPLATES, terrain, wildWorld } from './support.ts';

const pond = (depth: number) => [{ min: [10, 10], max: [20, 20], fluid: { tag: 'Water', depth } }];

async function count(...args: Parameters<typeof wildWorld>) {
  const { run } = await wildWorld(...args);
  return only(await run(100), 'spawned').length;
}

test('a chunk fills to perChunk with no player, one try an interval, and refills after a death', async () => {
  const { step, run, seen } = await wildWorld();
  await run(100);
  const [first, second] = seen('spawned');
  expect(seen('spawned')).toMatchObject([{ kind: 'world', source: null, rule: 'R', flock: null }, {}]);
  expect(second.tick - first.tick).toBe(20);
  await step({ type: 'kill', creature: 1 });
  await run(100);
  expect(seen('spawned')).toHaveLength(3);
});

test('a fractional perChunk is a share of chunks, and chunks take turns', async () => {
  const big = terrain({ min: [-512, -512], max: [512, 512] });
  const { run, seen } = await wildWorld({}, { terrain: big, worldSpawns: { perChunk: 0.25 } });
  await run(60);
  expect(Math.abs(seen('spawned').length - 256)).toBeLessThan(45);
  expect(new Set(seen('spawned').map(({ tick }) => tick)).size).toBe(20);
});

test('a flock comes on one tick, near its leader, and may take a chunk over', async () => {
  const { run, seen } = await wildWorld({ NPCs: [{ Id: 'Wolf', Flock: { Size: [5, 5] } }] });
  await run(100);
  const [leader] = seen('spawned');
  expect(seen('spawned').map(({ tick, flock }) => [tick, flock])).toEqual(
    Array.from({ length: 5 }, () => [leader.tick, 1]),
  );
  for (const { at } of seen('spawned')) expect(distance(at, leader.at)).toBeLessThan(6);
});

describe('gates', () => {
  test('another environment spawns nothing', async () => {
    expect(await count({ Environments: ['Env_Desert'] })).toBe(0);
  });

  test.each([
    [[22, 4], 23, 2],
    [[22, 4], 3, 2],
    [[22, 4], 12, 0],
    [[22, 4], 22, 2],
    [[22, 4], 4, 0],
    [[6, 18], 6, 2],
    [[6, 18], 18, 0],
    [[0, 24], 0, 2],
  ])('DayTimeRange %j at hour %i spawns %i', async (DayTimeRange, hour, spawns) => {
    expect(await count({ DayTimeRange }, { clock: { hour, frozen: true } })).toBe(spawns);
  });

  test('the moon has five phases, and a range includes both ends', async () => {
    const counts = [0, 1, 2, 3, 4, 5, 6].map((day) => count({ MoonPhaseRange: [1, 2] }, { clock: { day } }));
    expect(await Promise.all(counts)).toEqual([0, 2, 2, 0, 0, 0, 2]);
  });

  test('Sunlight follows the hour, and SkyLight does not', async () => {
    const at = (hour: number, LightRanges: object) => count({ LightRanges }, { clock: { hour, frozen: true } });
    expect(await Promise.all([5, 6.5, 7, 17, 19].map((hour) => at(hour, { Sunlight: [15, 15] })))).toEqual([
      0, 0, 2, 2, 0,
    ]);
    expect(await at(0, { SkyLight: [15, 15], Sunlight: [0, 0], RedLight: [0, 0] })).toBe(2);
  });

  test("an entry's SpawnAfterGameTime runs even while the clock is frozen", async () => {
    const rule = { NPCs: [{ Id: 'Wolf', SpawnAfterGameTime: 'PT5M' }] };
    const { run, until } = await wildWorld(rule, { clock: { frozen: true } });
    expect(await run(200)).toEqual([]);
    expect((await until('spawned')).tick).toBeLessThanOrEqual(220);
  });

  test('entries that do not fit leave the draw to one that does', async () => {
    const NPCs = [
      { Id: 'Giant', Weight: 1e9 },
      { Id: 'Wolf', Weight: 1e9, SpawnBlockSet: 'Rock' },
      { Id: 'Wolf', Weight: 0 },
      { Id: 'Deer', SpawnBlockSet: 'Earth' },
    ];
    const blockSets = { Rock: ['Rock*'], Earth: ['*oi*'] };
    const { run, seen } = await wildWorld({ NPCs }, { terrain: oneChunk({ ceiling: 66 }), blockSets });
    await run(40);
    expect(seen('spawned').map(({ template }) => template)).toEqual(['Deer', 'Deer']);
  });

  test('a creature 3 tall neither spawns nor walks in a cave 2 high', async () => {
    const cave = oneChunk({ patches: [{ min: [4, 0], max: [32, 32], ceiling: 66 }] });
    const templates = { Giant: { height: 3, roamRadius: 20 } };
    const options = { terrain: cave, templates, worldSpawns: { perChunk: 10 } };
    const { world, run, seen } = await wildWorld({ NPCs: [{ Id: 'Giant' }] }, options);
    let furthest = 0;
    await run(800, () => (furthest = Math.max(furthest, ...world.creatures().map(({ at }) => at[0]))));
    expect(seen('spawned')).toHaveLength(10);
    expect(furthest).toBeLessThan(4);
  });

  test('every member of a flock with SpawnFluidTag is within 4 blocks of the fluid', async () => {
    const rule = { NPCs: [{ Id: 'Wolf', SpawnFluidTag: 'Water', Flock: 'Group_Large' }] };
    const { run, seen } = await wildWorld(rule, {
      terrain: oneChunk({ patches: pond(1) }),
      worldSpawns: { perChunk: 90 },
    });
    await run(400);
    const gap = (value: number) => Math.max(0, 10.5 - value, value - 19.5);
    expect(Math.max(...seen('spawned').map(({ at }) => Math.hypot(gap(at[0]), gap(at[2]))))).toBe(4);
  });

  test('deep fluid takes only an entry that names it', async () => {
    const sea = { terrain: oneChunk({ fluid: { tag: 'Water', depth: 2 } }) };
    expect(await count({}, sea)).toBe(0);
    expect(await count({ NPCs: [{ Id: 'Wolf', SpawnFluidTag: 'Water' }] }, sea)).toBe(2);
  });

  test('nothing spawns within minPlayerDistance', async () => {
    const { step, run, seen } = await wildWorld({}, { worldSpawns: { perChunk: 20 } });
    await step(join());
    await run(500);
    expect(seen('spawned')).toHaveLength(20);
    for (const { at } of seen('spawned')) expect(distance(at, [0.5, 64, 0.5])).toBeGreaterThanOrEqual(24);
  });
});

test('Despawn removes idle creatures in its hours, and spares one in a fight', async () => {
  const templates = { Wolf: { ...TEMPLATES.Wolf, attackDamage: 0 } };
  const { world, step, run, seen } = await wildWorld(
    { DayTimeRange: [6, 18], Despawn: { DayTimeRange: [20, 4] } },
    { templates },
  );
  await run(100);
  expect(seen('removed')).toEqual([]);
  await step(
    join(world.creature(2)!.at),
    { type: 'hit', creature: 2, by: 'ada', damage: 1 },
    { type: 'setClock', hour: 21 },
  );
  await run(100);
  expect(seen('removed')).toMatchObject([{ creature: 1, reason: 'time' }]);
});

test('the clock runs past midnight into the next day, and setClock keeps the day unless given one', async () => {
  const { world, step, run } = await stage({ clock: { hour: 23, day: 4, daySeconds: 24 } });
  await run(40);
  expect(world.stats()).toMatchObject({ hour: 1, day: 5 });
  await step({ type: 'setClock', hour: 6 });
  await run(19);
  expect(world.stats()).toMatchObject({ hour: 7, day: 5 });
});

describe('nearPlayers', () => {
  const nearPlayers = { distance: 40, cap: 10, despawnDistance: 50 };
  const options = {
    terrain: FLAT,
    worldSpawns: { perChunk: 50, minPlayerDistance: 0, everySeconds: 0.05, nearPlayers },
  };
  const packs = { NPCs: [{ Id: 'Wolf', Flock: { Size: [8, 8] } }] };

  test('flocks of 8 from many chunks on one tick never pass a cap of 10', async () => {
    const { world, step, run } = await wildWorld(packs, options);
    expect(await run(20)).toEqual([]);
    expect(only(await step(join()), 'spawned')).toHaveLength(10);
    expect(await run(40)).toEqual([]);
    expect(world.stats().refusals.R.cap).toBeGreaterThan(0);
  });

  test('a player at a full cap does not starve an explorer, whose creatures go when left behind', async () => {
    const { world, step, run, seen } = await wildWorld(packs, options);
    await step(join([-90, 64, -90]), join([90, 64, -90], 'bob'));
    await run(20);
    await step(move([90, 64, 90], 'bob'));
    await run(40);
    expect(seen('removed').map(({ reason }) => reason)).toEqual(Array.from({ length: 10 }, () => 'far'));
    expect(world.creaturesNear([-90, 64, -90], 40)).toHaveLength(10);
    expect(world.creaturesNear([90, 64, 90], 40)).toHaveLength(10);
  });
});
