import { setImmediate, setTimeout } from 'node:timers/promises';
import seedrandom from 'seedrandom';
import { expect, onTestFinished, test } from 'vitest';
import { createPool, createWorld } from '../../../dist/index.js';
import { TaskStatus } from '../../../dist/shared/jobs/jobs.js';
import { isLong } from '../../support/long.ts';
import { tell } from './busy-world.ts';

const KILLS = isLong ? 1000 : 20;
const story = { seed: 'massacre', reach: 64, origin: 0, creatures: 1200, players: 12, ticks: Infinity };

// Nearly all its time goes on starting threads.
test(`${KILLS} workers killed in the middle of a job change nothing`, { timeout: 1_800_000 }, async () => {
  const pool = createPool({ threads: 2 });
  const [calmHost, host] = [tell(story), tell(story)];
  const calm = await createWorld({ ...calmHost.worldOptions, threads: 0 });
  const world = await createWorld({ ...host.worldOptions, threads: 2, pool });
  onTestFinished(async () => {
    await Promise.all([calm.close(), world.close(), pool.close()]);
  });
  const { taskBuffers, jobs } = (world as any).internals.sim.state;
  const { handles } = (pool as any).workers;
  const random = seedrandom('moments');
  let isTicking = false;
  let hasMissed = true;
  let kills = 0;

  /** Waits for a task to get some way into the tick, and ends its worker from outside, at whatever instruction. */
  async function kill(taskIndex: number) {
    const { losses } = handles[taskIndex];
    const from = hasMissed ? 0 : random() * jobs.count * 0.6;
    while (isTicking) {
      const job = Atomics.load(taskBuffers[taskIndex].status as Int32Array, TaskStatus.job) - 1;
      if (job >= from && !jobs.isDone(job)) {
        handles[taskIndex].stop();
        kills++;
        while (handles[taskIndex].losses === losses) await setTimeout(1);
        return;
      }
      await (handles[taskIndex].versions.size > 0 ? setImmediate() : setTimeout(1));
    }
  }

  // A job is run again only if its worker had begun it and not finished, so that is what is counted.
  for (let tick = 1; world.stats().jobsRerun < KILLS; tick++) {
    expect(tick, 'kills are not landing').toBeLessThan(20_000);
    calmHost.sendInputs(calm, tick);
    host.sendInputs(world, tick);
    const killsBefore = kills;
    isTicking = true;
    const ticked = world.tick().finally(() => (isTicking = false));
    // Two in a tick at most, since a job that fails three times stops the world. Some hit a job's second run.
    await (random() < 0.9 ? Promise.all([kill(0), kill(1)]) : kill(tick % 2).then(() => kill(tick % 2)));
    hasMissed = kills === killsBefore;
    expect(JSON.stringify(await ticked)).toBe(JSON.stringify(await calm.tick()));
  }
  expect(world.hash()).toBe(calm.hash());
  expect(world.stats().workersReplaced).toBeGreaterThanOrEqual(kills);
  expect(kills).toBeGreaterThanOrEqual(KILLS);
});
