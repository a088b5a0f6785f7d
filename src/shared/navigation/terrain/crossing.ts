/** Going from a span to one in the next column: the one rule for every body. */
import type { Body } from '../types.ts';
import { floatsIn, footingOf, Heights, heightsIn, isAvoided } from './heights.ts';
import type { Terrain } from './terrain.ts';
import { hasRoomToStand, isBelowLedge, narrowToWidth } from './width.ts';

/** After a crossing that can be made: the heights at which the body may come up to the edge. */
export const gap = new Heights();
/** After the same: whether it changes height at the edge, as a walker does, and does not float across. */
export const crossing = { isStep: false };
/** Where one that floats has a choice of spans, it takes the nearest to this height. */
export const aim = { y: 0.5 };

const here = new Heights();
const there = new Heights();
const corner = new Heights();

export function canCross(terrain: Terrain, from: number, a: number, to: number, b: number, body: Body): boolean {
  if (!heightsIn(terrain, b, body, there)) return false;
  // One that has been put on such ground may cross more of it, to get off.
  if (isAvoided(terrain, b, body) && !isAvoided(terrain, a, body)) return false;
  heightsIn(terrain, a, body, here);
  gap.low = Math.max(here.low, there.low);
  gap.high = Math.min(here.high, there.high);
  crossing.isStep = gap.low > gap.high || !floatsIn(terrain, b, body);
  if (gap.low > gap.high && !(body.isWalker && canStep(terrain, a, b, body))) return false;
  if (body.width <= 1) return true;
  if (body.isWalker) return hasRoomToStand(terrain, to, b, body) || comesOffLedge(terrain, from, a, to, b, body);
  return narrowToWidth(terrain, to, body, gap, null) && narrowToWidth(terrain, from, body, gap, null);
}

function comesOffLedge(terrain: Terrain, from: number, a: number, to: number, b: number, body: Body): boolean {
  const drops = footingOf(terrain, a) - footingOf(terrain, b) > body.stepHeight;
  return isBelowLedge(terrain, to, b, body) && (drops || !hasRoomToStand(terrain, from, a, body));
}

function canStep(terrain: Terrain, a: number, b: number, body: Body): boolean {
  const { ceiling } = terrain.spans;
  if (there.low > here.high) {
    gap.low = gap.high = here.high;
    return there.low - footingOf(terrain, a) <= body.stepHeight && ceiling[a] >= there.low + body.height;
  }
  gap.low = gap.high = here.low;
  return here.low - footingOf(terrain, b) <= body.dropHeight && ceiling[b] >= here.low + body.height;
}

/** The span of column `to` that the body comes to from span `a`, or -1. One that walks takes the highest. */
export function spanBeside(terrain: Terrain, from: number, a: number, to: number, body: Body): number {
  const lowest = terrain.lowestSpan(to);
  if (lowest < 0) return -1;
  if (terrain.spanAbove(lowest) < 0) return canCross(terrain, from, a, to, lowest, body) ? lowest : -1;
  const floats = floatsIn(terrain, a, body);
  let best = -1;
  let least = Infinity;
  for (let b = lowest; b >= 0; b = terrain.spanAbove(b)) {
    if (!canCross(terrain, from, a, to, b, body)) continue;
    const miss = floats ? Math.max(0, there.low - aim.y, aim.y - there.high) : 0;
    if (miss > least) continue;
    least = miss;
    best = b;
  }
  // Once more, for its `gap`.
  if (best >= 0) canCross(terrain, from, a, to, best, body);
  return best;
}

/** The diagonal rule. A step cuts no corner: going round by either side must work, and end in the same span. */
export function spanAcross(
  terrain: Terrain,
  from: number,
  a: number,
  sideX: number,
  sideZ: number,
  to: number,
  body: Body,
): number {
  corner.low = -Infinity;
  corner.high = Infinity;
  const b = passSide(terrain, from, a, sideX, to, body);
  if (b < 0 || b !== passSide(terrain, from, a, sideZ, to, body)) return -1;
  if (!floatsIn(terrain, a, body)) return b;
  heightsIn(terrain, b, body, there);
  if (corner.low > corner.high) {
    // No one height passes on both sides, so it goes up to the corner on one of them, and steps over.
    spanBeside(terrain, from, a, sideX, body);
    crossing.isStep = true;
    return b;
  }
  gap.low = corner.low;
  gap.high = corner.high;
  crossing.isStep = !floatsIn(terrain, b, body) || gap.low < there.low || gap.high > there.high;
  return b;
}

function passSide(terrain: Terrain, from: number, a: number, side: number, to: number, body: Body): number {
  const between = spanBeside(terrain, from, a, side, body);
  if (between < 0) return -1;
  narrowCorner();
  const b = spanBeside(terrain, side, between, to, body);
  if (floatsIn(terrain, between, body)) narrowCorner();
  return b;
}

function narrowCorner(): void {
  corner.low = Math.max(corner.low, gap.low);
  corner.high = Math.min(corner.high, gap.high);
}
