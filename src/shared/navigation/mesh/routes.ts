/** Ways over a mesh: for creatures, for `findPath`, and for the command line's bots. */
import { distanceSquared, Point, type Position, toPosition } from '../../base/geometry.ts';
import { LIMITS } from '../../base/limits.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import {
  type Body,
  type Goal,
  Line,
  MAX_FINE_STRETCH,
  Outcome,
  type Path,
  PLAYER_BODY,
  Route,
  Sight,
} from '../types.ts';
import { searchAir } from './air-search.ts';
import { polygonBelow } from './flight.ts';
import type { Layer } from './layer.ts';
import type { PolygonFilter } from './polygons.ts';
import { PolygonSearch } from './search.ts';
import { standOn } from './standing.ts';
import { corners, straighten } from './straighten.ts';

/** How far a creature's route keeps from corners, which allows for the rounding of it; and how far a path does. */
const ROUTE_MARGIN = 0.08;
const PATH_MARGIN = 0.001;
/** A bot's way has a point this often, so that its feet follow the floor. */
const BOT_STEP = 0.4;
/** A bot makes for the nearest place that it can get to within this of its goal. */
const BOT_RANGE = 16;

const quick = new PolygonSearch(3, 2);
const thorough = new PolygonSearch(8, 0.75);
const unfenced = new Route();
const at = new Point();
const below = new Point();

/** Admits the polygons that a body may be able to walk to, and the places there from which it can strike the goal. */
class InReach implements PolygonFilter {
  layer!: Layer;
  body = PLAYER_BODY;
  goal: Goal | null = null;
  start = 0;
  private readonly sight = new Sight();

  admits(polygon: number): boolean {
    const { layer, start } = this;
    return layer.islandOf(polygon) === layer.islandOf(start) && layer.mayEnter(start, polygon, this.body);
  }

  accepts(place: Point): boolean {
    const { goal, sight } = this;
    if (!goal) return true;
    if (distanceSquared(place, goal) >= goal.reach * goal.reach) return false;
    sight.from.x = place.x;
    sight.from.y = place.y + goal.seekerEyes;
    sight.from.z = place.z;
    sight.to.x = goal.x;
    sight.to.y = goal.y + goal.eyes;
    sight.to.z = goal.z;
    return this.layer.triangles.cast(sight) < 0;
  }
}

const inReach = new InReach();

/** Puts a search's start at a place. Returns the polygon there or the complement of the link, and sets `inReach`. */
function begin(search: PolygonSearch, layer: Layer, from: Point, body: Body): number | null {
  search.from.x = from.x;
  search.from.y = from.y;
  search.from.z = from.z;
  const link = body.flies ? -1 : layer.linkHolding(from);
  inReach.layer = layer;
  inReach.body = body;
  inReach.start = link < 0 ? layer.under(from) : layer.links.polygons[link * 2 + 1];
  if (inReach.start < 0) return null;
  return link < 0 ? inReach.start : ~link;
}

export function findRoute(layer: Layer, route: Route, from: Point, body: Body, maxNodes: number): number {
  if (!body.flies) return routeOnFloor(layer, route, from, body, maxNodes);
  // The way that a walker would take is cheap to find, and fits through doors.
  const outcome =
    polygonBelow(layer, from, body, below) < 0 ? Outcome.noWay : routeOnFloor(layer, route, below, body, maxNodes);
  if (outcome !== Outcome.noWay) return outcome;
  inReach.layer = layer;
  inReach.goal = route.goal;
  return searchAir(layer, route, from, body, maxNodes, (place) => inReach.accepts(place));
}

function routeOnFloor(layer: Layer, route: Route, from: Point, body: Body, maxNodes: number): number {
  const { goal } = route;
  const { to } = quick;
  const start = begin(quick, layer, from, body);
  if (start === null) return Outcome.noWay;
  to.x = goal.x;
  to.y = goal.floor;
  to.z = goal.z;
  let end = goal.floor === NO_FLOOR ? -1 : body.flies ? polygonBelow(layer, to, body, to) : layer.under(to);
  route.endsOnGoal = end >= 0 && inReach.admits(end);
  if (!route.endsOnGoal) {
    to.y = goal.y;
    inReach.goal = goal;
    end = layer.nearest(to, goal.reach, 1, inReach);
    if (end < 0) return Outcome.noWay;
  }
  // A mesh has no parts to go by, and few polygons for its size, so the last try goes all the way.
  const outcome = quick.run(layer, start, end, route, body, route.isLastTry ? LIMITS.findPathNodes : maxNodes);
  if (outcome !== Outcome.found) return outcome;
  straighten(layer, quick, body, ROUTE_MARGIN);
  route.hasHeights = body.flies;
  copyCorners(layer, route);
  return outcome;
}

