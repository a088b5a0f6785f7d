import { describe, expect, test } from 'vitest';
import { distance, only } from '../../../support/world.ts';
import { beaconWorld, HERE, join, kill, move, TEMPLATES, terrain } from './support.ts';

describe('a placed beacon', () => {
  test('spawns one creature after its wait, inside its radius and away from the player', async () => {
    const { step, run, seen } = await beaconWorld({ TargetDistanceFromPlayer: 0 });
    await step(join());
    await run(100);
    expect(seen('spawned')).toMatchObject([{ tick: 21, kind: 'beacon', source: 'b', rule: 'R', flock: null }]);
    expect(distance(seen('spawned')[0].at, HERE)).toBeGreaterThanOrEqual(5);
    expect(distance(seen('spawned')[0].at, HERE)).toBeLessThanOrEqual(15);
  });

  test.each([
    ['environment', { Environments: ['Env_Desert'] }],
    ['light', { LightRanges: { Light: [3, 15] } }],
    ['dayTime', { DayTimeRange: [22, 4] }],
    ['moonPhase', { MoonPhaseRange: [1, 4] }],
    ['playerDistance', { MinDistanceFromPlayer: 16 }],
    ['floor', { YRange: [2, 5] }],
  ])('skips, once a second, while %s is closed', async (gate, rule) => {
    const { world, step, run, seen } = await beaconWorld(rule);
    await step(join());
    await run(99);
    expect(seen('spawned')).toEqual([]);
    expect(world.stats().refusals).toEqual({ R: { [gate]: 4 } });
  });

  test('waits for a living player within BeaconRadius, and the wait turns into no burst', async () => {
    const { step, run, seen } = await beaconWorld({ MaxSpawnedNPCs: 9 });
    await step(join([20.6, 64, 0.5]), join(HERE, 'ghost'), { type: 'die', player: 'ghost' });
    await run(199);
    await step(move([20.5, 64, 0.5]));
    await run(20);
    expect(seen('spawned').map(({ tick }) => tick)).toEqual([201, 221]);
  });

  test('stops at MaxSpawnedNPCs, and fills the gap in the round after a death', async () => {
    const { world, step, run, seen } = await beaconWorld({ MaxSpawnedNPCs: 3, ConcurrentSpawnsRange: [2, 2] });
    await step(join());
    await run(69);
    await step(kill('b'));
    await run(19);
    expect(seen('spawned').map(({ tick }) => tick)).toEqual([21, 21, 41, 81]);
    expect(world.stats().refusals).toEqual({ R: { cap: 1 } });
  });

  test('several flocks of 8 under a cap of 10 make 10, each on a spot of its own', async () => {
    const NPCs = [{ Id: 'Wolf', Flock: { Size: [8, 8] } }];
    const { step, run, seen } = await beaconWorld({ NPCs, MaxSpawnedNPCs: 10, ConcurrentSpawnsRange: [4, 4] });
    await step(join());
    await run(100);
    expect(seen('spawned').map(({ tick, flock }) => [tick, flock])).toEqual([
      ...Array.from({ length: 8 }, () => [21, 1]),
      [21, 9],
      [21, 9],
    ]);
    expect(new Set(seen('spawned').map(({ at }) => String(at))).size).toBe(10);
  });

  test('prefers spots at TargetDistanceFromPlayer', async () => {
    const rule = { SpawnRadius: 40, TargetDistanceFromPlayer: 25, MaxSpawnedNPCs: 50, ConcurrentSpawnsRange: [50, 50] };
    const { step, run, seen } = await beaconWorld(rule);
    await step(join());
    await run(20);
    const misses = seen('spawned').map(({ at }) => Math.abs(distance(at, HERE) - 25));
    expect(misses).toHaveLength(50);
    expect(misses.reduce((a, b) => a + b) / 50).toBeLessThan(2);
  });

  test('keeps to YRange in a world of storeys', async () => {
    const storeys = terrain({ spans: [{ floor: 54, ceiling: 58 }, { floor: 64 }] });
    const rule = { YRange: [-12, -8], MaxSpawnedNPCs: 4 };
    const { step, run, seen } = await beaconWorld(rule, { terrain: storeys });
    await step(join());
    await run(100);
    expect(seen('spawned').map(({ at }) => at[1])).toEqual([54, 54, 54, 54]);
  });

  test('counts game time from when it was placed, with a first wait of its own', async () => {
    const NPCs = [{ Id: 'Wolf' }, { Id: 'Deer', Weight: 1e9, SpawnAfterGameTime: 'PT2M' }];
    const rule = { NPCs, SpawnAfterGameTimeRange: ['PT1M', 'PT1M'], InitialSpawnDelayRange: [0.5, 0.5] };
    const { step, run, seen } = await beaconWorld({ ...rule, MaxSpawnedNPCs: 3 }, { beacons: [] });
    await run(99);
    await step(join(), { type: 'place', beacon: { name: 'b', rule: 'R', at: HERE } });
    await run(100);
    expect(seen('spawned').map(({ tick, template }) => `${tick} ${template}`)).toEqual([
      '110 Wolf',
      '150 Wolf',
      '190 Deer',
    ]);
  });

  test.each([
    ['idle', { NPCIdleDespawnTime: 2 }, 61],
    ['vacant', { BeaconVacantDespawnGameTime: 'PT1M' }, 62],
  ])('removes its creatures as %s, but not one that is fighting', async (reason, fields, tick) => {
    const rule = { ...fields, MaxSpawnedNPCs: 2, ConcurrentSpawnsRange: [2, 2] };
    const templates = { Wolf: { ...TEMPLATES.Wolf, attackDamage: 0, maxChaseDistance: 100 } };
    const { world, step, run, seen } = await beaconWorld(rule, { templates });
    await step(join());
    await run(20);
    await step(move([25, 64, 0]), { type: 'hit', creature: 2, by: 'ada', damage: 1 });
    await run(100);
    expect(seen('removed')).toMatchObject([{ creature: 1, reason, tick }]);
    expect(world.creature(2)?.state).toBe('combat');
    await step({ type: 'leave', player: 'ada' });
    await run(400);
    expect(seen('removed')[1]).toMatchObject({ creature: 2, reason });
  });

  test('takes its creatures with it when it is removed', async () => {
    const { step, run } = await beaconWorld();
    await step(join());
    await run(20);
    expect(await step({ type: 'remove', name: 'b' })).toMatchObject([{ type: 'removed', reason: 'host' }]);
    expect(await run(50)).toEqual([]);
  });
});

