/** Attacks its target when it can, and otherwise chases it. */
import { LIMITS } from '../../shared/base/limits.ts';
import { GIVE_UP_SECONDS } from '../../shared/content/built-in-scripts.ts';
import { IntentKind, RETURN_REASONS } from '../../shared/jobs/intents.ts';
import { LAYERED, NO_FLOOR } from '../../shared/navigation/terrain/layout.ts';
import { Search, Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine } from '../motion/follow.ts';
import { Plan, plan } from '../motion/plan.ts';
import { considerTarget } from './others.ts';
import { castFirstReady } from './spells.ts';
import { holdGround } from './spread.ts';

/** It looks for a new path when its target has moved this far. */
export const DRIFT = 1.5;
/** It keeps running after a moving target until it is this far inside its reach, instead of stopping at every step. */
export const CLOSE_IN = 0.75;
const ON_ITS_HEELS = 3;
/** A target this much further off than the leash is long has gone. */
const LOST_BEYOND = 256;
/** How far a path may swing outside the leash when the target is out there too. */
const DETOUR = 8;

/** Puts the target in `job.other`, or else stops and asks commit to end the fight. */
export function staysInFight(ctx: ThinkContext): boolean {
  const { me, here, template } = ctx;
  const dx = here.x - me.anchorX;
  const dy = here.y - me.anchorY;
  const dz = here.z - me.anchorZ;
  if (dx * dx + dy * dy + dz * dz > template.leash * template.leash) giveUp(ctx, 'leash');
  else if (considerTarget(ctx) && ctx.isWithin(template.leash + LOST_BEYOND)) return true;
  else {
    ctx.creatures.abandonTravel(me);
    ctx.request(IntentKind.loseTarget);
  }
  return false;
}

export function giveUp(ctx: ThinkContext, reason: (typeof RETURN_REASONS)[number]): void {
  ctx.creatures.abandonTravel(ctx.me);
  ctx.request(IntentKind.return, RETURN_REASONS.indexOf(reason));
}

export function combat(ctx: ThinkContext): void {
  const { me, template } = ctx;
  if (template.ownSpells > 0 && castFirstReady(ctx)) return;
  if (!ctx.isWithin(template.reach) || !ctx.seesOtherFrom(ctx.here)) {
    chase(ctx);
    return;
  }
  me.stuckSinceTick = 0;
  const attacks = ctx.tick >= me.nextAttackTick;
  if (attacks) ctx.request(IntentKind.melee, 0, me.target);
  const closesIn = ctx.other.isMoving && me.travel === Travel.walking && !isCloseIn(ctx);
  if (closesIn) chase(ctx);
  if (!closesIn || me.travel === Travel.resting) holdGround(ctx, attacks);
}

function isCloseIn({ here, other, template }: ThinkContext): boolean {
  const dx = other.x - here.x;
  const dy = other.y - here.y;
  const dz = other.z - here.z;
  const inner = Math.max(0, template.reach - CLOSE_IN);
  return dx * dx + dy * dy + dz * dz <= inner * inner;
}

function chase(ctx: ThinkContext): void {
  const { me, other, tick } = ctx;
  const dx = other.x - me.goalX;
  const dy = other.y - me.goalY;
  const dz = other.z - me.goalZ;
  const needsRoute = me.travel === Travel.circling || (me.travel !== Travel.walking && tick >= me.legTick);
  if (needsRoute || me.search === Search.granted || dx * dx + dy * dy + dz * dz >= DRIFT * DRIFT) replan(ctx);
  if (me.travel === Travel.walking && (tick < me.legTick || advance(ctx, true))) me.stuckSinceTick = 0;
  else if (me.stuckSinceTick === 0) me.stuckSinceTick = tick;
  else if (tick - me.stuckSinceTick >= GIVE_UP_SECONDS * ctx.content.tickRate) giveUp(ctx, 'unreachable');
}

function replan(ctx: ThinkContext): void {
  const { me, other } = ctx;
  me.goalX = other.x;
  me.goalY = Math.round(Math.max(-LIMITS.height, Math.min(LIMITS.height, other.y)));
  me.goalZ = other.z;
  if (ctx.template.runStep > 0 && runThrough(ctx)) return;
  const isInAir = aimAtTarget(ctx);
  const outcome = ctx.template.runStep > 0 ? plan(ctx) : Plan.noWay;
  if (outcome === Plan.noWay) {
    // What is in the air may only be jumping, so it runs on, and waits a second before it turns on anyone else.
    if (isInAir && me.travel === Travel.walking) return;
    const hasWaited = me.stuckSinceTick !== 0 && ctx.tick - me.stuckSinceTick >= ctx.content.pollTicks;
    ctx.creatures.abandonTravel(me);
    me.legTick = ctx.tick + ctx.content.pollTicks;
    if (!isInAir || hasWaited) ctx.request(IntentKind.cannotReach);
  } else if (me.travel !== Travel.walking) {
    ctx.creatures.motion.stop(me.slot);
    me.travel = Travel.planning;
    me.legTick = Infinity;
  }
}

/**
 * On the heels of a moving target, it runs through where that is now, and so is still running when it next has to
 * aim. Returns false if the ground does not allow it, or it is so fast that it would overshoot.
 */
function runThrough(ctx: ThinkContext): boolean {
  const { here, other, line, template } = ctx;
  const dx = other.x - here.x;
  const dz = other.z - here.z;
  const gap = Math.sqrt(dx * dx + dz * dz);
  if (!other.isMoving || gap === 0 || gap > ON_ITS_HEELS || template.runStep > template.reach / 4) return false;
  lineFromHere(ctx);
  line.toX = other.x + dx / gap;
  line.toZ = other.z + dz / gap;
  if (!line.walk(ctx.terrain, template.roamBody) || Math.abs(line.y - other.y) > 1) return false;
  ctx.me.search = Search.none;
  takeLine(ctx);
  return true;
}

/** Returns whether the target is in the air, out of reach of the floor below it. */
function aimAtTarget({ me, other, template, terrain, search }: ThinkContext): boolean {
  const { goal, fence } = search;
  goal.x = other.x;
  goal.y = other.y;
  goal.z = other.z;
  goal.eyes = other.eyes;
  goal.seekerEyes = template.eyeHeight;
  goal.reach = template.reach + other.radius;
  const column = terrain.columnAt(Math.floor(other.x) | 0, Math.floor(other.z) | 0);
  let floor = terrain.surface.ground[column];
  if (floor === LAYERED) {
    const span = terrain.spanBelow(column, me.goalY);
    floor = span >= 0 && other.y + other.eyes <= terrain.spans.ceiling[span] ? terrain.spans.floor[span] : NO_FLOOR;
  }
  // A target in the air or in the ground is out of reach even from its own column.
  goal.floor = Math.abs(other.y - floor) <= goal.reach && other.y + other.eyes >= floor ? floor : NO_FLOOR;
  const dx = other.x - me.anchorX;
  const dz = other.z - me.anchorZ;
  fence.x = me.anchorX;
  fence.z = me.anchorZ;
  fence.radius = Math.max(template.leash + 1, Math.sqrt(dx * dx + dz * dz) + DETOUR);
  return floor !== NO_FLOOR && other.y - floor > goal.reach;
}
