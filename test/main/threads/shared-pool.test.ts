import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createPool, createWorld } from '../../../dist/index.js';
import { moduleOf } from '../../workers/scripts/support.ts';
import { play } from './busy-world.ts';
import { HERD, open, sappers, watchWorkers } from './support.ts';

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
  expect((await world.save()).length).toBeGreaterThan(0);
  await expect(createWorld({ pool, threads })).rejects.toThrow('The pool that this world runs on is closed');
});

test('closing the pool in the middle of a tick rejects that tick, and leaves no thread', async () => {
  const workers = watchWorkers();
  const pool = poolOf(1);
  const worlds = await Promise.all([1, 2].map(() => open({ ...HERD, pool, threads: 1 })));
  const endings = worlds.map(({ run }) => run(Infinity).catch((error: Error) => error.message));
  await pool.close();
  for (const ending of endings) expect(await ending).toContain('The pool that this world runs on is closed');
  expect(workers.size).toBe(0);
});

test("'auto' hands a costly world to workers, though the host awaits nothing but ticks", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 5));
  onTestFinished(() => clock.mockRestore());
  const spawnPoints = [{ ...HERD.spawnPoints[0], count: 3000 }];
  const { world } = await open({ ...HERD, spawnPoints, pool: poolOf(2), threads: 'auto' });
  for (let i = 0; i < 100_000 && world.stats().threads === 0; i++) await world.tick();
  expect(world.stats().threads).toBe(2);
});

test('worlds come and go on the same workers, and a reload of one is its own', async () => {
  const expected = await (await open({ ...HERD, threads: 0 })).run(100);
  const workers = watchWorkers();
  const pool = poolOf(2);
  const stayer = await open({ ...HERD, pool, threads: 2 });
  const first = [...workers];
  for (let i = 0; i < 5; i++) {
    const guest = await open({ ...HERD, pool, threads: 2 });
    await guest.world.reload({ templates: { Deer: { speedWalk: 9 } } });
    await Promise.all([guest.run(5), stayer.run(20)]);
    await guest.world.close();
  }
  expect(stayer.world.hash()).toBe(expected.hash);
  expect([...workers]).toEqual(first);
  expect(first).toHaveLength(2);
});

test("one world's dead workers and stuck script do another no harm", async () => {
  const pool = poolOf(2);
  const camp = sappers();
  const unlucky = await camp.open({ pool, threads: 2 });
  for (const tick of [2, 3]) camp.lay(tick, 'exit');
  const doomed = await open({
    ...HERD,
    pool,
    scripts: [moduleOf(`export const stuck = { onUpdate() { for (;;); } };`)],
    templates: { Deer: { script: 'stuck' } },
    limits: { scriptTimeoutMs: 3000 },
  });
  // It waits longer than this for a worker, which is no fault of its own.
  const limits = { jobTimeoutMs: 2500 };
  const bystander = await open({ ...HERD, pool, threads: 2, limits });
  const [outcome, , stuck] = await Promise.all([bystander.run(100), unlucky.run(5), doomed.run(5)]);
  expect(stuck.events.filter(({ type }) => type === 'fault')).toMatchObject([{ script: 'stuck' }]);
  const alone = await open({ ...HERD, threads: 0, limits });
  expect(outcome).toEqual(await alone.run(100));
  expect(await bystander.run(20)).toEqual(await alone.run(20));
  expect(bystander.world.stats()).toMatchObject({ jobsRerun: 0, lastWorkerFault: null });
  expect(bystander.world.stats().workersReplaced).toBeGreaterThanOrEqual(3);
});

/** Runs a module in a process of its own, which must end by itself. */
async function host(source: string) {
  const teeming = new URL('../../../dist/index.js', import.meta.url).href;
  const file = moduleOf(`import { createPool, createWorld } from '${teeming}';\n${source}`);
  return (await promisify(execFile)(process.execPath, ['--expose-gc', file], { timeout: 150_000 })).stdout;
}

test('an idle pool does not keep the process alive', async () => {
  const printed = await host(`
    const pool = createPool({ threads: 2 });
    const options = { ...${JSON.stringify(HERD)}, terrain: { min: [0, 0], max: [64, 64] }, threads: 2, pool };
    const worlds = [await createWorld(options), await createWorld(options)];
    for (const world of [...worlds, ...worlds]) await world.tick();
    await worlds[0].close();
    console.log(worlds[1].stats().threads);`);
  expect(printed).toBe('2\n');
});

// Addresses show it best: a large world reserves gigabytes, and gives them back only when every thread has let go.
test.runIf(process.platform === 'linux')("idle workers free a closed world's memory", async () => {
  const printed = await host(`
    import { readFileSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    const reserved = () => Number(/VmSize:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
    const pool = createPool({ threads: 2 });
    const options = { ...${JSON.stringify(HERD)}, terrain: { min: [0, 0], max: [64, 64] }, threads: 2, pool };
    const stayer = await createWorld(options);
    const before = reserved();
    async function visit() {
      const world = await createWorld({ ...options, spawnPoints: [{ ...options.spawnPoints[0], count: 5000 }] });
      for (let i = 0; i < 200; i++) await world.tick();
      const during = reserved();
      await world.close();
      return during - before;
    }
    const taken = await visit();
    await stayer.tick();
    const isFreed = () => reserved() - before < taken / 4;
    for (let i = 0; i < 200 && !isFreed(); i++) await setTimeout(100).then(gc);
    console.log(taken > 1e6, isFreed());`);
  expect(printed).toBe('true true\n');
});

test.each([0, 1.5, 65, '2'])('createPool refuses threads: %j', (threads) => {
  expect(() => createPool({ threads } as never)).toThrow(/options\.threads/);
});
