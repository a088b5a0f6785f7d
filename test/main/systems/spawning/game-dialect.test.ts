import { describe, expect, test } from 'vitest';
import type { Position } from '../../../../src/index.ts';
import { only } from '../../../support/world.ts';
import { beaconWorld, fitsWeights, HERE, join, markerWorld, move, oneChunk, terrain, wildWorld } from './support.ts';

const GAME = { dialect: 'game' } as const;

describe('a beacon', () => {
  test.each([
    [{ NPCIdleDespawnTime: 2 }, undefined],
    [{ NPCIdleDespawnTime: 2, NPCSpawnState: 'Chase' }, 40],
    [{ NPCSpawnState: 'Chase' }, 200],
  ])('with %j keeps an idle creature for %s ticks', async (rule, ticks) => {
    const { step, run, seen } = await beaconWorld(rule, GAME);
    await step(join());
    await run(300);
    const gone = seen('removed').at(0);
    expect(gone && gone.tick - seen('spawned')[0].tick).toBe(ticks);
  });

  test.each([
    ['game', 20, 40],
    ['docs', 100, 200],
  ] as const)('with no wait waits, in the %s dialect, %i to %i ticks', async (dialect, least, most) => {
    const rule = { SpawnAfterRealTimeRange: undefined, MaxSpawnedNPCs: 99 };
    const { step, run, seen } = await beaconWorld(rule, { dialect, clock: { daySeconds: 86_400 / 5 } });
    await step(join());
    await run(800);
    const ticks = [1, ...seen('spawned').map(({ tick }) => tick)];
    const waits = ticks.slice(1).map((tick, i) => tick - ticks[i]);
    expect(Math.min(...waits)).toBeGreaterThanOrEqual(least);
    expect(Math.max(...waits, 0)).toBeLessThanOrEqual(most);
    expect(waits.length).toBeGreaterThan(3);
  });

  test('keeps its creatures however long it is vacant', async () => {
    const { step, run, seen } = await beaconWorld({}, { ...GAME, clock: { daySeconds: 24 } });
    await step(join());
    await run(30);
    await step(move([100, 64, 0]));
    await run(500);
    expect([seen('spawned').length, seen('removed').length]).toEqual([1, 0]);
  });

  test('that is automatic still goes once it is vacant and empty', async () => {
    const options = { ...GAME, clock: { daySeconds: 24 }, autoBeacons: true, beacons: [], limits: { sources: 2 } };
    const { step, run, seen } = await beaconWorld({ SpawnAfterRealTimeRange: ['PT2S', 'PT2S'] }, options);
    await step(join([-120, 64, 0]));
    for (let x = -90; x <= 90; x += 30) await step(move([x, 64, 0])).then(() => run(x < 90 ? 25 : 70));
    expect(seen('refused')).toEqual([]);
    expect(seen('spawned')).toHaveLength(1);
  });

  test('is vacant with no player in SpawnRadius, and then holds no round until one comes', async () => {
    const rule = { BeaconRadius: 50, SpawnRadius: 10, BeaconVacantDespawnGameTime: 'PT1M' };
    const { world, step, run, seen } = await beaconWorld(rule, GAME);
    await step(join());
    await run(98);
    await step(move([30, 64, 0]));
    await run(200);
    expect(seen('removed')).toMatchObject([{ tick: 140, reason: 'vacant' }]);
    expect(seen('spawned')).toHaveLength(1);
    expect(await world.explainSpawn({ at: HERE })).toMatchObject([{ gate: 'playerRange', allowed: 10 }]);
    expect(only(await step(move(HERE)), 'spawned')).toHaveLength(1);
  });

  test('has a Despawn', async () => {
    const { step, run, seen } = await beaconWorld({ DayTimeRange: [6, 18], Despawn: { DayTimeRange: [19, 5] } }, GAME);
    await step(join());
    await run(60);
    await step({ type: 'setClock', hour: 20 });
    await run(40);
    expect(seen('removed')).toMatchObject([{ tick: 80, reason: 'time' }]);
  });
});

