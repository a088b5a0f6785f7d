/** The circle that a search stays within. */
import { CHUNK_SIZE } from '../chunks.ts';
import type { Route } from '../types.ts';

export type Fence = Route['fence'];

/** Whether the middle of a column is inside. */
export function holdsColumn(fence: Fence, x: number, z: number): boolean {
  const dx = x + 0.5 - fence.x;
  const dz = z + 0.5 - fence.z;
  return dx * dx + dz * dz <= fence.radius * fence.radius;
}

export function holdsChunk(fence: Fence, chunkX: number, chunkZ: number): boolean {
  const dx = Math.abs((chunkX + 0.5) * CHUNK_SIZE - fence.x) + CHUNK_SIZE / 2;
  const dz = Math.abs((chunkZ + 0.5) * CHUNK_SIZE - fence.z) + CHUNK_SIZE / 2;
  return dx * dx + dz * dz <= fence.radius * fence.radius;
}

/** A rectangle of chunks, with its edges. */
export class ChunkBox {
  minX = 0;
  minZ = 0;
  maxX = 0;
  maxZ = 0;

  /** A large box is rounded outwards, so that creatures with nearly the same fence can share what is found out. */
  surround(fence: Fence): this {
    const radius = Math.min(fence.radius, 1 << 22);
    const slack = (1 << Math.max(0, 24 - Math.clz32(radius))) - 1;
    this.minX = (Math.floor(fence.x - radius) >> 5) & ~slack;
    this.minZ = (Math.floor(fence.z - radius) >> 5) & ~slack;
    this.maxX = (Math.floor(fence.x + radius) >> 5) | slack;
    this.maxZ = (Math.floor(fence.z + radius) >> 5) | slack;
    return this;
  }

  set(minX: number, minZ: number, maxX: number, maxZ: number): this {
    this.minX = minX;
    this.minZ = minZ;
    this.maxX = maxX;
    this.maxZ = maxZ;
    return this;
  }

  add({ minX, minZ, maxX, maxZ }: ChunkBox): void {
    this.set(
      Math.min(minX, this.minX),
      Math.min(minZ, this.minZ),
      Math.max(maxX, this.maxX),
      Math.max(maxZ, this.maxZ),
    );
  }

  holds(chunkX: number, chunkZ: number): boolean {
    return chunkX >= this.minX && chunkX <= this.maxX && chunkZ >= this.minZ && chunkZ <= this.maxZ;
  }

  covers(other: ChunkBox): boolean {
    return this.holds(other.minX, other.minZ) && this.holds(other.maxX, other.maxZ);
  }
}
