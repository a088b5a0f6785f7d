/** A creature's target: as users name it, and as its record does. */
import { isAttackable, playerTarget, targetRow } from '../../shared/creatures/codes.ts';
import type { Creature } from '../../shared/creatures/record.ts';
import { BEARINGS, findSeat } from '../../shared/creatures/seats.ts';
import { HALF_TURN, type Located, Point, rowPoint, yawOf } from '../../shared/geometry.ts';
import { templateOf } from '../creatures/states.ts';
import type { Actor } from '../events.ts';
import type { Sim } from '../sim.ts';

const heading = new Point();

/** An actor as a target, or 0 if it cannot be one now. */
export function toTarget({ roster, state }: Sim, actor: Actor): number {
  if (typeof actor === 'string') {
    const player = roster.byKey.get(actor);
    return player && roster.table.life[player.row] !== 0 ? playerTarget(player.row) : 0;
  }
  const slot = state.creatures.slotById.get(actor);
  return slot >= 0 && isAttackable(state.creatures.hot.state[slot]) ? actor : 0;
}

export function toActor({ roster }: Sim, target: number): Actor {
  return target > 0 ? target : roster.byRow[targetRow(target)]!.key;
}

/** Null if it has none, or a player that has since died or left. */
export function targetOf(sim: Sim, creature: Creature): Actor | null {
  const { target } = creature;
  if (target === 0 || (target < 0 && lifeOf(sim, target) !== creature.targetLife)) return null;
  return toActor(sim, target);
}

export function lifeOf({ roster }: Sim, target: number): number {
  return target < 0 ? roster.table.life[targetRow(target)] : 0;
}

export function targetPosition({ roster, state }: Sim, target: number): Located {
  return target < 0
    ? rowPoint(roster.table, targetRow(target))
    : state.creatures.position(state.creatures.slotById.get(target));
}

/** How near a creature must be to strike a target. */
export function reachTo(sim: Sim, creature: Creature, target: number): number {
  return templateOf(sim, creature).reach + (target > 0 ? templateOf(sim, sim.state.creatures.byId(target)!).radius : 0);
}

/** Takes a target, and the free seat round it that is nearest to where the creature is coming from. */
export function setTarget(sim: Sim, creature: Creature, target: number): void {
  // A heal is not aimed at the target, so it goes on.
  if (creature.castOn === 0) cancelCast(sim, creature);
  leaveSeat(sim, creature);
  const { now } = sim.state.creatures;
  const at = targetPosition(sim, target);
  heading.x = now.x[creature.slot] - at.x;
  heading.z = now.z[creature.slot] - at.z;
  const bearing = Math.round((yawOf(heading) * BEARINGS) / (2 * HALF_TURN)) & (BEARINGS - 1);
  creature.target = target;
  creature.targetLife = lifeOf(sim, target);
  const taken = toggleSeats(sim, creature, 0);
  [creature.seat, creature.seatMask] = findSeat(
    taken,
    bearing,
    templateOf(sim, creature).radius,
    reachTo(sim, creature, target),
  );
  toggleSeats(sim, creature, creature.seatMask);
}

export function dropTarget(sim: Sim, creature: Creature): void {
  cancelCast(sim, creature);
  leaveSeat(sim, creature);
}

function leaveSeat(sim: Sim, creature: Creature): void {
  if (creature.target === 0) return;
  toggleSeats(sim, creature, creature.seatMask);
  creature.target = creature.targetLife = creature.seatMask = creature.seat = 0;
}

/** Flips bits of the seats round a creature's target, if it is still there, and returns them. */
function toggleSeats(sim: Sim, creature: Creature, mask: number): number {
  const { target } = creature;
  if (target < 0)
    return lifeOf(sim, target) === creature.targetLife ? (sim.roster.table.seats[targetRow(target)] ^= mask) : 0;
  const other = sim.state.creatures.byId(target);
  return other ? (other.seats ^= mask) : 0;
}

export function cancelCast(sim: Sim, creature: Creature): void {
  if (creature.casting === 0) return;
  const spell = templateOf(sim, creature).spells[creature.casting - 1];
  const target = spell.heals ? creature.castOn : targetOf(sim, creature);
  sim.log.emit({
    type: 'castCancelled',
    creature: creature.id,
    spell: spell.id,
    target,
    endsTick: creature.castEndsTick,
  });
  endCast(creature);
}

export function endCast(creature: Creature): void {
  creature.casting = creature.castEndsTick = creature.castOn = 0;
}
