/** Turns Recast's polygons into a layer: finds their exact floors, parts, doors and zones. */
import { type Located, Point } from '../../shared/base/geometry.ts';
import type { BodySize, LayerColumns } from '../../shared/navigation/baked-mesh.ts';
import { itemsIn } from '../../shared/navigation/mesh/cells.ts';
import { indexPolygons, outlineOf, Polygons, roughFloor } from '../../shared/navigation/mesh/polygons.ts';
import { Cast, LEAST_AREA, type Triangles, upwardArea } from '../../shared/navigation/mesh/triangles.ts';
import { Sight } from '../../shared/navigation/navigation.ts';
import { boundsOf, type Level } from './level.ts';
import { placeLinks } from './links.ts';
import { AREAS, type TilePolygon, WALL, xOfCell, zOfCell } from './recast.ts';

/** A polygon's floor may be this far outside its rough heights. */
const ROUGHNESS = 0.25;
/** A floor that keeps this near to one height counts as level. Legs may stray by the rest of a quarter block. */
const UNEVENNESS = 0.045;
const OVERHANG_SPACING = 0.25;
/** No solid is taken to be larger than this. */
const LOOK = 500;

export function finishLayer(level: Level, triangles: Triangles, size: BodySize, all: TilePolygon[]): LayerColumns {
  const whole = describe(level, triangles, size, all);
  const hollow = hollowZones(whole);
  const isKept = (polygon: number): boolean => !hollow.has(whole.columns.zone[polygon]);
  let count = 0;
  const numbers = all.map((_, polygon) => (isKept(polygon) ? count++ : WALL));
  const kept = all
    .filter((_, polygon) => isKept(polygon))
    .map((polygon) => ({ ...polygon, across: polygon.across.map((other) => numbers[other] ?? WALL) }));
  const layer = hollow.size === 0 ? whole : describe(level, triangles, size, kept);
  kept.forEach((_, polygon) => findFloor(layer, polygon));
  placeLinks(layer, level.links);
  return layer.columns;
}

function describe({ cellSize, links }: Level, triangles: Triangles, size: BodySize, list: TilePolygon[]): Polygons {
  const starts = (lengthOf: (polygon: TilePolygon) => number): Int32Array => {
    let sum = 0;
    return Int32Array.from([0, ...list.map((polygon) => (sum += lengthOf(polygon)))]);
  };
  const bounds = list.map(({ detail }) => boundsOf(detail));
  const columns: LayerColumns = {
    firstEdge: starts(({ x }) => x.length),
    firstDetail: starts(({ detail }) => detail.length / 9),
    low: Float64Array.from(bounds, ({ min }) => min[1] - ROUGHNESS),
    high: Float64Array.from(bounds, ({ max }) => max[1] + ROUGHNESS),
    part: new Int32Array(list.length),
    door: new Int32Array(list.length).fill(-1),
    zone: new Int32Array(list.length).fill(-1),
    x: Float64Array.from(
      list.flatMap(({ x }) => x),
      (cell) => xOfCell(cell, cellSize),
    ),
    z: Float64Array.from(
      list.flatMap(({ z }) => z),
      (cell) => zOfCell(cell, cellSize),
    ),
    across: Int32Array.from(list.flatMap(({ across }) => across)),
    detail: Float64Array.from(list.flatMap(({ detail }) => detail)),
    endPolygon: new Int32Array(links.length * 2).fill(-1),
    endPlace: new Float64Array(links.length * 6),
  };
  const layer = new Polygons(columns, size, indexPolygons(columns), triangles);
  list.forEach(({ area }, polygon) => {
    if (area > AREAS) columns.door[polygon] = nearestDoor(links, area - AREAS - 1, middleOf(layer, polygon));
  });
  numberZones(columns);
  return layer;
}

function middleOf(layer: Polygons, polygon: number): Point {
  const outline = outlineOf(layer.columns, polygon);
  const at = Object.assign(new Point(), { x: 0, z: 0 });
  outline.forEach((value, i) => (at[i % 2 === 0 ? 'x' : 'z'] += (value * 2) / outline.length));
  layer.toFloor(polygon, at);
  return at;
}

/** Among those that share an area. */
function nearestDoor(links: Level['links'], first: number, at: Point): number {
  let [found, least] = [-1, Infinity];
  for (let link = first; link < links.length; link += AREAS) {
    const { from, to, doorway } = links[link];
    const gap = Math.hypot(...[at.x, at.y, at.z].map((value, axis) => value - (from[axis] + to[axis]) / 2));
    if (doorway && gap < least) [found, least] = [link, gap];
  }
  return found;
}

function numberZones({ zone, door, firstEdge, across }: LayerColumns): void {
  for (let seed = 0, count = 0; seed < zone.length; seed++) {
    if (zone[seed] >= 0) continue;
    zone[seed] = count++;
    const reached = [seed];
    for (const polygon of reached) {
      for (const other of across.subarray(firstEdge[polygon], firstEdge[polygon + 1])) {
        if (other < 0 || zone[other] >= 0 || door[other] !== door[seed]) continue;
        zone[other] = zone[seed];
        reached.push(other);
      }
    }
  }
}

