/** Looking for a free place to stand. */
import { BEARING_X, BEARING_Z, BEARINGS } from '../../shared/base/bearings.ts';
import { Point } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import { Claim, claimKind, refusalsOf } from '../../shared/tables/creatures/claims.ts';
import { SAME_CLAIM } from '../../shared/tables/creatures/creatures.ts';
import { MOVING_SLACK, spacingOf } from '../../shared/tables/creatures/places.ts';
import type { ThinkContext } from '../context/think-context.ts';

/** How far each ring of a search is from its centre, in gaps between creatures. */
const RINGS = Float64Array.of(1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 27, 33, 40);
const TRIES_PER_RING = 8;
/** A few that come one way stop in file. More than this spread out. */
const SHORT_FILE = 6;
const STRIDE = BEARINGS / TRIES_PER_RING;

const centre = new Point();

/** What it will hold when this think ends, unless it changes its leg again. */
export const heldClaim = ({ claim, creatures, me }: ThinkContext): number =>
  claim === SAME_CLAIM ? claimKind(creatures.hot.claim[me.slot]) : claim;

/** Says that it stands where another has the place. */
export function noteCrowded(ctx: ThinkContext): void {
  if (heldClaim(ctx) === Claim.crowded) return;
  ctx.claim = Claim.crowded;
  ctx.hasNewLeg = true;
}

/** How often in a row another has had the place that it claimed. Those that clash must choose differently next time. */
export const refusals = ({ creatures, me }: ThinkContext): number => refusalsOf(creatures.hot.claim[me.slot]);

/** Puts `ctx.place` at a point, as a place to rest. */
export function setPlace({ place, me, template }: ThinkContext, at: Point): void {
  place.x = at.x;
  place.y = at.y;
  place.z = at.z;
  place.slot = me.slot;
  place.kind = Claim.rest;
  place.radius = template.radius;
}

export function isTakenAt(ctx: ThinkContext, at: Point): boolean {
  setPlace(ctx, at);
  return ctx.place.isTaken();
}

/** Whether a straight walk leads from a point to `ctx.place`, whose height it then sets. */
export function leadsToPlace({ line, place, navigation, template }: ThinkContext, from: Point): boolean {
  line.startAt(from);
  line.aimAt(place);
  if (!navigation.trace(line, template.roamBody)) return false;
  place.y = line.y;
  return true;
}

/** In a crowd most places are taken, so it asks that first, and again if the floor is not where it thought. */
export function isFreeFrom(ctx: ThinkContext, from: Point): boolean {
  const { place } = ctx;
  const { y } = place;
  return !place.isTaken() && leadsToPlace(ctx, from) && (place.y === y || !place.isTaken());
}

/**
 * Moves `ctx.place` to a free one nearby, which a straight walk joins to it and which `suits`. It looks on the
 * creature's own side first. Returns false if it finds none.
 */
export function findRoom(ctx: ThinkContext, suits?: (ctx: ThinkContext) => boolean): boolean {
  const { place, here } = ctx;
  const spacing = spacingOf(ctx.template) * (place.kind === Claim.pass ? MOVING_SLACK : 1);
  const dice = ctx.dice.at(ctx.tick, ctx.me.id, Purpose.room);
  const clashes = refusals(ctx);
  const sideX = here.x - place.x;
  const sideZ = here.z - place.z;
  const side = Math.sqrt(sideX * sideX + sideZ * sideZ);
  centre.x = place.x;
  centre.y = place.y;
  centre.z = place.z;
  const file = clashes >= SHORT_FILE ? 0 : place.kind === Claim.pass ? 1 : SHORT_FILE;
  for (let i = 1; i <= file && i * spacing < side; i++) {
    place.x = centre.x + (sideX / side) * i * spacing;
    place.y = centre.y;
    place.z = centre.z + (sideZ / side) * i * spacing;
    if (isFreeFrom(ctx, centre) && (suits === undefined || suits(ctx))) return true;
  }
  for (let ring = dice.between(0, Math.max(0, clashes - 1)); ring < RINGS.length; ring++) {
    const distance = (RINGS[ring] + (clashes > 2 ? dice.unit() : 0)) * spacing;
    // Every other ring keeps to the axes, along which corridors run.
    const first = dice.bits() & (ring % 2 === 0 ? BEARINGS - STRIDE : BEARINGS - 1);
    for (let i = 0; i < TRIES_PER_RING; i++) {
      const bearing = (first + i * STRIDE) & (BEARINGS - 1);
      place.x = centre.x + BEARING_X[bearing] * distance;
      place.y = centre.y;
      place.z = centre.z + BEARING_Z[bearing] * distance;
      if (isFreeFrom(ctx, centre) && (suits === undefined || suits(ctx))) return true;
    }
  }
  return false;
}
