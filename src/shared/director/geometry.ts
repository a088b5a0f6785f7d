import { MAGNITUDE, reject } from './fields.ts';

/** `[x, y]` or `[x, y, z]`. One director uses one kind throughout. */
export type Point = readonly number[];

/** A box, or if `round` the sphere that fills it. */
export interface Area {
  readonly low: Point;
  readonly size: Point;
  readonly round: boolean;
}

/** The straight-line distance between two points of the same kind. */
export function distance(a: Point, b: Point): number {
  let squared = 0;
  for (let axis = 0; axis < a.length; axis++) squared += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return Math.sqrt(squared);
}

/** Whether a value from the host is a usable point. A NaN let through would pass every test of distance. */
export function isPoint(value: Point | undefined, dimensions: number): value is Point {
  if (value?.length !== dimensions) return false;
  for (let axis = 0; axis < dimensions; axis++) {
    const coordinate = value[axis];
    if (typeof coordinate !== 'number' || !(Math.abs(coordinate) <= MAGNITUDE)) return false;
  }
  return true;
}

/** Throws for a value that `isPoint` refused. */
export function rejectPoint(field: string, dimensions: number): never {
  reject(field, `must be ${dimensions} numbers within ±${MAGNITUDE}, like the sites' positions`);
}

/** Positions packed as x, y, z, with z = 0 in 2D, so that one tight loop serves both. */
export class Crowd {
  readonly points: readonly Point[];
  readonly #packed: Float64Array;

  constructor(points: readonly Point[]) {
    this.points = points;
    const packed = (this.#packed = new Float64Array(3 * points.length));
    for (let i = 0; i < points.length; i++) {
      const at = points[i];
      packed[3 * i] = at[0];
      packed[3 * i + 1] = at[1];
      if (at.length > 2) packed[3 * i + 2] = at[2];
    }
  }

  /** The distance to the nearest member, or Infinity if there is none. */
  nearest(at: Point): number {
    const packed = this.#packed;
    const x = at[0];
    const y = at[1];
    const z = at.length > 2 ? at[2] : 0;
    let least = Infinity;
    for (let i = 0; i < packed.length; i += 3) {
      const dx = packed[i] - x;
      const dy = packed[i + 1] - y;
      const dz = packed[i + 2] - z;
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared < least) least = squared;
    }
    return Math.sqrt(least);
  }

  /** How many of the first `members` are within `radius`, the edge included. */
  countWithin(at: Point, radius: number, members = this.points.length): number {
    const packed = this.#packed;
    const x = at[0];
    const y = at[1];
    const z = at.length > 2 ? at[2] : 0;
    let count = 0;
    for (let i = 0; i < 3 * members; i += 3) {
      const dx = packed[i] - x;
      const dy = packed[i + 1] - y;
      const dz = packed[i + 2] - z;
      if (dx * dx + dy * dy + dz * dz <= radius * radius) count++;
    }
    return count;
  }
}
