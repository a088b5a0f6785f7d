/** Standing in reach of a target, and moving round it to make room for others. */
import { Point } from '../../shared/base/geometry.ts';
import { BEARING_X, BEARING_Z, RING_SHARE } from '../../shared/tables/creatures/attack-positions.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine } from '../motion/follow.ts';

/** Ticks between looks at whether it is in its attack position, and how near counts as in it. */
export const SPREAD_TICKS = 8;
const ARRIVED_WITHIN = 0.2;

const spot = new Point();

export function holdGround(ctx: ThinkContext, attacks: boolean): void {
  const { me, tick } = ctx;
  if (me.travel === Travel.circling && (tick < me.legTick || advance(ctx, true))) return;
  if (attacks || me.travel !== Travel.resting || me.legTick !== 0) standFacing(ctx);
  const hasCompany = ctx.other.takenPositions !== me.attackMask;
  if (hasCompany && !ctx.other.isMoving && (tick + ctx.creatures.hot.watchPhase[me.slot]) % SPREAD_TICKS === 0)
    moveIntoPosition(ctx);
}

/** Stops, and turns to `job.other`. */
export function standFacing(ctx: ThinkContext): void {
  ctx.creatures.abandonTravel(ctx.me);
  ctx.heading.x = ctx.other.x - ctx.here.x;
  ctx.heading.z = ctx.other.z - ctx.here.z;
  ctx.turn();
}

function moveIntoPosition(ctx: ThinkContext): void {
  const { me, here, other, line, template } = ctx;
  const reach = template.reach + other.radius;
  // With every bearing taken, the rest crowd in closer, each at its own distance.
  const ring = reach * RING_SHARE * (me.attackMask === 0 ? 0.3 + (me.id % 7) / 12 : 1);
  spot.x = line.toX = other.x + BEARING_X[me.attackPosition] * ring;
  spot.z = line.toZ = other.z + BEARING_Z[me.attackPosition] * ring;
  const dx = spot.x - here.x;
  const dz = spot.z - here.z;
  if (dx * dx + dz * dz < ARRIVED_WITHIN * ARRIVED_WITHIN || template.runStep === 0) return;
  lineFromHere(ctx);
  if (!line.walk(ctx.terrain, template.roamBody)) return;
  spot.y = line.y;
  const rise = spot.y - other.y;
  if (ring * ring + rise * rise > reach * reach || !ctx.seesOtherFrom(spot)) return;
  takeLine(ctx);
  if (advance(ctx, true)) me.travel = Travel.circling;
}
