/** Threat that no blow makes. */
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting } from '../../../shared/tables/creatures/states.ts';
import { isCurrent, lifeOf, toTarget } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { isFree, stateOf, templateOf } from '../creatures/states.ts';
import { engage } from './engage.ts';
import { currentThreat, fightOf, reconsider, threatOf } from './threat.ts';

const HEALING_THREAT = 0.5;

/** `by` must be able to be a target. Only added threat puts it on the list, or starts a fight. */
export function changeThreat(sim: Sim, creature: Creature, by: Actor, add: number, scale: number): void {
  const { whenHit } = templateOf(sim, creature);
  if (isFree(sim, creature) && (add <= 0 || whenHit === 'ignore')) return;
  const fight = fightOf(sim, creature);
  currentThreat(sim, creature, fight);
  const before = fight.threats.get(by);
  if (add <= 0 && !(before && isCurrent(sim, by, before))) return;
  const threat = threatOf(sim, fight, by);
  threat.amount = Math.max(0, Math.min(Number.MAX_SAFE_INTEGER, threat.amount * scale + add));
  if (isFree(sim, creature)) engage(sim, creature, toTarget(sim, by), whenHit === 'flee');
  else reconsider(sim, creature, fight, add > 0 ? [by] : undefined);
}

/** The ids, in order, of those who have this actor as their target or on their threat lists. */
export function fightersOf(sim: Sim, actor: Actor): number[] {
  const target = toTarget(sim, actor);
  if (target === 0) return [];
  const { creatures } = sim.state;
  const ids = new Set(sim.attackers.of(target > 0 ? target : -lifeOf(sim, target)));
  for (const { id, threats } of sim.fights.listing(actor)) if (isCurrent(sim, actor, threats.get(actor)!)) ids.add(id);
  return [...ids].filter((id) => isFighting(stateOf(sim, creatures.byId(id)!))).sort((a, b) => a - b);
}

/** It goes by the amount offered, since the host may be the one who keeps a player's health. */
export function makeHealingThreat(sim: Sim, healed: Actor, by: Actor, amount: number): void {
  if (amount === 0 || toTarget(sim, by) === 0) return;
  const ids = fightersOf(sim, healed).filter((id) => id !== by && sim.pets.get(id) !== by);
  for (const id of ids) changeThreat(sim, sim.state.creatures.byId(id)!, by, (amount * HEALING_THREAT) / ids.length, 1);
}