describe('a world rule', () => {
  const entry = (fields: object) => ({ NPCs: [{ Id: 'Wolf', ...fields }] });
  const POND = oneChunk({ patches: [{ min: [0, 0], max: [16, 32], fluid: { tag: 'Water', depth: 1 } }] });

  test.each([
    ['game', 'Water', [null, 'fluid', 'fluid']],
    ['docs', 'Water', [null, null, 'fluid']],
    ['game', '', [null, null, null]],
  ] as const)('in the %s dialect, with the fluid tag "%s"', async (dialect, SpawnFluidTag, gates) => {
    const { world } = await wildWorld(entry({ SpawnFluidTag }), { dialect, terrain: POND });
    const answers = await Promise.all([15, 17, 30].map((x) => world.explainSpawn({ at: [x, 64, 9] })));
    expect(answers.map(([{ gate }]) => gate)).toEqual(gates);
  });

  test.each([
    ['Soil', 'Soil_Grass', null],
    ['Soil', 'Rock_Stone', 'blockSet'],
    ['Soil', 'Soiled_Rug', 'blockSet'],
    ['Rock', 'Rock_Stone_Mossy', null],
    ['IceAndSnow', 'Soil_Snow', null],
    ['Soil_NoSnow', 'Soil_Snow', 'blockSet'],
  ])('with the block set %s, on %s, is stopped by %s', async (SpawnBlockSet, block, gate) => {
    const { world } = await wildWorld(entry({ SpawnBlockSet }), { ...GAME, terrain: oneChunk({ block }) });
    expect(await world.explainSpawn({ at: HERE })).toMatchObject([gate ? { gate, allowed: SpawnBlockSet } : { gate }]);
  });

  test.each([
    [12, 0],
    [0, 2],
  ])('for the dark, at hour %i, spawns %i', async (hour, count) => {
    const { run } = await wildWorld({ LightRanges: { Light: [0, 7] } }, { ...GAME, clock: { hour } });
    expect(only(await run(100), 'spawned')).toHaveLength(count);
  });

  test('may have moon phases that wrap', async () => {
    const { world, step } = await wildWorld({ MoonPhaseRange: [4, 0] }, { ...GAME, worldSpawns: { perChunk: 99 } });
    const open = [];
    for (let day = 0; day < 5; day++) {
      await step({ type: 'setClock', hour: 12, day });
      open.push((await world.explainSpawn({ at: HERE }))[0].canSpawn);
    }
    expect(open).toEqual([true, false, false, false, true]);
  });
});

describe('with no fluid tag', () => {
  const templates = { Shark: { moves: ['swim' as const] }, Wolf: { roamRadius: 0 } };
  const strip = (x: number, tag: string, depth: number) => ({ min: [x, 0], max: [x + 8, 32], fluid: { tag, depth } });
  const SHORE = oneChunk({ patches: [strip(8, 'Water', 1), strip(16, 'Water', 6), strip(24, 'Lava', 6)] });

  test.each([
    [{ Id: 'Shark' }, ['sea']],
    [{ Id: 'Shark_Hammerhead' }, ['sea']],
    [{ Id: 'Shark', SpawnFluidTag: 'Lava' }, ['lava']],
    [{ Id: 'Wolf' }, ['land', 'shallows']],
    [{ Id: 'Wolf', MovementModes: { Walk: 1 } }, ['land']],
    [{ Id: 'Wolf', MovementModes: { Wade: 1, Dive: 1, Walk: 0 } }, ['shallows', 'sea']],
    [{ Id: 'Shark', MovementModes: { Walk: 9, Dive: 1 } }, ['sea']],
  ])('%j spawns in %j', async (entry, expected) => {
    const worldSpawns = { perChunk: 60, everySeconds: 0.05 };
    const { world, run } = await wildWorld({ NPCs: [entry] }, { ...GAME, templates, terrain: SHORE, worldSpawns });
    const places = ['land', 'shallows', 'sea', 'lava'];
    const used = new Set(only(await run(40), 'spawned').map(({ at }) => places[at[0] >> 3]));
    expect(places.filter((place) => used.has(place))).toEqual(expected);
    const answers = await Promise.all(places.map((_, i) => world.explainSpawn({ at: [i * 8 + 4, 64, 4] })));
    expect(places.filter((_, i) => answers[i][0].canSpawn)).toEqual(expected);
  });

  test.each(['world', 'beacon'])('MovementModes weights the choice of a %s rule', async (kind) => {
    const NPCs = [{ Id: 'Wolf', MovementModes: { Walk: 1, Dive: 4 } }];
    const halves = terrain({
      min: [-32, -32],
      max: [32, 32],
      patches: [{ min: [-32, 0], max: [32, 32], fluid: { tag: 'Water', depth: 3 } }],
    });
    const { step, run, seen } = await (kind === 'world'
      ? wildWorld(
          { NPCs },
          {
            ...GAME,
            templates,
            terrain: oneChunk({ patches: [{ min: [0, 16], max: [32, 32], fluid: { tag: 'Water', depth: 3 } }] }),
            worldSpawns: { perChunk: 300, everySeconds: 0.05, minPlayerDistance: 0 },
          },
        )
      : beaconWorld(
          { NPCs, MaxSpawnedNPCs: 300, ConcurrentSpawnsRange: [20, 20] },
          { ...GAME, templates, terrain: halves },
        ));
    await step(join());
    await run(340);
    const wet = seen('spawned').filter(({ at }) => at[2] >= (kind === 'world' ? 16 : 0)).length;
    expect(seen('spawned')).toHaveLength(300);
    expect(fitsWeights([300 - wet, wet], [1, 4])).toBe(true);
  });
});

