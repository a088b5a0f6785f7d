import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { CHUNK_COLUMNS, chunkKey } from '../../shared/navigation/chunks.ts';
import { LAVA } from '../../shared/navigation/navigation.ts';
import { DEEP_FLUID, LAYERED, NO_FLOOR, SKY } from '../../shared/navigation/terrain/layout.ts';
import {
  directoryIndex,
  DISTRICT_CHUNKS,
  districtIndex,
  type Terrain,
} from '../../shared/navigation/terrain/terrain.ts';
import { type Draft, type FullColumn, type FullSpan, isFilled } from '../content/terrain/columns.ts';
import { TerrainNames } from '../content/terrain/names.ts';
import { chunksIn, type Rectangle } from '../content/terrain/patches.ts';
import { RowAllocator } from './row-allocator.ts';
import { Digest } from './digest.ts';

export interface LoadedChunk {
  x: number;
  z: number;
  row: number;
  spanCount: number;
  digest: Digest | null;
}

/** Writes chunks into shared memory, and reads them back. */
export class TerrainStore {
  readonly names: TerrainNames;
  readonly chunks = new Map<number, LoadedChunk>();
  /** Goes up with every change. */
  version = 0;
  /** The `terrain` option as JSON, if it is known, so that a restore can tell its changes from the host's edits. */
  option: string | null = null;
  /** Each is called with a loaded chunk that is about to change or go. */
  readonly beforeChange = new Set<(chunk: LoadedChunk) => void>();
  private readonly state: SharedState;
  private readonly terrain: Terrain;
  private readonly rows: RowAllocator;
  private readonly spanRows: RowAllocator;
  private readonly freeDistricts: number[] = [];
  private readonly chunksInDistrict = [0];

  constructor(state: SharedState) {
    this.state = state;
    this.terrain = state.blockTerrain;
    this.names = new TerrainNames(state);
    this.rows = new RowAllocator(state.memory, state.chunks, 1);
    this.spanRows = new RowAllocator(state.memory, state.blockTerrain.spans);
  }

  get rowCount(): number {
    return this.rows.end;
  }

  chunkAt(x: number, z: number): LoadedChunk | undefined {
    return this.chunks.get(chunkKey(x, z));
  }

  /** The loaded chunks that a rectangle touches, by coordinate. It costs no more than there are of either. */
  chunksIn(area: Rectangle): LoadedChunk[] {
    const [minX, minZ, maxX, maxZ] = [
      area.min[0] >> 5,
      area.min[1] >> 5,
      (area.max[0] - 1) >> 5,
      (area.max[1] - 1) >> 5,
    ];
    const found =
      (maxX - minX + 1) * (maxZ - minZ + 1) > this.chunks.size
        ? [...this.chunks.values()].filter(({ x, z }) => x >= minX && x <= maxX && z >= minZ && z <= maxZ)
        : [...chunksIn(area)].flatMap(([x, z]) => this.chunkAt(x, z) ?? []);
    return found.sort((a, b) => a.x - b.x || a.z - b.z);
  }

  hasRoomFor(x: number, z: number, { palette }: Draft, moreSpans = 0): boolean {
    if (!this.chunkAt(x, z) && this.chunks.size >= this.state.shape.limits.chunks) return false;
    const spans = palette.flatMap((column) => column.spans);
    if (!this.spanRows.hasRoomFor(spans.length + moreSpans)) return false;
    return this.names.hasRoomFor(spans.flatMap((s) => [s.block, s.environment, s.fluid]));
  }

  /** Loads a chunk, or replaces its columns. */
  write(x: number, z: number, { palette, columns }: Draft): LoadedChunk {
    const chunk = this.chunkAt(x, z) ?? this.addChunk(x, z);
    for (const listener of this.beforeChange) listener(chunk);
    const { chunks, surface, offsetLow, offsetHigh } = this.terrain;
    const grounds = Int16Array.from(palette, groundOf);
    const offsets = new Int32Array(palette.length).fill(-1);
    const first = chunk.row * CHUNK_COLUMNS;
    const used: FullColumn[] = [];
    let spanCount = 0;
    for (let i = 0; i < CHUNK_COLUMNS; i++) {
      const index = columns[i];
      if (offsets[index] < 0) {
        offsets[index] = spanCount;
        spanCount += palette[index].spans.length;
        used.push(palette[index]);
      }
      surface.ground[first + i] = grounds[index];
      offsetLow.byte[first + i] = offsets[index];
      if (offsetHigh.byte[first + i] !== offsets[index] >> 8) offsetHigh.byte[first + i] = offsets[index] >> 8;
    }
    if (chunk.spanCount > 0) this.spanRows.release(chunks.firstSpan[chunk.row], chunk.spanCount);
    let row = (chunks.firstSpan[chunk.row] = this.spanRows.take(spanCount));
    for (const { spans } of used) spans.forEach((span, i) => this.writeSpan(row++, span, i === spans.length - 1));
    chunk.spanCount = spanCount;
    chunk.digest = null;
    this.terrain.noteChange(chunk.row);
    this.version++;
    return chunk;
  }