/** Recast finds a floor inside every pillar and crate. A line from there, any way, leaves more solids than it enters. */
function hollowZones(layer: Polygons): Set<number> {
  const { triangles, columns, size } = layer;
  const isInside = (polygon: number): boolean => {
    const here = middleOf(layer, polygon);
    // The exact floor may be the top of the solid.
    roughFloor(columns.detail, columns.firstDetail[polygon], columns.firstDetail[polygon + 1], here);
    here.y += size.height / 2;
    const [above, ...around] = (['y', 'x', 'z', 'x', 'z'] as const).map((axis, i) => {
      const far = { x: here.x, y: here.y, z: here.z, [axis]: here[axis] + (i < 3 ? LOOK : -LOOK) };
      return countFronts(triangles, far, here, axis) > countFronts(triangles, here, far, axis);
    });
    // Two faces that are flush count as one, which can spoil the count on that side.
    return above && around.filter(Boolean).length >= 3;
  };
  const hollow = new Set(columns.zone);
  const count = hollow.size;
  columns.zone.forEach((zone, polygon) => {
    if (hollow.has(zone) && (columns.door[polygon] >= 0 || !isInside(polygon))) hollow.delete(zone);
  });
  // A level that is one room, drawn from outside, is still meant to be walked in.
  return hollow.size === count ? new Set() : hollow;
}

/** How many triangles a line along an axis meets from the front. */
function countFronts(triangles: Triangles, from: Located, to: Located, axis: keyof Located): number {
  const sight = new Sight();
  Object.assign(sight.from, from);
  Object.assign(sight.to, to);
  const past = Math.sign(to[axis] - from[axis]) * 1e-4;
  let count = 0;
  for (; (to[axis] - sight.from[axis]) / past > 0 && triangles.cast(sight, Cast.fronts) >= 0; count++)
    sight.from[axis] += (to[axis] - sight.from[axis]) * triangles.share + past;
  return count;
}

/** Finds a polygon's part, and whether its floor is level, which spares every later look at the triangles. */
function findFloor(layer: Polygons, polygon: number): void {
  const { triangles, columns, roughness } = layer;
  const { corners, owner } = triangles;
  const middle = middleOf(layer, polygon);
  const floor = middle.y;
  middle.y += ROUGHNESS;
  columns.part[polygon] = owner[triangles.dropToFloor(middle)] ?? 0;
  const [low, high] = [columns.low[polygon] + ROUGHNESS, columns.high[polygon] - ROUGHNESS];
  if (high > floor + ROUGHNESS || low < floor - ROUGHNESS / 2) return;
  const outline = outlineOf(columns, polygon);
  const { min, max } = boundsOf(outline.flatMap((value, i) => (i % 2 === 0 ? [value, 0] : value)));
  const isUneven = itemsIn(triangles.index, min[0], min[2], max[0], max[2]).some((triangle) => {
    const at = triangle * 9;
    const heights = [corners[at + 1], corners[at + 4], corners[at + 7]];
    const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
    // What lies wholly under the floor is hidden by it, or else the rough heights would show a dip.
    const isApart = lowest > high + roughness || highest < floor - ROUGHNESS;
    const isLevel = Math.max(highest - floor, floor - lowest) <= UNEVENNESS;
    if (isApart || isLevel || upwardArea(corners, at) < LEAST_AREA) return false;
    const seen = [0, 2, 6, 8, 3, 5].map((i) => corners[at + i]);
    return !isOutside(outline, seen) && !isOutside(seen, outline);
  });
  if (!isUneven && !overhangs(layer, polygon, floor)) columns.low[polygon] = columns.high[polygon] = floor;
}

/** A polygon may reach a cell past the edge of its step. */
function overhangs(layer: Polygons, polygon: number, floor: number): boolean {
  const { firstEdge, x, z } = layer.columns;
  const at = new Point();
  for (let edge = firstEdge[polygon]; edge < firstEdge[polygon + 1]; edge++) {
    const next = layer.nextEdge(polygon, edge);
    const steps = Math.ceil(Math.hypot(x[next] - x[edge], z[next] - z[edge]) / OVERHANG_SPACING);
    for (let step = 0; step < steps; step++) {
      at.x = x[edge] + ((x[next] - x[edge]) * step) / steps;
      at.z = z[edge] + ((z[next] - z[edge]) * step) / steps;
      layer.toFloor(polygon, at);
      if (Math.abs(at.y - floor) > UNEVENNESS) return true;
    }
  }
  return false;
}

/** Whether some edge of a convex outline has all of another outside it. */
function isOutside(outline: number[], other: number[]): boolean {
  for (let b = 0, a = outline.length - 2; b < outline.length; a = b, b += 2) {
    const [dx, dz] = [outline[b] - outline[a], outline[b + 1] - outline[a + 1]];
    const isBeyond = (x: number, i: number): boolean =>
      i % 2 === 1 || dx * (other[i + 1] - outline[a + 1]) - dz * (x - outline[a]) < 0;
    if (other.every(isBeyond)) return true;
  }
  return false;
}
