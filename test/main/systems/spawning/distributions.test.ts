import { expect, test } from 'vitest';
import type { Position } from '../../../../src/index.ts';
import { beaconWorld, fitsWeights, join, markerWorld, tally, terrain, wildWorld } from './support.ts';

const NPCs = [
  { Id: 'Wolf', Weight: 60 },
  { Id: 'Deer', Weight: 30 },
  { Id: 'Giant', Weight: 10 },
];
const ROLES = NPCs.map(({ Id }) => Id);
const WIDE = { terrain: terrain({ min: [-640, -640], max: [640, 640] }), worldSpawns: { perChunk: 1 } };
const many = (count: number) =>
  Array.from({ length: count }, (_, i) => ({ name: `s${i}`, rule: 'R', at: [0, 64, 0] as Position }));
const sizes = (keys: unknown[]) => tally(keys, [...new Set(keys)]);

test('the test itself tells a wrong share from a right one', () => {
  expect(fitsWeights([600, 300, 100], [6, 3, 1])).toBe(true);
  expect(fitsWeights([530, 370, 100], [6, 3, 1])).toBe(false);
});

test.each([
  ['beacons', () => beaconWorld({ NPCs }, { beacons: many(1600) })],
  ['markers', () => markerWorld({ NPCs }, { markers: many(1600) })],
  ['chunks', () => wildWorld({ NPCs }, { ...WIDE, worldSpawns: { perChunk: 1, minPlayerDistance: 0 } })],
])('%s draw entries by weight', async (_, make) => {
  const { step, run, seen } = await make();
  await step(join());
  await run(21);
  expect(seen('spawned')).toHaveLength(1600);
  expect(
    fitsWeights(
      tally(
        seen('spawned').map(({ template }) => template),
        ROLES,
      ),
      [60, 30, 10],
    ),
  ).toBe(true);
});

test('a marker draws again for each respawn', async () => {
  const instant = NPCs.map((entry) => ({ ...entry, RealtimeRespawnTime: 0 }));
  const { step, seen } = await markerWorld({ NPCs: instant, RealtimeRespawn: true });
  await step(join());
  for (let creature = 1; creature < 1000; creature++) await step({ type: 'kill', creature });
  expect(seen('spawned')).toHaveLength(1000);
  expect(
    fitsWeights(
      tally(
        seen('spawned').map(({ template }) => template),
        ROLES,
      ),
      [60, 30, 10],
    ),
  ).toBe(true);
});

test.each([
  [0, [1, 2]],
  [1, [3, 1]],
])('world rules share one draw, which the moon scales on day %i', async (day, weights) => {
  const Other = { Environments: ['Env_Forest'], NPCs: [{ Id: 'Deer', Weight: 2 }] };
  const options = { ...WIDE, clock: { day }, rules: { world: { Other } } };
  const { run, seen } = await wildWorld({ MoonPhaseWeightModifiers: [1, 6, 1, 1, 1] }, options);
  await run(20);
  expect(seen('spawned')).toHaveLength(1600);
  expect(
    fitsWeights(
      tally(
        seen('spawned').map(({ rule }) => rule),
        ['R', 'Other'],
      ),
      weights,
    ),
  ).toBe(true);
});

test.each([
  [{ Size: [2, 5] }, [2, 3, 4, 5], [1, 1, 1, 1]],
  [{ Type: 'Weighted', MinSize: 2, SizeWeights: [5, 0, 3, 1] }, [2, 4, 5], [5, 3, 1]],
  ['Group_Small', [3, 4, 5], [1, 1, 1]],
])('the flock %j has its sizes', async (Flock, kinds, weights) => {
  const { run, seen } = await wildWorld({ NPCs: [{ Id: 'Wolf', Flock }] }, WIDE);
  await run(20);
  const counts = tally(sizes(seen('spawned').map(({ flock }) => flock)), kinds);
  expect(counts.reduce((a, b) => a + b)).toBe(1600);
  expect(fitsWeights(counts, weights)).toBe(true);
});

test("a beacon's first wait, later waits and draws are even over their ranges", async () => {
  const waits = { InitialSpawnDelayRange: [0.1, 0.3], SpawnAfterRealTimeRange: ['PT0.5S', 'PT0.65S'] };
  const rule = { ...waits, ConcurrentSpawnsRange: [1, 3], MaxSpawnedNPCs: 6 };
  const { step, run, seen } = await beaconWorld(rule, { beacons: many(800) });
  await step(join());
  await run(19);
  const ticks = new Map<string | null, number[]>();
  for (const { source, tick } of seen('spawned')) ticks.set(source, [...(ticks.get(source) ?? []), tick]);
  const rounds = [...ticks.values()].map((list) => ({
    first: list[0],
    wait: list.at(-1)! - list[0],
    draws: sizes(list)[0],
  }));
  for (const [field, values] of [
    ['first', [3, 4, 5, 6, 7]],
    ['wait', [10, 11, 12, 13]],
    ['draws', [1, 2, 3]],
  ] as const) {
    const counts = tally(
      rounds.map((round) => round[field]),
      [...values],
    );
    expect(counts.reduce((a, b) => a + b)).toBe(800);
    expect(
      fitsWeights(
        counts,
        counts.map(() => 1),
      ),
    ).toBe(true);
  }
});
