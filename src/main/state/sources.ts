/** Where creatures come from, and which came from where. */
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import type { Creature } from '../../shared/tables/creatures/record.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import type { SpawnPointOptions } from '../content/schema/placed.ts';
import { BeaconWaits } from './beacon-waits.ts';
import { RowAllocator } from './row-allocator.ts';

interface Common {
  /** What events call it: null for a chunk or an automatic beacon. */
  name: string | null;
  /** Unique in a world, whatever the kind. */
  label: string;
  /** What a creature's `source` holds; 0 once it has been removed. */
  number: number;
  /** Ids in ascending order. Some may be of creatures that have gone. */
  members: number[];
  /** No member before this one is alive. */
  firstAlive: number;
  /** Members that still exist, corpses included. */
  size: number;
}

export interface SpawnPoint extends Common {
  kind: 'point';
  name: string;
  options: SpawnPointOptions;
  template: number;
  /** The row, plus one, of its first waypoint. */
  route: number;
  /** Creatures that it owes, and when it next tries to place them, on the timer clock. */
  missing: number;
  retryTick: number;
  retryTicks: number;
  /** The input that placed it, until it first fills. */
  cause: number;
}

export interface Marker extends Common {
  kind: 'marker';
  row: number;
  /** The timer of the entry that it last drew. */
  respawnTicks: number;
  /** The input that triggered it on this tick. */
  cause: number;
}

export interface Beacon extends Common {
  kind: 'beacon';
  row: number;
  /** The row of its own suppressor, or -1. */
  suppressor: number;
}

export interface Suppressor extends Common {
  kind: 'suppressor';
  row: number;
}

export interface ChunkSource extends Common {
  kind: 'world';
  row: number;
}

/** The name that the host gave to creatures that it spawned. */
export interface HostSource extends Common {
  kind: 'host';
}

export type Source = SpawnPoint | Marker | Beacon | Suppressor | ChunkSource | HostSource;

export function blankSource<Name extends string | null>(name: Name, label = `"${name}`): Common & { name: Name } {
  return { name, label, number: 0, members: [], firstAlive: 0, size: 0 };
}

export function encounterOf(source: Source | undefined): string | undefined {
  return source?.kind === 'point' ? source.options.encounter : undefined;
}

export class SourceRegistry {
  readonly byName = new Map<string, Source>();
  readonly markers: (Marker | undefined)[] = [];
  readonly beacons: (Beacon | undefined)[] = [];
  readonly chunks: (ChunkSource | undefined)[] = [];
  readonly beaconWaits = new BeaconWaits();
  /** The spawn points of each `encounter`, in an order that means nothing. */
  readonly encounters = new Map<string, Set<SpawnPoint>>();
  readonly rows: Record<'markers' | 'beacons' | 'suppressors' | 'waypoints', RowAllocator>;
  /** How many count against `limits.sources`. */
  placed = 0;
  private readonly state: SharedState;
  private readonly byNumber: (Source | undefined)[] = [undefined];
  private readonly freeNumbers: number[] = [];

  constructor(state: SharedState) {
    const { memory, sources } = state;
    this.state = state;
    this.rows = {
      markers: new RowAllocator(memory, sources.markers.table),
      beacons: new RowAllocator(memory, sources.beacons.table),
      suppressors: new RowAllocator(memory, sources.suppressors.table),
      waypoints: new RowAllocator(memory, sources.waypoints),
    };
  }

  all(): Source[] {
    return this.byNumber.filter((source) => source !== undefined);
  }

  of(creature: Creature): Source | undefined {
    return this.byNumber[creature.source];
  }

  add<S extends Source>(source: S): S {
    source.number = this.freeNumbers.pop() ?? this.byNumber.length;
    this.byNumber[source.number] = source;
    if (source.name !== null) this.byName.set(source.name, source);
    if (source.kind !== 'world' && source.kind !== 'host') this.placed++;
    const encounter = encounterOf(source);
    if (encounter !== undefined)
      this.encounters.set(encounter, (this.encounters.get(encounter) ?? new Set()).add(source as SpawnPoint));
    return source;
  }

  /** Any creatures that it still has are left with no source. */
  delete(source: Source): void {
    for (const creature of this.membersOf(source)) creature.source = 0;
    this.byNumber[source.number] = undefined;
    this.freeNumbers.push(source.number);
    source.number = 0;
    if (source.name !== null) this.byName.delete(source.name);
    if (source.kind !== 'world' && source.kind !== 'host') this.placed--;
    const encounter = encounterOf(source);
    const points = encounter === undefined ? undefined : this.encounters.get(encounter);
    if (points?.delete(source as SpawnPoint) && points.size === 0) this.encounters.delete(encounter!);
  }

  addMember(source: Source, creature: Creature): void {
    creature.source = source.number;
    // Most sources have a handful of members, and `push` would leave room for seventeen.
    if (source.members.length < 16) source.members = source.members.concat(creature.id);
    else source.members.push(creature.id);
    source.size++;
    this.countLiving(source, 1);
  }

  /** Call once a member has been removed from the world. */
  discharge(source: Source): void {
    if (--source.size === 0 && source.kind === 'host') this.delete(source);
    if (source.members.length <= source.size * 2 + 4) return;
    source.members = source.members.filter((id) => this.state.creatures.slotById.get(id) >= 0);
    source.firstAlive = 0;
  }

  /** Changes the count that workers read, and returns it. */
  countLiving(source: Source, change: number): number {
    const { sources, chunks } = this.state;
    if (source.kind === 'marker') {
      const { living, tier } = sources.markers.table;
      const grid = sources.occupiedMarkers[tier[source.row]];
      if (living[source.row] === 0) grid.insert(source.row);
      living[source.row] += change;
      if (living[source.row] === 0) grid.remove(source.row);
      return living[source.row];
    }
    if (source.kind === 'beacon') return (sources.beacons.table.living[source.row] += change);
    return source.kind === 'world' ? (chunks.living[source.row] += change) : 0;
  }

  /** Corpses too, by id. Each is looked up as it is reached, so the caller may remove them as it goes. */
  *membersOf(source: Source): Generator<Creature> {
    for (const id of source.members) {
      const creature = this.state.creatures.byId(id);
      if (creature) yield creature;
    }
  }

  /** The living member with the lowest id, or else a corpse. */
  representative(source: Source): Creature | undefined {
    const { creatures } = this.state;
    for (; source.firstAlive < source.members.length; source.firstAlive++) {
      const creature = creatures.byId(source.members[source.firstAlive]);
      if (creature && creatures.hot.state[creature.slot] !== State.dead) return creature;
    }
    return this.membersOf(source).next().value as Creature | undefined;
  }
}
