import { createHistogram } from 'node:perf_hooks';
import type { EventOf, WorldEvent } from '../../../world/api.ts';
import type { Step } from '../runner.ts';

export type SpawnKind = EventOf<'spawned'>['kind'];

/** What came of one rule or spawn point. */
export interface SourceCount {
  kind: SpawnKind;
  /** The rule's id, or the name of the spawn point or of the host's creature. */
  name: string | null;
  spawned: number;
  killed: number;
  /** Spawns that took the place of a creature that was killed. */
  respawned: number;
  templates: Map<string, number>;
}

/** One marker, beacon or spawn point; or all the creatures of a rule that have no such source. */
interface Birthplace {
  count: SourceCount;
  /** Kills that no spawn has yet made good. */
  owed: number;
}

/** Counts what happens in a run, from its events alone. */
export class Tally {
  ticks = 0;
  spawned = 0;
  killed = 0;
  experience = 0;
  readonly events = new Map<WorldEvent['type'], number>();
  readonly sources = new Map<string, SourceCount>();
  /** How often each was met, by its description. */
  readonly faults = new Map<string, number>();
  readonly refusedInputs = new Map<string, number>();
  /** In microseconds. Its size is fixed, however long the run. */
  readonly tickTimes = createHistogram();
  /** How often a creature that was at peace took a target. */
  fights = 0;
  private readonly fighting = new Set<number>();
  private readonly birthplaces = new Map<string, Birthplace>();
  private readonly living = new Map<number, Birthplace>();

  add({ events, ms, refused }: Step): void {
    this.ticks++;
    this.tickTimes.record(Math.max(1, Math.round(ms * 1000)));
    for (const { type, reason } of refused) increase(this.refusedInputs, `${type} (${reason})`);
    for (const event of events) {
      increase(this.events, event.type);
      this.note(event);
    }
  }

  private note(event: WorldEvent): void {
    switch (event.type) {
      case 'spawned':
        return this.noteSpawn(event);
      case 'killed': {
        const place = this.living.get(event.creature);
        this.killed++;
        // It was born before the snapshot that this run began from.
        if (!place) return this.forget(event.creature);
        place.count.killed++;
        place.owed++;
        return this.forget(event.creature);
      }
      case 'removed':
        return this.forget(event.creature);
      case 'aggro':
        if (!this.fighting.has(event.creature)) this.fights++;
        this.fighting.add(event.creature);
        return;
      case 'returning':
        this.fighting.delete(event.creature);
        return;
      case 'experience':
        this.experience += event.gain;
        return;
      case 'fault': {
        const where = [event.what, event.script, event.hook].filter(Boolean).join(' ');
        return increase(this.faults, [`${where}: ${event.message}`, ...event.stack.slice(0, 1)].join(' '));
      }
    }
  }

  private noteSpawn({ creature, kind, rule, source, template }: WorldEvent & { type: 'spawned' }): void {
    const name = rule ?? source;
    const key = `${kind} ${name?.length} ${name}`;
    const count = kept(this.sources, key, () => ({
      kind,
      name,
      spawned: 0,
      killed: 0,
      respawned: 0,
      templates: new Map(),
    }));
    const place = kept(this.birthplaces, key + (source ?? ''), () => ({ count, owed: 0 }));
    this.living.set(creature, place);
    this.spawned++;
    count.spawned++;
    increase(count.templates, template);
    if (place.owed === 0 || kind === 'host' || kind === 'summon') return;
    place.owed--;
    count.respawned++;
  }

  private forget(creature: number): void {
    this.living.delete(creature);
    this.fighting.delete(creature);
  }
}

function increase<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function kept<Value>(map: Map<string, Value>, key: string, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}
