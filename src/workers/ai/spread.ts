/** Standing in reach of a target, and moving round it to make room for others. */
import { Point } from '../../shared/base/geometry.ts';
import { BEARING_X, BEARING_Z, RING_SHARE } from '../../shared/tables/creatures/attack-positions.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine } from '../motion/follow.ts';
import { abandonTravel, turn } from '../motion/legs.ts';

/** How near counts as in its attack position. */
const ARRIVED_WITHIN = 0.2;

const spot = new Point();

/** It turns to its target, and looks to its seat, when either of them stops and when it strikes. */
export function holdGround(ctx: ThinkContext, strikes: boolean): void {
  const { me, other, tick } = ctx;
  const isStill = !other.isMoving && other.velocity.x === 0 && other.velocity.z === 0;
  const wasCircling = me.travel === Travel.circling;
  const hasTurned = other.courseTick === tick;
  if (wasCircling && isStill && (tick < me.dueTick || advance(ctx, true))) return;
  if (!strikes && !hasTurned && me.travel === Travel.resting && me.dueTick === 0) return;
  standFacing(ctx);
  if (other.takenPositions !== me.attackMask && isStill && !wasCircling) moveIntoPosition(ctx);
}

/** Stops, and turns to `ctx.other`. */
export function standFacing(ctx: ThinkContext): void {
  abandonTravel(ctx);
  ctx.heading.x = ctx.other.x - ctx.here.x;
  ctx.heading.z = ctx.other.z - ctx.here.z;
  turn(ctx);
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
  if (!ctx.navigation.trace(line, template.roamBody)) return;
  spot.y = line.y;
  const rise = spot.y - other.y;
  if (ring * ring + rise * rise > reach * reach || !ctx.seesOtherFrom(spot)) return;
  takeLine(ctx);
  if (advance(ctx, true) && me.travel === Travel.walking) me.travel = Travel.circling;
}
