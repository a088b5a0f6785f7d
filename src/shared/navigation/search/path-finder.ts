/** The three uses of the search: creatures' routes, `findPath`, and the ways of pretend players. */
import { dodge } from './dodge.ts';
import { distance, type Located, Point, type Position } from '../../base/geometry.ts';
import { LIMITS } from '../../base/limits.ts';
import { SEARCH_TIERS, SHORT_SEARCH_NODES } from '../budget.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import { floorNear, heightOver } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { stepTo } from '../terrain/walk.ts';
import { type Body, Outcome, type Path, PLAYER_BODY, Route } from '../types.ts';
import { isOnGoal } from './goal.ts';
import { Reachability } from './reachability.ts';
import { type Method, PathSearch } from './search.ts';
import { smooth } from './smooth.ts';
import { Tiles } from './tiles.ts';
import { Trail } from './trail.ts';

const SHORT: Method = { greed: 1.5, jumps: false, guide: null };
const LONG: Method = { greed: 1.5, jumps: true, guide: null };
/** Just over 1, so that of equally short paths the search follows one instead of trying them all. */
const SHORTEST: Method = { greed: 1 + 1e-9, jumps: true, guide: null };

/** When one thread's tiles of a world take more than this, it drops them all before its next search. */
const MAX_KEPT_BYTES = 48 << 20;

// A search ends within its call, so all the worlds on a thread share these.
const trail = new Trail();
const query = new Route();
const origin = new Point();

const HIGHEST = { y: Infinity };

const methodFor = (maxNodes: number): Method => (maxNodes < SEARCH_TIERS[0] ? SHORT : LONG);

