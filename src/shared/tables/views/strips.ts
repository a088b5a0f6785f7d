/**
 * An index of where each page's creatures are now. The ground is cut into strips along each axis, which wrap around.
 * For each strip, a mask holds the slots in it and in those before, so the slots in a box come from four masks.
 */
import type { Memory, Table } from '../../base/memory.ts';
import { CELL_BITS } from '../../motion/motion.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../creatures/pages.ts';

const STRIPS = 32;
const LAST = STRIPS - 1;
/** The words of one mask, of one axis's masks, and of a page's. */
const MASK = PAGE_SLOTS / 32;
const AXIS = STRIPS * MASK;
const PAGE = 2 * AXIS;

/** The strips that a stretch of one axis touches, as the two masks that bound them. */
export class StripRange {
  before = 0;
  last = 0;
  /** All ones if it is everything but what lies between those. */
  flip = 0;

  set(minColumn: number, maxColumn: number): void {
    const first = minColumn >> CELL_BITS;
    const last = Math.min(maxColumn >> CELL_BITS, first + LAST);
    this.before = ((first - 1) & LAST) * MASK;
    this.last = (last & LAST) * MASK;
    this.flip = this.last <= this.before ? -1 : 0;
  }
}

export class Strips {
  private readonly memory: Memory;
  private readonly table: Table<{ masks: Int32ArrayConstructor }>;

  constructor(memory: Memory, maxPages: number) {
    this.memory = memory;
    this.table = memory.table('shown.strips', { masks: Int32Array }, maxPages * PAGE);
  }

  reserve(pages: number): void {
    this.memory.reserve(this.table, pages * PAGE);
  }

  /** Files a page's first `count` slots afresh, by their `cellOf`. */
  fill(page: number, count: number, cells: Uint16Array): void {
    const { masks } = this.table;
    const start = page * PAGE;
    for (let at = start; at < start + PAGE; at++) masks[at] = 0;
    for (let i = 0; i < count; i++) {
      const cell = cells[(page << PAGE_BITS) + i];
      masks[start + (cell & LAST) * MASK + (i >> 5)] |= 1 << i;
      masks[start + AXIS + ((cell >> 8) & LAST) * MASK + (i >> 5)] |= 1 << i;
    }
    for (let at = start + MASK; at < start + AXIS; at++) {
      masks[at] |= masks[at - MASK];
      masks[at + AXIS] |= masks[at + AXIS - MASK];
    }
  }

  /** Which of 32 slots, from `word * 32` on, may be in a box. The bits of slots that were not filed mean nothing. */
  inBox(word: number, x: StripRange, z: StripRange): number {
    const { masks } = this.table;
    const at = (word >> (PAGE_BITS - 5)) * PAGE + (word & (MASK - 1));
    return (
      (masks[at + x.before] ^ masks[at + x.last] ^ x.flip) &
      (masks[at + AXIS + z.before] ^ masks[at + AXIS + z.last] ^ z.flip)
    );
  }
}
