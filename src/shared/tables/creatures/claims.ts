/**
 * Creatures keep apart by claiming the place where their leg ends. Claims are filed by place, so that asking whether
 * one is free costs the same in a crowd as on a plain. Only the main thread changes them.
 */
import { doubled } from '../../base/doubled.ts';
import { Point } from '../../base/geometry.ts';
import type { Memory, Table } from '../../base/memory.ts';

/**
 * What a creature holds at the end of its leg: a place to `rest`, or the moment at which it will `pass` there. One
 * that is `crowded` wanted either, and another had it.
 */
export const Claim = { none: 0, rest: 1, pass: 2, crowded: 3 } as const;
/** Added to a claim until the end of the tick, which grants or refuses it. */
export const PENDING = 4;
/** Added to a pending claim once it has had its first look. Until then, what is filed for that slot is out of date. */
export const SEEN = 8;
/** Above that, the `claim` column counts how often in a row its claims have been refused, up to `MAX_REFUSALS`. */
export const REFUSAL = 16;
export const MAX_REFUSALS = 15;

export const claimKind = (claim: number): number => claim & 3;
export const isUnseen = (claim: number): boolean => (claim & (PENDING | SEEN)) === PENDING;
export const isPlaced = (claim: number): boolean => claimKind(claim) === Claim.rest || claimKind(claim) === Claim.pass;
export const refusalsOf = (claim: number): number => claim >> 4;

/** The least distance between two creatures' centres, in blocks. */
export const MIN_GAP = 0.5;

/** Larger bodies have a grid of their own, so that one giant does not widen every search. */
const SMALL_RADIUS = 1;
/** By grid. A claim's key holds its x and z in 16 bits each, in these parts of a block. */
const PARTS = [8, 0.5];
/** A cell is this many bits of a key wide. */
const CELL_BITS = 5;
const CELL_MASK = 0xffff >> CELL_BITS;
// In a grid's header.
const [COUNT, SIZE_BITS, LARGEST_RADIUS] = [0, 1, 2];

type Cells = Table<{ first: Int32ArrayConstructor }>;

/** A body at a place. */
export class Footprint extends Point {
  radius = 0.5;
  /** How many times the least distance it keeps. */
  slack = 1.5;
}

export class ClaimGrid {
  /** The slots that the last `collect` gave, in an order that means nothing. */
  found = new Int32Array(64);
  private readonly memory: Memory;
  private readonly grids: Cells[];
  /** Two words for each slot: the next in its cell plus one, above two bits for its grid plus one; and its key. */
  private readonly links: Table<{ words: Int32ArrayConstructor }>;

  constructor(memory: Memory, maxSlots: number) {
    this.memory = memory;
    this.grids = PARTS.map((_, grid) => memory.table(`claims${grid}`, { first: Int32Array }, maxSlots * 4));
    this.links = memory.table('claims.links', { words: Int32Array }, maxSlots * 2);
  }

  reserve(slots: number): void {
    this.memory.reserve(this.links, slots * 2);
  }

  /** Puts in `found` the slots whose claims may be too near a body, and few others. Returns how many. */
  collect(body: Footprint): number {
    const count = this.collectFrom(0, body, 0);
    return this.grids[1].header[COUNT] === 0 ? count : this.collectFrom(1, body, count);
  }

  insert(slot: number, body: Footprint): void {
    const grid = +(body.radius > SMALL_RADIUS);
    const { header } = this.grids[grid];
    if (header[COUNT] * 2 >= 1 << header[SIZE_BITS] || header[SIZE_BITS] === 0) this.widen(grid);
    header[LARGEST_RADIUS] = Math.max(header[LARGEST_RADIUS], Math.ceil(body.radius * PARTS[grid]));
    this.link(slot, grid, keyOf(body, grid));
  }

