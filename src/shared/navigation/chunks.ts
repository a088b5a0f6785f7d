/** The squares in which a host loads the world, and by which world rules count their creatures. */

/** Blocks along a chunk's side. */
export const CHUNK_SIZE = 32;
export const CHUNK_COLUMNS = CHUNK_SIZE * CHUNK_SIZE;

/** One number for a chunk coordinate, which sorts by x and then z. */
export function chunkKey(chunkX: number, chunkZ: number): number {
  return chunkX * 65_536 + chunkZ;
}
