import { expect, onTestFinished, test } from 'vitest';
import { createPool, createWorld } from '../../dist/index.js';
import { play } from './busy-world.ts';

function poolOf(threads: number) {
  const pool = createPool({ threads });
  onTestFinished(() => pool.close());
  return pool;
}

test('worlds that tick at once on one pool each do what they do alone', async () => {
  const stories = ['ash', 'birch', 'cedar'].map((seed, i) => ({
    seed,
    reach: 100,
    origin: 0,
    creatures: 1000,
    players: 8,
    ticks: 60 * (i + 1),
  }));
  const pool = poolOf(2);
  const shared = await Promise.all(stories.map((story, i) => play(story, { pool, threads: i + 1 })));
  for (const [i, story] of stories.entries()) {
    expect(shared[i].outcome).toEqual((await play(story, { threads: 0 })).outcome);
    expect(shared[i].stats).toMatchObject({ threads: Math.min(2, i + 1), jobsInline: 0, workersReplaced: 0 });
  }
  expect(Math.min(...shared[2].stats.jobsPerWorker)).toBeGreaterThan(0);
});

test.each([0, 2, 'auto'] as const)('with threads: %s, a closed pool is a clear error', async (threads) => {
  const pool = poolOf(2);
  const world = await createWorld({ pool, threads });
  onTestFinished(() => world.close());
  await world.tick();
  await pool.close();
  await expect(world.tick()).rejects.toThrow('The pool that this world runs on is closed');
  await expect(createWorld({ pool, threads })).rejects.toThrow('The pool that this world runs on is closed');
});
