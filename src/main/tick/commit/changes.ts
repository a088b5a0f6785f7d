/** What scripts change at once. One that has died or reset since it asked is left alone. */
import { type Intent, textOf } from '../../../shared/jobs/intents.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isAttackable, isFighting } from '../../../shared/tables/creatures/states.ts';
import { templateKey } from '../../content/compile/variants.ts';
import type { Actor } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { applyNamed } from '../../systems/combat/apply-effect.ts';
import { reactToHealth } from '../../systems/combat/hits.ts';
import { tendPet } from '../../systems/combat/pets.ts';
import { announceChange, become, makeRoom, teleport } from '../../systems/creatures/change.ts';
import { isFree, stateOf, templateOf } from '../../systems/creatures/states.ts';
import { handle, type Handlers, type Intents } from './intents.ts';

const CHANGES: Handlers<'changes'> = {
  teleport: teleportNear,
  become: changeTemplate,
  apply,
  recall: (sim, creature) => isFree(sim, creature) && tendPet(sim, creature.id, true),
};

export function changeCreatures(sim: Sim, intents: Intents): void {
  intents.forCreatures('changes', (creature, intent) => handle(CHANGES, sim, creature, intent));
}

function apply(sim: Sim, creature: Creature, intent: Intent): void {
  const [effect, target] = JSON.parse(textOf(intent)) as [string, Actor];
  if (intent.detail === 1 || isAttackable(stateOf(sim, creature))) applyNamed(sim, target, [effect], creature.id);
}

function teleportNear(sim: Sim, creature: Creature, to: Intent): void {
  if (!isAttackable(stateOf(sim, creature))) return;
  const { id } = creature;
  const place = sim.state.navigation.nearestStandingPlace(to, templateOf(sim, creature).body);
  if (!place) return sim.log.emit({ type: 'refused', reason: 'room' });
  teleport(sim, creature, { x: place.x, y: place.y, z: place.z });
  announceChange(sim, id);
}

function changeTemplate(sim: Sim, creature: Creature, { value: template, detail: wasFighting }: Intent): void {
  const { id } = creature;
  const before = templateOf(sim, creature);
  const state = stateOf(sim, creature);
  if (!(wasFighting ? isFighting(state) : isAttackable(state)) || before === sim.content.templates[template]) return;
  if (!wasFighting) sim.firstTemplates.delete(id);
  else if (!sim.firstTemplates.has(id)) sim.firstTemplates.set(id, templateKey(before));
  become(sim, creature, template);
  reactToHealth(sim, creature);
  makeRoom(sim, creature);
  announceChange(sim, id);
}
