import type { Memory, Table } from '../../base/memory.ts';
import { PAGE_SLOTS } from '../creatures/pages.ts';
import { Strips } from './strips.ts';

/** What is shown of a creature fills one cache line. Each of its fields is an index in units of its own size. */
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
export const Y = 13;

export const HALVES = 32;
export const YAW = 30;
export const TEMPLATE = 28;
export const STATE = 29;

/** Why a creature may look different although nothing has changed it. */
export const MOVING = 1;
export const MOVED_SLOT = 2;

/**
 * What players were last shown of each creature, by slot. However many views hold a creature, it is compared once, and
 * each of them then reads one cache line. The id is 0 in an empty slot, and in any that no player is near.
 */
export class ShownCreatures {
  f64: Float64Array = new Float64Array(0);
  f32: Float32Array = new Float32Array(0);
  i32: Int32Array = new Int32Array(0);
  i16: Int16Array = new Int16Array(0);
  readonly strips: Strips;
  readonly slots: Table<{ isStale: Uint8ArrayConstructor; cell: Uint16ArrayConstructor }>;
  /** Kept only to notice a change. A player is its `life`, negated. */
  readonly fights: Table<{ target: Float64ArrayConstructor; castEndsTick: Float64ArrayConstructor }>;
  /** How many of each page's slots are drawn. */
  readonly pages: Table<{ drawn: Int32ArrayConstructor }>;
  private readonly memory: Memory;
  private readonly table: Table<{ values: Float64ArrayConstructor }>;

  constructor(memory: Memory, maxPages: number) {
    this.memory = memory;
    this.table = memory.table('shown', { values: Float64Array }, maxPages * PAGE_SLOTS * WIDE);
    this.slots = memory.table('shown.slots', { isStale: Uint8Array, cell: Uint16Array }, maxPages * PAGE_SLOTS);
    this.fights = memory.table(
      'shown.fights',
      { target: Float64Array, castEndsTick: Float64Array },
      maxPages * PAGE_SLOTS,
    );
    this.pages = memory.table('shown.pages', { drawn: Int32Array }, maxPages);
    this.strips = new Strips(memory, maxPages);
  }

  reserve(pages: number): void {
    this.memory.reserve(this.table, pages * PAGE_SLOTS * WIDE);
    this.memory.reserve(this.slots, pages * PAGE_SLOTS);
    this.memory.reserve(this.fights, pages * PAGE_SLOTS);
    this.memory.reserve(this.pages, pages);
    this.strips.reserve(pages);
    this.refresh();
  }

  refresh(): void {
    if (this.f64 === this.table.values) return;
    this.f64 = this.table.values;
    const { buffer, byteOffset, length } = this.f64;
    this.f32 = new Float32Array(buffer, byteOffset, length * 2);
    this.i32 = new Int32Array(buffer, byteOffset, length * 2);
    this.i16 = new Int16Array(buffer, byteOffset, length * 4);
  }

  copy(from: number, to: number): void {
    this.f64.copyWithin(to * WIDE, from * WIDE, (from + 1) * WIDE);
    this.fights.target[to] = this.fights.target[from];
    this.fights.castEndsTick[to] = this.fights.castEndsTick[from];
    this.slots.cell[to] = this.slots.cell[from];
    this.slots.isStale[to] = MOVED_SLOT;
  }
}
