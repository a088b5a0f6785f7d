/**
 * Counts the creatures in view without working out where each is. It reads the cell that searches file a creature under,
 * which is two bytes side by side, where a leg is a cache line each.
 */
import { Point } from '../../../shared/base/geometry.ts';
import { LEG_REACH } from '../../../shared/motion/leg.ts';
import { CELL_BITS, LAST_CELL } from '../../../shared/motion/motion.ts';
import { PAGE_BITS } from '../../../shared/tables/creatures/pages.ts';
import { STATE_NAMES } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { type FrameQuery, STATES } from './protocol.ts';

/** Density is estimated from no more than this many creatures. */
const MAX_SAMPLES = 150_000;
/** Along the longer side of the view. */
const MAX_SQUARES = 192;

export const STATE_INDEX = STATE_NAMES.map((name) => STATES.indexOf(name));

const point = new Point();

export class Census {
  /** The grid's squares are 2ⁿ blocks wide, and lie on a grid of the world's own so that they do not shimmer. */
  readonly squareBits: number;
  readonly left: number;
  readonly top: number;
  readonly columns: number;
  readonly rows: number;
  private readonly sim: Sim;
  private readonly query: FrameQuery;
  private readonly pages: Int32Array;
  private readonly isShown: Uint8Array;

  constructor(sim: Sim, query: FrameQuery) {
    const { minX, minZ, maxX, maxZ, hidden } = (this.query = query);
    const { pages } = (this.sim = sim).state;
    const count = pages.collect(Math.floor(minX), Math.floor(minZ), Math.floor(maxX), Math.floor(maxZ));
    this.pages = pages.found.subarray(0, count);
    this.isShown = Uint8Array.from(STATE_INDEX, (index) => ~(hidden >> index) & 1);
    let bits = CELL_BITS;
    while (MAX_SQUARES << bits < Math.max(maxX - minX, maxZ - minZ)) bits++;
    this.squareBits = bits;
    [this.left, this.top] = [Math.floor(minX) >> bits, Math.floor(minZ) >> bits];
    this.columns = (Math.floor(maxX) >> bits) - this.left + 1;
    this.rows = (Math.floor(maxZ) >> bits) - this.top + 1;
  }

  /** Creatures to each square, from a sample if there are many, and their sum. */
  density(): { density: Float32Array; total: number } {
    const { pages, isShown, left, top, columns, rows } = this;
    const { motion, hot } = this.sim.state.creatures;
    const { state } = hot;
    const { cell } = motion.cells;
    const { count } = this.sim.state.pages.table;
    const shift = this.squareBits - CELL_BITS;
    const candidates = pages.reduce((sum, page) => sum + count[page], 0);
    // An odd stride does not fall in step with creatures that were spawned in pairs.
    const stride = Math.ceil(candidates / MAX_SAMPLES) | 1;
    const density = new Float32Array(columns * rows);
    let [total, skip] = [0, 0];
    for (const page of pages) {
      const firstX = this.firstCell(page, 'minX');
      const firstZ = this.firstCell(page, 'minZ');
      const isWide = this.isWide(page);
      const end = (page << PAGE_BITS) + count[page];
      let slot = (page << PAGE_BITS) + skip;
      for (; slot < end; slot += stride) {
        if (isShown[state[slot]] === 0) continue;
        if (isWide) motion.positionAt(slot, point);
        const cellX = isWide ? Math.floor(point.x) >> CELL_BITS : unwrap(cell[slot], firstX);
        const cellZ = isWide ? Math.floor(point.z) >> CELL_BITS : unwrap(cell[slot] >> 8, firstZ);
        const column = (cellX >> shift) - left;
        const row = (cellZ >> shift) - top;
        if (column < 0 || column >= columns || row < 0 || row >= rows) continue;
        density[row * columns + column] += stride;
        total += stride;
      }
      skip = slot - end;
    }
    return { density, total };
  }

  /** Exactly those that are in view, or null if there are more than `most`. */
  slots(most: number): Int32Array | null {
    const { isShown } = this;
    const { minX, minZ, maxX, maxZ } = this.query;
    const { motion, hot } = this.sim.state.creatures;
    const { state } = hot;
    const { cell } = motion.cells;
    const { count } = this.sim.state.pages.table;
    const [fromX, fromZ] = [minX, minZ].map((edge) => Math.floor(edge - LEG_REACH) >> CELL_BITS);
    const [toX, toZ] = [maxX, maxZ].map((edge) => Math.floor(edge + LEG_REACH) >> CELL_BITS);
    const slots = new Int32Array(most);
    let length = 0;
    for (const page of this.pages) {
      const firstX = this.firstCell(page, 'minX');
      const firstZ = this.firstCell(page, 'minZ');
      const isWide = this.isWide(page);
      const end = (page << PAGE_BITS) + count[page];
      for (let slot = page << PAGE_BITS; slot < end; slot++) {
        if (isShown[state[slot]] === 0) continue;
        const cellX = unwrap(cell[slot], firstX);
        const cellZ = unwrap(cell[slot] >> 8, firstZ);
        if (!isWide && (cellX < fromX || cellX > toX || cellZ < fromZ || cellZ > toZ)) continue;
        const { x, z } = motion.positionAt(slot, point);
        if (x < minX || x > maxX || z < minZ || z > maxZ) continue;
        if (length === most) return null;
        slots[length++] = slot;
      }
    }
    return slots.subarray(0, length);
  }

  private firstCell(page: number, edge: 'minX' | 'minZ'): number {
    return (this.sim.state.pages.table[edge][page] - LEG_REACH) >> CELL_BITS;
  }

  /** Whether a page's region is so large that the numbers of its cells repeat. */
  private isWide(page: number): boolean {
    const { minX, maxX } = this.sim.state.pages.table;
    return maxX[page] - minX[page] + 2 * LEG_REACH >= LAST_CELL << CELL_BITS;
  }
}

/** The first cell from `first` on that has this number. */
const unwrap = (number: number, first: number): number => first + ((number - first) & LAST_CELL);
