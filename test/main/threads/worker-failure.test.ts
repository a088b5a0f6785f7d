import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { moduleOf } from '../../workers/scripts/support.ts';
import { HERD, open, sappers, watchWorkers } from './support.ts';

test.each([
  ['exit', {}, 'exited with code: 1'],
  ['throwLater', {}, 'bad memory'],
  ['hangLater', { jobTimeoutMs: 1000 }, 'A worker made no progress within limits.jobTimeoutMs (1000 ms)'],
])('%s: the worker is replaced and its job undone, walks, memory and events', async (fault, limits, message) => {
  const camp = sappers();
  const expected = await (await camp.open({ threads: 0, limits })).run(30);
  const workers = watchWorkers();
  const { world, run } = await camp.open({ threads: 2, limits });
  const first = [...workers];
  expect(world.stats()).toMatchObject({ workersReplaced: 0, lastWorkerFault: null });
  for (const tick of [2, 17]) camp.lay(tick, fault);
  expect(await run(30)).toEqual(expected);
  expect(camp.unlit()).toEqual([]);
  expect(world.stats()).toMatchObject({
    jobsRerun: 2,
    workersReplaced: 2,
    lastWorkerFault: { tick: 17, message: expect.stringContaining(message) },
  });
  expect(workers.size).toBe(2);
  expect(first.some((worker) => !workers.has(worker))).toBe(true);
});

test('a worker that hangs between ticks is replaced', async () => {
  const scripts = [
    moduleOf(`
      import { isMainThread } from 'node:worker_threads';
      export const late = { onSpawn() { if (!isMainThread) setImmediate(() => { for (;;); }); } };`),
  ];
  const options = { scripts, templates: { Imp: { script: 'late' } }, limits: { jobTimeoutMs: 1000 } };
  const [inline, threaded] = [await open({ ...options, threads: 0 }), await open({ ...options, threads: 1 })];
  for (const { world } of [inline, threaded]) world.send({ type: 'spawn', template: 'Imp', at: [0, 64, 0] });
  expect(await threaded.run(20)).toEqual(await inline.run(20));
  expect(threaded.world.stats()).toMatchObject({ workersReplaced: 1, jobsRerun: 0 });
});

test('a job that hangs every time outside any script stops the world', async () => {
  const { world } = await open({
    threads: 1,
    scripts: [moduleOf(`export const rot = { onUpdate() { Atomics.store = () => { for (;;); }; } };`)],
    templates: { Imp: { script: 'rot' } },
    limits: { jobTimeoutMs: 200 },
  });
  world.send({ type: 'spawn', template: 'Imp', at: [0, 64, 0] });
  await expect(world.tick()).rejects.toThrow(/failed 3 times.*limits\.jobTimeoutMs \(200 ms\)/);
});

test('the time that a worker takes to start does not count against jobTimeoutMs', async () => {
  const slow = `
    import { isMainThread } from 'node:worker_threads';
    if (!isMainThread) await new Promise((resolve) => setTimeout(resolve, 1500));
    export const slow = { onSpawn() {} };`;
  const { world } = await open({ threads: 1, scripts: [moduleOf(slow)], limits: { jobTimeoutMs: 1000 } });
  expect(world.stats().workersReplaced).toBe(0);
});

test('a script that no worker can load is an error, and leaves no thread', async () => {
  const workers = watchWorkers();
  const shy = `
    import { isMainThread } from 'node:worker_threads';
    if (!isMainThread) throw new Error('main thread only');
    export const shy = { onSpawn() {} };`;
  await expect(open({ threads: 1, scripts: [moduleOf(shy)] })).rejects.toThrow(/No worker.*main thread only/);
  expect(workers.size).toBe(0);
});

test('workers that die between ticks, or while starting, are replaced', async () => {
  const workers = watchWorkers();
  const [inline, threaded] = [await open({ ...HERD, threads: 0 }), await open({ ...HERD, threads: 2 })];
  await Promise.all([inline.run(60), threaded.run(30)]);
  for (let round = 0; round < 2; round++) {
    await Promise.all([...workers].map((worker) => worker.terminate()));
    await setImmediate();
  }
  await threaded.run(30);
  expect(threaded.world.hash()).toBe(inline.world.hash());
  expect(threaded.world.stats().workersReplaced).toBe(4);
  await threaded.world.close();
  expect(workers.size).toBe(0);
});
