import type { Memory, Table } from './memory.ts';

const BITS = 0;
const COUNT = 1;

/**
 * A map from positive safe integers to small ones, which workers can read. Unlike a `Map`, it never stalls a tick to
 * sweep out deleted entries. Only the main thread changes it.
 */
export class NumberMap {
  private readonly memory: Memory;
  /** Key and value side by side, so that a lookup misses the cache once. */
  private readonly table: Table<{ pairs: Float64ArrayConstructor }>;

  constructor(memory: Memory, name: string, maxEntries: number) {
    this.memory = memory;
    this.table = memory.table(name, { pairs: Float64Array }, maxEntries * 8 + 64);
    if (this.table.rows === 0) this.resize(4);
  }

  get size(): number {
    return this.table.header[COUNT];
  }

  /** The value, or -1. */
  get(key: number): number {
    const at = this.find(key);
    return this.table.pairs[at] === 0 ? -1 : this.table.pairs[at + 1] | 0;
  }

  set(key: number, value: number): void {
    const { header } = this.table;
    if (header[COUNT] > (1 << header[BITS]) * 0.6) this.resize(header[BITS] + 1);
    const { pairs } = this.table;
    const at = this.find(key);
    if (pairs[at] === 0) header[COUNT]++;
    pairs[at] = key;
    pairs[at + 1] = value;
  }

  delete(key: number): void {
    const { pairs, header } = this.table;
    const mask = (2 << header[BITS]) - 1;
    let hole = this.find(key);
    if (pairs[hole] === 0) return;
    header[COUNT]--;
    // Pulls back each later entry that probed past the hole.
    for (let at = (hole + 2) & mask; pairs[at] !== 0; at = (at + 2) & mask) {
      if (((at - this.start(pairs[at])) & mask) < ((at - hole) & mask)) continue;
      pairs[hole] = pairs[at];
      pairs[hole + 1] = pairs[at + 1];
      hole = at;
    }
    pairs[hole] = 0;
  }

  private start(key: number): number {
    const word = key ^ Math.imul(key / 0x1_0000_0000, 0x632be5ab);
    return (Math.imul(word, 0x9e3779b1) >>> (32 - this.table.header[BITS])) << 1;
  }

  private find(key: number): number {
    const { pairs, header } = this.table;
    const mask = (2 << header[BITS]) - 1;
    let at = this.start(key);
    while (pairs[at] !== key && pairs[at] !== 0) at = (at + 2) & mask;
    return at;
  }

  private resize(bits: number): void {
    const old = this.table.pairs.slice();
    this.memory.reserve(this.table, 2 << bits);
    this.table.pairs.fill(0);
    this.table.header[BITS] = bits;
    this.table.header[COUNT] = 0;
    for (let at = 0; at < old.length; at += 2) if (old[at] !== 0) this.set(old[at], old[at + 1]);
  }
}
