/** Granting the places that creatures have claimed. Of two that ask on one tick, the first to get there has it, and then the lower id. */
import { LEG_WORDS } from '../../../shared/motion/leg-list.ts';
import { prefetched } from '../../../shared/base/prefetch.ts';
import { Leg } from '../../../shared/motion/leg.ts';
import {
  Claim,
  claimKind,
  isPlaced,
  isUnseen,
  MAX_REFUSALS,
  PENDING,
  REFUSAL,
  refusalsOf,
  SEEN,
} from '../../../shared/tables/creatures/claims.ts';
import { Place } from '../../../shared/tables/creatures/places.ts';
import { isPresent, isStill } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { resume } from './states.ts';

const PREFETCHED = 32;

const leg = new Leg();

/** Nearly all claims meet no other, and are filed in the order of storage. Only the rest are sorted. */
export function settleClaims(sim: Sim): void {
  const { creatures } = sim.state;
  const { claimants, claims, hot } = creatures;
  if (claimants.length === 0) return;
  const place = new Place(creatures, sim.content.templates);
  const contested = new Set<number>();
  for (let i = 0; i < claimants.length; i++) {
    if (i % PREFETCHED === 0) prefetch(sim, i, place);
    const slot = claimants[i];
    if (!isUnseen(hot.claim[slot])) continue;
    claims.remove(slot);
    if (!isPlaced(hot.claim[slot])) continue;
    if (!isPresent(hot.state[slot])) {
      hot.claim[slot] = Claim.none;
      continue;
    }
    hot.claim[slot] |= SEEN;
    const rivals = placeOf(sim, slot, place).findRivals(Infinity, false);
    if (rivals === 0) claims.insert(slot, place);
    else if (claims.found.subarray(0, rivals).every((rival) => (hot.claim[rival] & PENDING) !== 0)) contested.add(slot);
    else refuse(sim, slot);
  }
  if (contested.size > 0) settleContest(sim, contested, place);
  for (const slot of claimants) if ((hot.claim[slot] & PENDING) !== 0) hot.claim[slot] = claimKind(hot.claim[slot]);
  claimants.length = 0;
}

function prefetch({ state: { creatures } }: Sim, from: number, place: Place): void {
  const { claimants, claims, motion, hot } = creatures;
  const to = Math.min(claimants.length, from + PREFETCHED);
  const { words } = motion.legs;
  let sum = 0;
  for (let i = from; i < to; i++) {
    const slot = claimants[i];
    sum ^= words[slot * LEG_WORDS] ^ hot.state[slot] ^ hot.template[slot] ^ hot.claim[slot];
  }
  for (let i = from; i < to; i++) {
    motion.legOf(claimants[i], leg).positionAfter(leg.ticks, place);
    sum ^= claims.touch(claimants[i], place);
  }
  prefetched(sum);
}

/** Those that were filed first owe that to storage, so they are taken out again and wait their turn. */
function settleContest(sim: Sim, contested: Set<number>, place: Place): void {
  const { creatures } = sim.state;
  const { claims } = creatures;
  for (const slot of Array.from(contested)) {
    for (let i = placeOf(sim, slot, place).findRivals(Infinity, false) - 1; i >= 0; i--) contested.add(claims.found[i]);
  }
  for (const slot of contested) claims.remove(slot);
  const inOrder = Array.from(contested, (slot) => ({
    slot,
    tick: placeOf(sim, slot, place).tick,
    id: creatures.at(slot).id,
  })).sort((a, b) => a.tick - b.tick || a.id - b.id);
  for (const { slot } of inOrder) {
    if (placeOf(sim, slot, place).isTaken()) refuse(sim, slot);
    else claims.insert(slot, place);
  }
}

/** It looks for another place on the next tick, unless it has tried too often. */
function refuse(sim: Sim, slot: number): void {
  const { creatures } = sim.state;
  const { claim, state } = creatures.hot;
  const refusals = Math.min(MAX_REFUSALS, refusalsOf(claim[slot]) + 1);
  claim[slot] = refusals * REFUSAL + Claim.crowded;
  if (refusals < MAX_REFUSALS && !isStill(state[slot])) resume(sim, creatures.at(slot));
}

function placeOf({ state: { creatures } }: Sim, slot: number, place: Place): Place {
  return place.atEndOf(creatures.motion.legOf(slot, leg), slot, claimKind(creatures.hot.claim[slot]));
}

/** Files the claim of a creature that has come from a snapshot. */
export function restoreClaim(sim: Sim, slot: number): void {
  const { creatures } = sim.state;
  const claim = creatures.hot.claim[slot];
  if ((claim & PENDING) !== 0) creatures.claimants.push(slot);
  else if (claim === Claim.rest || claim === Claim.pass)
    creatures.claims.insert(slot, placeOf(sim, slot, new Place(creatures, sim.content.templates)));
}
