import { expect, test, vi } from 'vitest';
import { pinoLog } from '../../support/log.ts';
import { stage } from '../../support/world.ts';
import { moduleOf } from '../../workers/scripts/support.ts';

/** Stops the clock, and gives a way to move it on. */
function stopClock() {
  let now = Math.ceil(performance.now());
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  return (ms) => (now += ms);
}

test('a world starts, ticks, stalls, ticks again and closes', async () => {
  const { world, run } = await stage();
  const pass = stopClock();
  expect(world.health()).toMatchObject({ ticking: false, state: 'starting' });
  await run();
  pass(2000);
  expect(world.health()).toEqual({ ticking: true, state: 'ticking', sinceTickMs: 2000, store: null, error: null });
  expect(world.health({ withinMs: 1000 })).toMatchObject({ ticking: false, state: 'stalled' });
  pass(3001);
  expect(world.health().state).toBe('stalled');
  await run();
  expect(world.health().ticking).toBe(true);
  await world.close();
  expect(world.health()).toMatchObject({ ticking: false, state: 'closed' });
  expect(() => world.health({ withinMs: -1 })).toThrow(/withinMs/);
});

test('a loop that was stopped is not ticking, though its last tick has just ended', async () => {
  const { world } = await stage({ threads: 1 });
  const loop = world.start();
  await expect.poll(() => world.health().ticking, { timeout: 30_000 }).toBe(true);
  await loop.stop();
  expect(world.health()).toMatchObject({ ticking: false, state: 'stopped' });
});

test('a world that has failed says why, and logs it', async () => {
  const { logger, lines } = pinoLog();
  const { world, step } = await stage({
    logger,
    threads: 1,
    scripts: [moduleOf(`export const rot = { onUpdate() { Atomics.store = () => { throw new Error('rotten'); }; } };`)],
    templates: { Imp: { script: 'rot' } },
  });
  await expect(step({ type: 'spawn', template: 'Imp', at: [0, 64, 0] })).rejects.toThrow('rotten');
  expect(world.health()).toMatchObject({ ticking: false, state: 'failed', error: expect.stringContaining('rotten') });
  expect(lines.at(-1)).toMatchObject({ level: 'error', event: 'failed' });
});

test.each([
  ['the first', false],
  ['the first of a second loop', true],
])('a tick that hangs is a stall, even %s', async (_, isRestarted) => {
  const { world } = await stage({ threads: 1 });
  if (isRestarted) await world.start().stop();
  const pass = stopClock();
  const seen = [];
  // The clock jumps while the tick is under way.
  world.internals.observers.add({
    beforeTick() {
      seen.push(world.health().state);
      pass(5001);
      seen.push(world.health().state);
    },
  });
  const loop = world.start(() => loop.stop());
  await loop.done;
  expect(seen).toEqual(['starting', 'stalled']);
});
