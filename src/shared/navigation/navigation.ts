import type { Located, Point, Position } from '../base/geometry.ts';
import type { Leg } from '../motion/leg.ts';
import type { Body, Goal, Line, Path, Route, Sight, Spot } from './types.ts';

export { HEIGHT_PARTS, NO_FLOOR } from './terrain/layout.ts';
export * from './types.ts';

/** All that the rest of the code may ask of the ground. It takes and gives places in the world, never storage. */
export interface Navigation {
  // For the per-creature loop. These allocate nothing, and take fractions in objects that the caller reuses.

  /**
   * Moves `at` up or down to the floor that its height means for this body, or to the nearest height at which it can
   * swim or fly. With no room, or on ground that it avoids, it returns false. On a mesh it may also move `at` a little
   * way off a wall.
   */
  stand(at: Point, body: Body): boolean;

  /** Whether someone whose feet are there swims. */
  isDeep(at: Located): boolean;

  /** Whether a body gets to the end of a straight line. It notes in `line` how far it got. */
  trace(line: Line, body: Body): boolean;

  /**
   * Takes the leg's steps in advance, and notes where the floor changes. Returns how many ticks it lasts: it ends before
   * a wall, before more changes of floor than a leg can hold, and on entering deep fluid. It is for one that walks.
   */
  traceLeg(leg: Leg, body: Body, maxTicks: number, tried: Line): number;

  /**
   * For one that is swimming or flying: moves the line's end and `y` to where the first straight part of the way ends,
   * in three dimensions. Returns a `Stretch`.
   */
  nextStretch(line: Line, body: Body): number;

  see(sight: Sight): boolean;

  /** Sets the floor of a goal that may be anywhere. Returns whether it is in the air, out of reach from that floor. */
  groundGoal(goal: Goal, body: Body): boolean;

  /** Returns an `Outcome`. A goal that is cut off gives `noWay`, however small `maxNodes` is. */
  findRoute(route: Route, from: Point, body: Body, maxNodes: number): number;

  // For spawning, inputs and queries. These may allocate.

  /** Each `eyes` is a height above its place. */
  seeBetween(from: Located, fromEyes: number, to: Located, toEyes: number): boolean;

  /** Where a body that is put at a place comes to stand, straight above or below it. */
  standingPlace([x, y, z]: Position, body: Body): Position | null;

  /** The same, but it looks around too. */
  nearestStandingPlace(at: Located, body: Body): Located | null;

  /** The shortest path for `PLAYER_BODY`. */
  findPath(from: Position, to: Position): Path | null;

  /** The way from the middle of a block to `goal`, or as near as the search gets. The last point comes first. */
  approach(from: Position, goal: Position, body: Body, maxNodes: number): Position[];

  /** A spot on each storey, lowest first; with a body, only on those that it fits. */
  spotsAt(x: number, z: number, body?: Body): Spot[];

  /** On the first floor at or below a place, which may itself be inside that floor's roof. */
  spotBelow(at: Located): Spot | null;

  /** The spots one step away whose cells are not in `seen`, to which it adds them. */
  spotsBeside(from: Located, body: Body, seen: Set<number>): Spot[];

  /** A number for the patch of ground, on all storeys, that one spawn takes up. It lasts until the terrain changes. */
  cellOf(at: Located): number;

  fluidsNear(at: Located, range: number): Set<number>;

  /** The row of the chunk that a place is in, or 0 if it is not loaded. */
  chunkOf(at: Located): number;
}
