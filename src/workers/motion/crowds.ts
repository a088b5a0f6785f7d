/** Keeping out of one another: each leg ends at a place, or at a place and a time, that no other creature has claimed. */
import { distanceSquared, Point } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import { Leg, MAX_LEG_LENGTH, MAX_LEG_TICKS } from '../../shared/motion/leg.ts';
import { Claim } from '../../shared/tables/creatures/claims.ts';
import { hasRoute, RouteEnd } from '../../shared/tables/creatures/codes.ts';
import { nextSpeedChange } from '../../shared/tables/creatures/control.ts';
import { spacingOf } from '../../shared/tables/creatures/places.ts';
import { isFighting, isStill } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { startAnyLeg } from './float.ts';
import { cancelLeg, paceOf, reachesWay, stride } from './legs.ts';
import { findRoom, heldClaim, isTakenAt, leadsToPlace, noteCrowded, refusals } from './room.ts';

/** No more than this many wait their turn at one place. Any more pass through them. */
export const LONGEST_FILE = 32;

/** In blocks. */
const SHORT_WALK = 2;
/** Legs end a tick apart for goals this far apart along x. */
const PHASE_BLOCKS = 16;
/** Keeps the goals of a grid from sharing a phase along its diagonals. */
const PHASE_SLANT = 0.618;

const otherLeg = new Leg();
const wanted = new Point();
/** For each that will pass a place: when, and how many ticks to keep from it. */
const passing = new Float64Array(LONGEST_FILE * 2);

/**
 * The most ticks that a leg at `stride.pace` may take. On a long line, legs end on the same ticks for all who go at
 * that pace to one place, so that two which run together claim the same place at the same time.
 */
export function longestLeg(ctx: ThinkContext): number {
  if (ctx.walkClaim === Claim.none || stride.distance <= MAX_LEG_LENGTH) return MAX_LEG_TICKS;
  const period = 1 << (31 - Math.clz32(Math.max(1, Math.min(MAX_LEG_TICKS, MAX_LEG_LENGTH / stride.pace) / 1.5)));
  const left = period - ((ctx.tick + phaseOf(ctx)) & (period - 1));
  return left * 2 > period ? left : left + period;
}

/**
 * Differs from place to place, or every long walk in the world would think on one tick. It has no jumps, since the
 * goals of a herd, or of those who chase a party, lie close together but are not the same.
 */
const phaseOf = ({ me }: ThinkContext): number => Math.floor((me.goalX + me.goalZ * PHASE_SLANT) / PHASE_BLOCKS) | 0;

/** Call when it has started a leg of a route. Returns false, and cancels that, if it stands as near the end as it can. */
export function claimLegEnd(ctx: ThinkContext): boolean {
  const { me, walkClaim } = ctx;
  if (walkClaim === Claim.none) return true;
  const isLastWay =
    me.corner0 === 0 &&
    (me.routeEnd === RouteEnd.stop || (me.routeEnd === RouteEnd.goal && me.wayX === me.goalX && me.wayZ === me.goalZ));
  const arrives = reachesWay(ctx);
  if (!arrives && stride.endsAtBend) return true;
  const kind = arrives && isLastWay ? walkClaim : Claim.pass;
  // Nearly every place is free, and commit will look anyway. A short walk may be a step within a crowd.
  if (stride.distance > SHORT_WALK && refusals(ctx) === 0) ctx.claim = kind;
  else if (kind === Claim.rest) return claimRest(ctx);
  else if (arrives) keepFile(ctx);
  else keepAbreast(ctx);
  return true;
}

const isStraightAhead = (ctx: ThinkContext): boolean => leadsToPlace(ctx, ctx.here);

function claimRest(ctx: ThinkContext): boolean {
  const { me, here, place, creatures } = ctx;
  ctx.claim = Claim.rest;
  if (!place.atEndOf(ctx.leg, me.slot, Claim.rest).isTaken()) return true;
  ctx.leg.positionAfter(ctx.leg.ticks, wanted);
  if (!findRoom(ctx, isStraightAhead)) {
    ctx.claim = Claim.crowded;
    return true;
  }
  me.routeEnd = RouteEnd.stop;
  const hasPlace =
    creatures.hot.claim[me.slot] === Claim.rest && creatures.motion.legOf(me.slot, otherLeg).endTick < ctx.tick;
  // One that is sent to the same spot again and again must not shuffle round it.
  const gain = Math.sqrt(distanceSquared(here, wanted)) - Math.sqrt(distanceSquared(place, wanted));
  if ((!hasPlace || gain > spacingOf(ctx.template)) && walkToPlace(ctx)) return true;
  cancelLeg(ctx);
  return false;
}

