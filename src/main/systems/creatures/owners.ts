/** A creature's keeper is the player who owns it, or whose `nearPlayers` cap it counts against. */
import { Trait } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { keeperOf } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';

export function setKeeper(sim: Sim, creature: Creature, player: Player | undefined): void {
  const { kept } = sim.roster.table;
  const before = keeperOf(sim, creature);
  if (creature.worldRule !== 0 && before) kept[before.row]--;
  if (creature.worldRule !== 0 && player) kept[player.row]++;
  creature.keeper = player ? player.row + 1 : 0;
  creature.keeperSerial = player?.serial ?? 0;
}

export function adopt(sim: Sim, creature: Creature, owner: Player): void {
  sim.state.creatures.hot.traits[creature.slot] |= Trait.pet;
  sim.pets.set(creature.id, owner.key);
  setKeeper(sim, creature, owner);
}

/** A pet's damage is its owner's. */
export function creditedFor({ pets }: Sim, by: Actor): Actor {
  return typeof by === 'number' ? (pets.get(by) ?? by) : by;
}
