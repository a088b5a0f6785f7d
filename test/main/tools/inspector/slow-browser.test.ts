import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LINES_PER_TOPIC } from '../../../../src/main/tools/inspector/history.ts';
import { ReadThrottle } from '../../../../src/main/tools/inspector/read-throttle.ts';
import { herd, inspected, pathOf, WHOLE } from './support.ts';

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
  await run(400, spawn);
  const { samples, lines, skipped } = await frame();
  expect([samples.length, samples.at(-1)!.tick, lines.length, skipped]).toEqual([300, 405, LINES_PER_TOPIC, 1200]);
  expect(await frame({ sample: samples.at(-1)!.number, line: lines.at(-1)!.number })).toMatchObject({
    samples: [],
    lines: [],
  });

  clock.mockReturnValue(60_000);
  await run(50, spawn);
  expect((await frame()).samples.at(-1)!.tick).toBe(406);
});

test('a dear read is followed by a rest in proportion', async () => {
  const throttle = new ReadThrottle({ betweenTicks }, () => false);
  const start = performance.now();
  await throttle.take(
    () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40),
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
