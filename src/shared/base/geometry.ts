/** A mutable position. Hot code passes these around, because passing a fraction to a function allocates. */
export class Point {
  // Starting as fractions spares the engine a change of representation later.
  x = 0.5;
  y = 0.5;
  z = 0.5;
}

export interface Located {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export function distanceSquared(a: Located, b: Located): number {
  const dx = a.x - b.x;
  const dy = a.y - b.y;
  const dz = a.z - b.z;
  return dx * dx + dy * dy + dz * dz;
}

export function distance(a: Position, b: Position): number {
  return Math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]));
}

/** The position in one row of a table. */
export function rowPoint(table: { x: Float64Array; y: Float64Array; z: Float64Array }, row: number): Located {
  return { x: table.x[row], y: table.y[row], z: table.z[row] };
}

/** A stored yaw has this many steps in half a turn. */
export const HALF_TURN = 32_768;

/** The stored yaw of a heading: 0 faces +z, a quarter turn faces +x. A polynomial, since `Math.atan2` is not exact. */
export function yawOf(heading: Point): number {
  const across = Math.abs(heading.x);
  const along = Math.abs(heading.z);
  const t = across < along ? across / along : along / across;
  const t2 = t * t;
  const octant = t * (10_422.3 + t2 * (-3349.8 + t2 * (1525.7 - t2 * 406.2)));
  const quadrant = across < along ? octant : HALF_TURN / 2 - octant;
  const half = (heading.z < 0 ? HALF_TURN - quadrant : quadrant) + 0.5;
  return heading.x < 0 ? -half | 0 : half | 0;
}

/** `[x, y, z]` in blocks, y up, at the feet. */
export type Position = [x: number, y: number, z: number];

export const toPosition = ({ x, y, z }: Located): Position => [x, y, z];
