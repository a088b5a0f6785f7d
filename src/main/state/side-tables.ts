/**
 * What only a few creatures have, kept on the main thread by id. Each table is declared once, in `SideTables`, and
 * removal, the hash and snapshots all go by that list.
 */
import { RouteEnd, Search } from '../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../shared/tables/creatures/record.ts';
import { type Actors, linkedPlayerOf } from './actors.ts';
import type { Digest } from './digest.ts';
import type { Area, NamedNumbers, RunningEffect } from './effects.ts';
import type { Actor } from './events.ts';
import { Fights } from './fights.ts';
import { SideTable } from './side-table.ts';
import { type Timer, Timers } from './timers.ts';

/** A table that also lists its creatures by their entry. */
class IndexedTable<Key> extends SideTable<Key> {
  private readonly byKey = new Map<Key, Set<number>>();

  /** In the order that they were set. */
  of(key: Key): Iterable<number> {
    return (this.byKey.size > 0 && this.byKey.get(key)) || [];
  }

  override set(id: number, key: Key): this {
    this.byKey.set(key, (this.byKey.get(key) ?? new Set()).add(id));
    return super.set(id, key);
  }

  override delete(id: number): boolean {
    const key = this.get(id);
    if (key === undefined) return false;
    const ids = this.byKey.get(key)!;
    ids.delete(id);
    if (ids.size === 0) this.byKey.delete(key);
    return super.delete(id);
  }
}

/** The summoner of each living summon that is to go with it. */
class Summoners extends IndexedTable<number> {
  /** Those that are removed before this phase of the tick ends. */
  readonly dismissed: number[] = [];

  dismiss(summoner: number): void {
    if (this.size > 0) for (const id of this.of(summoner)) this.dismissed.push(id);
  }
}

/** Whether its death gives XP and loot. One that is not listed does, unless it is a pet. */
class Pays extends SideTable<boolean> {
  override readonly outlivesDeath = true;
}

/** The key of each living pet's owner, so an owner who leaves and comes back still has them. */
class Pets extends IndexedTable<string> {
  override hash(digest: Digest, creature: Creature, actors: Actors): void {
    if (creature.linkedPlayer !== 0) digest.data([linkedPlayerOf(actors, creature)?.key, this.get(creature.id)]);
  }
}

/** The queue for long path searches. Requests arrive in order of tick and then id. */
class Searches extends SideTable<{ sinceTick: number; tier: number }> {
  /** For `stats`: when each that waits first asked, and each that was granted a search, in case it asks again. */
  readonly firstAsked = new Map<number, number>();
  readonly granted = new Map<number, number>();

  override delete(id: number): boolean {
    this.firstAsked.delete(id);
    return super.delete(id);
  }

  override hash(digest: Digest, creature: Creature): void {
    if (creature.search === Search.queued) digest.data(this.get(creature.id));
  }
}

interface Route<Corners> {
  corners: Corners;
  /** The `RouteEnd` after them. */
  end: number;
}

/** The corners of routes that are too long for a record. */
class Routes extends SideTable<Route<Int32Array>, Route<number[]>> {
  override save({ corners, end }: Route<Int32Array>): Route<number[]> {
    return { corners: Array.from(corners), end };
  }

  override restore(id: number, { corners, end }: Route<number[]>): void {
    this.set(id, { corners: Int32Array.from(corners), end });
  }

  override hash(digest: Digest, creature: Creature): void {
    if (creature.routeEnd === RouteEnd.stored) digest.data(this.get(creature.id));
  }
}

export interface PendingHit {
  by: Actor | null;
  damage: number;
}

/** The JSON of `[hook, ...arguments]`. */
export type PendingCall = string;

/** Hits and messages land in intake and commit, and hooks run in think. This holds them in between, in order. */
class PendingHits extends SideTable<(PendingHit | PendingCall)[]> {
  override readonly outlivesDeath = true;

  override save(hits: (PendingHit | PendingCall)[]): (PendingHit | PendingCall)[] {
    return [...hits];
  }
}

/** How many ticks without a fight each creature that has such a limit may last. */
class IdleLimits extends SideTable<number> {
  override hash(digest: Digest, { id }: Creature): void {
    digest.number(this.get(id) ?? -1);
  }
}

/** When each of those is next asked whether its time is up. */
class IdleTimers extends SideTable<Timer> {
  readonly queue = new Timers<Timer>();

  override set(id: number, timer: Timer): this {
    this.queue.set(timer);
    return super.set(id, timer);
  }
}

/** A caster's ground burns on after its death. */
class Areas extends SideTable<readonly Area[]> {
  override readonly outlivesDeath = true;
}

export interface Push {
  /** Where it ends if no wall is in the way, and the ticks of sliding that are left. */
  toX: number;
  toZ: number;
  ticks: number;
  /** In blocks a second. */
  fallSpeed: number;
  /** Null unless it is falling. */
  fellFromY: number | null;
}

/** A corpse falls on. */
class Pushes extends SideTable<Readonly<Push>> {
  override readonly outlivesDeath = true;
}

/** A table's name here is the name of its part in a snapshot. */
export class SideTables {
  readonly pets = new Pets();
  readonly searches = new Searches();
  readonly routes = new Routes();
  readonly fights = new Fights();
  readonly hits = new PendingHits();
  readonly idleLimits = new IdleLimits();
  readonly idleTimers = new IdleTimers();
  readonly summoners = new Summoners();
  readonly pays = new Pays();
  /** The key of the template that it had before its script first changed that in this fight. */
  readonly firstTemplates = new SideTable<string>();
  /** Those that a reset has just given another body. It is empty between ticks. */
  readonly reshaped = new SideTable<true>();
  readonly effects = new SideTable<readonly RunningEffect[]>();
  readonly areas = new Areas();
  readonly pushes = new Pushes();
  /** The stats that a creature has in place of its template's. */
  readonly ownStats = new SideTable<NamedNumbers>();
  readonly sideTables = Object.entries(this) as [name: string, table: SideTable<unknown, unknown>][];
}
