/** Closes in on a target that is out of reach, and notes whether there is a way to it. */
import { distanceSquared } from '../../shared/base/geometry.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { NO_FLOOR } from '../../shared/navigation/navigation.ts';
import { Claim } from '../../shared/tables/creatures/claims.ts';
import { hasRoute, Search, Travel } from '../../shared/tables/creatures/codes.ts';
import { speedFactorOf } from '../../shared/tables/creatures/control.ts';
import { leashOf } from '../../shared/tables/creatures/leash.ts';
import {
  hasBeenDodged,
  noteStuck,
  noteWay,
  ticksUntilGivingUp,
  waitTicks,
} from '../../shared/tables/creatures/stuck.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { LONGEST_FILE } from '../motion/crowds.ts';
import { advance } from '../motion/follow.ts';
import { abandonTravel, halt } from '../motion/legs.ts';
import { Plan, plan } from '../motion/plan.ts';
import { giveUp } from './give-up.ts';
import { closingRange, longestAttack } from './keep-distance.ts';
import { pursue } from './pursue.ts';
import { isTakingPlace, joinCrowd } from './spread.ts';

/** It looks for a new path when its target has moved this far. */
const DRIFT = 1.5;
/** While a player runs, the share of the gap that counts as no drift, since the far end of the route will change anyway. */
const DRIFT_SHARE = 1 / 3;
/** How far a path may swing outside the leash when the target is out there too. */
const DETOUR = 8;

/** Returns the tick on which it next has something to decide. */
export function chase(ctx: ThinkContext): number {
  const { me, tick } = ctx;
  if (speedFactorOf(me, tick) > 0) return closeIn(ctx);
  // Only commit knows who else it is fighting, and none of their moves wake it. If commit turns it, that does.
  ctx.intents.add(IntentKind.cannotReach, me.id, me.slot, 1);
  return Math.min(closeIn(ctx), tick + ctx.content.pollTicks);
}

function closeIn(ctx: ThinkContext): number {
  const { me, here, other, tick } = ctx;
  if (me.travel === Travel.pursuing && isTargetTooHigh(ctx)) {
    // One that stopped at each jump would be out of reach at each landing. After a second it is no jump.
    const patience = ctx.content.pollTicks - waitTicks(me, tick);
    if (patience > 0 && pursue(ctx, false, true)) {
      noteStuck(me, tick, false);
      return Math.min(me.dueTick, tick + patience);
    }
  } else if (pursue(ctx, false) || isTakingPlace(ctx)) {
    noteRoute(ctx);
    return me.dueTick;
  }
  const wasQueuing = me.travel === Travel.queuing && driftOf(ctx) === 0;
  const drift = other.isMoving ? Math.max(DRIFT, Math.sqrt(distanceSquared(here, other)) * DRIFT_SHARE) : DRIFT;
  const needsRoute = me.travel !== Travel.walking && (hasRoute(me.travel) || tick >= me.dueTick);
  if (needsRoute || me.search === Search.granted || driftOf(ctx) >= drift) replan(ctx);
  const { velocity } = other;
  const speed = Math.sqrt(velocity.x * velocity.x + velocity.z * velocity.z);
  const driftTick = speed === 0 ? Infinity : tick + Math.max(1, Math.ceil((drift - driftOf(ctx)) / speed));
  ctx.walkClaim = other.attackerCount > 1 && me.attackRank < LONGEST_FILE ? Claim.pass : Claim.none;
  if (me.travel === Travel.walking && (tick < me.dueTick || advance(ctx, true))) {
    if (ctx.hasNewLeg && other.attackerCount > 1) joinCrowd(ctx, wasQueuing);
    noteRoute(ctx);
    return Math.min(me.dueTick, driftTick);
  }
  noteStuck(me, tick, false);
  const left = ticksUntilGivingUp(me, tick, ctx.content.tickRate);
  if (left <= 0) giveUp(ctx, 'unreachable');
  return Math.min(me.dueTick, driftTick, tick + left);
}

