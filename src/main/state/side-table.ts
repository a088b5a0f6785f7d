import type { Creature } from '../../shared/tables/creatures/record.ts';
import type { Actors } from './actors.ts';
import type { Digest } from './digest.ts';

/** Its entries keep their order through a snapshot. */
export class SideTable<Entry, Saved = Entry> extends Map<number, Entry> {
  /** An entry goes when its creature dies or, if this is true, when the corpse is removed. */
  readonly outlivesDeath: boolean = false;

  /** A copy that JSON can hold, and that later ticks leave alone. */
  save(entry: Entry): Saved {
    return entry as unknown as Saved;
  }

  restore(id: number, saved: Saved): void {
    this.set(id, saved as unknown as Entry);
  }

  hash(digest: Digest, creature: Creature, _actors: Actors): void {
    if (this.has(creature.id)) digest.data(this.get(creature.id));
  }
}
