import { open as openFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createPool, createWorld } from '../../../src/index.ts';
import { WorkerHandle } from '../../../src/main/threads/worker-handle.ts';
import { pinoLog } from '../../support/log.ts';
import { stage } from '../../support/world.ts';
import { moduleOf } from '../../workers/scripts/support.ts';
import { tempFolder } from '../persistence/store/support.ts';
import { HERD, open, sappers, watchWorkers } from '../threads/support.ts';

const imps = () => ({
  scripts: [moduleOf(`export const imp = { onSpawn() { throw new Error('no\\nhorns'); } };`)],
  templates: { Imp: { script: 'imp' } },
});
const IMP = { type: 'spawn', template: 'Imp', at: [0, 64, 0] } as const;

test("a script's fault reaches pino with its fields, and a sound world logs nothing", async () => {
  const { logger, lines } = pinoLog();
  const { run, step } = await stage({ ...imps(), logger, name: 'keep' });
  await run(5);
  expect(lines).toEqual([]);
  await step(IMP);
  expect(lines).toMatchObject([
    {
      level: 'warn',
      world: 'keep',
      event: 'fault',
      script: 'imp',
      hook: 'onSpawn',
      msg: expect.stringMatching(/horns/),
    },
  ]);
});

test.each([
  ['no logger', undefined],
  ['the console', console],
])('with %s, a fault is one line on stderr', async (_, logger) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  await (await stage({ ...imps(), logger })).step(IMP);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^Teeming \(default\): The script "imp".*horns.*$/)]]);
});

test('a flood of one warning is counted, and does not hide another', async () => {
  const { logger, of } = pinoLog();
  const { world, step } = await stage({ ...imps(), logger, limits: { players: 1 } });
  for (let i = 0; i < 12; i++) await step({ type: 'join', player: `p${i}`, at: [0, 64, 0] });
  await step(IMP);
  expect([of('limit').length, of('fault').length]).toEqual([5, 1]);
  await world.close();
  expect(of('limit').slice(5)).toMatchObject([{ skipped: 6 }]);
});

test.each([
  ['throws', () => JSON.parse('{')],
  ['rejects', () => Promise.reject(new Error('pipe closed'))],
])('a logger that %s stops nothing, and the line goes to stderr', async (_, fail) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const { step, run } = await stage({ ...imps(), logger: { info: fail, warn: fail, error: fail } });
  await step(IMP);
  await run(2);
  await setImmediate();
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/horns.*The logger failed/)]]);
});

test('an object that is no logger is refused', async () => {
  await expect(createWorld({ logger: { info() {} } as never })).rejects.toThrow(/logger.*info, warn and error/);
});

test('each worker that is replaced is logged, busy or idle', async () => {
  const { logger, lines } = pinoLog();
  const [camp, workers] = [sappers(), watchWorkers()];
  const { run } = await camp.open({ threads: 1, logger });
  camp.lay(2, 'throwLater');
  await run(4);
  await [...workers][0].terminate();
  await run(2);
  expect(lines).toMatchObject([
    { event: 'workerReplaced', tick: 2, err: { message: 'bad memory', stack: expect.any(String) } },
    { event: 'workerReplaced', msg: 'An idle worker was replaced: it exited' },
  ]);
});

test("a world under 'auto' whose workers cannot start says that it stays inline", async () => {
  const [{ logger, of }, pool] = [pinoLog(), createPool({ threads: 1 })];
  onTestFinished(() => pool.close());
  const spawnPoints = [{ ...HERD.spawnPoints[0], count: 3000 }];
  const { world, run } = await open({ ...HERD, spawnPoints, pool, logger });
  vi.spyOn(WorkerHandle.prototype, 'run').mockRejectedValue(new Error('no more threads'));
  let now = performance.now();
  // Every tick seems slow.
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 10));
  await run(40);
  expect(of('inline')).toMatchObject([{ msg: expect.stringMatching(/stays on the main thread.*no more threads/) }]);
  expect(world.stats().threads).toBe(0);
});

test('a loop that skips time says so', async () => {
  const { logger, of } = pinoLog();
  const { world } = await open({ ...HERD, threads: 0, logger });
  const now = performance.now.bind(performance);
  const loop = world.start(({ tick }) => {
    if (tick === 1) vi.spyOn(performance, 'now').mockImplementation(() => now() + 3000);
    if (tick === 2) return loop.stop();
  });
  await loop.done;
  expect(of('behind').at(-1).lateMs).toBeGreaterThan(2900);
});

test('a recording that fails is logged at once, and the world goes on', async () => {
  const { logger, of } = pinoLog();
  const { world, run } = await stage({ logger });
  const path = join(tempFolder(), 'night.rec');
  const recorder = await world.record(path);
  const file = await openFile(path);
  onTestFinished(() => file.close());
  vi.spyOn(Object.getPrototypeOf(file), 'write').mockRejectedValue(new Error('disk full'));
  await run(2);
  await expect
    .poll(() => of('recordingFailed'), { timeout: 30_000 })
    .toMatchObject([{ err: { message: expect.stringContaining('disk full') } }]);
  await run(2);
  await expect(recorder.stop()).rejects.toThrow('disk full');
});

test("a user's text cannot break a line, whatever the logger", async () => {
  const warn = vi.fn<() => void>();
  await (await stage({ ...imps(), logger: { info: warn, warn, error: warn } })).step(IMP);
  expect(warn.mock.calls).toEqual([[expect.anything(), expect.stringContaining('no\\u000ahorns')]]);
});

test.each([
  ['no logger', undefined],
  ['the console', console],
  ['a logger that throws', { info: JSON.parse, warn: JSON.parse, error: JSON.parse }],
])('with %s, a console that throws stops nothing', async (_, logger) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => JSON.parse('{'));
  const { world, step } = await stage({ ...imps(), logger: logger as never });
  await step(IMP);
  await setImmediate();
  expect(warn).toHaveBeenCalled();
  expect(world.health({ withinMs: 60_000 }).state).toBe('ticking');
});
