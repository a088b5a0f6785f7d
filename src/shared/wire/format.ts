/** The feed's bytes, as docs/feed.md describes them. `teeming/client` bundles this file, so it imports nothing. */

export const FEED_MAGIC = 0xf7;
export const FEED_VERSION = 1;

/** Lengths are in 64ths of a block, and a leg's duration in 256ths of a tick. */
export const BLOCK_PARTS = 64;
export const TICK_PARTS = 256;
export const HALF_TURN_PARTS = 32_768;

/** A record's first byte. That of an event is `firstEvent` plus its place in `FEED_EVENTS`. */
export const RecordTag = { end: 0, leave: 1, firstEvent: 2, creature: 0x80 } as const;

/** What a creature's record holds, as bits added to its tag. */
export const Holds = { template: 1, status: 2, leg: 4, teleport: 8, movement: 16, steps: 32, cast: 64 } as const;

/** Added to the byte of a creature's state, when the names of its effects end its status. */
export const HAS_EFFECTS = 0x80;

export const FEED_STATES = ['idle', 'patrol', 'combat', 'fleeing', 'returning', 'asleep', 'dead'] as const;

/** A `name` is a text or null, and an `actor` a player's key, a creature's id or null. */
export type FieldKind = 'number' | 'name' | 'place' | 'length' | 'actor' | 'numberOrNull' | 'items';

/** The events that a client is told of, and their fields in order. A new one goes last. */
export const FEED_EVENTS = {
  attack: { creature: 'number', target: 'actor', damage: 'number', spell: 'name', tag: 'name', effect: 'name' },
  damaged: { creature: 'number', by: 'actor', damage: 'number', health: 'number', tag: 'name', effect: 'name' },
  healed: { creature: 'number', amount: 'number', health: 'number' },
  castStarted: { creature: 'number', spell: 'name', target: 'actor', endsTick: 'number' },
  castCancelled: { creature: 'number', spell: 'name', target: 'actor', endsTick: 'number' },
  killed: { creature: 'number', by: 'actor' },
  experience: { player: 'name', gain: 'number', experience: 'number', level: 'number' },
  levelUp: { player: 'name', level: 'number', required: 'numberOrNull' },
  loot: { creature: 'number', player: 'name', items: 'items' },
  playerDied: { player: 'name', by: 'actor' },
  effectStarted: {
    creature: 'numberOrNull',
    player: 'name',
    effect: 'name',
    by: 'actor',
    stacks: 'number',
    endsTick: 'number',
  },
  effectEnded: { creature: 'numberOrNull', player: 'name', effect: 'name', reason: 'name' },
  areaStarted: { creature: 'number', spell: 'name', at: 'place', radius: 'length', endsTick: 'number' },
  areaEnded: { creature: 'number', spell: 'name', at: 'place' },
  playerHealed: { player: 'name', amount: 'number', health: 'numberOrNull', effect: 'name' },
} as const satisfies Record<string, Record<string, FieldKind>>;

export type FeedEventType = keyof typeof FEED_EVENTS;
