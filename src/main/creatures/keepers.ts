/** A creature's keeper is the player who owns it, or whose `nearPlayers` cap it counts against. */
import { Trait } from '../../shared/creatures/codes.ts';
import type { Creature } from '../../shared/creatures/record.ts';
import type { Actor } from '../events.ts';
import type { Player } from '../roster.ts';
import type { Sim } from '../sim.ts';

export function keeperOf({ roster }: Sim, creature: Creature): Player | undefined {
  const player = creature.keeper === 0 ? undefined : roster.byRow[creature.keeper - 1];
  return player?.serial === creature.keeperSerial ? player : undefined;
}

export function setKeeper(sim: Sim, creature: Creature, player: Player | undefined): void {
  const { kept } = sim.roster.table;
  const before = keeperOf(sim, creature);
  if (creature.worldRule !== 0 && before) kept[before.row]--;
  if (creature.worldRule !== 0 && player) kept[player.row]++;
  creature.keeper = player ? player.row + 1 : 0;
  creature.keeperSerial = player?.serial ?? 0;
}

/** Who owns which living pet. It goes by key, so an owner who leaves and comes back still has them. */
export class Pets {
  readonly owners = new Map<number, string>();
  private readonly byOwner = new Map<string, Set<number>>();

  /** In order of id. */
  of(key: string): Iterable<number> {
    return (this.byOwner.size > 0 && this.byOwner.get(key)) || [];
  }

  add(id: number, key: string): void {
    this.owners.set(id, key);
    this.byOwner.set(key, (this.byOwner.get(key) ?? new Set()).add(id));
  }

  delete(id: number): void {
    const key = this.owners.get(id);
    if (key === undefined) return;
    this.owners.delete(id);
    const pets = this.byOwner.get(key)!;
    pets.delete(id);
    if (pets.size === 0) this.byOwner.delete(key);
  }
}

export function adopt(sim: Sim, creature: Creature, owner: Player): void {
  sim.state.creatures.hot.traits[creature.slot] |= Trait.pet;
  sim.pets.add(creature.id, owner.key);
  setKeeper(sim, creature, owner);
}

/** A pet's damage is its owner's. */
export function creditedFor({ pets }: Sim, by: Actor): Actor {
  return typeof by === 'number' ? (pets.owners.get(by) ?? by) : by;
}
