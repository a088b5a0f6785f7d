import type { Creatures } from '../../shared/tables/creatures/creatures.ts';
import type { Creature } from '../../shared/tables/creatures/record.ts';

/** The living members of each flock. */
export class Flocks {
  private readonly creatures: Creatures;
  /** By leader. Each list is in order of id, so the leader is its first. */
  private readonly members = new Map<number, number[]>();

  constructor(creatures: Creatures) {
    this.creatures = creatures;
  }

  of(creature: Creature): readonly number[] {
    return this.members.get(creature.leader) ?? [];
  }

  join(creature: Creature, leader: number): void {
    creature.leader = leader;
    this.members.set(leader, (this.members.get(leader) ?? []).concat(creature.id));
  }

  leave(creature: Creature): void {
    const { leader, id } = creature;
    if (leader === 0) return;
    const rest = this.of(creature).filter((member) => member !== id);
    this.members.delete(leader);
    creature.leader = 0;
    if (rest.length > 0) this.members.set(rest[0], rest);
    if (leader === id) for (const member of rest) this.creatures.byId(member)!.leader = rest[0];
  }
}
