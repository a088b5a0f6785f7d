import type { Memory, Table } from '../../base/memory.ts';
import { CHUNK_COLUMNS } from '../chunks.ts';
import { DEEP_FLUID, HEIGHT_PARTS, LAYERED, NO_FLOOR } from './layout.ts';

const CHUNK_TABLE = {
  x: Int32Array,
  z: Int32Array,
  loaded: Uint8Array,
  firstSpan: Int32Array,
  /** The terrain's `revision` when the chunk was last written. */
  revision: Int32Array,
  /** Living creatures that world rules put there. */
  living: Int32Array,
  /** How many it should hold, and the tick of each interval on which it tries. */
  quota: Int32Array,
  phase: Int32Array,
};

/** Blocks, environments and fluids are numbers of names; 0 is none. */
const SPAN_TABLE = {
  floor: Float32Array,
  ceiling: Float32Array,
  block: Uint16Array,
  environment: Uint16Array,
  fluid: Uint16Array,
  depth: Float32Array,
  skyLight: Uint8Array,
  blockLight: Uint8Array,
  /** 1 for the highest span of a column. */
  top: Uint8Array,
};

/** A district is 64×64 chunks. */
export const DISTRICT_CHUNKS = 4096;
const DISTRICTS = 1024 * 1024;

/**
 * The loaded chunks. A *column* here is an index into `ground`; every unloaded column falls in chunk 0, which is solid.
 * Walking on open land reads only `ground`, two bytes a column. Equal columns of a chunk share their spans.
 */
export class Terrain {
  readonly districts: Table<{ number: Int32ArrayConstructor }>;
  readonly directory: Table<{ chunk: Int32ArrayConstructor }>;
  readonly chunks: Table<typeof CHUNK_TABLE>;
  /** The floor of a plain column; otherwise `NO_FLOOR` or `LAYERED`. */
  readonly surface: Table<{ ground: Int16ArrayConstructor }>;
  /**
   * A column's lowest span, counted from its chunk's first, in two bytes. Few chunks need the high one, and memory that
   * is never written is never supplied.
   */
  readonly offsetLow: Table<{ byte: Uint8ArrayConstructor }>;
  readonly offsetHigh: Table<{ byte: Uint8ArrayConstructor }>;
  readonly spans: Table<typeof SPAN_TABLE>;

  constructor(memory: Memory, maxChunks: number) {
    const rows = maxChunks + 1;
    this.districts = memory.table('districts', { number: Int32Array }, DISTRICTS);
    this.directory = memory.table('directory', { chunk: Int32Array }, rows * DISTRICT_CHUNKS);
    this.chunks = memory.table('chunks', CHUNK_TABLE, rows);
    this.surface = memory.table('surface', { ground: Int16Array }, rows * CHUNK_COLUMNS);
    this.offsetLow = memory.table('offsetLow', { byte: Uint8Array }, rows * CHUNK_COLUMNS);
    this.offsetHigh = memory.table('offsetHigh', { byte: Uint8Array }, rows * CHUNK_COLUMNS);
    this.spans = memory.table('spans', SPAN_TABLE, Infinity);
    if (this.surface.rows > 0) return;
    memory.reserve(this.districts, DISTRICTS);
    memory.reserve(this.directory, DISTRICT_CHUNKS);
    memory.reserve(this.surface, CHUNK_COLUMNS);
    this.surface.ground.fill(NO_FLOOR);
  }

  /** Changes with every edit, load and unload, so that any thread can tell when what it has worked out is stale. */
  get revision(): number {
    return this.chunks.header[0];
  }

  noteChange(row: number): void {
    this.chunks.revision[row] = ++this.chunks.header[0];
  }

  /** The row of a chunk, or 0 if it is not loaded. */
  chunkAt(chunkX: number, chunkZ: number): number {
    return this.directory.chunk[directoryIndex(this.districts.number[districtIndex(chunkX, chunkZ)], chunkX, chunkZ)];
  }

  /** Takes whole numbers. */
  columnAt(x: number, z: number): number {
    // Spelled out, not built on chunkAt: this is the most called function there is, and must stay cheap to inline.
    const district = this.districts.number[((z >> 1) & 0xffc00) | ((x >> 11) & 1023)];
    const chunk = this.directory.chunk[(district << 12) | ((z << 1) & 0xfc0) | ((x >> 5) & 63)];
    return (chunk << 10) | ((z & 31) << 5) | (x & 31);
  }

  columnUnder(at: { x: number; z: number }): number {
    return this.columnAt(Math.floor(at.x), Math.floor(at.z));
  }

  xOf(column: number): number {
    return (this.chunks.x[column >> 10] << 5) | (column & 31);
  }

  zOf(column: number): number {
    return (this.chunks.z[column >> 10] << 5) | ((column >> 5) & 31);
  }

  isLoaded(column: number): boolean {
    return column >= CHUNK_COLUMNS;
  }

  /** A column's lowest span, or -1 if it is solid. */
  lowestSpan(column: number): number {
    if (this.surface.ground[column] === NO_FLOOR) return -1;
    return this.chunks.firstSpan[column >> 10] + this.spanOffset(column);
  }

  spanOffset(column: number): number {
    return (this.offsetHigh.byte[column] << 8) | this.offsetLow.byte[column];
  }

  /** The next span up, or -1. */
  spanAbove(span: number): number {
    return this.spans.top[span] === 1 ? -1 : span + 1;
  }

  /** The span of the first floor at or below `y`, or -1. */
  spanBelow(column: number, y: number): number {
    let found = -1;
    for (let span = this.lowestSpan(column); span >= 0 && this.spans.floor[span] <= y; span = this.spanAbove(span)) {
      found = span;
    }
    return found;
  }

  /** The span that a body with its feet at `y` is in, or -1. Rounding may have left it a hair under the floor. */
  spanAt(column: number, { y }: { y: number }): number {
    let found = -1;
    for (let span = this.lowestSpan(column); span >= 0; span = this.spanAbove(span)) {
      if (this.spans.floor[span] > y + 0.5 / HEIGHT_PARTS) break;
      found = span;
    }
    return found;
  }

  /** Whether feet at this height are in deep fluid. */
  isDeep(column: number, at: { y: number }): boolean {
    if (this.surface.ground[column] !== LAYERED) return false;
    const { floor, depth } = this.spans;
    const span = this.spanAt(column, at);
    return span >= 0 && depth[span] >= DEEP_FLUID && at.y < floor[span] + depth[span];
  }
}

export function districtIndex(chunkX: number, chunkZ: number): number {
  return (((chunkZ >> 6) & 1023) << 10) | ((chunkX >> 6) & 1023);
}

export function directoryIndex(district: number, chunkX: number, chunkZ: number): number {
  return district * DISTRICT_CHUNKS + (((chunkZ & 63) << 6) | (chunkX & 63));
}
