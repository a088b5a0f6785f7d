import type { Located, Point, Position } from '../base/geometry.ts';
import type { Leg } from '../motion/leg.ts';
import type { Navigation } from './navigation.ts';
import { PathFinder } from './search/path-finder.ts';
import { NO_FLOOR } from './terrain/layout.ts';
import { isClear } from './terrain/sight.ts';
import { fluidsNear, spotOn, spotsBeside } from './terrain/spots.ts';
import { fitsIn, groundGoal, heightNear, nearestStandingPlace } from './terrain/standing.ts';
import type { Terrain } from './terrain/terrain.ts';
import { traceLeg } from './terrain/trace-leg.ts';
import { traceLine } from './terrain/trace-line.ts';
import { nextStretch } from './terrain/trace-spans.ts';
import { type Body, type Goal, type Line, type Path, type Route, Sight, type Spot } from './types.ts';

const sight = new Sight();

/** Ground that is made of blocks. */
export class BlockNavigation implements Navigation {
  private readonly terrain: Terrain;
  private readonly paths: PathFinder;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    this.paths = new PathFinder(terrain);
  }

  stand(at: Point, body: Body): boolean {
    const floor = heightNear(this.terrain, this.terrain.columnUnder(at), at, body);
    if (floor !== NO_FLOOR) at.y = floor;
    return floor !== NO_FLOOR;
  }

  isDeep(at: Located): boolean {
    return this.terrain.isDeep(this.terrain.columnAt(Math.floor(at.x) | 0, Math.floor(at.z) | 0), at);
  }

  trace(line: Line, body: Body): boolean {
    return traceLine(this.terrain, line, body);
  }

  traceLeg(leg: Leg, body: Body, maxTicks: number, tried: Line): number {
    return traceLeg(this.terrain, leg, body, maxTicks, tried);
  }

  nextStretch(line: Line, body: Body): number {
    return nextStretch(this.terrain, line, body);
  }

  see(sight: Sight): boolean {
    return isClear(this.terrain, sight);
  }

  groundGoal(goal: Goal, body: Body): boolean {
    return groundGoal(this.terrain, goal, body);
  }

  findRoute(route: Route, from: Point, body: Body, maxNodes: number): number {
    return this.paths.findRoute(route, from, body, maxNodes);
  }

  seeBetween(from: Located, fromEyes: number, to: Located, toEyes: number): boolean {
    Object.assign(sight.from, from).y += fromEyes;
    Object.assign(sight.to, to).y += toEyes;
    return this.see(sight);
  }

  standingPlace([x, y, z]: Position, body: Body): Position | null {
    const at = { x, y, z };
    return this.stand(at, body) ? [x, at.y, z] : null;
  }

  nearestStandingPlace(at: Located, body: Body): Located | null {
    return nearestStandingPlace(this.terrain, at, body);
  }

  findPath(from: Position, to: Position): Path | null {
    return this.paths.findPath(from, to);
  }

  approach(from: Position, goal: Position, body: Body, maxNodes: number): Position[] {
    return this.paths.approach(from, goal, body, maxNodes);
  }

  spotsAt(x: number, z: number, body?: Body): Spot[] {
    const { terrain } = this;
    const spots: Spot[] = [];
    const column = terrain.columnUnder({ x, z });
    for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span)) {
      if (!body || fitsIn(terrain, column, span, body, null)) spots.push(spotOn(terrain, span, x, z));
    }
    return spots;
  }

  spotBelow(at: Located): Spot | null {
    const span = this.terrain.spanBelow(this.terrain.columnUnder(at), at.y);
    return span < 0 ? null : spotOn(this.terrain, span, at.x, at.z);
  }

  spotsBeside(from: Located, body: Body, seen: Set<number>): Spot[] {
    return spotsBeside(this.terrain, from, body, seen);
  }

  cellOf(at: Located): number {
    return this.terrain.columnUnder(at);
  }

  fluidsNear(at: Located, range: number): Set<number> {
    return fluidsNear(this.terrain, at, range);
  }

  chunkOf(at: Located): number {
    return this.terrain.columnUnder(at) >> 10;
  }
}
