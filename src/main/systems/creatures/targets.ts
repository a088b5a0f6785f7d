/** Taking and dropping a target. */
import { HALF_TURN, Point, yawOf } from '../../../shared/base/geometry.ts';
import { BEARINGS, findAttackPosition } from '../../../shared/tables/creatures/attack-positions.ts';
import { targetRow } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { lifeOf, targetOf, targetPosition } from '../../state/actors.ts';
import type { Sim } from '../../state/sim.ts';
import { templateOf } from './states.ts';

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
}

export function dropTarget(sim: Sim, creature: Creature): void {
  cancelCast(sim, creature);
  releasePosition(sim, creature);
}

function releasePosition(sim: Sim, creature: Creature): void {
  if (creature.target === 0) return;
  togglePositions(sim, creature, creature.attackMask);
  creature.target = creature.targetLife = creature.attackMask = creature.attackPosition = 0;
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
  endCast(creature);
}

export function endCast(creature: Creature): void {
  creature.casting = creature.castEndsTick = creature.castOn = 0;
}
