/** Threat that no blow makes. */
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isCurrent, toTarget } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { isFree, templateOf } from '../creatures/states.ts';
import { engage } from './engage.ts';
import { currentThreat, fightOf, reconsider, threatOf } from './threat.ts';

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
