/** A creature's linked player is the one who owns it, or whose `nearPlayers` cap it counts against. */
import { Trait } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill } from '../../../shared/tables/creatures/states.ts';
import { linkedPlayerOf } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';
import { stateOf, wake } from './states.ts';

export function linkPlayer(sim: Sim, creature: Creature, player: Player | undefined): void {
  const { capCount } = sim.roster.table;
  const before = linkedPlayerOf(sim, creature);
  if (creature.worldRule !== 0 && before) capCount[before.row]--;
  if (creature.worldRule !== 0 && player) capCount[player.row]++;
  creature.linkedPlayer = player ? player.row + 1 : 0;
  creature.linkedSerial = player?.serial ?? 0;
}

export function adopt(sim: Sim, creature: Creature, owner: Player): void {
  sim.state.creatures.hot.traits[creature.slot] |= Trait.pet;
  sim.pets.set(creature.id, owner.key);
  linkPlayer(sim, creature, owner);
  // It follows at once, whatever it was waiting for.
  creature.dueTick = 0;
  if (!isStill(stateOf(sim, creature))) wake(sim, creature);
}

/** A pet's damage is its owner's. */
export function creditedFor({ pets }: Sim, by: Actor): Actor {
  return typeof by === 'number' ? (pets.get(by) ?? by) : by;
}
