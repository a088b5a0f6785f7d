import type { Point } from '../../shared/base/geometry.ts';
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { PAGE_BITS } from '../../shared/tables/creatures/pages.ts';
import { isPresent } from '../../shared/tables/creatures/states.ts';

const CELL_BITS = 3;
const SIDE_BITS = 8;
const SIDE_MASK = (1 << SIDE_BITS) - 1;

/**
 * Finds living creatures near a place. Each thread has its own grid, and puts a page in it only when a query first
 * comes near that page, so a world in which nothing asks pays nothing.
 */
export class Neighbours {
  /** The slots that the last `collect` gave, in an order that depends on storage: sort them, or pick by id. */
  found = new Int32Array(256);
  private readonly state: SharedState;
  // Both hold a slot plus one.
  private first = new Int32Array(0);
  private next = new Int32Array(0);
  private isIndexed = new Uint8Array(0);
  private isStale = true;

  constructor(state: SharedState) {
    this.state = state;
  }

  forget(): void {
    this.isStale = true;
  }

  /** Returns how many are within `radius`, the one at the centre included. */
  collect(at: Point, radius: number): number {
    const minX = Math.floor(at.x - radius) | 0;
    const minZ = Math.floor(at.z - radius) | 0;
    const maxX = Math.floor(at.x + radius) | 0;
    const maxZ = Math.floor(at.z + radius) | 0;
    this.indexPages(minX, minZ, maxX, maxZ);
    const { x, y, z } = this.state.creatures.motion.now;
    const { first, next } = this;
    const lastX = Math.min(maxX >> CELL_BITS, (minX >> CELL_BITS) + SIDE_MASK);
    const lastZ = Math.min(maxZ >> CELL_BITS, (minZ >> CELL_BITS) + SIDE_MASK);
    let count = 0;
    for (let cellZ = minZ >> CELL_BITS; cellZ <= lastZ; cellZ++) {
      for (let cellX = minX >> CELL_BITS; cellX <= lastX; cellX++) {
        for (let slot = first[cellIndex(cellX, cellZ)] - 1; slot >= 0; slot = next[slot] - 1) {
          const dx = x[slot] - at.x;
          const dy = y[slot] - at.y;
          const dz = z[slot] - at.z;
          if (dx * dx + dy * dy + dz * dz > radius * radius) continue;
          if (count === this.found.length) this.growFound();
          this.found[count++] = slot;
        }
      }
    }
    return count;
  }

  private indexPages(minX: number, minZ: number, maxX: number, maxZ: number): void {
    const { pages, creatures } = this.state;
    if (this.isStale) this.reset();
    const count = pages.collect(minX, minZ, maxX, maxZ);
    for (let i = 0; i < count; i++) {
      const page = pages.found[i];
      if (this.isIndexed[page] === 1) continue;
      this.isIndexed[page] = 1;
      for (let slot = page << PAGE_BITS, end = slot + pages.table.count[page]; slot < end; slot++) {
        if (!isPresent(creatures.hot.state[slot])) continue;
        const cell = cellIndex(
          Math.floor(creatures.motion.now.x[slot]) >> CELL_BITS,
          Math.floor(creatures.motion.now.z[slot]) >> CELL_BITS,
        );
        this.next[slot] = this.first[cell];
        this.first[cell] = slot + 1;
      }
    }
  }

  private reset(): void {
    const pageCount = this.state.pages.table.rows;
    if (this.isIndexed.length < pageCount) {
      this.first = new Int32Array(1 << (SIDE_BITS * 2));
      this.next = new Int32Array(pageCount << PAGE_BITS);
      this.isIndexed = new Uint8Array(pageCount);
    }
    this.first.fill(0);
    this.isIndexed.fill(0);
    this.isStale = false;
  }

  private growFound(): void {
    const larger = new Int32Array(this.found.length * 2);
    larger.set(this.found);
    this.found = larger;
  }
}

function cellIndex(cellX: number, cellZ: number): number {
  return ((cellZ & SIDE_MASK) << SIDE_BITS) | (cellX & SIDE_MASK);
}
