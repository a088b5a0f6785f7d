import type { Memory, Table } from '../../base/memory.ts';
import { PAGE_SLOTS } from '../creatures/pages.ts';

/** A portrait fills one cache line. Each of its fields is an index in units of its own size. */
export const WIDE = 8;
export const ID = 0;
export const X = 1;
export const Z = 2;
export const VELOCITY_X = 3;
export const VELOCITY_Z = 4;

export const WORDS = 16;
export const CHANGED_TICK = 10;
export const HEALTH = 11;
export const MAX_HEALTH = 12;

export const HALVES = 32;
export const Y = 26;
export const YAW = 27;
export const TEMPLATE = 28;
export const STATE = 29;

/** A bit for each slot. */
const MARKS = {
  /** Anything about it may have changed since it was last drawn. */
  touched: Int32Array,
  /** It was on the move then, so it may since have stopped. */
  moving: Int32Array,
};

/**
 * What players were last shown of each creature, by slot. However many views hold a creature, it is compared once, and
 * each of them then reads one cache line. The id is 0 in an empty slot, and in any that no player is near.
 */
export class ReplicatedState {
  f64: Float64Array = new Float64Array(0);
  i32: Int32Array = new Int32Array(0);
  i16: Int16Array = new Int16Array(0);
  readonly marks: Table<typeof MARKS>;
  /** How many of each page's slots are drawn. */
  readonly pages: Table<{ drawn: Int32ArrayConstructor }>;
  private readonly memory: Memory;
  private readonly table: Table<{ values: Float64ArrayConstructor }>;

  constructor(memory: Memory, maxPages: number) {
    this.memory = memory;
    this.table = memory.table('portraits', { values: Float64Array }, maxPages * PAGE_SLOTS * WIDE);
    this.marks = memory.table('portraits.marks', MARKS, (maxPages * PAGE_SLOTS) / 32);
    this.pages = memory.table('portraits.pages', { drawn: Int32Array }, maxPages);
  }

  reserve(pages: number): void {
    this.memory.reserve(this.table, pages * PAGE_SLOTS * WIDE);
    this.memory.reserve(this.marks, (pages * PAGE_SLOTS) / 32);
    this.memory.reserve(this.pages, pages);
    this.refresh();
  }

  refresh(): void {
    if (this.f64 === this.table.values) return;
    this.f64 = this.table.values;
    const { buffer, byteOffset, length } = this.f64;
    this.i32 = new Int32Array(buffer, byteOffset, length * 2);
    this.i16 = new Int16Array(buffer, byteOffset, length * 4);
  }

  touch(slot: number): void {
    this.marks.touched[slot >> 5] |= 1 << slot;
  }

  copy(from: number, to: number): void {
    this.f64.copyWithin(to * WIDE, from * WIDE, (from + 1) * WIDE);
  }
}
