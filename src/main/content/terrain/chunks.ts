/** Chunks for the `loadChunk` input, from the forms that hosts keep terrain in. */
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { CHUNK_COLUMNS, CHUNK_SIZE } from '../../../shared/navigation/chunks.ts';
import { HEIGHT_PARTS } from '../../../shared/navigation/navigation.ts';
import { checkArgument } from '../schema/check-input.ts';
import { type Chunk, chunkAt, type Column, columnSchema } from '../schema/terrain.ts';
import { checkVoxels, spansOf, type Voxels } from './voxels.ts';

const legendSchema = z.record(z.string(), columnSchema);

type ChunkAt = readonly [chunkX: number, chunkZ: number];

/** A value for each column: a list of 1,024 with (x, z) at `z * 32 + x`, or a function of world coordinates. */
export type ChunkGrid<Value> = ArrayLike<Value> | ((x: number, z: number) => Value);

/** A chunk of a 2D map. `legend` says what column each tile stands for. */
export function chunkFromTiles(
  at: ChunkAt,
  tiles: ChunkGrid<string | number>,
  legend: Readonly<Record<string | number, Column>> = { '.': {}, '#': { solid: true } },
): Chunk {
  if (typeof legend !== 'object' || legend === null) throw new TypeError('legend: must map each tile to a column');
  return build(at, reader(tiles, 'tiles'), (tile, x, z) => {
    if (Object.hasOwn(legend, tile)) return checkArgument(legendSchema, { [tile]: legend[tile] }, 'legend')[tile];
    throw new TypeError(`tiles: ${JSON.stringify(tile)}, at column [${x}, ${z}], is not in the legend`);
  });
}

const heightOptions = z.strictObject({ roundDown: z.boolean().default(true) });

/**
 * A chunk of a height map. Each height is a floor, rounded down to a whole block unless `roundDown` is false. `column`
 * gives the rest, for all or by floor.
 */
export function chunkFromHeights(
  at: ChunkAt,
  heights: ChunkGrid<number>,
  column: Omit<Column, 'floor' | 'spans'> | ((floor: number) => Omit<Column, 'floor' | 'spans'>) = {},
  options: { roundDown?: boolean } = {},
): Chunk {
  const { roundDown } = checkArgument(heightOptions, options, 'options');
  const heightAt = reader(heights, 'heights');
  const floorAt = (x: number, z: number, i: number): number => {
    const height = heightAt(x, z, i);
    if (typeof height === 'number' && Math.abs(height) <= LIMITS.height) {
      return roundDown ? Math.floor(height) : Math.round(height * HEIGHT_PARTS) / HEIGHT_PARTS;
    }
    throw new TypeError(`heights: ${height}, at column [${x}, ${z}], must be a number within ±${LIMITS.height}`);
  };
  return build(at, floorAt, (floor) => {
    const rest = typeof column === 'function' ? column(floor) : column;
    if (typeof rest !== 'object' || rest === null || 'floor' in rest || 'spans' in rest) {
      throw new TypeError('column: must be the fields of a column, other than floor and spans');
    }
    return checkArgument(columnSchema, { ...rest, floor }, 'column');
  });
}

/** A chunk of a block world. Each run of open blocks over a solid one becomes a span. */
export function chunkFromVoxels(at: ChunkAt, voxels: Voxels): Chunk {
  checkVoxels(voxels);
  let column: Column = {};
  const keyAt = (x: number, z: number): string => JSON.stringify((column = { spans: spansOf(voxels, x, z) }));
  return build(at, keyAt, () => column);
}

type Reader<Value> = (x: number, z: number, index: number) => Value;

function reader<Value>(grid: ChunkGrid<Value>, name: string): Reader<Value> {
  if (typeof grid === 'function') return (x, z) => grid(x, z);
  if (grid?.length === CHUNK_COLUMNS) return (_x, _z, index) => grid[index];
  throw new TypeError(`${name}: must be a function of x and z, or a list of ${CHUNK_COLUMNS} values`);
}

/** Columns with equal keys share a palette entry, which is described once, straight after its key is read. */
function build<Key>(at: ChunkAt, keyAt: Reader<Key>, describe: (key: Key, x: number, z: number) => Column): Chunk {
  const [chunkX, chunkZ] = checkArgument(chunkAt, at, 'at');
  const palette: Column[] = [];
  const indexes = new Map<Key, number>();
  // A plain list, so that a chunk survives JSON.
  const columns: number[] = [];
  let before: Key | undefined;
  let index: number | undefined;
  for (let i = 0; i < CHUNK_COLUMNS; i++) {
    const x = chunkX * CHUNK_SIZE + (i & 31);
    const z = chunkZ * CHUNK_SIZE + (i >> 5);
    const key = keyAt(x, z, i);
    if (key !== before) index = indexes.get(key);
    if (index === undefined) indexes.set(key, (index = palette.push(describe(key, x, z)) - 1));
    before = key;
    columns.push(index);
  }
  return { at: [chunkX, chunkZ], palette, columns };
}
