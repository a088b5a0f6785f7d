import type { Memory, Table } from './memory.ts';

const CELL_BITS = 5;
const SIDE_BITS = 0;
const COUNT = 1;

/**
 * Finds the rows of a table that lie near a place. Cells wrap around, so the grid's size follows the number of rows
 * and not the size of the map. Only the main thread changes it.
 */
export class Grid {
  /** The rows that the last `collect` gave, in an order that means nothing. */
  found = new Int32Array(64);
  private readonly memory: Memory;
  private readonly points: { x: Float64Array; z: Float64Array };
  // All hold a row plus one, so that fresh memory is an empty grid.
  private readonly cells: Table<{ first: Int32ArrayConstructor }>;
  private readonly links: Table<{ next: Int32ArrayConstructor; previous: Int32ArrayConstructor }>;

  constructor(memory: Memory, name: string, points: { x: Float64Array; z: Float64Array }, maxRows: number) {
    this.memory = memory;
    this.points = points;
    this.cells = memory.table(`${name}.cells`, { first: Int32Array }, maxRows * 8 + 64);
    this.links = memory.table(`${name}.links`, { next: Int32Array, previous: Int32Array }, maxRows);
    memory.reserve(this.cells, 1);
  }

  /** Puts in `found` every row within `reach` columns of a column, and some further off. Returns how many. */
  collect(columnX: number, columnZ: number, reach: number): number {
    const { first, header } = this.cells;
    if (header[COUNT] === 0) return 0;
    if (this.found.length < header[COUNT]) this.found = new Int32Array(header[COUNT] * 2);
    const { found } = this;
    const { next } = this.links;
    const bits = header[SIDE_BITS];
    const mask = (1 << bits) - 1;
    const minX = (columnX - reach) >> CELL_BITS;
    const minZ = (columnZ - reach) >> CELL_BITS;
    const maxX = Math.min((columnX + reach) >> CELL_BITS, minX + mask);
    const maxZ = Math.min((columnZ + reach) >> CELL_BITS, minZ + mask);
    let count = 0;
    for (let z = minZ; z <= maxZ; z++) {
      for (let x = minX; x <= maxX; x++) {
        for (let link = first[((z & mask) << bits) | (x & mask)]; link !== 0; link = next[link - 1]) {
          found[count++] = link - 1;
        }
      }
    }
    return count;
  }

  /** Whether any row is within `reach` of a column along both axes. */
  anyInSquare(columnX: number, columnZ: number, reach: number): boolean {
    const count = this.collect(columnX, columnZ, reach);
    const { x, z } = this.points;
    for (let i = 0; i < count; i++) {
      const row = this.found[i];
      if (Math.abs(x[row] - columnX) <= reach && Math.abs(z[row] - columnZ) <= reach) return true;
    }
    return false;
  }

  /** `collect`, for code that may allocate. The list is valid until the next query. */
  around(at: { x: number; z: number }, radius: number): Int32Array {
    const count = this.collect(Math.floor(at.x), Math.floor(at.z), Math.ceil(radius));
    return this.found.subarray(0, count);
  }

  insert(row: number): void {
    const { header } = this.cells;
    if (header[COUNT] * 2 >= 1 << (header[SIDE_BITS] * 2)) this.widen();
    this.memory.reserve(this.links, row + 1);
    const cell = this.cellOf(row);
    const { first } = this.cells;
    const { next, previous } = this.links;
    if (first[cell] !== 0) previous[first[cell] - 1] = row + 1;
    next[row] = first[cell];
    previous[row] = 0;
    first[cell] = row + 1;
    header[COUNT]++;
  }

  /** The row must still be where it was when inserted. */
  remove(row: number): void {
    const { first, header } = this.cells;
    const { next, previous } = this.links;
    header[COUNT]--;
    if (previous[row] === 0) first[this.cellOf(row)] = next[row];
    else next[previous[row] - 1] = next[row];
    if (next[row] !== 0) previous[next[row] - 1] = previous[row];
  }

  clear(): void {
    this.cells.first.fill(0);
    this.cells.header[COUNT] = 0;
  }

  private cellOf(row: number): number {
    const bits = this.cells.header[SIDE_BITS];
    const mask = (1 << bits) - 1;
    const x = Math.floor(this.points.x[row]) >> CELL_BITS;
    const z = Math.floor(this.points.z[row]) >> CELL_BITS;
    return ((z & mask) << bits) | (x & mask);
  }

  private widen(): void {
    const rows = this.around({ x: 0, z: 0 }, 1 << 24).slice();
    const bits = ++this.cells.header[SIDE_BITS];
    this.memory.reserve(this.cells, 1 << (bits * 2));
    this.clear();
    for (const row of rows) this.insert(row);
  }
}