function isTargetTooHigh(ctx: ThinkContext): boolean {
  const { here, other, template, route } = ctx;
  if (other.y - here.y <= template.reach || !template.body.isWalker) return false;
  return aimAtTarget(ctx) || (route.goal.floor !== NO_FLOOR && other.y - route.goal.floor > template.reach);
}

/** A route is no way to strike if the leash would end it first. It runs on all the same, and so resets. */
function noteRoute({ me, other, template, tick }: ThinkContext): void {
  const dx = other.x - me.anchorX;
  const dy = other.y - me.anchorY;
  const dz = other.z - me.anchorZ;
  const limit = leashOf(me, template) + longestAttack(template) + other.radius;
  if (dx * dx + dy * dy + dz * dz > limit * limit) noteStuck(me, tick, true);
  else noteWay(me, tick);
}

/** How far its target is from the place that it last planned for. */
function driftOf({ me, other }: ThinkContext): number {
  const dx = other.x - me.goalX;
  const dy = other.y - me.goalY;
  const dz = other.z - me.goalZ;
  return Math.sqrt(dx * dx + dy * dy + dz * dz);
}

function replan(ctx: ThinkContext): void {
  const { me, other } = ctx;
  me.goalX = other.x;
  me.goalY = Math.max(-LIMITS.height, Math.min(LIMITS.height, other.y));
  me.goalZ = other.z;
  if (me.travel !== Travel.walking && hasRoute(me.travel)) abandonTravel(ctx);
  const isInAir = aimAtTarget(ctx);
  const outcome = ctx.template.runStep > 0 ? planAttack(ctx) : Plan.noWay;
  if (outcome === Plan.noWay) {
    // What is in the air may only be jumping, so it runs on, and waits a second before it turns on anyone else.
    if (isInAir && me.travel === Travel.walking) return;
    const hasWaited = waitTicks(me, ctx.tick) >= ctx.content.pollTicks;
    abandonTravel(ctx);
    me.dueTick = ctx.tick + ctx.content.pollTicks;
    if (isInAir && !hasWaited) return;
    noteStuck(me, ctx.tick, true);
    ctx.request(IntentKind.cannotReach);
  } else if (me.travel !== Travel.walking) {
    halt(ctx);
    me.travel = Travel.planning;
    me.dueTick = Infinity;
  }
}

/** A caster or an archer that cannot get to its target makes for a place from which it can shoot. */
function planAttack(ctx: ThinkContext): number {
  const { me, template, other, route, tick } = ctx;
  const { search } = me;
  const outcome = plan(ctx);
  if (outcome !== Plan.noWay || template.keepDistance === 0) return outcome;
  const reach = closingRange(ctx) + other.radius;
  if (reach <= route.goal.reach) return outcome;
  if (hasBeenDodged(me)) {
    // With no way on foot, dodged casts add up, or a player could step back from a ledge at the end of each.
    noteStuck(me, tick, true);
    if (ticksUntilGivingUp(me, tick, ctx.content.tickRate) <= 0) return outcome;
  }
  // Its turn for a long search serves for this goal too.
  me.search = search;
  route.goal.reach = reach;
  return plan(ctx);
}

/** Returns whether the target is in the air, out of reach of the floor below it. */
function aimAtTarget({ me, other, template, navigation, route }: ThinkContext): boolean {
  const { goal, fence } = route;
  goal.x = other.x;
  goal.y = other.y;
  goal.z = other.z;
  goal.eyes = other.eyes;
  goal.seekerEyes = template.eyeHeight;
  goal.reach = template.reach + other.radius;
  const dx = other.x - me.anchorX;
  const dz = other.z - me.anchorZ;
  fence.x = me.anchorX;
  fence.z = me.anchorZ;
  fence.radius = Math.max(leashOf(me, template) + 1, Math.sqrt(dx * dx + dz * dz) + DETOUR);
  return navigation.groundGoal(goal, template.body);
}
