import type { Creature } from '../../../shared/tables/creatures/record.ts';
import type { Sim } from '../../state/sim.ts';
import { announceChange, become } from './change.ts';
import { forgetHits, postCall } from './pending-hits.ts';

/** Takes back what its script did in a fight that it has lost or left, and tells the script. */
export function undoScriptedFight(sim: Sim, creature: Creature): void {
  const { id } = creature;
  const first = sim.firstTemplates.get(id);
  forgetHits(sim, id);
  sim.summoners.dismiss(id);
  if (first !== undefined) {
    sim.firstTemplates.delete(id);
    become(sim, creature, sim.catalogue.templates.find(first));
    announceChange(sim, id);
  }
  postCall(sim, creature, 'onReset');
}
