/** Making chunks from the `terrain` option, and editing them. */
import { CHUNK_COLUMNS, CHUNK_SIZE, chunkKey } from '../../../shared/navigation/chunks.ts';
import type { Patch, TerrainOptions } from '../schema/terrain.ts';
import { type Draft, fullColumn, type FullColumn, patchColumn } from './columns.ts';

export interface Rectangle {
  min: readonly number[];
  /** Exclusive. */
  max: readonly number[];
}

export function* chunksIn({ min, max }: Rectangle): Generator<[chunkX: number, chunkZ: number]> {
  for (let chunkZ = min[1] >> 5; chunkZ <= (max[1] - 1) >> 5; chunkZ++) {
    for (let chunkX = min[0] >> 5; chunkX <= (max[0] - 1) >> 5; chunkX++) yield [chunkX, chunkZ];
  }
}

export function chunkRectangle(chunkX: number, chunkZ: number): Rectangle {
  const min = [chunkX * CHUNK_SIZE, chunkZ * CHUNK_SIZE];
  return { min, max: [min[0] + CHUNK_SIZE, min[1] + CHUNK_SIZE] };
}

export function overlap(a: Rectangle, b: Rectangle): Rectangle | null {
  const min = [Math.max(a.min[0], b.min[0]), Math.max(a.min[1], b.min[1])];
  const max = [Math.min(a.max[0], b.max[0]), Math.min(a.max[1], b.max[1])];
  return min[0] < max[0] && min[1] < max[1] ? { min, max } : null;
}

function forEachColumn({ min, max }: Rectangle, visit: (index: number, x: number, z: number) => void): void {
  for (let z = min[1]; z < max[1]; z++) for (let x = min[0]; x < max[0]; x++) visit(((z & 31) << 5) | (x & 31), x, z);
}

/** Applies patches, in order, to the part of each that lies in `area`, which must be within one chunk. */
export function applyPatches(draft: Draft, area: Rectangle, patches: readonly Patch[]): Draft {
  if (patches.length === 0) return draft;
  const palette = [...draft.palette];
  const columns = Int32Array.from(draft.columns);
  const known = new Map(palette.map((column, index) => [JSON.stringify(column), index]));
  const intern = (column: FullColumn): number => {
    const key = JSON.stringify(column);
    if (!known.has(key)) known.set(key, palette.push(column) - 1);
    return known.get(key)!;
  };
  for (const patch of patches) {
    const part = overlap(area, patch);
    const becomes: number[] = [];
    if (part)
      forEachColumn(
        part,
        (i) => (columns[i] = becomes[columns[i]] ??= intern(patchColumn(palette[columns[i]], patch))),
      );
  }
  return { palette, columns };
}

/** The chunks of a `terrain` option, each made when it is asked for. */
export interface TerrainDrafter {
  chunks(): Iterable<[chunkX: number, chunkZ: number]>;
  has(chunkX: number, chunkZ: number): boolean;
  draft(chunkX: number, chunkZ: number): Draft;
}

export function* draftTerrain(terrain: TerrainOptions): Generator<[chunkX: number, chunkZ: number, draft: Draft]> {
  const drafter = terrainDrafter(terrain);
  for (const [chunkX, chunkZ] of drafter.chunks()) yield [chunkX, chunkZ, drafter.draft(chunkX, chunkZ)];
}

export function terrainDrafter(terrain: TerrainOptions): TerrainDrafter {
  // By code point, so that a map may be drawn with any characters.
  const rows = terrain.rows?.map((row) => Array.from(row));
  const width = rows?.reduce((widest, row) => Math.max(widest, row.length), 0) ?? 0;
  const bounds = rows ? { min: [0, 0], max: [width, rows.length] } : { min: terrain.min!, max: terrain.max! };
  const patches = patchesByChunk(terrain.patches, bounds);
  const open = fullColumn(terrain);
  const palette = [{ ...open, solid: true }, open];
  const whole = new Uint8Array(CHUNK_COLUMNS).fill(1);
  function draft(chunkX: number, chunkZ: number): Draft {
    const area = overlap(bounds, chunkRectangle(chunkX, chunkZ))!;
    let columns = whole;
    if (rows || (area.max[0] - area.min[0]) * (area.max[1] - area.min[1]) < CHUNK_COLUMNS) {
      columns = new Uint8Array(CHUNK_COLUMNS);
      forEachColumn(area, (i, x, z) => (columns[i] = rows && (rows[z][x] ?? '#') === '#' ? 0 : 1));
    }
    return applyPatches({ palette, columns }, area, patches.get(chunkKey(chunkX, chunkZ)) ?? []);
  }
  return { chunks: () => chunksIn(bounds), has: (x, z) => overlap(bounds, chunkRectangle(x, z)) !== null, draft };
}

function patchesByChunk(patches: readonly Patch[], bounds: Rectangle): Map<number, Patch[]> {
  const byChunk = new Map<number, Patch[]>();
  for (const patch of patches) {
    const part = overlap(patch, bounds);
    for (const [chunkX, chunkZ] of part ? chunksIn(part) : []) {
      const key = chunkKey(chunkX, chunkZ);
      if (byChunk.has(key)) byChunk.get(key)!.push(patch);
      else byChunk.set(key, [patch]);
    }
  }
  return byChunk;
}
