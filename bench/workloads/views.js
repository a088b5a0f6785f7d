import { measureTicks } from '../measure.js';
import { openPlains } from './plains.js';

/** Each reader goes through every creature that it is told of, and returns how many that was. */
const READERS = {
  packed(view, sums) {
    const { entered, changed, left, stride, fields } = view.packed;
    let sum = 0;
    for (let at = fields.x; at < entered.length; at += stride) sum += entered[at];
    for (let at = fields.x; at < changed.length; at += stride) sum += changed[at];
    sums.x += sum;
    return (entered.length + changed.length) / stride + left.length;
  },
  objects({ entered, changed, left }, sums) {
    let sum = 0;
    for (const { at } of entered) sum += at[0];
    for (const { at } of changed) sum += at[0];
    sums.x += sum;
    return entered.length + changed.length + left.length;
  },
};

/** `plains`, with each player's view read on every tick as `read` says; without `viewRadius`, with no views. */
export async function measure({ creatures, threads, viewRadius, read, brief }) {
  const { world, bots } = await openPlains({ creatures, threads, options: { viewRadius } });
  const sums = { x: 0, views: 0, updates: 0 };
  let keys = [];

  // Sending is on the clock, and the last tick's views are valid until the next begins.
  function send() {
    for (const key of keys) sums.updates += READERS[read](world.view(key), sums);
    sums.views += keys.length;
    bots.send();
  }
  function think(events) {
    if (read && keys.length === 0) keys = world.players().map(({ key }) => key);
    return bots.think(events);
  }

  const row = await measureTicks(world, { bots: { send, think }, warmUp: brief ? 20 : 500, ticks: brief ? 20 : 600 });
  // That share counts all but think as the main thread's, and most of publish is not.
  delete row.mainShare;
  return read ? { ...row, updatesPerView: sums.updates / sums.views } : row;
}
