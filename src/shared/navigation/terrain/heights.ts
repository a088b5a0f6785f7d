/** The heights at which a body's feet may be in one span: the floor for a walker, and a range for one that floats. */
import type { Body } from '../types.ts';
import { DEEP_FLUID } from './layout.ts';
import type { Terrain } from './terrain.ts';

/** How far a body keeps above what it avoids. */
const HOVER = 0.5;
/** The most that a swimmer's feet are under the surface when it is as high as it goes. */
const DRAFT = 1;

export class Heights {
  low = 0.5;
  high = 0.5;
}

/** Whether the body swims or flies in this span, and so moves in three dimensions. */
export function floatsIn(terrain: Terrain, span: number, body: Body): boolean {
  return !body.isWalker || (body.swims && terrain.spans.depth[span] >= DEEP_FLUID);
}

function avoids(body: Body, name: number): boolean {
  for (let i = 0; i < body.avoids.length; i++) if (body.avoids[i] === name) return true;
  return false;
}

/** Whether the body would touch what it avoids, at any height that it can have there. */
export function isAvoided(terrain: Terrain, span: number, body: Body): boolean {
  const { fluid, block } = terrain.spans;
  if (body.flies) return false;
  return avoids(body, fluid[span]) || (avoids(body, block[span]) && !floatsIn(terrain, span, body));
}

/** Returns false, and gives the floor, if the body has no room there. It does not look at the columns around. */
export function heightsIn(terrain: Terrain, span: number, body: Body, into: Heights): boolean {
  const { spans } = terrain;
  const floor = spans.floor[span];
  const depth = spans.depth[span];
  let low = floor;
  let high = spans.ceiling[span] - body.height;
  into.low = into.high = floor;
  if (body.isWalker && depth < DEEP_FLUID) return high >= low;
  if (avoids(body, spans.block[span])) low += HOVER;
  if (body.flies) {
    if (avoids(body, spans.fluid[span])) low = floor + depth + HOVER;
    else if (depth >= DEEP_FLUID && !body.swims) low = floor + depth;
  } else {
    if (!body.swims) return false;
    high = Math.min(high, floor + depth - Math.min(DRAFT, body.walks ? body.height / 2 : body.height));
  }
  if (high < low) return false;
  into.low = low;
  into.high = high;
  return true;
}

/** The surface of deep fluid, and otherwise the floor: what steps and drops are measured from. */
export function footingOf({ spans }: Terrain, span: number): number {
  return spans.depth[span] >= DEEP_FLUID ? spans.floor[span] + spans.depth[span] : spans.floor[span];
}

export const clampTo = ({ low, high }: Heights, y: number): number => Math.max(low, Math.min(high, y));
