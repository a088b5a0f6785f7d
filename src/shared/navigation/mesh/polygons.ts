/** Places on the polygons of one layer. */
import { Point } from '../../base/geometry.ts';
import type { BodySize, CellIndex, LayerColumns } from '../baked-mesh.ts';
import { HEIGHT_PARTS } from '../terrain/layout.ts';
import { cellAt, columnOf, indexShapes, rowOf } from './cells.ts';
import { sampleTriangle, type Triangles } from './triangles.ts';

/** Feet this far outside the bounds of a polygon's floor are still on it. */
const FOOTING = 0.4;
/** A place that is moved onto a polygon goes this far in, so that rounding leaves it there. */
const INSET = 0.04;

const probe = new Point();
const sample = new Point();

/** Says whether a polygon will do, and the place on it that has been found. */
export interface PolygonFilter {
  admits(polygon: number): boolean;
  accepts(at: Point): boolean;
}

export function outlineOf({ firstEdge, x, z }: LayerColumns, polygon: number): number[] {
  const outline: number[] = [];
  for (let edge = firstEdge[polygon]; edge < firstEdge[polygon + 1]; edge++) outline.push(x[edge], z[edge]);
  return outline;
}

export function indexPolygons(columns: LayerColumns): CellIndex {
  const count = columns.firstEdge.length - 1;
  return indexShapes(count, (polygon) => outlineOf(columns, polygon), Math.max(16_384, count * 16));
}

/** Sets `at.y` to a polygon's rough height there. */
export function roughFloor(detail: ArrayLike<number>, from: number, to: number, at: Point): void {
  let best = -Infinity;
  for (let triangle = from; triangle < to && best < 0; triangle++) {
    sampleTriangle(detail, triangle * 9, at, sample);
    if (!(sample.x > best)) continue;
    best = sample.x;
    at.y = sample.y;
  }
}

export class Polygons {
  readonly columns: LayerColumns;
  readonly size: BodySize;
  readonly index: CellIndex;
  readonly triangles: Triangles;
  /** The true floor is within this of the rough one. */
  readonly roughness: number;

  constructor(columns: LayerColumns, size: BodySize, index: CellIndex, triangles: Triangles) {
    this.columns = columns;
    this.size = size;
    this.index = index;
    this.triangles = triangles;
    this.roughness = Math.min(size.stepHeight + 0.4, Math.max(1.4, size.height * 0.6));
  }

  /** The edge after this one, round its polygon. */
  nextEdge(polygon: number, edge: number): number {
    const { firstEdge } = this.columns;
    return edge + 1 === firstEdge[polygon + 1] ? firstEdge[polygon] : edge + 1;
  }

  contains(polygon: number, at: Point): boolean {
    const { firstEdge, x, z } = this.columns;
    const end = firstEdge[polygon + 1];
    for (let b = firstEdge[polygon], a = end - 1; b < end; a = b++) {
      if ((x[b] - x[a]) * (at.z - z[a]) - (z[b] - z[a]) * (at.x - x[a]) < -1e-7) return false;
    }
    return true;
  }

  /** Sets `at.y` to the floor of a polygon that it is in. */
  toFloor(polygon: number, at: Point): void {
    const { low, high, detail, firstDetail } = this.columns;
    at.y = low[polygon];
    if (low[polygon] === high[polygon]) return;
    roughFloor(detail, firstDetail[polygon], firstDetail[polygon + 1], at);
    const rough = at.y;
    at.y += this.roughness;
    // A low body may be under a table, whose top is not its floor.
    if (this.size.height < this.roughness + FOOTING) {
      sample.x = at.x;
      sample.y = rough + this.size.height / 2;
      sample.z = at.z;
      if (this.triangles.riseToCeiling(sample)) at.y = Math.min(at.y, sample.y - 1e-3);
    }
    // Over a crack between boards there is none.
    if (this.triangles.dropToFloor(at) < 0 || at.y < rough - this.roughness - FOOTING) at.y = rough;
    at.y = Math.round(at.y * HEIGHT_PARTS) / HEIGHT_PARTS + 0;
  }

  /** The polygon that feet at a place are on, or -1. */
  under(at: Point): number {
    const { first, items } = this.index;
    const { low, high } = this.columns;
    const cell = cellAt(this.index, at);
    let found = -1;
    for (let i = first[cell]; i < first[cell + 1]; i++) {
      const polygon = items[i];
      if (at.y < low[polygon] - FOOTING || at.y > high[polygon] + FOOTING || !this.contains(polygon, at)) continue;
      if (found < 0 || this.gapTo(polygon, at) < this.gapTo(found, at)) found = polygon;
    }
    return found;
  }

  /** How far above or below a polygon's floor a place is. */
  gapTo(polygon: number, at: Point): number {
    probe.x = at.x;
    probe.z = at.z;
    this.toFloor(polygon, probe);
    return Math.abs(probe.y - at.y);
  }

  /**
   * Moves `at` to the nearest place on a polygon, no more than `range` away along the ground, and returns that polygon;
   * or returns -1. A floor below counts as only `dropShare` as far down as it is.
   */
  nearest(at: Point, range: number, dropShare: number, filter: PolygonFilter): number {
    const { index } = this;
    const { x, y, z } = at;
    let found = -1;
    let least = Infinity;
    for (let row = rowOf(index, z - range), lastRow = rowOf(index, z + range); row <= lastRow; row++) {
      const end = index.first[row * index.columns + columnOf(index, x + range) + 1];
      for (let i = index.first[row * index.columns + columnOf(index, x - range)]; i < end; i++) {
        const polygon = index.items[i];
        if (polygon === found || !filter.admits(polygon)) continue;
        probe.x = x;
        probe.z = z;
        this.pullInside(polygon, probe);
        const along = (probe.x - x) * (probe.x - x) + (probe.z - z) * (probe.z - z);
        if (along > range * range || along >= least) continue;
        this.toFloor(polygon, probe);
        const rise = probe.y > y ? probe.y - y : (y - probe.y) * dropShare;
        if (along + rise * rise >= least || !filter.accepts(probe)) continue;
        least = along + rise * rise;
        found = polygon;
        at.x = probe.x;
        at.y = probe.y;
        at.z = probe.z;
      }
    }
    return found;
  }

  /** Leaves a place that is in the polygon as it is. */
  pullInside(polygon: number, at: Point): void {
    if (this.contains(polygon, at)) return;
    const { firstEdge, x, z } = this.columns;
    const end = firstEdge[polygon + 1];
    let least = Infinity;
    let nearX = 0;
    let nearZ = 0;
    let sumX = 0;
    let sumZ = 0;
    for (let b = firstEdge[polygon], a = end - 1; b < end; a = b++) {
      const dx = x[b] - x[a];
      const dz = z[b] - z[a];
      const share = Math.max(0, Math.min(1, ((at.x - x[a]) * dx + (at.z - z[a]) * dz) / (dx * dx + dz * dz)));
      const gapX = x[a] + dx * share - at.x;
      const gapZ = z[a] + dz * share - at.z;
      sumX += x[a];
      sumZ += z[a];
      if (!(gapX * gapX + gapZ * gapZ < least)) continue;
      least = gapX * gapX + gapZ * gapZ;
      nearX = at.x + gapX;
      nearZ = at.z + gapZ;
    }
    const inX = sumX / (end - firstEdge[polygon]) - nearX;
    const inZ = sumZ / (end - firstEdge[polygon]) - nearZ;
    const share = Math.min(1, INSET / Math.sqrt(inX * inX + inZ * inZ));
    at.x = nearX + inX * share;
    at.z = nearZ + inZ * share;
  }
}
