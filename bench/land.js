import { CHUNK_SIZE } from 'teeming';
import { noise } from './random.js';

const LOWEST = 60;
const HILL_HEIGHT = 8;
const OBSTACLE_SHARE = 0.05;

const ease = (t) => t * t * (3 - 2 * t);

/** Hills a chunk across, never steeper than one block in a step. */
export function heightAt(x, z) {
  const [cellX, cellZ] = [x >> 5, z >> 5];
  const [alongX, alongZ] = [ease((x & 31) / 32), ease((z & 31) / 32)];
  const near = noise(cellX, cellZ) * (1 - alongX) + noise(cellX + 1, cellZ) * alongX;
  const far = noise(cellX, cellZ + 1) * (1 - alongX) + noise(cellX + 1, cellZ + 1) * alongX;
  return LOWEST + Math.floor((near * (1 - alongZ) + far * alongZ) * HILL_HEIGHT);
}

export const isObstacle = (x, z) => noise(x, z, 1) < OBSTACLE_SHARE;

/** The middle of an open column near this one. */
export function groundNear(x, z) {
  let column = Math.floor(x);
  const row = Math.floor(z);
  while (isObstacle(column, row)) column++;
  return [column + 0.5, heightAt(column, row), row + 0.5];
}

/** Sends a square of rolling ground, with scattered obstacles, from [0, 0]. It ticks as it goes, as a host would. */
export async function streamLand(world, chunksWide, environment) {
  const palette = [
    { solid: true },
    ...Array.from({ length: HILL_HEIGHT }, (_, i) => ({ floor: LOWEST + i, environment })),
  ];
  const columns = new Uint16Array(CHUNK_SIZE * CHUNK_SIZE);
  for (let chunkZ = 0; chunkZ < chunksWide; chunkZ++) {
    for (let chunkX = 0; chunkX < chunksWide; chunkX++) {
      for (let i = 0; i < columns.length; i++) {
        const x = chunkX * CHUNK_SIZE + (i & 31);
        const z = chunkZ * CHUNK_SIZE + (i >> 5);
        columns[i] = isObstacle(x, z) ? 0 : 1 + heightAt(x, z) - LOWEST;
      }
      world.send({ type: 'loadChunk', chunk: { at: [chunkX, chunkZ], palette, columns } });
    }
    if (chunkZ % 16 === 15) await world.tick();
  }
  await world.tick();
}