function copyCorners(layer: Layer, route: Route): void {
  const { x, z, count } = corners;
  route.length = 0;
  for (let i = 1; i < count; i++) {
    const dx = x[i] - x[i - 1];
    const dz = z[i] - z[i - 1];
    const stretches = 1 + Math.floor(Math.max(Math.abs(dx), Math.abs(dz)) / (MAX_FINE_STRETCH - 1));
    if (route.hasHeights) moveToCorner(layer, i);
    for (let left = stretches - 1; left >= 0 && route.length < route.x.length; left--) {
      route.x[route.length] = x[i] - (dx * left) / stretches;
      route.y[route.length] = at.y;
      route.z[route.length++] = z[i] - (dz * left) / stretches;
    }
  }
}

function moveToCorner(layer: Layer, i: number): Point {
  at.x = corners.x[i];
  at.z = corners.z[i];
  layer.toFloor(corners.polygon[i], at);
  return at;
}

const cornerAt = (layer: Layer, i: number): Position => toPosition(moveToCorner(layer, i));

function searchWhole(
  search: PolygonSearch,
  layer: Layer,
  start: number,
  end: number,
  body: Body,
  most: number,
): boolean {
  unfenced.expanded = 0;
  return end >= 0 && search.run(layer, start, end, unfenced, body, most) === Outcome.found;
}

export function findPath(layer: Layer, from: Position, to: Position): Path | null {
  [thorough.from.x, thorough.from.y, thorough.from.z] = from;
  [thorough.to.x, thorough.to.y, thorough.to.z] = to;
  const [start, end] = [standOn(layer, thorough.from), standOn(layer, thorough.to)];
  if (start < 0 || end < 0 || layer.islandOf(start) !== layer.islandOf(end)) return null;
  if (!searchWhole(thorough, layer, start, end, PLAYER_BODY, LIMITS.findPathNodes)) return null;
  straighten(layer, thorough, PLAYER_BODY, PATH_MARGIN);
  const points = [cornerAt(layer, 0)];
  let length = 0;
  for (let i = 1; i < corners.count; i++) {
    const stretch = stretchTo(i);
    if (stretch > 0) points.push(cornerAt(layer, i));
    length += stretch;
  }
  return { points, length };
}

function stretchTo(i: number): number {
  const [dx, dz] = [corners.x[i] - corners.x[i - 1], corners.z[i] - corners.z[i - 1]];
  return Math.sqrt(dx * dx + dz * dz);
}

export function approach(layer: Layer, from: Position, goal: Position, body: Body, maxNodes: number): Position[] {
  [at.x, at.y, at.z] = from;
  [quick.to.x, quick.to.y, quick.to.z] = goal;
  const start = layer.linkHolding(at) >= 0 || standOn(layer, at) >= 0 ? begin(quick, layer, at, body) : null;
  if (start === null) return [];
  inReach.goal = null;
  let end = standOn(layer, quick.to);
  if (end < 0 || !inReach.admits(end)) end = layer.nearest(quick.to, BOT_RANGE, 1, inReach);
  if (!searchWhole(quick, layer, start, end, body, maxNodes)) return [];
  straighten(layer, quick, body, ROUTE_MARGIN);
  const points: Position[] = [];
  for (let i = 1, last = toPosition(quick.from); i < corners.count; i++) {
    const corner = cornerAt(layer, i);
    points.push(...pointsBetween(layer, last, corner, Math.ceil(stretchTo(i) / BOT_STEP), body));
    last = corner;
  }
  return points.reverse();
}

function pointsBetween(layer: Layer, from: Position, to: Position, steps: number, body: Body): Position[] {
  const [start, end] = [from, to].map(([x, y, z]) => Object.assign(new Point(), { x, y, z }));
  const link = layer.links.passing(start, end);
  const line = Object.assign(new Line(0), { toX: from[0], toZ: from[2], y: from[1] });
  return Array.from({ length: steps }, (_, step): Position => {
    if (step === steps - 1) return to;
    [line.fromX, line.fromZ] = [line.toX, line.toZ];
    at.x = line.toX = from[0] + ((to[0] - from[0]) * (step + 1)) / steps;
    at.z = line.toZ = from[2] + ((to[2] - from[2]) * (step + 1)) / steps;
    if (link < 0) layer.trace(line, body);
    return [at.x, link < 0 ? line.y : layer.links.heightAt(link, at), at.z];
  });
}
