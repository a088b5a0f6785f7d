/** What a zone says to its clients. */
import type { CreatureInfo, PlayerInfo } from '../../world/api.ts';

/** The codes with which a zone closes a connection, or refuses a join. */
export const CloseCode = {
  /** The reason is the name of the zone to join. */
  elsewhere: 4300,
  /** The player has joined on another connection. */
  replaced: 4301,
  /** The client sent too much, or what is no message, or did not read what it was sent. */
  misbehaved: 4302,
  /** The zone has closed, or cannot take the player now. Join again. */
  unavailable: 4303,
  /** The game sent `leave` for the player. */
  dismissed: 4304,
} as const;

export type ShownCreature = Pick<CreatureInfo, 'id' | 'template' | 'at' | 'yaw' | 'health' | 'maxHealth' | 'state'>;
export type ShownPlayer = Pick<PlayerInfo, 'key' | 'at' | 'level' | 'alive'>;

/** The `update` message: how what a player sees has changed in one tick. A field with nothing to say is left out. */
export interface ZoneUpdate {
  tick: number;
  /** Creatures to add, or to replace. */
  entered?: ShownCreature[];
  /** Seven whole numbers a creature: id, x, y, z and yaw in hundredths, health, and an index into `welcome.states`. */
  changed?: number[];
  left?: number[];
  /** Other players to add, or to replace. */
  players?: ShownPlayer[];
  playersLeft?: string[];
  /** The client's own player, when anything but its position has changed. */
  self?: PlayerInfo;
}