/** Starts a leg to `ctx.place` at `stride.pace`. */
function walkToPlace(ctx: ThinkContext): boolean {
  const { me, here, place, heading } = ctx;
  me.wayX = place.x;
  me.wayY = place.y;
  me.wayZ = place.z;
  heading.x = place.x - here.x;
  heading.z = place.z - here.z;
  stride.distance = Math.sqrt(heading.x * heading.x + heading.z * heading.z);
  if (stride.distance === 0 || !startAnyLeg(ctx)) return false;
  if (reachesWay(ctx)) ctx.claim = Claim.rest;
  return true;
}

const isInTime = (ctx: ThinkContext): boolean =>
  Math.sqrt(distanceSquared(ctx.here, ctx.place)) <= stride.pace * ctx.leg.ticks && isStraightAhead(ctx);

/** For a leg that ends part of the way along a line. If another will be there, it ends behind or beside that one. */
function keepAbreast(ctx: ThinkContext): void {
  const { me, leg, place, here } = ctx;
  if (place.atEndOf(leg, me.slot, Claim.pass).isTaken()) {
    if (!findRoom(ctx, isInTime)) return;
    const { wayX, wayY, wayZ } = me;
    const dx = place.x - here.x;
    const dz = place.z - here.z;
    stride.ticks = leg.ticks;
    stride.pace = Math.sqrt(dx * dx + dz * dz) / leg.ticks;
    const isMoving = walkToPlace(ctx);
    me.wayX = wayX;
    me.wayY = wayY;
    me.wayZ = wayZ;
    if (!isMoving) return;
  }
  ctx.claim = Claim.pass;
}

/** For a leg to a corner. It slows, if need be, so that it comes there behind any others. */
function keepFile(ctx: ThinkContext): void {
  const { me, leg, place, creatures } = ctx;
  const count = place.atEndOf(leg, me.slot, Claim.pass).findRivals(LONGEST_FILE, true);
  if (count === LONGEST_FILE) return;
  const headway = place.headwayOf(me.slot);
  for (let i = 0; i < count; i++) {
    const slot = creatures.claims.found[i];
    passing[i * 2] = creatures.motion.legOf(slot, otherLeg).endTick;
    passing[i * 2 + 1] = Math.max(headway, place.headwayOf(slot));
  }
  let tick = place.tick;
  if (refusals(ctx) > 1) tick += headway * ctx.dice.at(ctx.tick, me.id, Purpose.room).between(0, refusals(ctx) * 2);
  for (let i = 0; i < count; i++) {
    if (Math.abs(passing[i * 2] - tick) >= passing[i * 2 + 1]) continue;
    tick = passing[i * 2] + passing[i * 2 + 1];
    i = -1;
  }
  const ticks = tick - leg.startTick;
  if (ticks > Math.min(MAX_LEG_TICKS, nextSpeedChange(me, ctx.tick) - ctx.tick)) return;
  if (ticks > leg.ticks) {
    stride.pace = stride.distance / ticks;
    stride.ticks = ticks;
    if (!startAnyLeg(ctx)) return;
  }
  ctx.claim = Claim.pass;
}

/** Call last, for a creature that holds no place to rest. If it stands, it claims its spot, or steps aside. */
export function keepApart(ctx: ThinkContext, state: number): void {
  const { me, leg, tick } = ctx;
  if (isStill(state)) return;
  if (leg.endTick < tick) {
    if (!isTakenAt(ctx, ctx.here)) {
      ctx.claim = Claim.rest;
      ctx.hasNewLeg = true;
      return;
    }
    noteCrowded(ctx);
    if (!stepAside(ctx)) return;
  } else if (hasRoute(me.travel)) return;
  // A fighter's forecasts suppose that it stands.
  const { wakeTick } = ctx.creatures.hot;
  if (isFighting(state) && ctx.hasNewLeg) wakeTick[me.slot] = tick + 1;
  else if (heldClaim(ctx) !== Claim.rest) wakeTick[me.slot] = Math.min(wakeTick[me.slot], leg.endTick + 1);
}

/** It takes a leg with no route, so whatever it is waiting for goes on. */
function stepAside(ctx: ThinkContext): boolean {
  const { me, template, tick } = ctx;
  if (ctx.staysPut || me.casting !== 0 || hasRoute(me.travel)) return false;
  stride.pace = paceOf(ctx, ctx.navigation.isDeep(ctx.here), template.walkStep === 0);
  stride.ticks = Math.min(MAX_LEG_TICKS, nextSpeedChange(me, tick) - tick);
  return stride.pace > 0 && findRoom(ctx) && walkToPlace(ctx);
}
