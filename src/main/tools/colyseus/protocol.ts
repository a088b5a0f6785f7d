/** What a zone says to its clients. */
import type { PlayerInfo } from '../../world/api.ts';

/** The codes with which a zone closes a connection, or refuses a join. */
export const CloseCode = {
  /** The reason is the name of the zone to join. */
  elsewhere: 4300,
  /** The player has joined on another connection. */
  replaced: 4301,
  /** The client sent too much, or what is no message, or fell too far behind. */
  misbehaved: 4302,
  /** The zone has closed, or cannot take the player now. Join again. */
  unavailable: 4303,
  /** The game sent `leave` for the player. */
  dismissed: 4304,
} as const;

/** The message with which a client answers an update's `receipt`. */
export const RECEIPT = 'receipt';

/** What can keep a player from acting. The last three come from effects. */
export type Hindrance = 'dead' | 'stunned' | 'silenced' | 'afraid';

export type ShownPlayer = Pick<PlayerInfo, 'key' | 'at' | 'level' | 'alive'>;

/** The `update` message: what has changed for a player in one tick. A field with nothing to say is left out. */
export interface ZoneUpdate {
  tick: number;
  /** Creatures and events, for `mirror.apply` of `teeming/client`. */
  feed?: Uint8Array;
  /** The keys of other players to forget, before `players` is applied. */
  playersLeft?: string[];
  /** Other players to add, or to replace. */
  players?: ShownPlayer[];
  /** The client's own player, when anything but its position has changed. `speed` is in blocks a second, under its effects. */
  self?: PlayerInfo & { speed: number; hindrances: Hindrance[] };
  /** A number to send back at once, as the message `receipt`. One comes at least once a second. */
  receipt?: number;
}
