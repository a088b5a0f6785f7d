import type { Memory, Table } from '../base/memory.ts';
import type { Creatures } from '../tables/creatures/creatures.ts';
import { PRIVATE_FIRST_WORD, PRIVATE_WORDS, RECORD_WORDS } from '../tables/creatures/record.ts';

const ENTRIES = 0;
const VALUES = 1;
/** Where the entries of the job under way start. Those before are kept from finished jobs. */
const FIRST_ENTRY = 2;
const FIRST_VALUE = 3;

/**
 * What one task's current job has overwritten, so that it can be undone and run again. Only the few creatures
 * that think on a tick are saved. An entry counts only once it is whole, and nothing changes before it counts.
 */
export class UndoLog {
  private readonly memory: Memory;
  private readonly creatures: Creatures;
  private readonly entries: Table<{ words: Int32ArrayConstructor }>;
  /** Script memory: where, then what was there. */
  private readonly values: Table<{ pairs: Float64ArrayConstructor }>;
  private wide: Float64Array = new Float64Array(0);
  /** Copies two words at a time, and unlike a float cannot change their bits. */
  private pairs: BigInt64Array = new BigInt64Array(0);

  constructor(memory: Memory, name: string, creatures: Creatures) {
    this.memory = memory;
    this.creatures = creatures;
    this.entries = memory.table(`${name}.entries`, { words: Int32Array }, Infinity);
    this.values = memory.table(`${name}.values`, { pairs: Float64Array }, Infinity);
  }

  /** An entry is the slot, the columns that a job writes, and then its part of the record. */
  private get entryWords(): number {
    return (1 + this.creatures.jobColumns.length) * 2 + PRIVATE_WORDS;
  }

  /** Also catches up with a table that has grown on another thread. */
  private reserve(words: number): void {
    this.memory.reserve(this.entries, words);
    const { buffer, byteOffset, length } = this.entries.words;
    this.wide = new Float64Array(buffer, byteOffset, length / 2);
    this.pairs = new BigInt64Array(buffer, byteOffset, length / 2);
  }

  clear(): void {
    this.entries.header.fill(0);
  }

  /** Keeps the last job's entries, for `undoKept`. */
  keep(): void {
    const { header } = this.entries;
    header[FIRST_ENTRY] = header[ENTRIES];
    header[FIRST_VALUE] = header[VALUES];
  }

  /** Forgets the last job's entries. */
  drop(): void {
    const { header } = this.entries;
    header[ENTRIES] = header[FIRST_ENTRY];
    header[VALUES] = header[FIRST_VALUE];
  }

  undoKept(): void {
    this.entries.header[FIRST_ENTRY] = this.entries.header[FIRST_VALUE] = 0;
    this.undo();
  }

  savePrivate(slot: number): void {
    const { header } = this.entries;
    const at = header[ENTRIES];
    const { jobColumns, views } = this.creatures;
    const end = at + this.entryWords;
    if (end > this.entries.rows || this.wide.length * 2 !== this.entries.rows) this.reserve(end);
    const { pairs, wide } = this;
    const records = views.i64;
    let to = at >> 1;
    wide[to++] = slot;
    for (let i = 0; i < jobColumns.length; i++) wide[to++] = jobColumns[i][slot];
    const from = (slot * RECORD_WORDS + PRIVATE_FIRST_WORD) >> 1;
    for (let i = 0; i < PRIVATE_WORDS >> 1; i++) pairs[to + i] = records[from + i];
    header[ENTRIES] = end;
  }

  saveExtras(from: number, count: number): void {
    const { header } = this.entries;
    let at = header[VALUES];
    this.memory.reserve(this.values, at + count * 2);
    for (let i = from; i < from + count; i++) {
      this.values.pairs[at++] = i;
      this.values.pairs[at++] = this.creatures.extras.values[i];
    }
    header[VALUES] = at;
  }

  /** Undoes the last job. Newest first, since a creature may have been saved twice. */
  undo(): void {
    this.reserve(0);
    const { words, header } = this.entries;
    const { jobColumns, records, extras } = this.creatures;
    for (let at = header[ENTRIES] - this.entryWords; at >= header[FIRST_ENTRY]; at -= this.entryWords) {
      const slot = this.wide[at >> 1];
      jobColumns.forEach((column, i) => (column[slot] = this.wide[(at >> 1) + 1 + i]));
      const saved = words.subarray(at + this.entryWords - PRIVATE_WORDS, at + this.entryWords);
      records.words.set(saved, slot * RECORD_WORDS + PRIVATE_FIRST_WORD);
    }
    const { pairs } = this.values;
    for (let at = header[VALUES] - 2; at >= header[FIRST_VALUE]; at -= 2) extras.values[pairs[at]] = pairs[at + 1];
    this.drop();
  }
}
