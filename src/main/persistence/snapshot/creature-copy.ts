/**
 * The creatures as they were at one moment, copied on write. Records and legs are most of a large world, so they are
 * copied a slice at a time as the encoder asks, and a creature that is about to change before then is set aside.
 */
import { LEG_WORDS } from '../../../shared/motion/leg-list.ts';
import type { Creatures } from '../../../shared/tables/creatures/creatures.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../../../shared/tables/creatures/pages.ts';
import { RECORD_WORDS } from '../../../shared/tables/creatures/record.ts';
import type { Column, Columns } from '../../files/snapshot-parts.ts';
import type { Sim } from '../../state/sim.ts';

const SLICE_BITS = 8;
const SLICE_PAGES = 1 << SLICE_BITS;
/** A creature that is set aside is its slot, its record and its leg. */
const ENTRY_WORDS = 1 + RECORD_WORDS + LEG_WORDS;
const BLOCK_WORDS = ENTRY_WORDS * 256;

interface Slice {
  /** The stretches of slots that were in use. */
  runs: [from: number, to: number][];
  /** The narrow columns. Code writes these by slot, with no notice, so they are copied at once. */
  columns: Columns;
  setAside: Int32Array[];
  /** Where the last of those blocks is filled to. */
  end: number;
}

export class CreatureCopy {
  private readonly creatures: Creatures;
  private readonly slices: Slice[] = [];
  /** 1 for each slot that had a creature, until it has been copied. */
  private readonly isWaiting: Uint8Array;
  /** How many creatures come before each page in its slice. */
  private readonly pageStarts: Int32Array;
  private readonly unwatch: () => void;

  constructor({ state, regions: { pageCount } }: Sim) {
    const { count } = state.pages.table;
    this.creatures = state.creatures;
    this.isWaiting = new Uint8Array(pageCount << PAGE_BITS);
    this.pageStarts = new Int32Array(pageCount);
    for (let first = 0; first < pageCount; first += SLICE_PAGES) {
      const runs: Slice['runs'] = [];
      for (let page = first, before = 0; page < Math.min(pageCount, first + SLICE_PAGES); before += count[page++]) {
        this.pageStarts[page] = before;
        if (page > first && count[page - 1] === PAGE_SLOTS) runs.at(-1)![1] += count[page];
        else runs.push([page << PAGE_BITS, (page << PAGE_BITS) + count[page]]);
      }
      for (const [from, to] of runs) this.isWaiting.fill(1, from, to);
      const columns: Columns = {};
      for (const { name, values, width, mark } of this.creatures.columns) {
        if (mark === 'derived' || values === this.creatures.motion.legs.words) continue;
        const copy = new (values.constructor as Int32ArrayConstructor)(lengthOf(runs) * width);
        columns[name] = gather(values, runs, width, copy);
      }
      this.slices.push({ runs, columns, setAside: [], end: BLOCK_WORDS });
    }
    this.unwatch = this.creatures.watch((slot) => this.setAside(slot));
  }

  /** Each slice's columns, which are valid until the next is asked for. It may be called while jobs run. */
  *read(): Generator<Columns> {
    const most = Math.max(0, ...this.slices.map(({ runs }) => lengthOf(runs)));
    // Used again for each slice, since the first touch of new memory costs more than the copy.
    const recordSpace = new Int32Array(most * RECORD_WORDS);
    const legSpace = new Int32Array(most * LEG_WORDS);
    for (const { runs, columns, setAside, end } of this.slices) {
      const records = gather(this.creatures.records.words, runs, RECORD_WORDS, recordSpace);
      const legs = gather(this.creatures.motion.legs.words, runs, LEG_WORDS, legSpace);
      for (const [from, to] of runs) this.isWaiting.fill(0, from, to);
      for (let block, filled = end; (block = setAside.pop()); filled = BLOCK_WORDS) {
        for (let at = 0; at < filled; at += ENTRY_WORDS) {
          const index = this.pageStarts[block[at] >> PAGE_BITS] + (block[at] & (PAGE_SLOTS - 1));
          copyWords(block, at + 1, records, index * RECORD_WORDS, RECORD_WORDS);
          copyWords(block, at + 1 + RECORD_WORDS, legs, index * LEG_WORDS, LEG_WORDS);
        }
      }
      yield { records, legs, ...columns };
    }
    this.release();
  }

  release(): void {
    this.unwatch();
  }

  private setAside(slot: number): void {
    if (this.isWaiting[slot] !== 1) return;
    this.isWaiting[slot] = 0;
    const slice = this.slices[slot >> (PAGE_BITS + SLICE_BITS)];
    if (slice.end === BLOCK_WORDS) {
      slice.setAside.push(new Int32Array(BLOCK_WORDS));
      slice.end = 0;
    }
    const { records, motion } = this.creatures;
    const block = slice.setAside[slice.setAside.length - 1];
    block[slice.end] = slot;
    copyWords(records.words, slot * RECORD_WORDS, block, slice.end + 1, RECORD_WORDS);
    copyWords(motion.legs.words, slot * LEG_WORDS, block, slice.end + 1 + RECORD_WORDS, LEG_WORDS);
    slice.end += ENTRY_WORDS;
  }
}

const lengthOf = (runs: Slice['runs']): number => runs.reduce((sum, [from, to]) => sum + to - from, 0);

/** For so few, a loop is faster than making a view to `set` from. */
function copyWords(from: Int32Array, fromAt: number, to: Int32Array, toAt: number, count: number): void {
  for (let i = 0; i < count; i++) to[toAt + i] = from[fromAt + i];
}

/** Returns the part of `into` that it has filled. */
function gather(column: Column, runs: Slice['runs'], width: number, into: Int32Array): Int32Array {
  let at = 0;
  for (const [from, to] of runs) {
    into.set(column.subarray(from * width, to * width), at);
    at += (to - from) * width;
  }
  return into.subarray(0, at);
}
