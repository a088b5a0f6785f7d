import type { Located } from '../../base/geometry.ts';
import type { Body, Goal } from '../types.ts';
import { clampTo, floatsIn, Heights, heightsIn, isAvoided } from './heights.ts';
import { LAYERED, NO_FLOOR } from './layout.ts';
import type { Terrain } from './terrain.ts';
import { hasRoomToStand, isBelowLedge, narrowToWidth } from './width.ts';

const heights = new Heights();

/** Whether a body would be in this span by choice, whatever is around it. */
export function fits(terrain: Terrain, span: number, body: Body): boolean {
  return heightsIn(terrain, span, body, heights) && !isAvoided(terrain, span, body);
}

/** The same, with room for its width, at a height near `at` if it has a choice. */
export function fitsIn(terrain: Terrain, column: number, span: number, body: Body, at: { y: number } | null): boolean {
  if (!fits(terrain, span, body)) return false;
  if (body.width <= 1) return true;
  return body.isWalker
    ? hasRoomToStand(terrain, column, span, body)
    : narrowToWidth(terrain, column, body, heights, at);
}

/** Whether a way may lead through this span. */
export function passesThrough(terrain: Terrain, column: number, span: number, body: Body): boolean {
  if (fitsIn(terrain, column, span, body, null)) return true;
  return body.width > 1 && body.isWalker && fits(terrain, span, body) && isBelowLedge(terrain, column, span, body);
}

/** The span that "at height y" means in a column: the one that y is in, else the nearest with room; or -1. */
function spanNear(terrain: Terrain, column: number, at: { y: number }, body: Body): number {
  const { floor, ceiling } = terrain.spans;
  let best = -1;
  let least = Infinity;
  for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span)) {
    if (!fitsIn(terrain, column, span, body, at)) continue;
    if (floor[span] <= at.y && at.y < ceiling[span]) return span;
    const miss = Math.abs(clampTo(heights, at.y) - at.y);
    if (miss >= least) continue;
    least = miss;
    best = span;
  }
  return best;
}

/** The floor of that span, or `NO_FLOOR`. */
export function floorNear(terrain: Terrain, column: number, at: { y: number }, body: Body): number {
  const span = spanNear(terrain, column, at, body);
  return span < 0 ? NO_FLOOR : terrain.spans.floor[span];
}

/** The height in that span, nearest to y, at which the body can be; or `NO_FLOOR`. */
export function heightNear(terrain: Terrain, column: number, at: { y: number }, body: Body): number {
  const ground = terrain.surface.ground[column];
  if (body.isPlain && ground !== LAYERED) return ground;
  const span = spanNear(terrain, column, at, body);
  return span >= 0 && fitsIn(terrain, column, span, body, at) ? clampTo(heights, at.y) : NO_FLOOR;
}

/** The height, nearest to `aim`, that a body has over this floor of a column. */
export function heightOver(terrain: Terrain, column: number, floor: number, body: Body, aim: { y: number }): number {
  if (body.isWalker && terrain.surface.ground[column] !== LAYERED) return floor;
  fitsIn(terrain, column, terrain.spanBelow(column, floor), body, aim);
  return clampTo(heights, aim.y);
}

export function groundGoal(terrain: Terrain, goal: Goal, body: Body): boolean {
  const column = terrain.columnAt(Math.floor(goal.x) | 0, Math.floor(goal.z) | 0);
  let floor = terrain.surface.ground[column];
  let hasRoom = true;
  if (floor === LAYERED || !body.isPlain) {
    const span = terrain.spanBelow(column, goal.y + 0.5);
    floor = span >= 0 && goal.y + goal.eyes <= terrain.spans.ceiling[span] ? terrain.spans.floor[span] : NO_FLOOR;
    hasRoom = floor !== NO_FLOOR && fitsIn(terrain, column, span, body, goal);
    if (hasRoom && floatsIn(terrain, span, body)) floor = clampTo(heights, goal.y);
  }
  // A target in the air or in the ground is out of reach even from its own column.
  goal.floor = hasRoom && Math.abs(goal.y - floor) <= goal.reach && goal.y + goal.eyes >= floor ? floor : NO_FLOOR;
  return floor !== NO_FLOOR && goal.y - floor > goal.reach;
}

const SEARCH_RADIUS = 48;

/** Where a body can stand that is nearest to a place; the place itself if it can stand there. */
export function nearestStandingPlace(terrain: Terrain, at: Located, body: Body): Located | null {
  const centreX = Math.floor(at.x);
  const centreZ = Math.floor(at.z);
  let best: Located | null = null;
  let bestCost = Infinity;
  for (let ring = 0; ring <= SEARCH_RADIUS && ring * ring < bestCost; ring++) {
    for (let dz = -ring; dz <= ring; dz++) {
      for (let dx = -ring; dx <= ring; dx += Math.abs(dz) === ring ? 1 : ring * 2) {
        const y = heightNear(terrain, terrain.columnAt(centreX + dx, centreZ + dz), at, body);
        // Falling is free, so a creature whose floor is dug away drops where it stands.
        const rise = ring === 0 ? Math.max(0, y - at.y) : y - at.y;
        const cost = dx * dx + dz * dz + rise * rise;
        if (y === NO_FLOOR || cost >= bestCost) continue;
        bestCost = cost;
        best = ring === 0 ? { x: at.x, y, z: at.z } : { x: centreX + dx + 0.5, y, z: centreZ + dz + 0.5 };
      }
    }
  }
  return best;
}