  read({ row, spanCount }: LoadedChunk): Draft {
    const { chunks, surface } = this.terrain;
    const palette: FullColumn[] = [];
    const indexes = new Int32Array(spanCount).fill(-1);
    const columns = new Uint16Array(CHUNK_COLUMNS);
    for (let i = 0; i < CHUNK_COLUMNS; i++) {
      const offset = this.terrain.spanOffset(row * CHUNK_COLUMNS + i);
      if (indexes[offset] < 0) {
        const column = { solid: false, spans: this.readSpans(chunks.firstSpan[row] + offset) };
        column.solid = surface.ground[row * CHUNK_COLUMNS + i] === NO_FLOOR && !isFilled(column);
        indexes[offset] = palette.push(column) - 1;
      }
      columns[i] = indexes[offset];
    }
    return { palette, columns };
  }

  unload(chunk: LoadedChunk): void {
    for (const listener of this.beforeChange) listener(chunk);
    const { x, z, row, spanCount } = chunk;
    const { districts, directory, chunks } = this.terrain;
    const district = districts.number[districtIndex(x, z)];
    directory.chunk[directoryIndex(district, x, z)] = 0;
    if (--this.chunksInDistrict[district] === 0) {
      districts.number[districtIndex(x, z)] = 0;
      this.freeDistricts.push(district);
    }
    this.spanRows.release(chunks.firstSpan[row], spanCount);
    this.terrain.noteChange(row);
    this.rows.release(row);
    this.chunks.delete(chunkKey(x, z));
    this.version++;
  }

  /** Of what the columns are, not of how they were packed. */
  digestOf(chunk: LoadedChunk): Digest {
    if (chunk.digest) return chunk.digest;
    const { palette, columns } = this.read(chunk);
    const digests = palette.map((column) => new Digest().data(column));
    chunk.digest = new Digest().number(chunk.x).number(chunk.z);
    for (let i = 0; i < CHUNK_COLUMNS; i++) chunk.digest.digest(digests[columns[i]]);
    return chunk.digest;
  }

  private addChunk(x: number, z: number): LoadedChunk {
    const { memory } = this.state;
    const { districts, directory, chunks, surface, offsetLow, offsetHigh } = this.terrain;
    const row = this.rows.take();
    for (const table of [surface, offsetLow, offsetHigh]) memory.reserve(table, (row + 1) * CHUNK_COLUMNS);
    const district = (districts.number[districtIndex(x, z)] ||=
      this.freeDistricts.pop() ?? this.chunksInDistrict.push(0) - 1);
    memory.reserve(directory, (district + 1) * DISTRICT_CHUNKS);
    directory.chunk[directoryIndex(district, x, z)] = row;
    this.chunksInDistrict[district]++;
    chunks.x[row] = x;
    chunks.z[row] = z;
    chunks.loaded[row] = 1;
    const chunk = { x, z, row, spanCount: 0, digest: null };
    this.chunks.set(chunkKey(x, z), chunk);
    return chunk;
  }

  private writeSpan(row: number, span: FullSpan, isTop: boolean): void {
    const { spans } = this.terrain;
    spans.floor[row] = span.floor;
    spans.ceiling[row] = span.ceiling;
    spans.block[row] = this.names.numberOf(span.block);
    spans.environment[row] = this.names.numberOf(span.environment);
    spans.fluid[row] = this.names.numberOf(span.fluid);
    spans.depth[row] = span.depth;
    spans.skyLight[row] = span.skyLight;
    spans.blockLight[row] = span.blockLight;
    spans.top[row] = +isTop;
  }

  private readSpans(lowest: number): FullSpan[] {
    const { spans } = this.terrain;
    const { list } = this.names;
    const found: FullSpan[] = [];
    for (let row = lowest; row >= 0; row = this.terrain.spanAbove(row)) {
      found.push({
        floor: spans.floor[row],
        ceiling: spans.ceiling[row],
        block: list[spans.block[row]],
        environment: list[spans.environment[row]],
        fluid: list[spans.fluid[row]],
        depth: spans.depth[row],
        skyLight: spans.skyLight[row],
        blockLight: spans.blockLight[row],
      });
    }
    return found;
  }
}

function groundOf(column: FullColumn): number {
  if (column.solid || isFilled(column)) return NO_FLOOR;
  const [{ floor, ceiling, depth, fluid, block }] = column.spans;
  const isSafe = fluid !== LAVA.name && block !== LAVA.name;
  return ceiling === SKY && depth < DEEP_FLUID && isSafe && Number.isInteger(floor) ? floor : LAYERED;
}
