/** Inputs that change a living creature, or speak to its script. */
import type { Located } from '../../../shared/base/geometry.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { Trait } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill, State } from '../../../shared/tables/creatures/states.ts';
import type { Position } from '../../content/schema/fields.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import { locate } from '../../content/schema/positions.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { reactToHealth } from '../../systems/combat/hits.ts';
import { setOwner, setStance, tendPet } from '../../systems/combat/pets.ts';
import { announceChange, become, makeRoom, setHealth, teleport } from '../../systems/creatures/change.ts';
import { hasHook, postCall } from '../../systems/creatures/pending-hits.ts';
import { abandonTravel, stateOf, wake } from '../../systems/creatures/states.ts';
import { mergeStats, setOwnStats } from '../../systems/creatures/stats.ts';
import { find } from './creatures.ts';

/** All of it is checked before any of it is done. */
export function setCreature(sim: Sim, input: InputOf<'setCreature'>): Refusal {
  const creature = find(sim, input.creature);
  if (!creature) return 'unknown';
  if (stateOf(sim, creature) === State.dead) return 'dead';
  const { creatures, navigation } = sim.state;
  const { id, slot } = creature;
  const template =
    input.template === undefined ? creatures.hot.template[slot] : sim.content.templateByName.get(input.template);
  const owner = typeof input.owner === 'string' ? sim.roster.byKey.get(input.owner) : null;
  if (template === undefined || owner === undefined) return 'unknown';
  const isPet = input.owner === undefined ? sim.pets.has(id) : owner !== null;
  if (input.stance && !isPet) return 'noOwner';
  const isAway = (creatures.hot.traits[slot] & Trait.away) !== 0;
  if (input.at && isAway && input.owner === undefined) return 'parked';
  const standAt = (given: Position): Located | null => {
    const place = { ...locate(given) };
    return navigation.stand(place, sim.content.templates[template].body) ? place : null;
  };
  const at = input.at && standAt(input.at);
  const home = input.home && standAt(input.home);
  if (at === null || home === null) return 'room';
  const stats = input.stats && mergeStats(sim.ownStats.get(id), input.stats);
  if (stats === null) return 'limit';

  // First, since leaving a fight takes back what its script has changed.
  if (input.owner !== undefined) setOwner(sim, creature, owner);
  if (input.stance) setStance(sim, creature, input.stance);
  if (input.template !== undefined) {
    sim.firstTemplates.delete(id);
    become(sim, creature, template);
  }
  if (stats) setOwnStats(sim, id, stats);
  if (input.health !== undefined) setHealth(sim, creature, input.health);
  if (input.health !== undefined || input.template !== undefined) reactToHealth(sim, creature);
  // A pet that stays holds the place where it is put, and one that is set free lives there.
  const holds = input.owner === null || (creatures.hot.traits[slot] & Trait.stays) !== 0;
  if (home) setHome(sim, creature, home);
  else if (at && holds) setHome(sim, creature, at);
  if (at) teleport(sim, creature, at);
  else if (input.template !== undefined || isAway) makeRoom(sim, creature);
  announceChange(sim, id);
  if (isPet) tendPet(sim, id);
}

/** Its leash is tied there at once, even in a fight. */
function setHome(sim: Sim, creature: Creature, { x, y, z }: Located): void {
  creature.homeX = creature.anchorX = x;
  creature.homeY = creature.anchorY = y;
  creature.homeZ = creature.anchorZ = z;
  abandonTravel(sim, creature);
  if (!isStill(stateOf(sim, creature))) wake(sim, creature);
}

/** One that is stunned, returning or parked hears of it afterwards. */
export function tell(sim: Sim, { creature: reference, name, data = null }: InputOf<'tell'>): Refusal {
  const creature = find(sim, reference);
  if (!creature) return 'unknown';
  if (stateOf(sim, creature) === State.dead) return 'dead';
  if (!hasHook(sim, creature, 'onMessage')) return 'noScript';
  if ((sim.hits.get(creature.id)?.length ?? 0) >= LIMITS.scriptMessages) return 'limit';
  postCall(sim, creature, 'onMessage', name, data);
}
