import { prefetched } from '../../../shared/base/prefetch.ts';
import { type Intent, INTENT_NAMES, type KindIn, type Phase, PHASES } from '../../../shared/jobs/intents.ts';
import type { SharedState } from '../../../shared/jobs/shared-state.ts';
import { type Creature, RECORD_WORDS } from '../../../shared/tables/creatures/record.ts';
import type { Sim } from '../../state/sim.ts';

/** Few enough that their pages are still in the processor's address cache when their turn comes. */
const PREFETCHED = 64;
const SORT_PLAINLY_BELOW = 32;

/** A function for each kind of intent that a phase takes. */
export type Handlers<P extends Phase> = Record<KindIn<P>, (sim: Sim, creature: Creature, intent: Intent) => unknown>;

export function handle<P extends Phase>(handlers: Handlers<P>, sim: Sim, creature: Creature, intent: Intent): void {
  handlers[INTENT_NAMES[intent.kind] as KindIn<P>](sim, creature, intent);
}

/**
 * What this tick's jobs have asked for. All of one creature's or source's intents come from one job, in the order made.
 * Making this list starts the new legs.
 */
export class Intents {
  private readonly state: SharedState;
  private readonly groups: Intent[][] = [];

  constructor(state: SharedState) {
    this.state = state;
    for (let i = 0; i < PHASES.length; i++) this.groups.push([]);
    const { taskIndex, intentsFrom, intentsTo } = state.jobs.table;
    for (let job = 0; job < state.jobs.count; job++) {
      if (intentsFrom[job] === intentsTo[job]) continue;
      state.taskBuffers[taskIndex[job]].intents.read(intentsFrom[job], intentsTo[job], this.groups, state.creatures);
    }
  }

  /** All that one phase takes, in an order that depends on storage. */
  of(phase: Phase): Intent[] {
    return this.groups[PHASES.indexOf(phase)];
  }

  has(phase: Phase): boolean {
    return this.of(phase).length > 0;
  }

  /** Visits those by creature id, leaving out the creatures that have gone since. */
  forCreatures(phase: Phase, visit: (creature: Creature, intent: Intent) => void): void {
    const unsorted = this.of(phase);
    if (unsorted.length === 0) return;
    const { creatures } = this.state;
    const group = unsorted.length === 1 ? unsorted : byWho(unsorted);
    for (let i = 0; i < group.length; i++) {
      if (i % PREFETCHED === 0) this.prefetch(group, i, Math.min(group.length, i + PREFETCHED));
      const intent = group[i];
      if (intent.who === 0) continue;
      const there = creatures.at(intent.slot);
      const creature = there.id === intent.who ? there : creatures.byId(intent.who);
      if (creature) visit(creature, intent);
    }
  }

  /** Commit's time goes on cache misses. Touching a run of creatures first lets the misses overlap. */
  private prefetch(group: Intent[], from: number, to: number): void {
    const { records, hot } = this.state.creatures;
    const { words } = records;
    const { state, template } = hot;
    let sum = 0;
    for (let i = from; i < to; i++) {
      const { slot } = group[i];
      sum ^= words[slot * RECORD_WORDS] ^ state[slot] ^ template[slot];
    }
    prefetched(sum);
  }
}

/** A stable sort. Sorting plain numbers that hold both id and place is several times faster than comparing objects. */
function byWho(group: Intent[]): Intent[] {
  const { length } = group;
  if (length < SORT_PLAINLY_BELOW) return group.sort((a, b) => a.who - b.who);
  const keys = new Float64Array(length);
  for (let i = 0; i < length; i++) keys[i] = group[i].who * length + i;
  keys.sort();
  if (!Number.isSafeInteger(keys[length - 1])) return group.sort((a, b) => a.who - b.who);
  return group.map((_, i) => group[keys[i] % length]);
}
