import type { Creature } from '../../shared/creatures/record.ts';
import { GROUP_COUNT, groupOf, type Intent } from '../../shared/intents.ts';
import type { SharedState } from '../../shared/state.ts';

/** What this tick's jobs have asked for. All of one creature's or source's intents come from one job, in the order made. */
export class Intents {
  private readonly state: SharedState;
  private readonly groups: Intent[][] = Array.from({ length: GROUP_COUNT }, () => []);

  constructor(state: SharedState) {
    this.state = state;
    const { lane, intentsFrom, intentsTo } = state.jobs.table;
    for (let job = 0; job < state.jobs.count; job++) {
      state.lanes[lane[job]].intents.read(intentsFrom[job], intentsTo[job], this.groups);
    }
  }

  /** The whole group that this kind is in, in an order that depends on storage. */
  groupWith(want: number): Intent[] {
    return this.groups[groupOf(want)];
  }

  /** Visits that group by creature id, leaving out the creatures that have gone since. */
  forCreatures(want: number, visit: (creature: Creature, intent: Intent) => void): void {
    const { creatures } = this.state;
    for (const intent of this.groupWith(want).sort((a, b) => a.who - b.who)) {
      if (intent.who === 0) continue;
      const there = creatures.at(intent.slot);
      const creature = there.id === intent.who ? there : creatures.byId(intent.who);
      if (creature) visit(creature, intent);
    }
  }
}
