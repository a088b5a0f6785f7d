/** Runs to where a moving player will be, and then keeps pace, so that one leg lasts as long as the player's course. */
import { Point } from '../../shared/base/geometry.ts';
import { STRAY_UP } from '../../shared/tables/players.ts';
import { MAX_LEG_LENGTH, MAX_LEG_RISE, MAX_LEG_TICKS } from '../../shared/motion/leg.ts';
import { Claim } from '../../shared/tables/creatures/claims.ts';
import { Search, Travel } from '../../shared/tables/creatures/codes.ts';
import { speedFactorOf } from '../../shared/tables/creatures/control.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine, WALL_GAP } from '../motion/follow.ts';
import { placeInPack } from './pack.ts';

/** A pack takes this long to re-form when the player turns. If all take the same time, none crosses another. */
const REFORM_SECONDS = 1;
const IN_PLACE = 0.1;
/** A pack's flanks run level with the player, and may get this far ahead. */
const FLANK_LEAD = 1;
/** A line that a wall cuts short is worth taking if it is this long. */
const WORTH_RUNNING = 1;
/** A player who is no further than this from a floor counts as on it. */
const NEAR_FLOOR = 1;

const below = new Point();

/** Returns false if that will not do: the target stands or is too fast, or no straight line leads to it. */
export function pursue(ctx: ThinkContext, isInReach: boolean, isJumping = false): boolean {
  const { me, here, other, line, template, navigation, tick } = ctx;
  const { velocity } = other;
  const speed = Math.sqrt(velocity.x * velocity.x + velocity.z * velocity.z);
  const pace = template.runStep * speedFactorOf(me, tick);
  if (!other.isMoving || speed === 0 || speed >= pace) return false;
  if (me.travel === Travel.pursuing && tick < me.dueTick && keepsCourse(ctx)) return true;
  const isInPack = other.attackerCount > 1;
  // One that the player is running towards waits for it.
  const ahead = ((here.x - other.x) * velocity.x + (here.z - other.z) * velocity.z) / speed;
  if (isInReach && ahead > (isInPack && me.travel === Travel.pursuing ? FLANK_LEAD : 0)) return false;
  if (!isInReach && !hasLineToTarget(ctx, isJumping)) return false;

  const { behind, aside } = placeInPack(ctx, isInReach ? here : below);
  const dx = other.x + (velocity.z * aside - velocity.x * behind) / speed - here.x;
  const dz = other.z - (velocity.x * aside + velocity.z * behind) / speed - here.z;
  const keepsPace = isInPack ? dx * dx + dz * dz < IN_PLACE * IN_PLACE : isInReach;
  const horizon = Math.max(1, Math.min(MAX_LEG_TICKS, Math.floor(MAX_LEG_LENGTH / pace)));
  const closing = pace * pace - speed * speed;
  const along = dx * velocity.x + dz * velocity.z;
  const toMeet = (along + Math.sqrt(along * along + closing * (dx * dx + dz * dz))) / closing;
  const least = isInPack ? Math.ceil(REFORM_SECONDS * ctx.content.tickRate) : 1;
  const ticks = keepsPace ? horizon : Math.min(horizon, Math.max(least, toMeet));
  const aimX = dx + velocity.x * ticks;
  const aimZ = dz + velocity.z * ticks;
  const length = Math.sqrt(aimX * aimX + aimZ * aimZ);
  lineFromHere(ctx);
  line.toX = here.x + aimX;
  line.toZ = here.z + aimZ;
  line.aimY = other.y;
  if (!navigation.trace(line, template.roamBody)) {
    const open = length * line.share - WALL_GAP;
    if (open < WORTH_RUNNING) return false;
    line.toX = here.x + (aimX * open) / length;
    line.toZ = here.z + (aimZ * open) / length;
  }
  me.search = Search.none;
  takeLine(ctx);
  ctx.walkClaim = Claim.none;
  if (!advance(ctx, true, keepsPace || isInPack ? length / ticks : Infinity) || me.travel !== Travel.walking)
    return false;
  me.travel = Travel.pursuing;
  return true;
}

/** Whether the player still goes as its leg supposed. A walker's leg does not depend on small changes of height. */
function keepsCourse({ me, here, other, leg, template, navigation }: ThinkContext): boolean {
  if (other.courseTick > leg.startTick + 1) return false;
  const rise = Math.abs(other.y - me.wayY);
  return rise <= STRAY_UP || (rise <= MAX_LEG_RISE && template.body.isWalker && !navigation.isDeep(here));
}

/** Whether a straight line leads to a place from which it could strike, or to the floor under a jump. That is `below`. */
function hasLineToTarget(ctx: ThinkContext, isJumping: boolean): boolean {
  const { line, other, template } = ctx;
  lineFromHere(ctx);
  line.aimAt(other);
  if (!ctx.navigation.trace(line, template.roamBody)) return false;
  below.x = other.x;
  below.y = line.y;
  below.z = other.z;
  const rise = other.y - line.y;
  if (isJumping || Math.abs(rise) <= Math.min(NEAR_FLOOR, template.reach)) return true;
  // The player may be hovering, or on the storey above.
  return rise > 0 && rise <= template.reach && ctx.seesOtherFrom(below);
}
