import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_CONNECTIONS } from '../../../../src/main/tools/inspector/connections.ts';
import { LINES_PER_TOPIC } from '../../../../src/main/tools/inspector/history.ts';
import { ReadThrottle } from '../../../../src/main/tools/inspector/read-throttle.ts';
import { herd, hitAll, inspected, PACK, pathOf, send, WHOLE } from './support.ts';

const FRAME = `GET ${pathOf('frame', WHOLE)} HTTP/1.1\r\nHost: localhost\r\n\r\n`;

/** A browser that sends this and then reads nothing. */
async function stall(url: string, text: string) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname)
    .pause()
    .on('error', () => {});
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  socket.write(text);
  return socket;
}

const betweenTicks = async <Result>(action: () => Result) => action();

test('stalled browsers hold back no tick, cause no more work, and do not keep the inspector from closing', async () => {
  const { world, run, url, frame, inspector } = await inspected(herd(5000));
  await run(5);
  const frames = vi.spyOn(world.internals.sim.state.pages, 'regionStart');
  await frame();
  const callsPerFrame = frames.mock.calls.length;
  for (const text of [FRAME, FRAME, FRAME, FRAME.slice(0, 30), '']) await stall(url, text);
  await expect.poll(() => frames.mock.calls.length, { timeout: 30_000 }).toBe(4 * callsPerFrame);
  frames.mockRestore();

  const observer = [...world.internals.observers].find((each) => 'holdTick' in each)!;
  await run(200, () => expect(observer.holdTick!()).toBeUndefined());
  expect((await frame()).tick).toBe(205);
  await inspector.close();
});

test('one that asks again without reading is dropped, so that answers cannot pile up', async () => {
  const { run, url, frame } = await inspected(herd(5000));
  await run(5);
  const socket = await stall(url, FRAME.repeat(100));
  let bytes = 0;
  socket.on('data', (chunk) => (bytes += chunk.length)).resume();
  await new Promise((resolve) => socket.on('close', resolve));
  expect(bytes).toBeLessThan(200_000);
  expect((await frame()).id).toHaveLength(5000);
});

test('nothing is gathered until a browser asks, and then no more than a fixed amount', async () => {
  const { world, run, frame } = await inspected({ templates: { Ox: {} } });
  // With the clock stopped, the browser never counts as gone, and every tick is sampled.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(1000);
  onTestFinished(() => clock.mockRestore());
  const spawn = () => {
    for (let i = 0; i < 15; i++) world.send({ type: 'spawn', template: 'Ox', at: [i, 64, 0] });
  };
  await run(5, spawn);
  expect(await frame()).toMatchObject({ samples: [], lines: [], skipped: 0 });
  await run(1300);
  await run(400, spawn);
  const { samples, lines, skipped } = await frame();
  expect([samples.length, samples.at(-1)!.tick, lines.length, skipped]).toEqual([1200, 1705, LINES_PER_TOPIC, 1200]);
  expect(await frame({ sample: samples.at(-1)!.number, line: lines.at(-1)!.number })).toMatchObject({
    samples: [],
    lines: [],
  });

  clock.mockReturnValue(60_000);
  await run(50, spawn);
  expect((await frame()).samples.at(-1)!.tick).toBe(1706);

  await run();
  const after = await frame();
  expect(after.samples.at(-1)!.number - after.samples.at(-2)!.number).toBe(2);
  expect(after.lines.map(({ text }) => text)).toContain(
    'Ticks 1707 to 1755 are not listed, since no page was watching',
  );
});

test("all of a selection's events are listed, those from before it was chosen too", async () => {
  const { step, frame } = await inspected(PACK);
  await step({ type: 'join', player: 'ada', at: [60, 64, 0] });
  await frame();
  await step(...hitAll(30));
  const before = await frame({ selected: 20 });
  expect(before.skipped).toBeGreaterThan(0);
  expect(before.ownLines.map(({ text }) => text)).toEqual([
    'Wolf #20 hit by ada for 30, 70 left',
    'Wolf #20 turns on ada',
  ]);
  await step(...hitAll(70));
  const after = await frame({ selected: 20, ownLine: before.ownLines.at(-1)!.number });
  expect(after.ownLines.map(({ type }) => type)).toEqual(['damaged', 'killed']);
  const { ownLines } = await frame({ selected: 'ada' });
  expect(ownLines.filter(({ type }) => type === 'killed')).toHaveLength(20);
});

test('idle sockets without the token do not shut the operator out', async () => {
  const { url } = await inspected({}, { token: 'key' });
  const sockets: Socket[] = [];
  for (let i = 0; i < 2 * MAX_CONNECTIONS; i++) sockets.push((await stall(url, i % 2 ? '' : 'GET / HT')).resume());
  expect((await send(url, '/?token=key')).status).toBe(200);
  await expect
    .poll(() => sockets.filter(({ closed }) => !closed).length, { timeout: 30_000 })
    .toBeLessThanOrEqual(MAX_CONNECTIONS);
});

test('a dear read is followed by a rest in proportion', async () => {
  const throttle = new ReadThrottle({ betweenTicks }, () => false);
  const start = performance.now();
  await throttle.take(
    () => {
      const before = process.cpuUsage();
      while (process.cpuUsage(before).user < 40_000 || performance.now() < start + 45);
    },
    () => true,
  );
  const next = await throttle.take(
    () => performance.now(),
    () => true,
  );
  // A lower bound, which a busy machine cannot break.
  expect(next! - start).toBeGreaterThan(250);
});

test('reads for a browser that has gone are skipped, and too many at once are refused', async () => {
  const throttle = new ReadThrottle({ betweenTicks }, () => false);
  const read = vi.fn<() => number>(() => 1);
  const outcomes = await Promise.allSettled(Array.from({ length: 100 }, () => throttle.take(read, () => false)));
  expect(outcomes.filter(({ status }) => status === 'rejected')).toHaveLength(36);
  expect(read).not.toHaveBeenCalled();
});
