/** What passes between a world and its database worker. */
import type { Position } from '../content/schema/fields.ts';
import type { Fields } from '../content/schema/introspect.ts';
import type { Change, Levels, PlayerProgress } from './changes.ts';

/** In the shape of the options, but not yet checked: people write these rows by hand. */
export interface StoredContent {
  templates: [name: string, fields: Fields][];
  /** By level. */
  levels: [level: number, experience: unknown][];
  spawnPoints: Fields[];
}

export const NO_CONTENT: StoredContent = { templates: [], levels: [], spawnPoints: [] };

/** Times are on the world's own clock, which runs on from one start to the next and stands still between them. */
export interface StoredTimers {
  clockMs: number;
  /** By `toKey` of a source's name. */
  dueMs: Map<string, number[]>;
}

export interface TimerChanges extends StoredTimers {
  /** Whether `dueMs` holds every source that has a timer, and not just those that changed. */
  isWhole: boolean;
}

/** One write of a world. A run is one opening of it, and the numbers go on from run to run. */
export interface Version {
  run: string;
  number: number;
}

/** What a run learns when it takes a world's name. */
export interface Claim {
  history: string;
  version: Version;
  /** Payouts up to this write may have been dropped. */
  oldestChecked: number;
  /** Whether the last world of this name ended without closing. */
  wasAbandoned: boolean;
}

/** Trouble with the database at `target` that has failed no call. One that names no world concerns all that are there. */
export type Notice = { target: string; world?: string } & (
  { type: 'connectionLost'; reason: string } | { type: 'lockWait'; waitedMs: number }
);

export const PAGE_BITS = 1024;
/** By page, the bits to set. */
export type Payouts = Map<string, number[]>;

/** One transaction. It is sent unchanged until it is confirmed, and its number keeps it from counting twice. */
export interface Changes {
  version: Version;
  levels: Levels;
  players: ReadonlyMap<string, readonly Change[]>;
  payouts: Payouts;
  /** The latest snapshots need the payouts after this write. */
  oldestNeeded: number;
  timers: TimerChanges | null;
}

/** `deferred`: all is durable, but some changes wait for a locked row. `replaced`: another run has the name. */
export type Outcome = 'written' | 'deferred' | 'replaced';

/** All that is kept of a player who plays in zones. */
export interface ZonePlayer extends PlayerProgress {
  /** The one zone that may admit this player, and write this row. */
  zone: string;
  /** How often the player has changed zone. A write that was made before the last change is void. */
  moves: number;
  /** Null for the zone's entrance, and for full health. */
  at: Position | null;
  health: number | null;
  /** The JSON of the pets that follow the player. Null if none has been written. */
  pets: string | null;
}

/** What a zone writes in place of `Changes.players`. Writing it twice does no harm. */
export interface ZoneChanges {
  /** Nothing is written unless this room holds the zone. */
  room: string;
  /** Each with the `moves` that it was admitted with. Another `zone` hands the player over. */
  players: Map<string, ZonePlayer>;
  snapshot: Uint8Array | null;
  /** Gives the zone up. */
  isLast: boolean;
}

/** The players who were not written, since they are no longer the zone's. Null if the room no longer holds the zone. */
export type ForeignPlayers = string[] | null;

/** A field's column: `speedWalk` is `speed_walk`. */
export function columnOf(field: string): string {
  if (field === 'bodyRemoveTimerMs') return 'remove_timer_ms';
  // WITH and GROUPS are words of SQL.
  if (field === 'with') return 'overrides';
  return field === 'groups' ? 'group_names' : field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
