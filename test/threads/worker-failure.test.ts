import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stage } from '../support/world.ts';
import { play } from './busy-world.ts';

/** The workers that are alive, of those started from now on. */
function watchWorkers() {
  const workers = new Set<Worker>();
  const add = (worker: Worker) => workers.add(worker.once('exit', () => workers.delete(worker)));
  process.on('worker', add);
  onTestFinished(() => void process.off('worker', add));
  return workers;
}

test('killing workers in the middle of jobs changes nothing', async () => {
  const story = { seed: 'storm', reach: 200, origin: 0, creatures: 15_000, players: 30, ticks: 200 };
  const expected = await play(story, { threads: 0 });
  const workers = watchWorkers();
  const { outcome, stats } = await play(story, { threads: 2 }, async (world, tick) => {
    if (tick % 4 !== 0 || world.stats().jobsRerun >= 6) return;
    // Long enough for the workers to be well into their jobs.
    for (const start = performance.now(); performance.now() - start < 0.5;) await setImmediate();
    await [...workers][tick % 8 === 0 ? 0 : workers.size - 1]?.terminate();
  });
  expect(stats.jobsRerun).toBeGreaterThan(0);
  expect(outcome).toEqual(expected.outcome);
});

test('a job whose worker exits is undone: its walks, its script memory and its events', async () => {
  const fuses = mkdtempSync(join(tmpdir(), 'teeming-fuses-'));
  vi.stubEnv('TEEMING_FUSES', fuses);
  onTestFinished(() => rmSync(fuses, { recursive: true }));
  async function run(threads: number) {
    const { world, run } = await stage({
      threads,
      scripts: [new URL('failing-script.js', import.meta.url)],
      templates: { Sapper: { script: 'sapper' } },
      spawnPoints: [{ name: 'camp', template: 'Sapper', at: [0, 64, 0], radius: 100, count: 400 }],
    });
    return { events: await run(30), hash: world.hash(), rerun: world.stats().jobsRerun };
  }
  const expected = await run(0);
  for (const tick of [2, 3, 17]) writeFileSync(join(fuses, String(tick)), '');
  expect(await run(2)).toEqual({ ...expected, rerun: 3 });
  expect(readdirSync(fuses)).toEqual([]);
});

test('workers that die between ticks, or while starting, are replaced', async () => {
  const workers = watchWorkers();
  const options = {
    templates: { Deer: {} },
    spawnPoints: [{ name: 'herd', template: 'Deer', at: [0, 64, 0], radius: 90, count: 500 }],
  };
  const [inline, threaded] = [await stage(options as never), await stage({ ...(options as object), threads: 2 })];
  await Promise.all([inline.run(60), threaded.run(30)]);
  for (let round = 0; round < 2; round++) {
    await Promise.all([...workers].map((worker) => worker.terminate()));
    await setImmediate();
  }
  await threaded.run(30);
  expect(threaded.world.hash()).toBe(inline.world.hash());
  await threaded.world.close();
  expect(workers.size).toBe(0);
});
