/** What a creature forgets when it gives up a fight, so that the next pull meets what the first did. */
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import type { Sim } from '../../state/sim.ts';
import { endAreas } from '../creatures/areas.ts';
import { clearEffects } from '../creatures/effect-lists.ts';
import { templateOf } from '../creatures/states.ts';

/** Runs once for each reset, just after the `returning` event. It must remove no creature, since cursors are held. */
export function resetCreature(sim: Sim, creature: Creature): void {
  const { spells } = templateOf(sim, creature);
  if (spells.length > 0) sim.state.creatures.extras.values.fill(0, creature.extras, creature.extras + spells.length);
  creature.nextAttackTick = creature.leashSlack = 0;
  clearEffects(sim, creature, 'reset');
  endAreas(sim, creature.id);
}
