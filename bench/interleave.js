import { lengths, percentiles } from './measure.js';

/** A step that ticks a world. Its inputs and events are on the clock, and its bots' thinking is not. */
export function ticker({ world, bots, serve }) {
  let events = [];
  const counts = {};
  return async () => {
    await bots.think(events);
    const start = performance.now();
    bots.send();
    ({ events } = await world.tick());
    for (const { type } of events) counts[type] = (counts[type] ?? 0) + 1;
    serve?.();
    return performance.now() - start;
  };
}

/**
 * Compares things on a machine whose speed drifts, by giving them short turns in a changing order. Each of `steps` does
 * its work once and gives the milliseconds that it took. The first `settle` steps of a turn are not counted, since they
 * refill the processor's caches. Returns the percentiles of each.
 */
export async function interleave(steps, { turn = 20, settle = 3, ...usual }) {
  const { warmUp, ticks: count = usual.count } = lengths(usual);
  const samples = steps.map(() => []);
  for (const step of steps) for (let i = 0; i < warmUp; i++) await step();
  for (let round = 0; round * turn < count; round++) {
    for (let place = 0; place < steps.length; place++) {
      const index = (round + place) % steps.length;
      for (let i = 0; i < settle; i++) await steps[index]();
      for (let i = 0; i < turn; i++) samples[index].push(await steps[index]());
    }
  }
  return samples.map(percentiles);
}
