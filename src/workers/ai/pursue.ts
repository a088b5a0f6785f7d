/** Runs to where a moving player will be, and then keeps pace, so that one leg lasts as long as the player's course. */
import { MAX_LEG_LENGTH, MAX_LEG_TICKS } from '../../shared/motion/leg.ts';
import { Search, Travel } from '../../shared/tables/creatures/codes.ts';
import { speedFactorOf } from '../../shared/tables/creatures/control.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine } from '../motion/follow.ts';

/** It keeps this far inside its reach. */
const CLOSE_IN = 0.75;
/** A line that a wall cuts short ends this far from it, and is worth taking if it is this long. */
const WALL_GAP = 0.5;
const WORTH_RUNNING = 1;

/** Returns false if that will not do: the target stands or is too fast, or no straight line leads to it. */
export function pursue(ctx: ThinkContext, isInReach: boolean): boolean {
  const { me, here, other, line, template, navigation, tick } = ctx;
  const { velocity } = other;
  const speed = Math.sqrt(velocity.x * velocity.x + velocity.z * velocity.z);
  const pace = template.runStep * speedFactorOf(me, tick);
  if (!other.isMoving || speed === 0 || speed >= pace) return false;
  if (me.travel === Travel.pursuing && tick < me.dueTick && other.courseTick <= ctx.leg.startTick + 1) return true;
  // One that the player is running towards waits for it.
  if (isInReach && (other.x - here.x) * velocity.x + (other.z - here.z) * velocity.z < 0) return false;
  if (!isInReach && !hasLineToTarget(ctx)) return false;

  // It aims for a place on the player's own track, a little behind.
  const behind = Math.max(0, template.reach - CLOSE_IN) / speed;
  const dx = other.x - velocity.x * behind - here.x;
  const dz = other.z - velocity.z * behind - here.z;
  const horizon = Math.max(1, Math.min(MAX_LEG_TICKS, Math.floor(MAX_LEG_LENGTH / pace)));
  const closing = pace * pace - speed * speed;
  const along = dx * velocity.x + dz * velocity.z;
  const toMeet = (along + Math.sqrt(along * along + closing * (dx * dx + dz * dz))) / closing;
  const ticks = isInReach ? horizon : Math.max(1, Math.min(horizon, toMeet));
  const aimX = dx + velocity.x * ticks;
  const aimZ = dz + velocity.z * ticks;
  const length = Math.sqrt(aimX * aimX + aimZ * aimZ);
  lineFromHere(ctx);
  line.toX = here.x + aimX;
  line.toZ = here.z + aimZ;
  if (!navigation.trace(line, template.roamBody)) {
    const open = length * line.share - WALL_GAP;
    if (open < WORTH_RUNNING) return false;
    line.toX = here.x + (aimX * open) / length;
    line.toZ = here.z + (aimZ * open) / length;
  }
  me.search = Search.none;
  takeLine(ctx);
  if (!advance(ctx, true, isInReach ? length / ticks : Infinity) || me.travel !== Travel.walking) return false;
  me.travel = Travel.pursuing;
  return true;
}

function hasLineToTarget(ctx: ThinkContext): boolean {
  const { line, other } = ctx;
  lineFromHere(ctx);
  line.toX = other.x;
  line.toZ = other.z;
  return ctx.navigation.trace(line, ctx.template.roamBody) && Math.abs(line.y - other.y) <= 1;
}
