/** Questions about a level's own triangles: what a line hits, and where exactly the floor is. */
import { type Located, Point } from '../../base/geometry.ts';
import type { CellIndex, TriangleColumns } from '../baked-mesh.ts';
import { Sight } from '../types.ts';
import { cellAt, columnOf, indexShapes, rowOf } from './cells.ts';

/** Triangles count as this share larger, so that nothing slips between two that meet. */
const OVERLAP = 1e-7;
/** A triangle that covers less than this is a wall. */
export const LEAST_AREA = 1e-9;
/** Further than any level is high. */
const FAR = 100_000;

/** Feet this far inside a floor are on it. */
export const SUNK = 0.5;

/** What is cast: a line; one that goes through the backs of triangles; or the bottom of an upright, `uprightHeight` high. */
export const Cast = { line: 0, fronts: 1, upright: 2 } as const;

const ray = new Sight();

export function indexTriangles({ corners, owner }: TriangleColumns): CellIndex {
  const outlineOf = (triangle: number): number[] => {
    const at = triangle * 9;
    return [corners[at], corners[at + 2], corners[at + 3], corners[at + 5], corners[at + 6], corners[at + 8]];
  };
  const index = indexShapes(owner.length, outlineOf, Math.max(16_384, owner.length * 2));
  // Those that face up come first in each cell, so that a look for the floor can stop at the first that does not.
  const { first, items } = index;
  for (let cell = 0; cell + 1 < first.length; cell++) {
    for (let i = first[cell], floors = i; i < first[cell + 1]; i++)
      if (upwardArea(corners, items[i] * 9) >= LEAST_AREA) [items[i], items[floors++]] = [items[floors], items[i]];
  }
  return index;
}

/** Twice the area that a triangle covers, seen from above. It is negative if the triangle faces down. */
export function upwardArea(corners: ArrayLike<number>, at: number): number {
  return (
    (corners[at + 5] - corners[at + 2]) * (corners[at + 6] - corners[at]) -
    (corners[at + 3] - corners[at]) * (corners[at + 8] - corners[at + 2])
  );
}

/**
 * Sets `into.y` to the height of a triangle's plane at `place`, and `into.x` to how far inside the triangle that is, as
 * a share of its size. It is negative outside.
 */
export function sampleTriangle(corners: ArrayLike<number>, at: number, place: Located, into: Point): void {
  const x = place.x - corners[at];
  const z = place.z - corners[at + 2];
  const area = upwardArea(corners, at);
  const u = (z * (corners[at + 6] - corners[at]) - x * (corners[at + 8] - corners[at + 2])) / area;
  const v = (x * (corners[at + 5] - corners[at + 2]) - z * (corners[at + 3] - corners[at])) / area;
  into.x = Math.min(u, v, 1 - u - v);
  into.y = corners[at + 1] + u * (corners[at + 4] - corners[at + 1]) + v * (corners[at + 7] - corners[at + 1]);
}

export class Triangles {
  readonly corners: Float64Array;
  readonly owner: Int32Array;
  readonly index: CellIndex;
  /** After `cast` has hit: the share of the line before the hit, and whether it struck the back of the triangle. */
  share = 0.5;
  isFromBehind = false;
  uprightHeight = 0.5;
  private readonly open: Uint8Array;
  private readonly sample = new Point();

  constructor({ corners, owner }: TriangleColumns, index: CellIndex, open: Uint8Array) {
    this.corners = corners;
    this.owner = owner;
    this.index = index;
    this.open = open;
  }

  /** Lowers `at` to the highest triangle below it that faces up, and returns that; or returns -1. */
  dropToFloor(at: Point): number {
    const { corners, index, sample } = this;
    const cell = cellAt(index, at);
    let found = -1;
    let floor = -Infinity;
    for (let i = index.first[cell]; i < index.first[cell + 1]; i++) {
      const first = index.items[i] * 9;
      const area = upwardArea(corners, first);
      if (area < LEAST_AREA) break;
      // Most are plainly elsewhere, which takes no division to see.
      const x = at.x - corners[first];
      const z = at.z - corners[first + 2];
      const u = z * (corners[first + 6] - corners[first]) - x * (corners[first + 8] - corners[first + 2]);
      const v = x * (corners[first + 5] - corners[first + 2]) - z * (corners[first + 3] - corners[first]);
      const least = -2 * OVERLAP * area;
      if ((+(u < least) | +(v < least) | +(area - u - v < least)) !== 0) continue;
      sampleTriangle(corners, first, at, sample);
      if (sample.x < -OVERLAP || sample.y > at.y || sample.y <= floor || this.owner[index.items[i]] < 0) continue;
      found = index.items[i];
      floor = sample.y;
    }
    if (found >= 0) at.y = floor;
    return found;
  }

  /** Raises `at` to the lowest triangle above it that faces down, and returns whether there is one. */
  riseToCeiling(at: Point): boolean {
    const { corners, index, sample } = this;
    const cell = cellAt(index, at);
    let ceiling = Infinity;
    for (let i = index.first[cell]; i < index.first[cell + 1]; i++) {
      const first = index.items[i] * 9;
      if (upwardArea(corners, first) > -LEAST_AREA) continue;
      sampleTriangle(corners, first, at, sample);
      if (sample.x >= -OVERLAP && sample.y >= at.y) ceiling = Math.min(ceiling, sample.y);
    }
    if (ceiling < Infinity) at.y = ceiling;
    return ceiling < Infinity;
  }

  /** How far it is from a floor to what is above it, leaving out what lies within `skip`. */
  headroom({ x, y, z }: Located, skip: number): number {
    ray.from.x = ray.to.x = x;
    ray.from.z = ray.to.z = z;
    ray.from.y = y + skip;
    ray.to.y = y + skip + FAR;
    return this.cast(ray) < 0 ? Infinity : skip + this.share * FAR;
  }

