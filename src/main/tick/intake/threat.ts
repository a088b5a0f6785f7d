import type { InputOf } from '../../content/schema/inputs.ts';
import { toTarget } from '../../state/actors.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { changeThreat } from '../../systems/combat/change-threat.ts';
import { isKnown, noteAttack } from './by.ts';
import { actOn } from './creatures.ts';

export function threat(sim: Sim, { creature: reference, by, add = 0, scale = 1 }: InputOf<'threat'>): Refusal {
  return actOn(sim, reference, (creature) => {
    if (!isKnown(sim, by)) return 'unknown';
    if (add > 0) noteAttack(sim, by);
    if (by === creature.id || sim.pets.get(creature.id) === by || toTarget(sim, by) === 0) return 'untargetable';
    return changeThreat(sim, creature, by, add, scale);
  });
}
