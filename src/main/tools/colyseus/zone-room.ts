import type { Client, Room } from '@colyseus/core';
import type { Position, World } from '../../world/api.ts';

/** A Colyseus room that owns a world. Its `roomName` is the zone's name. */
export interface ZoneRoom extends Room {
  /** The room ticks it and closes it. */
  readonly world: World;
  /** The connection of a player who is in this zone. */
  clientOf(player: string): Client | undefined;
  /**
   * Sends a player to a zone, which may be this one, at a place or else at its entrance. It resolves to true once the
   * move is durable, and to false if the player is not here or this room loses the zone first. Asking again meanwhile
   * changes nothing.
   */
  travel(player: string, zone: string, at?: Position): Promise<boolean>;
}
