/** Each attacker of a standing target takes a place of its own: in reach if one is free, and otherwise in a queue. */
import { BEARING_X, BEARING_Z, bearingOf, BEARINGS, zigzag } from '../../shared/base/bearings.ts';
import { distanceSquared, Point } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import { Claim, MIN_GAP } from '../../shared/tables/creatures/claims.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import { speedFactorOf } from '../../shared/tables/creatures/control.ts';
import { SAME_CLAIM } from '../../shared/tables/creatures/creatures.ts';
import { spacingOf } from '../../shared/tables/creatures/places.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, takeLine } from '../motion/follow.ts';
import { abandonTravel, cancelLeg, turn } from '../motion/legs.ts';
import {
  findRoom,
  heldClaim,
  isFreeFrom,
  isTakenAt,
  leadsToPlace,
  noteCrowded,
  refusals,
  setPlace,
} from '../motion/room.ts';
import { isHeldByFellow, isOwnKindMovingUp, movesUp } from './fellows.ts';

/** The outer ring of places round a target is at this share of an attacker's reach. */
const RING_SHARE = 0.9;
const RINGS = 3;
/** A reach of more gaps than this has room enough without rings. */
const LONGEST_MELEE = 8;
/** In a crowd larger than this, only those at the head of the queue look for a place in reach. */
const SMALL_CROWD = 64;

const Ring = { found: 0, heldByFellows: 1, blocked: 2 } as const;

const end = new Point();

const isTargetStill = ({ other }: ThinkContext): boolean =>
  !other.isMoving && other.velocity.x === 0 && other.velocity.z === 0;

/** Whether it is on the way to its place, or waits in its queue, and its target has not moved since it chose that. */
export function isTakingPlace(ctx: ThinkContext): boolean {
  const { me, other } = ctx;
  if (me.travel !== Travel.circling && me.travel !== Travel.queuing) return false;
  if (!isTargetStill(ctx) || me.goalX !== other.x || me.goalZ !== other.z) return false;
  if (ctx.tick < me.dueTick) return true;
  if (heldClaim(ctx) === Claim.crowded || (me.wayX === ctx.here.x && me.wayZ === ctx.here.z)) return false;
  return advance(ctx, true);
}

/** For one in reach. It turns to its target when either of them stops, and when it strikes. */
export function holdGround(ctx: ThinkContext, strikes: boolean): void {
  const { me } = ctx;
  if (isTakingPlace(ctx)) return;
  if (strikes || ctx.other.courseTick === ctx.tick || me.travel !== Travel.resting || me.dueTick !== 0)
    standFacing(ctx);
  makeRoom(ctx, ctx.template.reach);
}

/** Stops, and turns to `ctx.other`. */
export function standFacing(ctx: ThinkContext): void {
  abandonTravel(ctx);
  ctx.heading.x = ctx.other.x - ctx.here.x;
  ctx.heading.z = ctx.other.z - ctx.here.z;
  turn(ctx);
}

/** How far from its target's middle a place may be, and the outer ring's radius. Fields, since a closure allocates. */
const limit = { range: 0.5, ring: 0.5 };

/** For one that stands within `range`. If another has its spot, it sets off for a free one and returns true. */
export function makeRoom(ctx: ThinkContext, range: number): boolean {
  const { template } = ctx;
  ctx.staysPut = true;
  if ((ctx.claim === SAME_CLAIM && heldClaim(ctx) === Claim.rest) || !isTakenAt(ctx, ctx.here)) return false;
  noteCrowded(ctx);
  if (template.runStep * speedFactorOf(ctx.me, ctx.tick) === 0) return false;
  limit.range = range + ctx.other.radius;
  if (!isMelee(ctx) || range > template.reach) return findRoom(ctx, isInRange) && goToPlace(ctx, Travel.circling);
  const ring = findPlaceInReach(ctx, ctx.here);
  if (ring === Ring.found) return goToPlace(ctx, Travel.circling);
  // Only its own side makes it wait, or a target could hide among bystanders.
  setPlace(ctx, ctx.here);
  return ring === Ring.heldByFellows && findRoom(ctx) && goToPlace(ctx, Travel.queuing);
}

/** Call when a chaser that has company starts a leg. If that leads into the crowd, it takes a place in its stead. */
export function joinCrowd(ctx: ThinkContext, wasQueuing: boolean): void {
  const { me, here, other, leg, template } = ctx;
  if (leg.ticks === 0 || !isTargetStill(ctx) || template.keepDistance > 0 || !isMelee(ctx)) return;
  limit.range = template.reach + other.radius;
  leg.positionAfter(leg.ticks, end);
  if (distanceSquared(end, other) > limit.range * limit.range) {
    // The queue may go round a corner, or down stairs.
    if (isTakenAt(ctx, end) && isHeldByFellow(ctx, wasQueuing ? movesUp : isOwnKindMovingUp)) queue(ctx);
    return;
  }
  const head = limit.range + 2 * spacingOf(template);
  const looks = me.attackRank < SMALL_CROWD || distanceSquared(here, other) < head * head;
  const ring = looks ? findPlaceInReach(ctx, end) : Ring.heldByFellows;
  if (ring === Ring.found) goToPlace(ctx, Travel.circling);
  else if (ring === Ring.heldByFellows) queue(ctx);
}

