import { doubled } from '../../base/doubled.ts';
import { distanceSquared, type Located, Point } from '../../base/geometry.ts';
import { LEG_REACH } from '../../motion/leg.ts';
import { CELL_BITS, cellOf, LAST_CELL } from '../../motion/motion.ts';
import type { Creatures } from './creatures.ts';
import { PAGE_BITS, PAGE_SLOTS, type Pages } from './pages.ts';
import { isPresent } from './states.ts';

const FAR = 1 << 24;
/** Where each half of a word, from the lower, lies in memory. */
const HALF_PLACES = new Uint16Array(Int32Array.of(0x1_0000).buffer);
const point = new Point();

const columnOf = (value: number): number => Math.floor(Math.max(-FAR, Math.min(FAR, value))) | 0;

const cellSpan = (min: number, max: number): number => Math.min(LAST_CELL, (max >> CELL_BITS) - (min >> CELL_BITS));

/**
 * Finds creatures by place. It keeps no index that a leg would have to update: it reads two bytes for each creature of
 * the pages nearby, and then the legs of the few that may be near enough.
 */
export class Nearby {
  /** The slots that the last search gave, in an order that depends on storage: sort them, or pick by id. */
  found = new Int32Array(PAGE_SLOTS);
  private readonly creatures: Creatures;
  private readonly pages: Pages;

  constructor(creatures: Creatures, pages: Pages) {
    this.creatures = creatures;
    this.pages = pages;
  }

  /**
   * Those that may be in these columns, and others near them. With `tags`, only those that have one. A search by legs'
   * midpoints needs only a `margin` of 1. Returns how many.
   */
  candidates(minX: number, minZ: number, maxX: number, maxZ: number, tags = 0, margin = LEG_REACH + 1): number {
    const { pages } = this;
    if ((tags !== 0 && (pages.tagsInUse & tags) === 0) || maxX < minX || maxZ < minZ) return 0;
    const pageCount = pages.collect(minX - 1, minZ - 1, maxX + 1, maxZ + 1);
    const span = cellSpan(minX - margin, maxX + margin) | (cellSpan(minZ - margin, maxZ + margin) << 8);
    const { cellWords } = this.creatures;
    const slotTags = this.creatures.hot.tags;
    const first = Math.imul(cellOf(minX - margin, minZ - margin), 0x1_0001);
    const size = Math.imul(span, 0x1_0001) | 0x8080_8080;
    let count = 0;
    for (let i = 0; i < pageCount; i++) {
      const page = pages.found[i];
      if (tags !== 0 && (pages.table.tags[page] & tags) === 0) continue;
      if (count + PAGE_SLOTS > this.found.length) this.found = doubled(this.found);
      const { found } = this;
      for (let base = page << PAGE_BITS, end = base + pages.table.count[page]; base < end; base += 32) {
        let matches = 0;
        for (let word = 0; word < 16; word++) {
          // Four subtractions at once. A byte keeps its top bit if its cell is in range.
          const inRange = (size - (((cellWords[(base >> 1) + word] | 0x8080_8080) - first) & 0x7f7f_7f7f)) | 0;
          matches |= ((inRange >>> 7) & (inRange >>> 15) & 0x1_0001) << word;
        }
        while (matches !== 0) {
          const bit = 31 - Math.clz32(matches);
          const slot = base + (bit & 15) * 2 + HALF_PLACES[bit >> 4];
          matches ^= 1 << bit;
          if (slot < end && (tags === 0 || (slotTags[slot] & tags) !== 0)) found[count++] = slot;
        }
      }
    }
    return count;
  }

  /** `candidates`, for a circle. */
  around(at: Located, radius: number, tags = 0): number {
    const { x, z } = at;
    return this.candidates(
      columnOf(x - radius),
      columnOf(z - radius),
      columnOf(x + radius),
      columnOf(z + radius),
      tags,
    );
  }

  isWithin(slot: number, at: Located, radius: number): boolean {
    return distanceSquared(this.creatures.motion.positionAt(slot, point), at) <= radius * radius;
  }

  /** The living ones within `radius`, any at the centre included. Returns how many. */
  collect(at: Located, radius: number, tags = 0): number {
    const end = this.around(at, radius, tags);
    const { found } = this;
    const { state } = this.creatures.hot;
    let count = 0;
    for (let i = 0; i < end; i++) {
      if (isPresent(state[found[i]]) && this.isWithin(found[i], at, radius)) found[count++] = found[i];
    }
    return count;
  }
}