  /** Does nothing to a slot that is not filed. */
  remove(slot: number): void {
    const { words } = this.links;
    const own = words[slot * 2];
    if (own === 0) return;
    const { first, header } = this.grids[(own & 3) - 1];
    const cell = cellOfKey(words[slot * 2 + 1], header[SIZE_BITS]);
    let before = first[cell] - 1;
    if (before === slot) first[cell] = own >> 2;
    else {
      while (words[before * 2] >> 2 !== slot + 1) before = (words[before * 2] >> 2) - 1;
      words[before * 2] = own;
    }
    words[slot * 2] = 0;
    header[COUNT]--;
  }

  /** Reads what a slot's removal and a look at a place will read first, so that a run of such misses overlap. */
  touch(slot: number, at: Point): number {
    const { first, header } = this.grids[0];
    if (header[COUNT] === 0) return 0;
    const { words } = this.links;
    const head = first[cellOfKey(keyOf(at, 0), header[SIZE_BITS])];
    return first[cellOfKey(words[slot * 2 + 1], header[SIZE_BITS])] ^ words[Math.max(0, head - 1) * 2];
  }

  /** Follows a creature to a free slot. */
  move(from: number, to: number): void {
    const { words } = this.links;
    const grid = (words[from * 2] & 3) - 1;
    if (grid < 0) return;
    this.remove(from);
    this.link(to, grid, words[from * 2 + 1]);
  }

  private link(slot: number, grid: number, key: number): void {
    const { first, header } = this.grids[grid];
    const { words } = this.links;
    const cell = cellOfKey(key, header[SIZE_BITS]);
    words[slot * 2] = (first[cell] << 2) | (grid + 1);
    words[slot * 2 + 1] = key;
    first[cell] = slot + 1;
    header[COUNT]++;
  }

  private collectFrom(grid: number, body: Footprint, listed: number): number {
    const { first, header } = this.grids[grid];
    if (header[COUNT] === 0) return listed;
    const { words } = this.links;
    const parts = PARTS[grid];
    const reach = Math.ceil(Math.max(MIN_GAP * parts, body.radius * parts + header[LARGEST_RADIUS]) * body.slack) | 0;
    const minX = (Math.floor(body.x * parts) | 0) - reach;
    const minZ = (Math.floor(body.z * parts) | 0) - reach;
    const side = reach * 2;
    let count = listed;
    for (let z = minZ >> CELL_BITS; z <= (minZ + side) >> CELL_BITS; z++) {
      for (let x = minX >> CELL_BITS; x <= (minX + side) >> CELL_BITS; x++) {
        let slot = first[cellAt(x & CELL_MASK, z & CELL_MASK, header[SIZE_BITS])] - 1;
        for (; slot >= 0; slot = (words[slot * 2] >> 2) - 1) {
          const key = words[slot * 2 + 1];
          if (((key - minX) & 0xffff) > side || (((key >> 16) - minZ) & 0xffff) > side) continue;
          if (count === this.found.length) this.found = doubled(this.found);
          this.found[count++] = slot;
        }
      }
    }
    return count;
  }

  private widen(grid: number): void {
    const cells = this.grids[grid];
    const bits = (cells.header[SIZE_BITS] = Math.max(6, cells.header[SIZE_BITS] + 1));
    this.memory.reserve(cells, 1 << bits);
    cells.first.fill(0);
    cells.header[COUNT] = 0;
    const { words } = this.links;
    for (let at = 0; at < words.length; at += 2)
      if ((words[at] & 3) === grid + 1) this.link(at / 2, grid, words[at + 1]);
  }
}

const keyOf = (at: Point, grid: number): number =>
  (Math.floor(at.x * PARTS[grid]) & 0xffff) | (Math.floor(at.z * PARTS[grid]) << 16);

/** A square of 4 by 4 cells fills one cache line. */
const cellAt = (x: number, z: number, bits: number): number =>
  (((Math.imul(z >> 2, 0x9e37_79b1) >>> (36 - bits)) + (x >> 2)) * 16 + (z & 3) * 4 + (x & 3)) & ((1 << bits) - 1);

const cellOfKey = (key: number, bits: number): number =>
  cellAt((key >> CELL_BITS) & CELL_MASK, key >>> (16 + CELL_BITS), bits);
