import { afterEach, expect, test, vi } from 'vitest';
import { Playback } from '../../../../src/main/tools/inspector/playback.ts';
import { inspected } from './support.ts';

afterEach(() => void vi.useRealTimers());

test('a paused world holds its tick until a step or play', async () => {
  const { world, frame, control } = await inspected({}, { paused: true });
  const ticks = [world.tick()];
  expect((await frame()).tick).toBe(0);
  await control({ step: true });
  await ticks[0];
  ticks.push(world.tick());
  expect(await frame()).toMatchObject({ tick: 1, pace: { paused: true } });
  await control({ paused: false });
  expect((await ticks[1]).tick).toBe(2);
  expect((await world.tick()).tick).toBe(3);
});

test.each(['inspector', 'world', 'loop'])('a pause does not outlast the %s', async (what) => {
  const { world, inspector, frame } = await inspected({}, { paused: true });
  const loop = world.start();
  expect((await frame()).tick).toBe(0);
  await (what === 'loop' ? loop.stop() : what === 'world' ? world.close() : inspector.close());
  await expect.poll(() => world.stats().ticks, { timeout: 30_000 }).toBeGreaterThan(0);
});

test('a host that keeps its own time cannot be sped up', async () => {
  const { control } = await inspected();
  await expect(control({ speed: 2 })).rejects.toThrow('400 The host keeps time');
});

test.each([
  [0.1, 20],
  [1, 200],
  [2, 400],
])('at speed %d, ten seconds hold %i ticks', async (speed, wanted) => {
  vi.useFakeTimers();
  const pace = new Playback(20, false, true);
  pace.control({ speed });
  let ticks = 0;
  const next = () => void pace.hold()!.then(() => (ticks++, next()));
  next();
  await vi.advanceTimersByTimeAsync(9999);
  expect(ticks).toBe(wanted);
});
