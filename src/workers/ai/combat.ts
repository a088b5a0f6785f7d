/** Attacks its target when it can, and otherwise chases it. */
import { IntentKind } from '../../shared/jobs/intents.ts';
import { hasRoute, Travel } from '../../shared/tables/creatures/codes.ts';
import { speedFactorOf } from '../../shared/tables/creatures/control.ts';
import { clearStuck, noteStuck, noteWay, stuckTicks, ticksUntilGivingUp } from '../../shared/tables/creatures/stuck.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { chase } from './chase.ts';
import { STEEP, ticksUntilBeyond, ticksUntilWithin } from './foresight.ts';
import { giveUp } from './give-up.ts';
import { holdingRange, keepDistance } from './keep-distance.ts';
import { pursue } from './pursue.ts';
import { castFirstReady, nextSpellTick } from './spells.ts';
import { holdGround } from './spread.ts';

/** Returns the tick on which it next has something to decide. */
export function combat(ctx: ThinkContext): number {
  const { me, template, tick } = ctx;
  if (template.ownSpells > 0 && castFirstReady(ctx)) return tick + 1;
  const isInReach = ctx.isWithin(template.reach) && ctx.seesOtherFrom(ctx.here);
  const strikes = isInReach && tick >= me.nextAttackTick;
  if (strikes) {
    ctx.request(IntentKind.melee, 0, me.target);
    clearStuck(me);
  }
  const moveTick =
    template.keepDistance > 0 ? holdRange(ctx, strikes) : isInReach ? stayInReach(ctx, strikes) : chase(ctx);
  if (!isInReach && isStalled(ctx)) return waitInVain(ctx);
  let blowTick = strikes ? tick + template.attackTicks : me.nextAttackTick;
  // One that runs at a standing target stops as soon as it is in reach, whether or not a blow is due.
  if (!isInReach)
    blowTick = Math.max(me.travel === Travel.pursuing ? blowTick : 0, tick + ticksUntilWithin(ctx, template.reach));
  // Forecasts take the target's height as fixed.
  if (ctx.other.isClimbing) return tick + 1;
  return Math.min(moveTick, blowTick, template.ownSpells > 0 ? nextSpellTick(ctx) : Infinity);
}

/**
 * Whether it has got to its target with a blow due, and only height or sight is in the way. A route that seemed to lead
 * to a blow may never give one. Those behind the first attacker may just be waiting for room.
 */
function isStalled(ctx: ThinkContext): boolean {
  const { me, here, other, template, tick } = ctx;
  if (tick < me.nextAttackTick || me.attackRank > 0 || !hasRoute(me.travel) || speedFactorOf(me, tick) === 0)
    return false;
  const reach = template.reach + other.radius;
  const dx = other.x - here.x;
  const dz = other.z - here.z;
  if (dx * dx + dz * dz > reach * reach) return false;
  return Math.abs(other.y - here.y) > reach * STEEP || ctx.isWithin(template.reach);
}

function waitInVain(ctx: ThinkContext): number {
  const { me, tick, content } = ctx;
  noteStuck(me, tick, true);
  if (ticksUntilGivingUp(me, tick, content.tickRate) <= 0) giveUp(ctx, 'unreachable');
  else if (stuckTicks(me, tick, content.pollTicks) > content.pollTicks) ctx.request(IntentKind.cannotReach);
  return tick + 1;
}

function holdRange(ctx: ThinkContext, strikes: boolean): number {
  const range = holdingRange(ctx);
  if (!ctx.isWithin(range) || !ctx.seesOtherFrom(ctx.here)) {
    return Math.min(chase(ctx), ctx.tick + ticksUntilWithin(ctx, holdingRange(ctx)));
  }
  noteWay(ctx.me, ctx.tick);
  return keepDistance(ctx, range, strikes);
}

function stayInReach(ctx: ThinkContext, strikes: boolean): number {
  const { me, tick } = ctx;
  noteWay(me, tick);
  if (pursue(ctx, true)) return me.dueTick;
  holdGround(ctx, strikes);
  return hasRoute(me.travel) ? me.dueTick : tick + ticksUntilBeyond(ctx, ctx.template.reach);
}
