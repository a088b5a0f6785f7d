/** Attacks its target when it can, and otherwise chases it. */
import { LIMITS } from '../../shared/base/limits.ts';
import { GIVE_UP_SECONDS } from '../../shared/content/built-in-scripts.ts';
import { RETURN_REASONS, Want } from '../../shared/jobs/intents.ts';
import { LAYERED, NO_FLOOR } from '../../shared/navigation/terrain/layout.ts';
import { Search, Travel } from '../../shared/tables/creatures/codes.ts';
import type { Job } from '../context/job.ts';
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
export function staysInFight(job: Job): boolean {
  const { me, here, template } = job;
  const dx = here.x - me.anchorX;
  const dy = here.y - me.anchorY;
  const dz = here.z - me.anchorZ;
  if (dx * dx + dy * dy + dz * dz > template.leash * template.leash) giveUp(job, 'leash');
  else if (considerTarget(job) && job.isWithin(template.leash + LOST_BEYOND)) return true;
  else {
    job.creatures.abandonTravel(me);
    job.want(Want.loseTarget);
  }
  return false;
}

export function giveUp(job: Job, reason: (typeof RETURN_REASONS)[number]): void {
  job.creatures.abandonTravel(job.me);
  job.want(Want.return, RETURN_REASONS.indexOf(reason));
}

export function combat(job: Job): void {
  const { me, template } = job;
  if (template.ownSpells > 0 && castFirstReady(job)) return;
  if (!job.isWithin(template.reach) || !job.seesOtherFrom(job.here)) {
    chase(job);
    return;
  }
  me.stuckSinceTick = 0;
  const attacks = job.tick >= me.nextAttackTick;
  if (attacks) job.want(Want.melee, 0, me.target);
  const closesIn = job.other.isMoving && me.travel === Travel.walking && !isCloseIn(job);
  if (closesIn) chase(job);
  if (!closesIn || me.travel === Travel.resting) holdGround(job, attacks);
}

function isCloseIn({ here, other, template }: Job): boolean {
  const dx = other.x - here.x;
  const dy = other.y - here.y;
  const dz = other.z - here.z;
  const inner = Math.max(0, template.reach - CLOSE_IN);
  return dx * dx + dy * dy + dz * dz <= inner * inner;
}

function chase(job: Job): void {
  const { me, other, tick } = job;
  const dx = other.x - me.goalX;
  const dy = other.y - me.goalY;
  const dz = other.z - me.goalZ;
  const needsRoute = me.travel === Travel.circling || (me.travel !== Travel.walking && tick >= me.legTick);
  if (needsRoute || me.search === Search.granted || dx * dx + dy * dy + dz * dz >= DRIFT * DRIFT) replan(job);
  if (me.travel === Travel.walking && (tick < me.legTick || advance(job, true))) me.stuckSinceTick = 0;
  else if (me.stuckSinceTick === 0) me.stuckSinceTick = tick;
  else if (tick - me.stuckSinceTick >= GIVE_UP_SECONDS * job.content.tickRate) giveUp(job, 'unreachable');
}

function replan(job: Job): void {
  const { me, other } = job;
  me.goalX = other.x;
  me.goalY = Math.round(Math.max(-LIMITS.height, Math.min(LIMITS.height, other.y)));
  me.goalZ = other.z;
  if (job.template.runStep > 0 && runThrough(job)) return;
  const isInAir = aimAtTarget(job);
  const outcome = job.template.runStep > 0 ? plan(job) : Plan.noWay;
  if (outcome === Plan.noWay) {
    // What is in the air may only be jumping, so it runs on, and waits a second before it turns on anyone else.
    if (isInAir && me.travel === Travel.walking) return;
    const hasWaited = me.stuckSinceTick !== 0 && job.tick - me.stuckSinceTick >= job.content.watchTicks;
    job.creatures.abandonTravel(me);
    me.legTick = job.tick + job.content.watchTicks;
    if (!isInAir || hasWaited) job.want(Want.cannotReach);
  } else if (me.travel !== Travel.walking) {
    job.creatures.motion.stop(me.slot);
    me.travel = Travel.planning;
    me.legTick = Infinity;
  }
}

/**
 * On the heels of a moving target, it runs through where that is now, and so is still running when it next has to
 * aim. Returns false if the ground does not allow it, or it is so fast that it would overshoot.
 */
function runThrough(job: Job): boolean {
  const { here, other, line, template } = job;
  const dx = other.x - here.x;
  const dz = other.z - here.z;
  const gap = Math.sqrt(dx * dx + dz * dz);
  if (!other.isMoving || gap === 0 || gap > ON_ITS_HEELS || template.runStep > template.reach / 4) return false;
  lineFromHere(job);
  line.toX = other.x + dx / gap;
  line.toZ = other.z + dz / gap;
  if (!line.walk(job.terrain, template.roamBody) || Math.abs(line.y - other.y) > 1) return false;
  job.me.search = Search.none;
  takeLine(job);
  return true;
}

/** Returns whether the target is in the air, out of reach of the floor below it. */
function aimAtTarget({ me, other, template, terrain, search }: Job): boolean {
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
