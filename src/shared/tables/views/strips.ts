import type { Memory, Table } from '../../base/memory.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../creatures/pages.ts';

/** Strips are 8 columns wide, and wrap around after 32. */
export const STRIP_BITS = 3;
export const STRIPS = 32;
/** The words of a mask with a bit for each slot of a page. */
export const MASK_WORDS = PAGE_SLOTS / 32;
export const PAGE_MASKS = 2 * STRIPS * MASK_WORDS;

const FILED = STRIPS * STRIPS;

/**
 * Which slots of a page lie in a box, without looking at any. For each strip along x, and then along z, a page has a
 * mask of the slots that lie before that strip, so two masks give any range. A page shares nothing with another, so
 * jobs keep this up to date side by side, and only for the few creatures that cross a line.
 */
export class Strips {
  readonly masks: Table<{ before: Int32ArrayConstructor }>;
  /** The `stripsAt` that each slot is filed under. */
  readonly slots: Table<{ filed: Uint16ArrayConstructor }>;
  private readonly memory: Memory;

  constructor(memory: Memory, maxPages: number) {
    this.memory = memory;
    this.masks = memory.table('strips', { before: Int32Array }, maxPages * PAGE_MASKS);
    this.slots = memory.table('strips.slots', { filed: Uint16Array }, maxPages * PAGE_SLOTS);
  }

  reserve(pages: number): void {
    this.memory.reserve(this.masks, pages * PAGE_MASKS);
    this.memory.reserve(this.slots, pages * PAGE_SLOTS);
  }

  /** It sets every bit outright, and counts only with its last store, so it can be cut short and done again. */
  file(slot: number, strips: number): void {
    const { before } = this.masks;
    const first = (slot >> PAGE_BITS) * PAGE_MASKS + ((slot >> 5) & (MASK_WORDS - 1));
    const bit = 1 << slot;
    for (let axis = 0; axis < 2; axis++) {
      const own = (strips >> (axis * 5)) & (STRIPS - 1);
      const start = first + axis * STRIPS * MASK_WORDS;
      for (let strip = 1; strip <= own; strip++) before[start + strip * MASK_WORDS] &= ~bit;
      for (let strip = own + 1; strip < STRIPS; strip++) before[start + strip * MASK_WORDS] |= bit;
    }
    this.slots.filed[slot] = strips;
  }
}

/** Both of a column's strips as one number, which is never 0. */
export function stripsAt(columnX: number, columnZ: number): number {
  return FILED | (((columnZ >> STRIP_BITS) & (STRIPS - 1)) << 5) | ((columnX >> STRIP_BITS) & (STRIPS - 1));
}
