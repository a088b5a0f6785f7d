import { type Located, Point } from '../../base/geometry.ts';
import { HEIGHT_PARTS, NO_FLOOR } from '../terrain/layout.ts';
import { type Body, type Goal, Sight } from '../types.ts';
import { findRoom, hasRoomAt, keepInRoom } from './air.ts';
import type { Layer } from './layer.ts';
import type { PolygonFilter } from './polygons.ts';
import { SUNK, type Triangles } from './triangles.ts';

/** Polygons stop half a body short of a wall, and up to this much more. */
const WALL_GAP = 0.75;
/** A floor below counts as nearer than one above, since a body falls. */
const DROP_SHARE = 1 / 1024;
const SEARCH_RANGES = [3, 12, 48];

const probe = new Point();

/** Admits open polygons, and places that no wall or floor parts from where the look began. */
class InView implements PolygonFilter {
  layer!: Layer;
  readonly sight = new Sight();
  /** Above the place that is found. */
  lift = 0.5;

  admits(polygon: number): boolean {
    return !this.layer.isShut(polygon);
  }

  accepts(at: Point): boolean {
    const { from, to } = this.sight;
    to.x = at.x;
    to.y = at.y + this.lift;
    to.z = at.z;
    return Math.abs(from.y - to.y) <= this.lift + 1 && this.layer.triangles.cast(this.sight) < 0;
  }
}

/** Admits the open polygons straight above and below a place. */
class InColumn implements PolygonFilter {
  layer!: Layer;

  admits(polygon: number): boolean {
    return !this.layer.isShut(polygon);
  }

  accepts(): boolean {
    return true;
  }
}

const inView = new InView();
const inColumn = new InColumn();

/** Moves `at` to the floor below it, and off a wall that it is too near to. Returns the polygon, or -1. */
export function settle(layer: Layer, at: Point): number {
  probe.x = at.x;
  probe.y = at.y + SUNK;
  probe.z = at.z;
  // With no floor below, as at the very lip of one, it looks around from where it is.
  if (layer.triangles.dropToFloor(probe) < 0) probe.y = at.y;
  let polygon = layer.under(probe);
  if (polygon >= 0 && !layer.isShut(polygon) && layer.gapTo(polygon, probe) <= SUNK) layer.toFloor(polygon, probe);
  else {
    inView.layer = layer;
    inView.lift = layer.size.height / 2;
    inView.sight.from.x = probe.x;
    inView.sight.from.y = probe.y + inView.lift;
    inView.sight.from.z = probe.z;
    polygon = layer.nearest(probe, layer.size.width / 2 + WALL_GAP, 1, inView);
    if (polygon < 0) return -1;
  }
  at.x = probe.x;
  at.y = probe.y;
  at.z = probe.z;
  return polygon;
}

/** The same, but failing that it takes the nearest floor straight above or below. */
export function standOn(layer: Layer, at: Point): number {
  const polygon = settle(layer, at);
  inColumn.layer = layer;
  return polygon >= 0 ? polygon : layer.nearest(at, 0, 1, inColumn);
}

/** Leaves a flier as near to its own height as there is room, if it has room there at all. */
function hover({ triangles }: Layer, at: Point, body: Body): boolean {
  if (!findRoom(triangles, at, body)) return false;
  const { y } = at;
  keepInRoom(at);
  if (hasRoomAt(triangles, at, body)) return true;
  at.y = y;
  return false;
}

export function stand(layer: Layer, at: Point, body: Body): boolean {
  if (body.flies ? hover(layer, at, body) : layer.linkHolding(at) >= 0) return true;
  const polygon = standOn(layer, at);
  return polygon >= 0 && (body.flies || !layer.isAvoided(polygon, body));
}

export function nearestStandingPlace(layer: Layer, { x, y, z }: Located, body: Body): Located | null {
  const at = Object.assign(new Point(), { x, y, z });
  if (body.flies ? hover(layer, at, body) : layer.linkHolding(at) >= 0) return at;
  const below = settle(layer, at);
  if (below >= 0 && (body.flies || !layer.isAvoided(below, body))) return at;
  const filter: PolygonFilter = {
    admits: (polygon) => !layer.isShut(polygon) && !layer.isAvoided(polygon, body),
    accepts: () => true,
  };
  return SEARCH_RANGES.some((range, i) => layer.nearest(at, range, i === 0 ? DROP_SHARE : 1, filter) >= 0) ? at : null;
}

export function groundGoal(layer: Layer, goal: Goal, body: Body): boolean {
  return body.flies ? aimInAir(layer.triangles, goal, body) : aimAtFloor(layer, goal);
}

function aimInAir(triangles: Triangles, goal: Goal, body: Body): boolean {
  probe.y = goal.y;
  const hasRoom = findRoom(triangles, goal, body);
  keepInRoom(probe);
  goal.floor = hasRoom && Math.abs(probe.y - goal.y) <= goal.reach ? probe.y : NO_FLOOR;
  return false;
}

function aimAtFloor(layer: Layer, goal: Goal): boolean {
  probe.x = goal.x;
  probe.y = goal.y + SUNK;
  probe.z = goal.z;
  const hasFloor = layer.triangles.dropToFloor(probe) >= 0;
  // The height must be the very one that a walk there ends at.
  const polygon = layer.under(probe);
  if (polygon >= 0 && layer.columns.low[polygon] === layer.columns.high[polygon]) layer.toFloor(polygon, probe);
  const isInAir = hasFloor && goal.y - probe.y > goal.reach;
  goal.floor = hasFloor && !isInAir ? Math.round(probe.y * HEIGHT_PARTS) / HEIGHT_PARTS + 0 : NO_FLOOR;
  return isInAir;
}
