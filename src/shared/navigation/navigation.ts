import type { Located, Point, Position } from '../base/geometry.ts';
import type { Leg } from '../motion/leg.ts';
import { PathFinder } from './jump/path-finder.ts';
import { approach } from './search/approach.ts';
import { Nodes } from './search/nodes.ts';
import { PathSearch } from './search/search.ts';
import { smooth } from './search/smooth.ts';
import { NO_FLOOR } from './terrain/layout.ts';
import { isClear } from './terrain/sight.ts';
import { fluidsNear, spotOn, spotsBeside } from './terrain/spots.ts';
import { fits, floorNear, groundGoal, nearestStandingPlace } from './terrain/standing.ts';
import type { Terrain } from './terrain/terrain.ts';
import { traceLeg } from './terrain/trace-leg.ts';
import { traceLine } from './terrain/walk.ts';
import { type Body, type Goal, type Line, Outcome, type Path, type Route, Sight, type Spot } from './types.ts';

export { NO_FLOOR };
export * from './types.ts';

/** Creatures' routes may be slightly longer than the shortest, for far less work. */
const GREED = 1.5;
/** A search ends within its job, so all the worlds on a thread share these. */
const nodes = new Nodes(8);
const sight = new Sight();

/** All that the rest of the code may ask of the ground. It takes and gives places in the world, never storage. */
export class Navigation {
  private readonly terrain: Terrain;
  private readonly search: PathSearch;
  private pathFinder: PathFinder | null = null;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    this.search = new PathSearch(terrain, GREED, nodes);
  }

  // For the per-creature loop. These allocate nothing, and take fractions in objects that the caller reuses.

  /** Moves `at` up or down to the floor that its height means for this body. With no room, it returns false. */
  stand(at: Point, body: Body): boolean {
    const floor = floorNear(this.terrain, this.terrain.columnUnder(at), at, body);
    if (floor !== NO_FLOOR) at.y = floor;
    return floor !== NO_FLOOR;
  }

  /** Whether someone who stands there swims. */
  isDeep(at: Located): boolean {
    return this.terrain.isDeep(this.terrain.columnAt(Math.floor(at.x) | 0, Math.floor(at.z) | 0), at.y | 0);
  }

  /** Whether a body gets to the end of a straight line. It notes in `line` how far it got. */
  trace(line: Line, body: Body): boolean {
    return traceLine(this.terrain, line, body);
  }

  /**
   * Takes the leg's steps in advance, and notes where the floor changes. Returns how many ticks it lasts: it ends before
   * a wall, before more changes of floor than a leg can hold, and on entering or leaving deep fluid.
   */
  traceLeg(leg: Leg, body: Body, maxTicks: number, tried: Line): number {
    return traceLeg(this.terrain, leg, body, maxTicks, tried);
  }

  see(sight: Sight): boolean {
    return isClear(this.terrain, sight);
  }

  /** Sets the floor of a goal that may be anywhere. Returns whether it is in the air, out of reach from that floor. */
  groundGoal(goal: Goal): boolean {
    return groundGoal(this.terrain, goal);
  }

  /** Returns an `Outcome`. */
  findRoute(route: Route, from: Point, body: Body, maxNodes: number): number {
    const outcome = this.search.run(route, from, body, maxNodes);
    if (outcome === Outcome.found) smooth(this.terrain, this.search, route, from, body);
    return outcome;
  }

  /** Whether a look from the goal's end shows that there is no way. */
  isCutOff(route: Route, from: Point, body: Body, maxNodes: number): boolean {
    return this.search.isCutOff(route, from, body, maxNodes);
  }

  // For spawning, inputs and queries. These may allocate.

  /** Each `eyes` is a height above its place. */
  seeBetween(from: Located, fromEyes: number, to: Located, toEyes: number): boolean {
    Object.assign(sight.from, from).y += fromEyes;
    Object.assign(sight.to, to).y += toEyes;
    return this.see(sight);
  }

  /** Where a body that is put at a place comes to stand, straight above or below it. */
  standingPlace([x, y, z]: Position, body: Body): Position | null {
    const at = { x, y, z };
    return this.stand(at, body) ? [x, at.y, z] : null;
  }

  /** The same, but it looks around too. */
  nearestStandingPlace(at: Located, body: Body): Located | null {
    return nearestStandingPlace(this.terrain, at, body);
  }

  /** The shortest path for `PLAYER_BODY`. */
  findPath(from: Position, to: Position): Path | null {
    return (this.pathFinder ??= new PathFinder(this.terrain)).find(from, to);
  }

  /** The way from the middle of a block to `goal`, or as near as the search gets. The last point comes first. */
  approach(from: Position, goal: Position, body: Body, maxNodes: number): Position[] {
    return approach(this.terrain, from, goal, body, maxNodes);
  }

  /** A spot on each storey, lowest first; with a body, only on those that it fits. */
  spotsAt(x: number, z: number, body?: Body): Spot[] {
    const { terrain } = this;
    const spots: Spot[] = [];
    for (let span = terrain.lowestSpan(terrain.columnUnder({ x, z })); span >= 0; span = terrain.spanAbove(span)) {
      if (!body || fits(terrain, span, body)) spots.push(spotOn(terrain, span, x, z));
    }
    return spots;
  }

  /** On the first floor at or below a place, which may itself be inside that floor's roof. */
  spotBelow(at: Located): Spot | null {
    const span = this.terrain.spanBelow(this.terrain.columnUnder(at), at.y);
    return span < 0 ? null : spotOn(this.terrain, span, at.x, at.z);
  }

  /** The spots one step away whose cells are not in `seen`, to which it adds them. */
  spotsBeside(from: Located, body: Body, seen: Set<number>): Spot[] {
    return spotsBeside(this.terrain, from, body, seen);
  }

  /** A number for the patch of ground, on all storeys, that one spawn takes up. It lasts until the terrain changes. */
  cellOf(at: Located): number {
    return this.terrain.columnUnder(at);
  }

  fluidsNear(at: Located, range: number): Set<number> {
    return fluidsNear(this.terrain, at, range);
  }

  /** The row of the chunk that a place is in, or 0 if it is not loaded. */
  chunkOf(at: Located): number {
    return this.terrain.columnUnder(at) >> 10;
  }
}