describe('a marker entry with no Name', () => {
  const NPCs = [
    { Name: 'Wolf', Weight: 1, RealtimeRespawnTime: 1 },
    { Weight: 3, RealtimeRespawnTime: 10 },
  ];

  test('is a weighted chance of nothing, until its own respawn time has passed', async () => {
    const markers = Array.from({ length: 400 }, (_, i) => ({ name: `m${i}`, rule: 'R', at: HERE }));
    const { step, run, seen } = await markerWorld({ NPCs, RealtimeRespawn: true }, { ...GAME, markers });
    const first = only(await step(join()), 'spawned');
    expect(fitsWeights([first.length, 400 - first.length], [1, 3])).toBe(true);
    await run(200);
    expect([...new Set(seen('spawned').map(({ tick }) => tick))]).toEqual([1, 201]);
  });
});

describe('suppression', () => {
  async function gateAt(suppression: object, at: Position, dialect: 'game' | 'docs' = 'game') {
    const { world, run } = await wildWorld(
      {},
      {
        dialect,
        terrain: terrain({ spans: [{ floor: 53, ceiling: 58 }, { floor: 64 }] }),
        worldSpawns: { perChunk: 99 },
        rules: { suppression: { S: suppression } },
        suppressors: [{ name: 's', rule: 'S', at: [24, 64, 8] }],
      },
    );
    await run();
    return (await world.explainSpawn({ at }))[0].gate;
  }

  test.each([
    ['the far corner of a chunk that the radius touches', [63.5, 64, 31.5], 'suppression'],
    ['the chunk to the other side', [0.5, 64, -31.5], 'suppression'],
    ['a chunk whose corner it misses', [32.5, 64, -0.5], null],
    ['a chunk beyond', [-0.5, 64, 8], null],
    ['a cave 11 below', [24, 53, 8], null],
  ] as [string, Position, string | null][])('of radius 10 and every role by default: %s', async (_, at, gate) => {
    expect(await gateAt({}, at)).toBe(gate);
  });

  test('keeps to its groups if it has any, and to a sphere in the docs dialect', async () => {
    expect(await gateAt({ SuppressedGroups: ['Undead'] }, [24, 64, 8])).toBeNull();
    const rule = { SuppressionRadius: 11, SuppressedGroups: ['Hostile'] };
    expect(await gateAt(rule, [63, 53, 8])).toBe('suppression');
    expect(await gateAt(rule, [63, 64, 8], 'docs')).toBeNull();
  });
});
