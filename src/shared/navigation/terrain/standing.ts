import type { Located } from '../../base/geometry.ts';
import type { Body, Goal } from '../types.ts';
import { DEEP_FLUID, LAYERED, NO_FLOOR } from './layout.ts';
import type { Terrain } from './terrain.ts';

export function fits(terrain: Terrain, span: number, body: Body): boolean {
  const { floor, ceiling, depth } = terrain.spans;
  return ceiling[span] - floor[span] >= body.height && (body.swims || depth[span] < DEEP_FLUID);
}

/** The floor that "at height y" means in a column: that of the span y is in, else the nearest with room. */
export function floorNear(terrain: Terrain, column: number, { y }: { y: number }, body: Body): number {
  const { floor, ceiling } = terrain.spans;
  let best = NO_FLOOR;
  for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span)) {
    if (!fits(terrain, span, body)) continue;
    if (floor[span] <= y && y < ceiling[span]) return floor[span];
    if (best === NO_FLOOR || Math.abs(floor[span] - y) < Math.abs(best - y)) best = floor[span];
  }
  return best;
}

export function groundGoal(terrain: Terrain, goal: Goal): boolean {
  const column = terrain.columnAt(Math.floor(goal.x) | 0, Math.floor(goal.z) | 0);
  let floor = terrain.surface.ground[column];
  if (floor === LAYERED) {
    const span = terrain.spanBelow(column, Math.round(goal.y));
    floor = span >= 0 && goal.y + goal.eyes <= terrain.spans.ceiling[span] ? terrain.spans.floor[span] : NO_FLOOR;
  }
  // A target in the air or in the ground is out of reach even from its own column.
  goal.floor = Math.abs(goal.y - floor) <= goal.reach && goal.y + goal.eyes >= floor ? floor : NO_FLOOR;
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
        const y = floorNear(terrain, terrain.columnAt(centreX + dx, centreZ + dz), at, body);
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
