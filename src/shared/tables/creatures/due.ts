import type { Creatures } from './creatures.ts';
import { PAGE_BITS, type Pages } from './pages.ts';

/** A page is looked through once in this many ticks, for those that will think before the next time. */
const SOON_TICKS = 16;

function markSoon({ hot }: Creatures, { soon, table }: Pages, page: number, tick: number): void {
  const { wakeTick, chases } = hot;
  const horizon = tick + SOON_TICKS;
  for (let first = page << PAGE_BITS, end = first + table.count[page]; first < end; first += 32) {
    let bits = 0;
    for (let slot = first; slot < first + 32; slot++)
      bits |= (+(wakeTick[slot] < horizon) | +(chases[slot] !== 0)) << slot;
    soon.bits[first >> 5] = bits;
  }
}

/**
 * Appends to `into`, from `listed` on, the slots of a page that think on this tick. Returns the new length.
 * A job may change no other creature: a snapshot that is being taken sets aside only these before the jobs run.
 */
export function listDue(
  creatures: Creatures,
  pages: Pages,
  hasTurned: Uint8Array,
  tick: number,
  page: number,
  into: Int32Array,
  listed: number,
): number {
  if ((tick + page) % SOON_TICKS === 0) markSoon(creatures, pages, page, tick);
  const { wakeTick, chases } = creatures.hot;
  const { soon, table } = pages;
  let count = listed;
  for (let first = page << PAGE_BITS, end = first + table.count[page]; first < end; first += 32) {
    let bits = end - first < 32 ? soon.bits[first >> 5] & ~(-1 << (end - first)) : soon.bits[first >> 5];
    while (bits !== 0) {
      const bit = 31 - Math.clz32(bits);
      const slot = first + bit;
      bits ^= 1 << bit;
      // Adding the comparison avoids a branch that cannot be predicted.
      into[count] = slot;
      count += +(wakeTick[slot] <= tick) | hasTurned[chases[slot]];
    }
  }
  return count;
}
