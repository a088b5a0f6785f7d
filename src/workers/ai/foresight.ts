/**
 * How long a fighter can sleep. Each answer is in ticks from now, and supposes that the creature keeps to its leg and
 * `ctx.other` to its course; if either does not, the creature is woken anyway. An answer may be early, and never late.
 */
import { Point } from '../../shared/base/geometry.ts';
import { leashOf } from '../../shared/tables/creatures/leash.ts';
import { STRAY_UP } from '../../shared/tables/players.ts';
import type { ThinkContext } from '../context/think-context.ts';

const HAIR = 1e-6;
/** A rise of more than this share of a range leaves little of that range along the ground. */
export const STEEP = 0.7;

const velocity = new Point();

/** Until `ctx.other` may be within `range`, as `isWithin` measures it. */
export function ticksUntilWithin(ctx: ThinkContext, range: number): number {
  const { leg, here, other } = ctx;
  const isMoving = leg.endTick >= ctx.tick;
  const lowest = isMoving ? Math.min(here.y, leg.midY, leg.endY) : here.y;
  const highest = isMoving ? Math.max(here.y, leg.midY, leg.endY) : here.y;
  const rise = Math.max(0, other.y - highest, lowest - other.y);
  // A player may bob by this much and wake nobody.
  const least = rise > range * STEEP ? Math.max(0, rise - 2 * STRAY_UP) : rise;
  return ticksUntilCrossing(ctx, range + other.radius, least, true);
}

/** Until it may be out of that range, for a creature that stands. */
export function ticksUntilBeyond(ctx: ThinkContext, range: number): number {
  return ticksUntilCrossing(ctx, range + ctx.other.radius, ctx.other.y - ctx.here.y, false);
}

function ticksUntilCrossing(
  { leg, here, other, tick }: ThinkContext,
  range: number,
  rise: number,
  inwards: boolean,
): number {
  const limit = range * range - rise * rise;
  if (limit < 0) return Infinity;
  const dx = other.x - here.x;
  const dz = other.z - here.z;
  leg.velocityAfter(tick - 1, velocity);
  const vx = other.velocity.x - velocity.x;
  const vz = other.velocity.z - velocity.z;
  const speed = vx * vx + vz * vz;
  const outside = dx * dx + dz * dz - limit;
  // Something else is in the way, such as a wall, and that can change only while one of them moves.
  if (inwards && outside <= HAIR) return speed === 0 && leg.endTick < tick ? Infinity : 1;
  const parting = dx * vx + dz * vz;
  const square = parting * parting - speed * outside;
  if (speed === 0 || square < 0 || (inwards && parting >= 0)) return Infinity;
  return Math.max(1, Math.ceil((-parting + (inwards ? -Math.sqrt(square) : Math.sqrt(square))) / speed - HAIR));
}

/** Until its leg may have taken it past its leash. */
export function ticksUntilLeash({ leg, here, me, template, tick }: ThinkContext): number {
  const leash = leashOf(me, template);
  if (leg.endTick < tick || leash === Infinity) return Infinity;
  const rise = Math.max(
    Math.abs(here.y - me.anchorY),
    Math.abs(leg.midY - me.anchorY),
    Math.abs(leg.endY - me.anchorY),
  );
  const limit = leash * leash - rise * rise;
  const dx = here.x - me.anchorX;
  const dz = here.z - me.anchorZ;
  const outside = dx * dx + dz * dz - limit;
  if (outside >= 0) return 1;
  leg.velocityAfter(tick - 1, velocity);
  const speed = velocity.x * velocity.x + velocity.z * velocity.z;
  if (speed === 0) return Infinity;
  const parting = dx * velocity.x + dz * velocity.z;
  return Math.max(1, Math.ceil((Math.sqrt(parting * parting - speed * outside) - parting) / speed - HAIR));
}
