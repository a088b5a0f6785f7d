import { immunityIn } from '../../../shared/tables/creatures/states.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import { toTarget } from '../../state/actors.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { changeThreat } from '../../systems/combat/change-threat.ts';
import { stateOf } from '../../systems/creatures/states.ts';
import { find } from './creatures.ts';
import { isKnown, noteAttack } from './players.ts';

export function threat(sim: Sim, { creature: reference, by, add = 0, scale = 1 }: InputOf<'threat'>): Refusal {
  const creature = find(sim, reference);
  if (!creature) return 'unknown';
  const immunity = immunityIn(stateOf(sim, creature));
  if (immunity) return immunity;
  if (!isKnown(sim, by)) return 'unknown';
  if (add > 0) noteAttack(sim, by);
  if (by === creature.id || sim.pets.get(creature.id) === by || toTarget(sim, by) === 0) return 'untargetable';
  changeThreat(sim, creature, by, add, scale);
}