  /** The first triangle that a line hits, or -1. An open door is not there. */
  cast(line: Sight, kind: number = Cast.line): number {
    const { index } = this;
    const { from, to } = line;
    let column = columnOf(index, from.x);
    let row = rowOf(index, from.z);
    const lastColumn = columnOf(index, to.x);
    const lastRow = rowOf(index, to.z);
    const dx = to.x - from.x;
    const dz = to.z - from.z;
    let found = -1;
    this.share = 1;
    for (;;) {
      const cell = row * index.columns + column;
      const hit =
        kind === Cast.upright ? this.sweepInCell(line, cell) : this.castInCell(line, cell, kind === Cast.fronts);
      if (hit >= 0) found = hit;
      const crossX = column === lastColumn ? 2 : (index.minX + (column + +(dx > 0)) / index.scale - from.x) / dx;
      const crossZ = row === lastRow ? 2 : (index.minZ + (row + +(dz > 0)) / index.scale - from.z) / dz;
      if (Math.min(crossX, crossZ) >= this.share) return found;
      if (crossX < crossZ) column += dx > 0 ? 1 : -1;
      else row += dz > 0 ? 1 : -1;
    }
  }

  /** The upright sweeps a strip of a vertical plane, which cuts each triangle in a line. */
  private sweepInCell({ from, to }: Sight, cell: number): number {
    const { corners, owner, uprightHeight } = this;
    const { first, items } = this.index;
    const dx = to.x - from.x;
    const dz = to.z - from.z;
    let found = -1;
    for (let i = first[cell]; i < first[cell + 1]; i++) {
      const at = items[i] * 9;
      if (owner[items[i]] < 0 && this.open[~owner[items[i]]] === 1) continue;
      // The ends of the cut, as shares of the line and as heights above it.
      let near = Infinity;
      let far = -Infinity;
      let nearY = 0;
      let farY = 0;
      for (let b = at, a = at + 6; b < at + 9; a = b, b += 3) {
        const sideA = dx * (corners[a + 2] - from.z) - dz * (corners[a] - from.x);
        const sideB = dx * (corners[b + 2] - from.z) - dz * (corners[b] - from.x);
        if (sideA > 0 === sideB > 0) continue;
        const part = sideA / (sideA - sideB);
        const x = corners[a] + (corners[b] - corners[a]) * part - from.x;
        const z = corners[a + 2] + (corners[b + 2] - corners[a + 2]) * part - from.z;
        const share = (x * dx + z * dz) / (dx * dx + dz * dz);
        const y = corners[a + 1] + (corners[b + 1] - corners[a + 1]) * part - from.y - (to.y - from.y) * share;
        const isFirst = near === Infinity;
        const isNearer = share < near;
        if (isNearer) {
          near = share;
          nearY = y;
        }
        if (isFirst || !isNearer) {
          far = share;
          farY = y;
        }
      }
      if (far < 0 || near >= this.share) continue;
      // A wall's cut is upright too.
      const isWall = far - near < 1e-9;
      const slope = isWall ? 0 : (farY - nearY) / (far - near);
      const start = Math.max(0, near);
      const startY = nearY + slope * (start - near);
      const endY = farY - slope * (far - Math.min(1, far));
      if (Math.max(startY, endY) < 0 || Math.min(startY, endY) > uprightHeight) continue;
      const toGo = startY < 0 ? -startY : Math.min(0, uprightHeight - startY);
      const share = isWall || toGo === 0 ? start : start + toGo / slope;
      if (share >= this.share) continue;
      found = items[i];
      this.share = share;
    }
    return found;
  }

  /** The Möller–Trumbore test, of each triangle that might be hit before `share`. */
  private castInCell({ from, to }: Sight, cell: number, passesBacks: boolean): number {
    const { corners, owner } = this;
    const { first, items } = this.index;
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const dz = to.z - from.z;
    const low = Math.min(from.y, to.y);
    const high = Math.max(from.y, to.y);
    let found = -1;
    for (let i = first[cell]; i < first[cell + 1]; i++) {
      const at = items[i] * 9;
      const y0 = corners[at + 1];
      const y1 = corners[at + 4];
      const y2 = corners[at + 7];
      if ((y0 < low && y1 < low && y2 < low) || (y0 > high && y1 > high && y2 > high)) continue;
      const ax = corners[at + 3] - corners[at];
      const ay = y1 - y0;
      const az = corners[at + 5] - corners[at + 2];
      const bx = corners[at + 6] - corners[at];
      const by = y2 - y0;
      const bz = corners[at + 8] - corners[at + 2];
      const px = dy * bz - dz * by;
      const py = dz * bx - dx * bz;
      const pz = dx * by - dy * bx;
      const facing = ax * px + ay * py + az * pz;
      const sx = from.x - corners[at];
      const sy = from.y - y0;
      const sz = from.z - corners[at + 2];
      const u = (sx * px + sy * py + sz * pz) / facing;
      if (!(u >= -OVERLAP && u <= 1 + OVERLAP)) continue;
      const qx = sy * az - sz * ay;
      const qy = sz * ax - sx * az;
      const qz = sx * ay - sy * ax;
      const v = (dx * qx + dy * qy + dz * qz) / facing;
      const share = (bx * qx + by * qy + bz * qz) / facing;
      if (v < -OVERLAP || u + v > 1 + OVERLAP || share < 0 || share >= this.share) continue;
      if (owner[items[i]] < 0 ? this.open[~owner[items[i]]] === 1 : passesBacks && facing < 0) continue;
      found = items[i];
      this.share = share;
      this.isFromBehind = facing < 0;
    }
    return found;
  }
}
