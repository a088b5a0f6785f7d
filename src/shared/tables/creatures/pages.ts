import type { Grid } from '../../base/grid.ts';
import type { Memory, Table } from '../../base/memory.ts';
import { NumberMap } from '../../base/number-map.ts';
import { LEG_REACH } from '../../motion/leg.ts';

export const PAGE_BITS = 7;
export const PAGE_SLOTS = 1 << PAGE_BITS;

/** How far outside its region a creature may be before it changes pages. Most roaming then never does. A power of two. */
export const STRAY_MARGIN = 16;
/** Regions past this many share the one region that covers everything, so that sparse worlds cannot run out of pages. */
export const MAX_REGIONS = 50_000;
export const EVERYWHERE = 1;

/** A page's timing wheel is filled afresh once in this many ticks, and has a row for each. A power of two. */
export const WHEEL_TICKS = 16;
/** Before those come the creatures that the main thread has changed since, and those that fight a player. */
export const WheelRow = { changed: 0, chasing: 1, firstTick: 2 } as const;
export const WHEEL_ROW_WORDS = PAGE_SLOTS / 32;
export const WHEEL_WORDS = (WheelRow.firstTick + WHEEL_TICKS) * WHEEL_ROW_WORDS;

const REACH = STRAY_MARGIN + LEG_REACH;
const TAGS_IN_USE = 0;

// Puts every chunk coordinate above zero, so that a large enough region covers the whole map.
const CHUNK_OFFSET = 32_768;

const PAGE_TABLE = {
  /** Its creatures fill its first slots. */
  count: Int32Array,
  /** The region's next page, plus one. */
  next: Int32Array,
  /** The columns, margin included, that its creatures keep within `LEG_REACH` of. */
  minX: Int32Array,
  minZ: Int32Array,
  maxX: Int32Array,
  maxZ: Int32Array,
  /** All the tags that its creatures have. */
  tags: Int32Array,
  /** Set by a job when nobody in it can act unless a player comes; cleared by any change. */
  quiet: Uint8Array,
};

export function maxPages(maxCreatures: number): number {
  return Math.ceil(maxCreatures / PAGE_SLOTS) + Math.min(maxCreatures, MAX_REGIONS) + 2;
}

/** Runs of slots, each belonging to one square region of chunks. */
export class Pages {
  readonly table: Table<typeof PAGE_TABLE>;
  /** Each region's newest page, which is the only one that is not full. */
  readonly firstByRegion: NumberMap;
  /** See `due.ts`. */
  readonly wheels: Table<{ bits: Int32ArrayConstructor }>;
  /** The pages that the last `collect` gave. */
  found = new Int32Array(64);
  private readonly regionSize: number;

  constructor(memory: Memory, maxCreatures: number, regionSize: number) {
    this.table = memory.table('pages', PAGE_TABLE, maxPages(maxCreatures));
    this.wheels = memory.table('pages.wheels', { bits: Int32Array }, maxPages(maxCreatures) * WHEEL_WORDS);
    this.firstByRegion = new NumberMap(memory, 'regions', MAX_REGIONS + 1);
    this.regionSize = Math.min(regionSize, CHUNK_OFFSET * 2);
  }

  /** All the tags that any creature has. */
  get tagsInUse(): number {
    return this.table.header[TAGS_IN_USE];
  }

  set tagsInUse(tags: number) {
    this.table.header[TAGS_IN_USE] = tags;
  }

  /** Which region a column's x, or its z, falls in. */
  regionOf(column: number): number {
    return (Math.max(0, (column >> 5) + CHUNK_OFFSET) / this.regionSize) | 0;
  }

  /** The first column of that region. */
  regionStart(region: number): number {
    return (region * this.regionSize - CHUNK_OFFSET) * 32;
  }

  regionKey(regionX: number, regionZ: number): number {
    return EVERYWHERE + 1 + regionX * 0x2_0000 + regionZ;
  }

  /** Puts in `found` every page that may hold a creature in these columns. Returns how many. */
  collect(minX: number, minZ: number, maxX: number, maxZ: number): number {
    const { table } = this;
    if (this.found.length < table.rows) this.found = new Int32Array(table.rows);
    const fromX = this.regionOf(minX - REACH);
    const fromZ = this.regionOf(minZ - REACH);
    const toX = this.regionOf(maxX + REACH);
    const toZ = this.regionOf(maxZ + REACH);
    let count = 0;
    if ((toX - fromX + 1) * (toZ - fromZ + 1) > table.rows) {
      for (let page = 0; page < table.rows; page++) if (table.count[page] > 0) this.found[count++] = page;
      return count;
    }
    for (let x = fromX; x <= toX; x++) {
      for (let z = fromZ; z <= toZ; z++) count = this.append(this.firstByRegion.get(this.regionKey(x, z)), count);
    }
    return this.append(this.firstByRegion.get(EVERYWHERE), count);
  }

  /** Whether anything in the grid may be within `range` whole blocks of one of the page's creatures. */
  isNear(page: number, grid: Grid, range: number): boolean {
    const { minX, minZ, maxX, maxZ } = this.table;
    const half = (Math.max(maxX[page] - minX[page], maxZ[page] - minZ[page]) >> 1) + 2;
    return grid.anyInSquare((minX[page] + maxX[page]) >> 1, (minZ[page] + maxZ[page]) >> 1, half + LEG_REACH + range);
  }

  holds(page: number, columnX: number, columnZ: number): boolean {
    const { minX, minZ, maxX, maxZ } = this.table;
    return columnX >= minX[page] && columnX <= maxX[page] && columnZ >= minZ[page] && columnZ <= maxZ[page];
  }

  private append(first: number, from: number): number {
    let count = from;
    for (let page = first; page >= 0; page = this.table.next[page] - 1) this.found[count++] = page;
    return count;
  }
}