const isMelee = ({ template }: ThinkContext): boolean => template.reach <= LONGEST_MELEE * spacingOf(template);

const isInRange = (ctx: ThinkContext): boolean =>
  distanceSquared(ctx.place, ctx.other) < limit.range * limit.range && ctx.seesOtherFrom(ctx.place);

/** `inReach` is a point that it can strike from. Returns a `Ring`; what it finds is in `ctx.place`. */
function findPlaceInReach(ctx: ThinkContext, inReach: Point): number {
  limit.ring = limit.range * RING_SHARE;
  const outcome = findPlaceInRings(ctx);
  const rise = ctx.other.y - inReach.y;
  if (outcome !== Ring.blocked || rise === 0) return outcome;
  // A target that is above or below it, as in a boat, leaves less of its reach for the way along the ground.
  limit.ring = Math.sqrt(Math.max(0, limit.range * limit.range - rise * rise)) * RING_SHARE;
  return findPlaceInRings(ctx);
}

/** From the outer ring inwards, and on each from its own side. */
function findPlaceInRings(ctx: ThinkContext): number {
  const { me, here, other, place, heading, template } = ctx;
  heading.x = here.x - other.x;
  heading.z = here.z - other.z;
  const fan = refusals(ctx) === 0 ? 0 : zigzag(me.attackRank % (BEARINGS / 2)) * 2;
  const first = (heading.x === 0 && heading.z === 0 ? 0 : bearingOf(heading)) + fan;
  const nearest = Math.min(limit.ring, Math.max(MIN_GAP, template.radius + other.radius));
  let outcome: number = Ring.blocked;
  setPlace(ctx, other);
  for (let ring = 0; ring < RINGS; ring++) {
    const radius = limit.ring - ring * spacingOf(template);
    for (let i = 0; i < BEARINGS && radius >= nearest; i++) {
      const bearing = (first + zigzag(i)) & (BEARINGS - 1);
      place.x = other.x + BEARING_X[bearing] * radius;
      place.y = other.y;
      place.z = other.z + BEARING_Z[bearing] * radius;
      if (isFreeFrom(ctx, here) && isInRange(ctx)) return Ring.found;
      if (outcome === Ring.blocked && isHeldByFellow(ctx) && leadsToPlace(ctx, here) && isInRange(ctx))
        outcome = Ring.heldByFellows;
    }
  }
  return outcome;
}

/** Takes the free place that is furthest along its leg, which ends at `end`, or else waits where it is. */
function queue(ctx: ThinkContext): void {
  const { me, here, other, place, template, tick } = ctx;
  const spacing = spacingOf(template);
  const dx = end.x - here.x;
  const dz = end.z - here.z;
  const length = Math.sqrt(dx * dx + dz * dz);
  const skip = ctx.dice.at(tick, me.id, Purpose.room).unit() * refusals(ctx) * 2 * spacing;
  const furthest = Math.min(length, Math.sqrt(distanceSquared(here, other)) - limit.range);
  setPlace(ctx, here);
  for (let along = furthest - skip; along > spacing; along -= spacing) {
    for (let i = 0; i < 3; i++) {
      place.x = here.x + (dx * along + dz * zigzag(i) * spacing) / length;
      place.y = here.y;
      place.z = here.z + (dz * along - dx * zigzag(i) * spacing) / length;
      if (isFreeFrom(ctx, here) && goToPlace(ctx, Travel.queuing)) return;
    }
  }
  cancelLeg(ctx);
  if (isTakenAt(ctx, here) && findRoom(ctx) && goToPlace(ctx, Travel.queuing)) return;
  standFacing(ctx);
  me.wayX = here.x;
  me.wayZ = here.z;
  me.travel = Travel.queuing;
  me.dueTick = tick + ctx.content.pollTicks;
}

function goToPlace(ctx: ThinkContext, travel: number): boolean {
  const { me, other, line, place } = ctx;
  line.aimAt(place);
  me.goalX = other.x;
  me.goalZ = other.z;
  takeLine(ctx);
  ctx.walkClaim = Claim.rest;
  if (!advance(ctx, true) || me.travel !== Travel.walking) return false;
  me.travel = travel;
  return true;
}
