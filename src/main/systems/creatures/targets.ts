/** Taking and dropping a target. */
import { Change, targetRow } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting } from '../../../shared/tables/creatures/states.ts';
import { lifeOf, targetOf } from '../../state/actors.ts';
import type { Sim } from '../../state/sim.ts';
import { wake, stateOf, templateOf } from './states.ts';

/** How near a creature must be to strike a target. */
export function reachTo(sim: Sim, creature: Creature, target: number): number {
  return templateOf(sim, creature).reach + (target > 0 ? templateOf(sim, sim.state.creatures.byId(target)!).radius : 0);
}

export function setTarget(sim: Sim, creature: Creature, target: number): void {
  // A heal is not aimed at the target, so it goes on.
  if (creature.castOn === 0) cancelCast(sim, creature);
  leaveAttackers(sim, creature);
  creature.target = target;
  creature.targetLife = lifeOf(sim, target);
  joinAttackers(sim, creature);
  wake(sim, creature);
}

export function dropTarget(sim: Sim, creature: Creature): void {
  cancelCast(sim, creature);
  leaveAttackers(sim, creature);
}

const attackersKey = ({ target, targetLife }: Creature): number => (target > 0 ? target : -targetLife);

/** Gives it the next rank among its target's attackers, who are woken when that target moves or goes. */
export function joinAttackers(sim: Sim, creature: Creature): void {
  const { creatures } = sim.state;
  const { slot, target } = creature;
  if (targetOf(sim, creature) === null) return;
  creature.attackRank = sim.attackers.add(attackersKey(creature), creature.id);
  countAttackers(sim, creature);
  creatures.hot.chases[slot] = target < 0 ? targetRow(target) + 1 : 0;
  creatures.markDirty(slot, Change.status);
}

function leaveAttackers(sim: Sim, creature: Creature): void {
  if (creature.target === 0) return;
  const { creatures } = sim.state;
  const heir = sim.attackers.delete(attackersKey(creature), creature.attackRank);
  if (heir !== 0) creatures.byId(heir)!.attackRank = creature.attackRank;
  countAttackers(sim, creature);
  creatures.hot.chases[creature.slot] = 0;
  creatures.markDirty(creature.slot, Change.status);
  creature.target = creature.targetLife = creature.attackRank = 0;
}

/** Tells a creature's target, if it is still there, how many attack it. */
function countAttackers(sim: Sim, creature: Creature): void {
  const { target } = creature;
  const { length } = sim.attackers.of(attackersKey(creature));
  const other = target > 0 && sim.state.creatures.byId(target);
  if (other) other.attackerCount = length;
  else if (target < 0 && targetOf(sim, creature) !== null) sim.roster.table.attackerCount[targetRow(target)] = length;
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
  // It may not be due to think until the cast's end.
  wake(sim, creature);
  creature.casting = creature.castEndsTick = creature.castOn = 0;
}

/** Wakes the attackers of players who have died, left or hidden. */
export function releaseAttackers(sim: Sim): void {
  if (sim.roster.endedLives.length === 0) return;
  const { creatures } = sim.state;
  for (const life of sim.roster.endedLives.splice(0)) {
    for (const id of sim.attackers.of(-life)) {
      const attacker = creatures.byId(id)!;
      creatures.hot.chases[attacker.slot] = 0;
      creatures.markDirty(attacker.slot, Change.status);
      if (isFighting(stateOf(sim, attacker))) wake(sim, attacker);
    }
    sim.attackers.clear(-life);
  }
}
