/**
 * Finds who must think. Each page has a timing wheel: rows with a bit for each slot, one row for each of the next ticks.
 * A bit is only a hint. One that is set for nothing is harmless, so nothing here needs undoing when a job is run again.
 */
import type { Creatures } from './creatures.ts';
import { PAGE_BITS, type Pages, WHEEL_ROW_WORDS, WHEEL_TICKS, WHEEL_WORDS, WheelRow } from './pages.ts';

const wordOf = (slot: number, row: number): number =>
  (slot >> PAGE_BITS) * WHEEL_WORDS + row * WHEEL_ROW_WORDS + ((slot >> 5) & (WHEEL_ROW_WORDS - 1));

const rowOf = (tick: number): number => WheelRow.firstTick + (tick & (WHEEL_TICKS - 1));

/** For the main thread, once it has changed when a creature thinks or whom it chases. */
export function fileChanged({ wheels }: Pages, slot: number): void {
  wheels.bits[wordOf(slot, WheelRow.changed)] |= 1 << slot;
}

/** For a job, once a creature has thought on this tick. */
export function fileThinker({ hot }: Creatures, { wheels }: Pages, slot: number, tick: number): void {
  const wait = Math.max(1, Math.ceil(hot.wakeTick[slot] - tick));
  if (wait < WHEEL_TICKS) wheels.bits[wordOf(slot, rowOf(tick + wait))] |= 1 << slot;
}

function refill({ hot }: Creatures, { wheels, table }: Pages, page: number, tick: number): void {
  const { wakeTick, chases } = hot;
  const { bits } = wheels;
  const firstRow = tick & (WHEEL_TICKS - 1);
  for (let word = page * WHEEL_WORDS; word < (page + 1) * WHEEL_WORDS; word++) bits[word] = 0;
  for (let first = page << PAGE_BITS, end = first + table.count[page]; first < end; first += 32) {
    let soon = 0;
    let chasing = 0;
    for (let slot = first; slot < first + 32; slot++) {
      soon |= +(wakeTick[slot] <= tick + WHEEL_TICKS - 1) << slot;
      chasing |= +(chases[slot] !== 0) << slot;
    }
    bits[wordOf(first, WheelRow.chasing)] = chasing;
    while (soon !== 0) {
      const bit = 31 - Math.clz32(soon);
      soon ^= 1 << bit;
      bits[wordOf(first, rowOf(firstRow + (Math.max(0, Math.ceil(wakeTick[first + bit] - tick)) | 0)))] |= 1 << bit;
    }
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
  if ((tick + page) % WHEEL_TICKS === 0) refill(creatures, pages, page, tick);
  const { wakeTick, chases } = creatures.hot;
  const { bits } = pages.wheels;
  const row = rowOf(tick);
  let count = listed;
  for (let first = page << PAGE_BITS, end = first + pages.table.count[page]; first < end; first += 32) {
    const inUse = end - first < 32 ? ~(-1 << (end - first)) : -1;
    let hinted = (bits[wordOf(first, row)] | bits[wordOf(first, WheelRow.changed)]) & inUse;
    let chasing = bits[wordOf(first, WheelRow.chasing)] & inUse & ~hinted;
    // Adding the comparison avoids a branch that cannot be predicted.
    while (hinted !== 0) {
      const bit = 31 - Math.clz32(hinted);
      hinted ^= 1 << bit;
      into[count] = first + bit;
      count += +(wakeTick[first + bit] <= tick) | hasTurned[chases[first + bit]];
    }
    while (chasing !== 0) {
      const bit = 31 - Math.clz32(chasing);
      chasing ^= 1 << bit;
      into[count] = first + bit;
      count += hasTurned[chases[first + bit]];
    }
  }
  return count;
}
