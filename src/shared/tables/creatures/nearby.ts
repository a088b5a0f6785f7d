import { distanceSquared, type Located, Point } from '../../base/geometry.ts';
import { LEG_REACH } from '../../motion/leg.ts';
import { CELL_BITS } from '../../motion/motion.ts';
import { Creatures } from './creatures.ts';
import { PAGE_BITS, PAGE_SLOTS, Pages } from './pages.ts';
import { isPresent } from './states.ts';

const FAR = 1 << 24;
const point = new Point();

const columnOf = (value: number): number => Math.floor(Math.max(-FAR, Math.min(FAR, value))) | 0;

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
    if (tags !== 0 && (pages.tagsInUse & tags) === 0) return 0;
    const { cell } = this.creatures.motion.cells;
    const slotTags = this.creatures.hot.tags;
    const firstX = (minX - margin) >> CELL_BITS;
    const firstZ = (minZ - margin) >> CELL_BITS;
    const width = Math.min(255, ((maxX + margin) >> CELL_BITS) - firstX);
    const depth = Math.min(255, ((maxZ + margin) >> CELL_BITS) - firstZ);
    const pageCount = pages.collect(minX - 1, minZ - 1, maxX + 1, maxZ + 1);
    let count = 0;
    for (let i = 0; i < pageCount; i++) {
      const page = pages.found[i];
      if (tags !== 0 && (pages.table.tags[page] & tags) === 0) continue;
      if (count + PAGE_SLOTS > this.found.length) this.grow();
      const { found } = this;
      const from = count;
      for (let slot = page << PAGE_BITS, end = slot + pages.table.count[page]; slot < end; slot++) {
        const code = cell[slot];
        // Adding the answer avoids a branch that cannot be predicted.
        found[count] = slot;
        count += ((((code - firstX) & 255) - width - 1) & ((((code >> 8) - firstZ) & 255) - depth - 1)) >>> 31;
      }
      if (tags === 0) continue;
      const end = count;
      count = from;
      for (let at = from; at < end; at++) if ((slotTags[found[at]] & tags) !== 0) found[count++] = found[at];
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

  private grow(): void {
    const larger = new Int32Array(this.found.length * 2);
    larger.set(this.found);
    this.found = larger;
  }
}
