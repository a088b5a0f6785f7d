import { describe, expect, test } from 'vitest';
import { chunkFromHeights, type Input, type WorldOptions } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';
import { beaconWorld, HERE, join, kill, markerWorld, move, STILL, TEMPLATES, wildWorld } from '../spawning/support.ts';

const load = (x = 0, z = 0, floor = 64): Input => ({
  type: 'loadChunk',
  chunk: chunkFromHeights([x, z], () => floor, { environment: 'Env_Forest' }),
});
const unload = (x = 0, z = 0): Input => ({ type: 'unloadChunk', chunk: [x, z] });
const den = (count = 1, more: WorldOptions = {}) =>
  stage({ templates: TEMPLATES, spawnPoints: [{ name: 'den', template: 'Wolf', at: HERE, count }], ...more });

describe('unloading and loading again', () => {
  test('brings back the same wounded creature, with no copy, and a corpse stays dead', async () => {
    const { world, step, run } = await den(2, { templates: { Wolf: { roamRadius: 0 } } });
    await run();
    await step({ type: 'hit', creature: 1, damage: 30 }, { type: 'kill', creature: 2 });
    const before = world.creatures();
    expect(await step(unload())).toMatchObject([{ type: 'parked', creature: 1 }]);
    expect(await run(200)).toEqual([]);
    expect(await step(load())).toMatchObject([{ type: 'unparked', creature: 1 }]);
    expect(await run(200)).toEqual([]);
    expect(world.creatures()).toEqual(before);
    expect(before).toMatchObject([{ health: 70 }, { state: 'dead' }]);
  });

  test('a respawn that falls due meanwhile comes on the tick of the load', async () => {
    const { step, run } = await den();
    await run();
    await step(kill('den'), unload());
    expect(await run(500)).toEqual([]);
    expect(await step(load())).toMatchObject([{ type: 'spawned', source: 'den' }]);
  });

  test("removes a world rule's creatures, and the chunk fills afresh", async () => {
    const { step, run } = await wildWorld();
    await run(40);
    expect(await step(unload())).toMatchObject([{ reason: 'unloaded' }, { reason: 'unloaded' }]);
    expect(await run(40)).toEqual([]);
    await step(load(-3, 7));
    expect(only(await run(60), 'spawned').map(({ at }) => [at[0] >> 5, at[2] >> 5])).toEqual([
      [-3, 7],
      [-3, 7],
    ]);
  });

  test('removes an automatic beacon with its creatures', async () => {
    const { step, run } = await beaconWorld({}, { autoBeacons: true, beacons: [] });
    await step(join());
    await run(30);
    expect(await step(unload())).toMatchObject([{ type: 'removed', reason: 'unloaded' }]);
    expect(await run(100)).toEqual([]);
  });

  test('a parked marker keeps its creature, and spawns no second one', async () => {
    const { world, step, run } = await markerWorld();
    await step(join());
    await step(unload(), move([100, 64, 0]));
    await run(200);
    await step(load());
    expect(world.creatures()).toMatchObject([{ id: 1, state: 'asleep' }]);
    await step(move(HERE));
    expect(world.creatures()).toMatchObject([{ id: 1, state: 'idle' }]);
  });

  test('a parked beacon spawns nothing into the chunks beside it', async () => {
    const { step, run } = await beaconWorld();
    await step(join(), unload());
    expect(await run(100)).toEqual([]);
    expect(await step(load())).toMatchObject([{ type: 'spawned', source: 'b' }]);
  });

  test("a parked beacon's creatures outlast its idle and vacant times", async () => {
    const rule = { BeaconVacantDespawnGameTime: 'PT1M', NPCIdleDespawnTime: 3 };
    const { step, run, until } = await beaconWorld(rule, { beacons: [{ name: 'b', rule: 'R', at: [16, 64, 16] }] });
    await step(join([16, 64, 16]));
    await until('spawned');
    await step({ type: 'leave', player: 'ada' });
    await step(unload());
    expect(await run(500)).toEqual([]);
    const [{ tick }] = await step(load());
    expect(await until('removed')).toMatchObject({ reason: 'vacant', tick: tick + 40 });
  });

  test('what cannot apply is refused', async () => {
    const { step } = await stage({ terrain: undefined, limits: { chunks: 1 } });
    const events = await step(
      unload(),
      { type: 'patch', min: [0, 0], max: [1, 1], floor: 3 },
      load(),
      load(),
      load(1, 0),
    );
    expect(events).toMatchObject([{ reason: 'unknown' }, { reason: 'unloaded' }, { reason: 'limit', input: 5 }]);
  });

  test('the furthest chunks work, and the order of loading leaves no trace', async () => {
    const play = async (inputs: Input[], regionSize: number) => {
      const { world, step, run, events } = await wildWorld(
        {},
        { terrain: undefined, templates: { Wolf: {} }, regionSize },
      );
      await step(...inputs);
      await run(200);
      return { places: only(events, 'spawned').map(({ at }) => at), hash: world.hash() };
    };
    const loads = [load(-32_000, 31_999), load(0, 0), load(1, 0), load(31_999, -32_000)];
    const first = await play(loads, 1);
    expect(first.places).toHaveLength(8);
    expect(await play([load(5, 5), ...loads.toReversed(), unload(5, 5)], 64)).toEqual(first);
  });
});

