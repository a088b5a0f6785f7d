import { chunkKey } from '../../shared/navigation/chunks.ts';
import { overlap, type Rectangle } from '../content/terrain/patches.ts';
import type { SpawnPoint } from './sources.ts';

const CELL_BITS = 8;
/** A point that covers more cells than this is not indexed, and waits for its timer. */
const MAX_CELLS = 64;

/** The spawn points that owe creatures. One that found no room tries again as soon as its terrain changes. */
export class WaitingPoints {
  /** Those that try in this commit. */
  readonly toFill = new Set<SpawnPoint>();
  /** The terrain's version when each last found no room at all. Looking again before it changes would be wasted. */
  readonly barrenAt = new Map<SpawnPoint, number>();
  /** The points of each pool, by its name. */
  readonly pools = new Map<string, Set<SpawnPoint>>();
  private readonly byCell = new Map<number, Set<SpawnPoint>>();

  noRoom(point: SpawnPoint, terrainVersion: number): void {
    this.barrenAt.set(point, terrainVersion);
    for (const cell of cellsOf(areaOf(point))) this.byCell.set(cell, (this.byCell.get(cell) ?? new Set()).add(point));
  }

  forget(point: SpawnPoint): void {
    this.toFill.delete(point);
    if (!this.barrenAt.delete(point)) return;
    for (const cell of cellsOf(areaOf(point))) {
      const points = this.byCell.get(cell)!;
      points.delete(point);
      if (points.size === 0) this.byCell.delete(cell);
    }
  }

  joinPool(point: SpawnPoint): void {
    const { spawnPool } = point.options;
    if (spawnPool !== undefined) this.pools.set(spawnPool, (this.pools.get(spawnPool) ?? new Set()).add(point));
  }

  /** The others try for the places that it held. */
  leavePool(point: SpawnPoint): void {
    const name = point.options.spawnPool;
    if (name === undefined) return;
    const pool = this.pools.get(name)!;
    pool.delete(point);
    if (pool.size === 0) this.pools.delete(name);
    else this.toFill.add(pool.values().next().value!);
  }

  /** `area` lies within one chunk. */
  terrainChanged(area: Rectangle): void {
    for (const point of this.byCell.get(cellsOf(area)[0]) ?? [])
      if (overlap(area, areaOf(point))) this.toFill.add(point);
  }
}

function cellsOf({ min, max }: Rectangle): number[] {
  const [minX, minZ, maxX, maxZ] = [min[0], min[1], max[0] - 1, max[1] - 1].map((edge) => edge >> CELL_BITS);
  const cells: number[] = [];
  if ((maxX - minX + 1) * (maxZ - minZ + 1) > MAX_CELLS) return cells;
  for (let x = minX; x <= maxX; x++) for (let z = minZ; z <= maxZ; z++) cells.push(chunkKey(x, z));
  return cells;
}

export function areaOf({ options }: SpawnPoint): Rectangle {
  const { at, min, max, radius } = options;
  if (!at) return { min: min!.map(Math.floor), max: max!.map(Math.ceil) };
  return {
    min: [at[0], at[2]].map((v) => Math.floor(v - radius)),
    max: [at[0], at[2]].map((v) => Math.floor(v + radius) + 1),
  };
}
