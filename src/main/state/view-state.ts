import type { Content } from '../../shared/content/compiled.ts';
import type { ViewBuffers } from '../../shared/tables/views/buffers.ts';
import type { Actor, WorldEvent } from './events.ts';
import type { Player } from './roster.ts';

/** The views of the last tick that has ended. */
export interface PublishedViews {
  readonly buffers: ViewBuffers;
  /** By key: the players as they were then, which a tick under way may have changed. */
  readonly players: ReadonlyMap<string, Player>;
  readonly templates: readonly { readonly name: string; readonly maxHealth: number }[];
}

/** What a view shows of a creature besides its numbers. */
export interface Activity {
  target: Actor | null;
  casting: { spell: string; endsTick: number } | null;
  effects: readonly string[];
}

/** A player whose feed the host is reading. */
export interface Subscriber {
  readonly player: Player;
  /** The player's, copied since reading them there would be a cache miss for each player on each tick. */
  readonly key: string;
  readonly row: number;
  /** The last tick whose message the host has taken. */
  readTick: number;
  /** Whether its client holds all up to then, so that changes will do. */
  isInStep: boolean;
  /** The latest message, and its tick. */
  tick: number;
  buffer: ArrayBuffer;
  from: number;
  to: number;
  /** Whose feed the host took after this one. Most hosts keep their order, which spares looking up the key. */
  next: Subscriber | null;
}

/** What the main thread keeps of views and feeds from tick to tick. */
export class ViewState {
  /** The last tick that was published, or -1. */
  tick = -1;
  /** Returning creatures whose health goes up by itself. */
  readonly regaining = new Set<number>();

  hasReadView = false;
  /** Null while views are not being worked out. */
  latest: PublishedViews | null = null;
  readonly players = new Map<string, Player>();
  readonly byRow: (Player | undefined)[] = [];
  content: Content | null = null;
  /** By id, for the creatures that had any when the latest views were made. */
  readonly activities = new Map<number, Activity>();

  hasReadFeed = false;
  /** The content when the last tick was published, or when a restored world's first feed was read. */
  feedContent: Content | null = null;
  /** Until this tick, changes are encoded and creatures' midpoints kept up to date. */
  feedsUntilTick = -1;
  /** How many rows the order of subscribers holds. */
  orderedRows = 0;
  readonly subscribers = new Map<string, Subscriber>();
  lastRead: Subscriber | null = null;
  /** The midpoints, as `Filed`, of the creatures that have been removed in this tick. */
  readonly departures = new Map<number, Int32Array>();
  /** The last tick's events, and once they have been encoded their entries. */
  events: readonly WorldEvent[] = [];
  eventEntries: Int32Array | null = null;
}
