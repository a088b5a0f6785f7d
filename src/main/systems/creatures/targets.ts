/** Taking and dropping a target. */
import { HALF_TURN, Point, yawOf } from '../../../shared/base/geometry.ts';
import { BEARINGS, findAttackPosition } from '../../../shared/tables/creatures/attack-positions.ts';
import { Change, playerTarget, targetRow } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting } from '../../../shared/tables/creatures/states.ts';
import { lifeOf, targetOf, targetPosition, toTarget } from '../../state/actors.ts';
import type { Sim } from '../../state/sim.ts';
import { wake, stateOf, templateOf } from './states.ts';

const heading = new Point();

/** How near a creature must be to strike a target. */
export function reachTo(sim: Sim, creature: Creature, target: number): number {
  return templateOf(sim, creature).reach + (target > 0 ? templateOf(sim, sim.state.creatures.byId(target)!).radius : 0);
}

/** Takes a target, and the free attack position round it that is nearest to where the creature is coming from. */
export function setTarget(sim: Sim, creature: Creature, target: number): void {
  // A heal is not aimed at the target, so it goes on.
  if (creature.castOn === 0) cancelCast(sim, creature);
  releasePosition(sim, creature);
  sim.state.creatures.motion.positionAt(creature.slot, heading);
  const at = targetPosition(sim, target);
  heading.x -= at.x;
  heading.z -= at.z;
  const bearing = Math.round((yawOf(heading) * BEARINGS) / (2 * HALF_TURN)) & (BEARINGS - 1);
  creature.target = target;
  creature.targetLife = lifeOf(sim, target);
  const taken = togglePositions(sim, creature, 0);
  [creature.attackPosition, creature.attackMask] = findAttackPosition(
    taken,
    bearing,
    templateOf(sim, creature).radius,
    reachTo(sim, creature, target),
  );
  togglePositions(sim, creature, creature.attackMask);
  indexTarget(sim, creature);
  wake(sim, creature);
}

/** Call when it has a new target, so that it is woken when that target moves or goes. */
export function indexTarget(sim: Sim, creature: Creature): void {
  const { creatures } = sim.state;
  const { slot, target } = creature;
  if (targetOf(sim, creature) === null) return;
  sim.attackers.add(target, creature.id);
  creatures.hot.chases[slot] = target < 0 ? targetRow(target) + 1 : 0;
  creatures.markDirty(slot, Change.status);
}

export function dropTarget(sim: Sim, creature: Creature): void {
  cancelCast(sim, creature);
  releasePosition(sim, creature);
}

function releasePosition(sim: Sim, creature: Creature): void {
  if (creature.target === 0) return;
  const { creatures } = sim.state;
  sim.attackers.delete(creature.target, creature.id);
  if (togglePositions(sim, creature, creature.attackMask) === 0 && creature.target > 0) handOnPosition(sim, creature);
  creatures.hot.chases[creature.slot] = 0;
  creatures.markDirty(creature.slot, Change.status);
  creature.target = creature.targetLife = creature.attackMask = creature.attackPosition = 0;
}

/** A creature wakes its attackers only while a position round it is taken, so the last goes to one that found none. */
function handOnPosition(sim: Sim, { target, attackPosition, attackMask }: Creature): void {
  if (toTarget(sim, target) === 0) return;
  let first = Infinity;
  for (const id of sim.attackers.of(target)) first = Math.min(first, id);
  if (first === Infinity) return;
  const heir = sim.state.creatures.byId(first)!;
  heir.attackPosition = attackPosition;
  heir.attackMask = attackMask;
  togglePositions(sim, heir, attackMask);
}

/** Flips bits of the attack positions round a creature's target, if it is still there, and returns them. */
function togglePositions(sim: Sim, creature: Creature, mask: number): number {
  const { target } = creature;
  if (target < 0)
    return lifeOf(sim, target) === creature.targetLife
      ? (sim.roster.table.takenPositions[targetRow(target)] ^= mask)
      : 0;
  const other = sim.state.creatures.byId(target);
  return other ? (other.takenPositions ^= mask) : 0;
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
  endCast(sim, creature);
}

export function endCast(sim: Sim, creature: Creature): void {
  sim.state.creatures.markDirty(creature.slot, Change.status);
  // It may have been asleep until the cast's end.
  wake(sim, creature);
  creature.casting = creature.castEndsTick = creature.castOn = 0;
}

/** Wakes the attackers of players who have died, left or hidden. Another player may have the row by now. */
export function releaseAttackers(sim: Sim): void {
  if (sim.roster.lostTargets.length === 0) return;
  const { creatures } = sim.state;
  for (const row of sim.roster.lostTargets.splice(0)) {
    for (const id of sim.attackers.of(playerTarget(row))) {
      const attacker = creatures.byId(id)!;
      if (targetOf(sim, attacker) !== null) continue;
      sim.attackers.delete(attacker.target, id);
      creatures.hot.chases[attacker.slot] = 0;
      creatures.markDirty(attacker.slot, Change.status);
      if (isFighting(stateOf(sim, attacker))) wake(sim, attacker);
    }
  }
}
