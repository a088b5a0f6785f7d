/** What passes between a world and its database worker. */
import type { Position } from '../schema/fields.ts';
import type { Fields } from '../schema/inspect.ts';

export interface Progress {
  level: number;
  experience: number;
}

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

/** One transaction. Writing it twice does no harm. */
export interface Changes {
  players: Map<string, Progress>;
  timers: TimerChanges | null;
}

/** All that is kept of a player who plays in zones. */
export interface Traveller extends Progress {
  /** The one zone that may admit this player, and write this row. */
  zone: string;
  /** How often the player has changed zone. A write that was made before the last change is void. */
  moves: number;
  /** Null for the zone's entrance, and for full health. */
  at: Position | null;
  health: number | null;
}

/** What a zone writes in place of `Changes.players`. Writing it twice does no harm. */
export interface ZoneChanges {
  /** Nothing is written unless this room holds the zone. */
  room: string;
  /** Each with the `moves` that it was admitted with. Another `zone` hands the player over. */
  players: Map<string, Traveller>;
  snapshot: Uint8Array | null;
  /** Gives the zone up. */
  isLast: boolean;
}

/** The players who were not written, since they are no longer the zone's. Null if the room no longer holds the zone. */
export type Strays = string[] | null;

/** A field's column: `speedWalk` is `speed_walk`. */
export function columnOf(field: string): string {
  if (field === 'bodyRemoveTimerMs') return 'remove_timer_ms';
  // GROUPS is a word of SQL.
  return field === 'groups' ? 'group_names' : field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
