/** Mends the triangles that give a polygon's rough height. Each is nine numbers, and each corner three. */
import { upwardArea } from '../../shared/navigation/mesh/triangles.ts';

/** Twice the area, in square blocks. A polygon has at least half a cell. */
const SLIVER_AREA = 5e-4;

/**
 * Recast does not check its heights inside a polygon that is narrower than `narrow`, and on stairs they can be two
 * blocks out. It also leaves upright slivers along edges, whose heights mean nothing.
 */
export function mendDetail(corners: number[][], triangles: number[][], narrow: number): number[] {
  const isAllOutline = triangles.length === corners.length - 2;
  const cut = (isAllOutline && cutAcross(corners, narrow)) || triangles;
  const wide = cut.filter((triangle) => Math.abs(upwardArea(triangle, 0)) > SLIVER_AREA);
  return (wide.length > 0 ? wide : triangles).flat();
}

/** Cuts a narrow convex outline into triangles that go from side to side, in order along it. Null if it is wide. */
function cutAcross(corners: number[][], narrow: number): number[][] | null {
  const furthestFrom = ([x, , z]: number[]): number[] =>
    corners.reduce((a, b) => (Math.hypot(b[0] - x, b[2] - z) > Math.hypot(a[0] - x, a[2] - z) ? b : a));
  const start = furthestFrom(corners[0]);
  const end = furthestFrom(start);
  const length = Math.hypot(end[0] - start[0], end[2] - start[2]);
  const [dx, dz] = [(end[0] - start[0]) / length, (end[2] - start[2]) / length];
  const along = ([x, , z]: number[]): number => (x - start[0]) * dx + (z - start[2]) * dz;
  const aside = ([x, , z]: number[]): number => (z - start[2]) * dx - (x - start[0]) * dz;
  const sides = corners.map(aside);
  // Across its diagonal, a polygon is up to twice as wide as at its narrowest.
  if (Math.max(...sides) - Math.min(...sides) > 2 * narrow) return null;
  const [first, ...rest] = corners.toSorted((a, b) => along(a) - along(b));
  const last = rest.at(-1)!;
  // An outline that has one straight side has all its other corners on the other.
  const offset = (corner: number[]): number =>
    (last[0] - first[0]) * (corner[2] - first[2]) - (last[2] - first[2]) * (corner[0] - first[0]);
  const sign = Math.max(...rest.map(offset)) > -Math.min(...rest.map(offset)) ? 1 : -1;
  const latest = [first, first];
  return rest.map((corner) => {
    const triangle = [...latest[0], ...latest[1], ...corner];
    latest[+(offset(corner) * sign > 1e-3 * length)] = corner;
    return triangle;
  });
}
