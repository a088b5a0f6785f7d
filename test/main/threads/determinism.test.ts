import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { isLong } from '../../support/long.ts';
import { play, type Story } from './busy-world.ts';

const ONE_REGION = 1_000_000;

describe('a busy world', () => {
  const story = {
    seed: 'busy',
    reach: 160,
    origin: 0,
    creatures: 2500,
    players: 24,
    ticks: 400,
    options: { sleepDistance: 70 },
  };
  let expected: Awaited<ReturnType<typeof play>>;
  beforeAll(async () => {
    expected = await play(story, { threads: 0 });
  });

  test('uses every feature', () => {
    expect([...expected.kinds].sort()).toEqual(
      // prettier-ignore
      [
        'aggro', 'attack', 'castCancelled', 'castStarted', 'changed', 'custom', 'damaged', 'disengaged',
        'effectEnded', 'effectStarted', 'experience', 'fault', 'healed',
        'killed', 'levelUp', 'loot', 'parked', 'playerDied', 'playerSpawned', 'refused', 'removed', 'returned',
        'returning', 'spawned beacon', 'spawned host', 'spawned marker', 'spawned point', 'spawned summon',
        'spawned world', 'unparked',
      ],
    );
    expect(expected.stats.paths.queuedSearches).toBeGreaterThan(0);
    expect(expected.stats.byState.asleep).toBeGreaterThan(0);
  });

  const matrix = [0, 1, 2, 4, 8].flatMap((threads) =>
    [1, 4, ONE_REGION].map((regionSize) => ({ threads, regionSize })),
  );
  const partitions = isLong ? matrix : [{ threads: 2, regionSize: 1 }];
  test.each(partitions)('is the same on $threads workers with regions of $regionSize', async (partition) => {
    const { outcome, stats } = await play(story, partition);
    expect(outcome).toEqual(expected.outcome);
    // Each count is of one thread, by its thread id.
    expect(stats.jobsPerWorker.filter((jobs) => jobs > 0)).toHaveLength(partition.threads);
    expect(stats.jobsInline > 0).toBe(partition.threads === 0);
  });

  test.each(isLong ? [0, 2] : [2])(
    'is the same when checkDeterminism runs every job twice, on %i workers',
    async (threads) => {
      const { outcome } = await play(story, { threads, checkDeterminism: true });
      expect(outcome).toEqual(expected.outcome);
    },
  );

  test('differs with the seed', async () => {
    const { outcome } = await play({ ...story, ticks: 1 }, { threads: 0, seed: 'another' });
    expect(outcome.digests[0]).not.toBe(expected.outcome.digests[0]);
  });
});

describe('random worlds and inputs', () => {
  const stories: fc.Arbitrary<Story> = fc.record({
    seed: fc.nat().map(String),
    reach: fc.integer({ min: 20, max: 110 }),
    origin: fc.constantFrom(0, 77, -4000, 999_000),
    creatures: fc.integer({ min: 1, max: 500 }),
    players: fc.integer({ min: 1, max: 12 }),
    ticks: fc.constant(150),
    options: fc.record(
      {
        tickRate: fc.constantFrom(5, 20, 60),
        dialect: fc.constantFrom('docs', 'game'),
        sleepDistance: fc.integer({ min: 5, max: 60 }),
        limits: fc.record({ creatures: fc.constantFrom(300, 5000), pathNodesPerTick: fc.constantFrom(600, 100_000) }),
        worldSpawns: fc.constant({
          perChunk: 3.5,
          everySeconds: 1,
          nearPlayers: { distance: 50, cap: 9, despawnDistance: 60 },
        }),
      },
      { requiredKeys: [] },
    ),
  });

  async function isTheSame(story: Story, threads: number, regionSize: number) {
    const { outcome } = await play(story, { threads, regionSize });
    return [outcome, (await play(story, { threads: 0, regionSize: ONE_REGION })).outcome];
  }

  // Longer runs: TEEMING_RUNS=500 npx vitest run determinism
  const runs = Number(process.env.TEEMING_RUNS ?? (isLong ? 24 : 4));

  test('give the same bits at any region size', async () => {
    const property = fc.asyncProperty(stories, fc.integer({ min: 1, max: 3 }), async (story, regionSize) => {
      const [outcome, expected] = await isTheSame(story, 0, regionSize);
      expect(outcome).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: runs, endOnFailure: true });
  });

  test('give the same bits on workers', async () => {
    const property = fc.asyncProperty(stories, fc.integer({ min: 2, max: 3 }), async (story, threads) => {
      const [outcome, expected] = await isTheSame(story, threads, 1);
      expect(outcome).toEqual(expected);
    });
    await fc.assert(property, { seed: 2, numRuns: runs / 4, endOnFailure: true });
  });
});
