import { distanceSquared } from '../../../shared/base/geometry.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { announceChange, become, makeRoom, teleport } from './change.ts';
import { forgetHits, postCall } from './pending-hits.ts';
import { stateOf, templateOf } from './states.ts';

/** Takes back what its script did in a fight that it has lost or left, and tells the script. */
export function undoScriptedFight(sim: Sim, creature: Creature): void {
  const { id } = creature;
  const first = sim.firstTemplates.get(id);
  forgetHits(sim, id);
  sim.summoners.dismiss(id);
  if (first !== undefined) {
    sim.firstTemplates.delete(id);
    become(sim, creature, sim.catalogue.templates.find(first));
    sim.reshaped.set(id, true);
    announceChange(sim, id);
  }
  postCall(sim, creature, 'onReset');
}

/** A body that a reset gave back may not suit its place. Moving one waits until nothing holds a cursor. */
export function placeReshaped(sim: Sim): void {
  if (sim.reshaped.size === 0) return;
  const { creatures, navigation } = sim.state;
  for (const id of [...sim.reshaped.keys()].sort((a, b) => a - b)) {
    const creature = creatures.byId(id)!;
    const from = { ...creatures.position(creature.slot) };
    const isStranded =
      stateOf(sim, creature) === State.returning &&
      !navigation.nearestStandingPlace(from, templateOf(sim, creature).body);
    if (isStranded) teleport(sim, creature, { x: creature.anchorX, y: creature.anchorY, z: creature.anchorZ });
    makeRoom(sim, creatures.byId(id)!);
    if (distanceSquared(from, creatures.position(creatures.byId(id)!.slot)) > 0) announceChange(sim, id);
  }
  sim.reshaped.clear();
}