describe('automatic beacons', () => {
  const automatic = { autoBeacons: true, beacons: [] };

  test('one appears for players who stand together, and another for one far off', async () => {
    const { step, run, seen } = await beaconWorld({}, automatic);
    await step(join(), join([3, 64, 0], 'bob'), join([100, 64, 0], 'cy'));
    await run(200);
    expect(seen('spawned')).toMatchObject([{ kind: 'beacon', source: null }, { source: null }]);
    expect(seen('spawned').map(({ at }) => at[0] > 50)).toEqual([false, true]);
  });

  test.each([
    ['they are turned off', {}, { autoBeacons: false }],
    ['the rule has no environments', { Environments: [] }, {}],
    ['the player is in another environment', { Environments: ['Env_Desert'] }, {}],
  ])('none appears when %s', async (_, rule, options) => {
    const { step, run } = await beaconWorld(rule, { ...automatic, ...options });
    await step(join());
    expect(await run(100)).toEqual([]);
  });

  test('a vacant one goes, which leaves room for the next', async () => {
    const options = { ...automatic, limits: { sources: 1 } };
    const { step, run, until } = await beaconWorld({ BeaconVacantDespawnGameTime: 'PT1M' }, options);
    await step(join());
    await until('spawned');
    await step(move([100, 64, 0]));
    const events = await run(100);
    expect(only(events, 'refused')[0].reason).toBe('limit');
    expect(only(events, 'removed')).toMatchObject([{ creature: 1, reason: 'vacant' }]);
    expect(only(events, 'spawned')[0].at[0]).toBeGreaterThan(80);
  });

  test('a player who idles at a full cap does not starve one who explores', async () => {
    const { step, run, seen } = await beaconWorld({}, automatic);
    await step(join([-100, 64, 0]), join(HERE, 'bob'));
    for (const x of [50, 100]) {
      await run(60);
      await step(move([x, 64, 0], 'bob'));
    }
    await run(60);
    expect(seen('spawned').map(({ at }) => Math.round(at[0] / 50) + 0)).toEqual([-2, 0, 1, 2]);
  });
});

test.each([
  ['docs', 12, 9, 0],
  ['docs', 12, 15, 0],
  ['docs', 12, 8, 1],
  ['game', 12, 0, 0],
  ['game', 0, 1, 1],
  ['game', 0, 2, 0],
] as const)(
  'Light [0, 8] in the %s dialect at hour %i and block light %i spawns %i',
  async (dialect, hour, blockLight, count) => {
    const options = { dialect, clock: { hour }, terrain: terrain({ blockLight }) };
    const { step, run, seen } = await beaconWorld({ LightRanges: { Light: [0, 8] } }, options);
    await step(join());
    await run(40);
    expect(seen('spawned')).toHaveLength(count);
  },
);
