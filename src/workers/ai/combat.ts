/** Attacks its target when it can, and otherwise chases it. */
import { distanceSquared } from '../../shared/base/geometry.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { IntentKind, RETURN_REASONS } from '../../shared/jobs/intents.ts';
import { Claim } from '../../shared/tables/creatures/claims.ts';
import { hasRoute, Search, Travel } from '../../shared/tables/creatures/codes.ts';
import { speedFactorOf } from '../../shared/tables/creatures/control.ts';
import { isFeared } from '../../shared/tables/creatures/effect-lists.ts';
import { leashOf, slackenLeash, tightenLeash } from '../../shared/tables/creatures/leash.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import { clearStuck, noteStuck, noteWay, ticksUntilGivingUp, waitTicks } from '../../shared/tables/creatures/stuck.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { LONGEST_FILE } from '../motion/crowds.ts';
import { advance } from '../motion/follow.ts';
import { abandonTravel, halt } from '../motion/legs.ts';
import { Plan, plan } from '../motion/plan.ts';
import { ticksUntilBeyond, ticksUntilWithin } from './foresight.ts';
import { holdingRange, keepDistance } from './keep-distance.ts';
import { considerTarget } from './others.ts';
import { pursue } from './pursue.ts';
import { castFirstReady, nextSpellTick } from './spells.ts';
import { holdGround, isTakingPlace, joinCrowd } from './spread.ts';

/** It looks for a new path when its target has moved this far. */
const DRIFT = 1.5;
/** While a player runs, the share of the gap that counts as no drift, since the far end of the route will change anyway. */
const DRIFT_SHARE = 1 / 3;
/** A target this much further off than the leash is long has gone. */
const LOST_BEYOND = 256;
/** How far a path may swing outside the leash when the target is out there too. */
const DETOUR = 8;

/** Puts the target in `ctx.other`, or else stops and asks commit to end the fight. */
export function staysInFight(ctx: ThinkContext): boolean {
  const { me, here, template, creatures } = ctx;
  const dx = here.x - me.anchorX;
  const dy = here.y - me.anchorY;
  const dz = here.z - me.anchorZ;
  const square = dx * dx + dy * dy + dz * dz;
  const isDriven = ctx.isCarried || creatures.hot.state[me.slot] === State.fleeing || isFeared(creatures, me.slot);
  if (isDriven) slackenLeash(me);
  else if (me.leashSlack !== 0) tightenLeash(me, template, Math.sqrt(square));
  const leash = leashOf(me, template);
  if (square > leash * leash) giveUp(ctx, 'leash');
  else if (considerTarget(ctx) && ctx.isWithin(template.leash + LOST_BEYOND)) return true;
  else {
    abandonTravel(ctx);
    ctx.request(IntentKind.loseTarget);
  }
  return false;
}

export function giveUp(ctx: ThinkContext, reason: (typeof RETURN_REASONS)[number]): void {
  abandonTravel(ctx);
  ctx.request(IntentKind.return, RETURN_REASONS.indexOf(reason));
}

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
  let blowTick = strikes ? tick + template.attackTicks : me.nextAttackTick;
  // One that runs at a standing target stops as soon as it is in reach, whether or not a blow is due.
  if (!isInReach)
    blowTick = Math.max(me.travel === Travel.pursuing ? blowTick : 0, tick + ticksUntilWithin(ctx, template.reach));
  // Forecasts take the target's height as fixed.
  if (ctx.other.isClimbing) return tick + 1;
  return Math.min(moveTick, blowTick, template.ownSpells > 0 ? nextSpellTick(ctx) : Infinity);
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

function chase(ctx: ThinkContext): number {
  const { me, tick } = ctx;
  if (speedFactorOf(me, tick) > 0) return closeIn(ctx);
  // Only commit knows who else it is fighting, and none of their moves wake it. If commit turns it, that does.
  ctx.intents.add(IntentKind.cannotReach, me.id, me.slot, 1);
  return Math.min(closeIn(ctx), tick + ctx.content.pollTicks);
}

function closeIn(ctx: ThinkContext): number {
  const { me, here, other, tick } = ctx;
  if (pursue(ctx, false)) {
    noteRoute(ctx);
    return me.dueTick;
  }
  if (isTakingPlace(ctx)) {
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

/** A route is no way to strike if the leash would end it first. It runs on all the same, and so resets. */
function noteRoute({ me, other, template, tick }: ThinkContext): void {
  const dx = other.x - me.anchorX;
  const dy = other.y - me.anchorY;
  const dz = other.z - me.anchorZ;
  let range = template.reach;
  for (let i = 0; i < template.ownSpells; i++) {
    if (!template.spells[i].heals) range = Math.max(range, template.spells[i].range + template.radius);
  }
  const limit = leashOf(me, template) + range + other.radius;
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
  const outcome = ctx.template.runStep > 0 ? plan(ctx) : Plan.noWay;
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