export class PathFinder {
  private readonly terrain: Terrain;
  private readonly search = new PathSearch();
  /** Equal bodies share their tiles. */
  private readonly byShape = new Map<string, Reachability>();
  private byBody = new WeakMap<Body, Reachability>();
  /** The one that was used last, what it held then, and what all held. */
  private last: Reachability | null = null;
  private lastBytes = 0;
  private bytes = 0;
  private maxBytes = MAX_KEPT_BYTES;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
  }

  /** The nodes of the last search for `findPath` or `approach`. */
  get expanded(): number {
    return query.expanded;
  }

  findRoute(route: Route, at: Located, body: Body, maxNodes: number): number {
    route.expanded = 0;
    route.isPartial = false;
    const isFirstTry = maxNodes <= SHORT_SEARCH_NODES && !route.isLastTry;
    if (isFirstTry && dodge(this.terrain, route, at, body)) return Outcome.found;
    // A search names a place by the floor under it, even for one that swims or flies.
    const span = this.terrain.spanAt(this.terrain.columnUnder(at), at);
    const from = origin;
    from.x = at.x;
    from.y = span < 0 ? at.y : this.terrain.spans.floor[span];
    from.z = at.z;
    const { search } = this;
    const reachability = this.reachabilityOf(body);
    const { tiles } = reachability;
    const method = methodFor(maxNodes);
    // Most short searches succeed, and need no components. The order changes no answer, and a refusal counts no nodes.
    const asksFirst = method.jumps || route.isLastTry || reachability.hasRefused(route);
    if (asksFirst && reachability.isCutOff(route, from)) return Outcome.noWay;
    let outcome = route.isLastTry ? Outcome.outOfNodes : search.run(route, from, tiles, method, maxNodes);
    if (outcome !== Outcome.found && !asksFirst && reachability.isCutOff(route, from)) {
      route.expanded = 0;
      return Outcome.noWay;
    }
    // Jumps are proved to miss nothing only without greed, so components have the last word.
    if (route.isLastTry || (outcome === Outcome.noWay && method.jumps)) {
      const guide = reachability.guide(route, from);
      outcome = guide ? search.run(route, from, tiles, { ...SHORT, guide }, maxNodes) : Outcome.noWay;
    }
    if (outcome !== Outcome.found) return outcome;
    smooth(this.terrain, trail.trace(search.nodes, search.node, tiles), route, at, body);
    route.endsOnGoal = !route.isPartial && isOnGoal(this.terrain, route.goal, trail.x[0], trail.y[0], trail.z[0]);
    return outcome;
  }

  findPath(from: Position, to: Position): Path | null {
    const start = this.placeOf(from, PLAYER_BODY);
    const goal = this.placeOf(to, PLAYER_BODY);
    if (start.y === NO_FLOOR || goal.y === NO_FLOOR) return null;
    const points = straightPath(this.terrain, start, goal, PLAYER_BODY) ?? this.shortestPath(start, goal);
    return points && { points: points.map((point) => this.atSurface(point)), length: lengthOf(points) };
  }

  /** A search names a place by its floor, but a player swims over that. */
  private atSurface([x, y, z]: Position): Position {
    return [x, heightOver(this.terrain, this.terrain.columnUnder({ x, z }), y, PLAYER_BODY, HIGHEST), z];
  }

  approach(from: Position, to: Position, body: Body, maxNodes: number): Position[] {
    const start = { x: from[0], y: from[1], z: from[2] };
    const goal = this.placeOf(to, body);
    const points = straightPath(this.terrain, start, goal, body) ?? this.nearestPath(start, goal, to, body, maxNodes);
    return points.slice(1).reverse();
  }

  reachabilityOf(body: Body): Reachability {
    const made = (this.last?.tiles.bytes ?? 0) - this.lastBytes;
    this.bytes += made;
    // Or a search that needs more than the usual would make all its tiles again each time.
    this.maxBytes = Math.max(this.maxBytes, made * 2);
    if (this.bytes > this.maxBytes) {
      this.byShape.clear();
      this.byBody = new WeakMap();
      this.bytes = 0;
      this.maxBytes = MAX_KEPT_BYTES;
    }
    this.last = this.byBody.get(body) ?? this.addBody(body);
    this.lastBytes = this.last.tiles.bytes;
    return this.last;
  }

  private addBody(body: Body): Reachability {
    const shape = JSON.stringify(body);
    const reachability = this.byShape.get(shape) ?? new Reachability(new Tiles(this.terrain, body));
    this.byShape.set(shape, reachability);
    this.byBody.set(body, reachability);
    return reachability;
  }

  private placeOf([atX, y, atZ]: Position, body: Body): Located {
    const [x, z] = [Math.floor(atX) + 0.5, Math.floor(atZ) + 0.5];
    return { x, y: floorNear(this.terrain, this.terrain.columnUnder({ x, z }), { y }, body), z };
  }

  private shortestPath(start: Located, goal: Located): Position[] | null {
    const { search } = this;
    const reachability = this.reachabilityOf(PLAYER_BODY);
    if (reachability.isCutOff(queryFor(goal), start)) return null;
    const outcome = search.run(query, start, reachability.tiles, SHORTEST, LIMITS.findPathNodes);
    if (outcome === Outcome.outOfNodes) {
      throw new RangeError(`findPath gave up after ${LIMITS.findPathNodes} columns, which is its limit`);
    }
    return outcome === Outcome.found ? trail.trace(search.nodes, search.node, reachability.tiles).points() : null;
  }

  /** To the goal, or else to the place nearest to `to` that the search has been to. */
  private nearestPath(start: Located, goal: Located, to: Position, body: Body, maxNodes: number): Position[] {
    const { tiles } = this.reachabilityOf(body);
    const { search } = this;
    const { nodes } = search;
    const isFound = search.run(queryFor(goal), start, tiles, methodFor(maxNodes), maxNodes) === Outcome.found;
    let end = search.node;
    for (let node = 0, least = Infinity; !isFound && node < nodes.count; node++) {
      const left = distance([nodes.x[node] + 0.5, nodes.y[node], nodes.z[node] + 0.5], to);
      if (left < least) [end, least] = [node, left];
    }
    return trail.trace(nodes, end, tiles).points();
  }
}

function queryFor({ x, y, z }: Located): Route {
  const { goal } = query;
  goal.x = x;
  goal.y = goal.floor = y;
  goal.z = z;
  goal.reach = query.expanded = 0;
  return query;
}

function lengthOf(points: Position[]): number {
  let diagonals = 0;
  for (let i = 1; i < points.length; i++) {
    if (points[i][0] !== points[i - 1][0] && points[i][2] !== points[i - 1][2]) diagonals++;
  }
  return points.length - 1 - diagonals + diagonals * Math.SQRT2;
}

/**
 * The columns of the walk that goes diagonally and then straight, or null if it is barred. No way is shorter, and on
 * open land it spares a search that would look at every chunk between the ends.
 */
function straightPath(terrain: Terrain, start: Located, goal: Located, body: Body): Position[] | null {
  let [x, y, z] = [Math.floor(start.x), start.y, Math.floor(start.z)];
  const [goalX, goalZ] = [Math.floor(goal.x), Math.floor(goal.z)];
  const points: Position[] = [[x + 0.5, y, z + 0.5]];
  while (x !== goalX || z !== goalZ) {
    const toX = x + Math.sign(goalX - x);
    const toZ = z + Math.sign(goalZ - z);
    y = stepTo(terrain, x, y, z, toX, toZ, body);
    if (y === NO_FLOOR) return null;
    x = toX;
    z = toZ;
    points.push([x + 0.5, y, z + 0.5]);
  }
  return y === goal.y ? points : null;
}