describe('editing', () => {
  const patch = (fields: object, reach = 1): Input => ({
    type: 'patch',
    min: [1 - reach, 1 - reach],
    max: [reach, reach],
    ...fields,
  });

  test('a creature follows its floor up and down, also when a chunk is loaded over it', async () => {
    const { world, step, run } = await den();
    await run();
    for (const [input, y] of [
      [patch({ floor: 50 }), 50],
      [patch({ floor: 70 }, 20), 70],
      [load(0, 0, 60), 60],
    ] as const) {
      await step(input);
      expect(world.creature(1)?.at).toEqual([0.5, y, 0.5]);
    }
  });

  test('a buried creature steps aside, or is parked if there is nowhere near', async () => {
    const { world, step, run } = await den();
    await run();
    expect(await step(patch({ solid: true }))).toEqual([]);
    const { at } = world.creature(1)!;
    expect(Math.hypot(at[0] - 0.5, at[2] - 0.5)).toBe(1);
    expect(await step(patch({ solid: true }, 100))).toMatchObject([{ type: 'parked' }]);
    expect(await step(patch({ solid: false }, 5))).toMatchObject([{ type: 'unparked' }]);
    expect(world.creature(1)).toMatchObject({ at, state: 'idle' });
  });

  test('a patch changes only what it names, and later ones win, as in the terrain option', async () => {
    const area = { min: [0, 0] as [number, number], max: [40, 8] as [number, number] };
    const edited = await stage({
      terrain: { ...area, block: 'Sand', spans: [{ floor: 10, ceiling: 20 }, { floor: 64 }] },
    });
    await edited.step({ type: 'patch', ...area, blockLight: 3, floor: 60 }, { type: 'patch', ...area, blockLight: 9 });
    const patches = [
      { ...area, blockLight: 3, floor: 60 },
      { ...area, blockLight: 9 },
    ];
    const given = await stage({
      terrain: { ...area, block: 'Sand', spans: [{ floor: 10, ceiling: 20 }, { floor: 64 }], patches },
    });
    await given.run();
    expect(edited.world.hash()).toBe(given.world.hash());

    const rule = { Environments: [], LightRanges: { Light: [9, 9] }, NPCs: [{ Id: 'Wolf', SpawnBlockSet: 'Rock' }] };
    await edited.world.reload({ rules: { beacons: { rule } }, templates: { Wolf: STILL } });
    for (const y of [10, 60]) {
      expect(await edited.world.explainSpawn({ at: [35, y, 5] })).toMatchObject([{ gate: 'blockSet', actual: 'Sand' }]);
    }
  });

  test('a ceiling or fluid beside spans is an error, since no span would get it', async () => {
    const { world } = await stage();
    expect(() => world.send(patch({ spans: [{ floor: 1 }], ceiling: 9 }))).toThrow(
      /ceiling: cannot be given with spans/,
    );
  });
});
