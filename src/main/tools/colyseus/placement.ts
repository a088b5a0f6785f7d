/** Where a zone puts its players: on joining, after a death, and when the game moves them. */
import { secondsToTicks } from '../../../shared/base/time.ts';
import type { Position, World } from '../../world/api.ts';
import type { Connection } from './connection.ts';

export class Placement {
  private readonly world: World;
  private readonly entrance: Position;
  private readonly respawnTicks: number;

  constructor(world: World, entrance: Position, respawnMs: number) {
    this.world = world;
    this.entrance = entrance;
    this.respawnTicks = secondsToTicks(respawnMs / 1000, world.queries.options.tickRate);
  }

  /** Moves it without its client's asking. */
  place(connection: Connection, at: Position | null): void {
    connection.at = this.standingPlace(at);
    connection.lastInput = this.world.movePlayer(connection.key, ...connection.at);
    connection.client.send('placed', { at: connection.at });
  }

  /** Keeps up with where the world, or the game's own inputs, have put a player whose own moves are all applied. */
  follow(connection: Connection): void {
    const actual = this.world.queries.positionOf(connection.player);
    if (actual.every((value, i) => value === connection.at[i])) return;
    connection.at = actual;
    connection.client.send('placed', { at: actual });
  }

  /** A director, if the world has one, brings the dead back itself. */
  reviveIfDue(connection: Connection): void {
    const { queries } = this.world;
    if (connection.player.alive || queries.options.director) connection.reviveTick = Infinity;
    else if (connection.reviveTick === Infinity) connection.reviveTick = queries.tick + this.respawnTicks;
    else if (connection.reviveTick <= queries.tick) {
      this.world.send({ type: 'revive', player: connection.key, at: this.standingPlace(null) });
    }
  }

  /** The ground may have changed since the player stood there. */
  standingPlace(at: Position | null): Position {
    const { queries } = this.world;
    return (at && queries.standingPlace(at)) ?? queries.standingPlace(this.entrance) ?? at ?? this.entrance;
  }
}
