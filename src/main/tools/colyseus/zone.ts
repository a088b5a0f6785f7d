/** One zone's life in one room: taken, restored, ticked, and given up. */
import { ClientState, ServerError } from '@colyseus/core';
import { ContentError } from '../../content/problems/problem.ts';
import type { DatabaseClient } from '../../database/client.ts';
import { clientFor } from '../../database/content.ts';
import type { ZonePlayer } from '../../database/protocol.ts';
import type { OnTick, World } from '../../world/api.ts';
import { openWorld } from '../../world/open.ts';
import { Broadcaster } from './broadcaster.ts';
import type { Connection } from './connection.ts';
import { Connections } from './connections.ts';
import type { ZoneDefinition } from './definition.ts';
import { worldOptionsOf } from './options.ts';
import { takeZone } from './ownership.ts';
import { CloseCode } from './protocol.ts';
import type { ZoneRoom } from './zone-room.ts';
import { ZoneSaver } from './zone-saver.ts';

/** How long a client may take to acknowledge its join. Colyseus queues all that it is sent meanwhile. */
const HANDSHAKE_SECONDS = 10;
/** With Redis down too, a write that has waited this long means that another process may be taking the zone. */
const CUT_OFF_MS = 4000;

export interface ZoneContext extends ZoneDefinition {
  room: ZoneRoom;
  /** The zone cannot go on, and the room should close. */
  failed(error: unknown): void;
}

export async function openZone(context: ZoneContext): Promise<Zone> {
  const { room, settings } = context;
  const options = worldOptionsOf(settings, room.roomName);
  const database = clientFor(options)!;
  let isTaken = false;
  try {
    const wasHeld = await takeZone(database, room.roomId);
    isTaken = true;
    if (wasHeld)
      context.logger.warn('zoneTakenOver', "The zone's last room is gone, so it opens here from its snapshot");
    const restore = await database.call((calls) => calls.readSnapshot());
    return new Zone(context, await openWorld({ ...options, restore }, undefined, database), database);
  } catch (error) {
    // So that the next room need not wait for this one's silence.
    const changes = { room: room.roomId, players: new Map(), snapshot: null, isLast: true };
    const spare = clientFor(options)!;
    if (isTaken) await spare.call((calls) => calls.writeZone(changes, null)).catch(() => {});
    await Promise.all([database.close(), spare.close()]);
    if (error instanceof ContentError && error.errors.some(({ field }) => field === 'restore')) {
      error.message += `\nTo start ${room.roomName} afresh, delete its row of zone_snapshots. Its players lose nothing.`;
    }
    throw error;
  }
}

export class Zone {
  readonly world: World;
  readonly connections: Connections;
  private readonly context: ZoneContext;
  private readonly database: DatabaseClient;
  private readonly broadcaster: Broadcaster;
  private readonly saver: ZoneSaver;
  /** Calls of the game's `onJoin` and `onLeave`, which wait until the tick is over. */
  private callbacks: (() => unknown)[] = [];
  private stopTicking = async (): Promise<void> => {};
  private isClosing = false;
  private isTakenOver = false;

  constructor(context: ZoneContext, world: World, database: DatabaseClient) {
    const { room, settings } = context;
    this.context = context;
    this.world = world;
    this.database = database;
    this.broadcaster = new Broadcaster(world, room.roomName, settings.players);
    this.connections = new Connections(world, context, {
      read: (player) => this.read(player),
      entered: (connection) => {
        this.broadcaster.add(connection);
        this.callbacks.push(() => settings.onJoin?.(room, connection.key));
      },
      left: (connection) => {
        this.broadcaster.remove(connection);
        this.callbacks.push(() => settings.onLeave?.(room, connection.key));
      },
    });
    this.saver = new ZoneSaver(room.roomId, this.connections, () => this.loseOwnership());
    world.shareStore(this.saver);
    world.reportTraffic(this.connections);
    world.observe({
      afterTick: (result) => {
        if (this.connections.advance(result)) this.flush();
        // A feed that is read before the tick has ended is always a full one.
        world.betweenTicks(() => this.broadcaster.tell(result)).catch(context.report);
      },
    });
    // The snapshot's players may have gone anywhere since. Those who come back are read from the store.
    for (const { key } of world.players()) world.send({ type: 'leave', player: key });
  }

  start(): void {
    const loop = this.world.start((result) => this.afterTick(result));
    this.stopTicking = () => loop.stop();
    loop.done.then(
      () =>
        this.isClosing || this.context.failed(new Error("The zone's world was closed; disconnect its room instead")),
      (error: unknown) => this.context.failed(error),
    );
  }

  /** Closes the connection at once, and not when the store has the player. */
  expel(connection: Connection, code: number, reason: string): void {
    const { key, client } = connection;
    this.context.logger.warn('clientDropped', `${key} was disconnected: ${reason}`, { player: key }, reason);
    this.connections.dismiss(connection, code, reason);
    client.leave(code, reason);
  }

  /** Saves all that it can, and closes every connection. */
  async close(): Promise<void> {
    const { world, connections, saver, context } = this;
    this.isClosing = true;
    connections.close();
    await this.stopTicking();
    try {
      // One more, for inputs that were accepted. A world that has failed keeps its last snapshot.
      const result = this.isTakenOver ? null : await world.tick().catch(() => null);
      if (result) await saver.save(world);
    } catch (error) {
      context.report(error);
    }
    connections.settleAll();
    this.runCallbacks();
    saver.isLast = true;
    await world.close().catch((error: unknown) => context.report(error));
    for (const connection of connections.byKey.values()) connections.disconnect(connection, false);
  }

  private afterTick(result: Parameters<OnTick>[0]): void {
    const { world, saver, context } = this;
    const { room, settings } = context;
    if (this.isClosing) return;
    // What its players earned from now on would be lost, so they had better look for the zone elsewhere.
    const isCutOff = context.redis.isDown && performance.now() - saver.waitingSince > CUT_OFF_MS;
    for (const connection of this.connections.byKey.values()) {
      if (!connection.takesMessages) continue;
      if (isCutOff) this.expel(connection, CloseCode.unavailable, 'The zone can reach neither Redis nor its store');
      else if (this.isBehind(connection, result.tick))
        this.expel(connection, CloseCode.misbehaved, 'The client does not keep up');
    }
    if (saver.isSnapshotDue(settings.snapshotEveryMs)) {
      saver.save(world).catch((error: unknown) => context.report(error));
    }
    for (const event of result.events) {
      if (event.type === 'fault') context.tellGame(new Error(`${event.message} (${event.action})`, { cause: event }));
    }
    this.runCallbacks();
    // Not awaited: what it most likely waits for, a move to another zone, needs the next tick.
    void this.attempt(() => settings.onTick?.(room, result));
  }

  private isBehind({ client, outbox, joinedTick }: Connection, tick: number): boolean {
    const { tickRate } = this.world.queries.options;
    if (client.state === ClientState.JOINING) return tick - joinedTick > HANDSHAKE_SECONDS * tickRate;
    return outbox.isBehind(tick, tickRate);
  }

  private runCallbacks(): void {
    for (const callback of this.callbacks.splice(0)) void this.attempt(callback);
  }

  /** A fault in the game's code is no reason to stop a zone. */
  private async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.context.report(error);
    }
  }

  /** Closing reports a write that never worked. */
  private flush(): void {
    this.world.flush().catch(() => {});
  }

  private async read(player: string): Promise<ZonePlayer> {
    const { room, settings } = this.context;
    const door = { room: room.roomId, zones: Object.keys(settings.zones) };
    const traveller = await this.database
      .call((calls) => calls.admit(door, player))
      .catch((error: unknown) => {
        this.context.report(error);
        throw new ServerError(CloseCode.unavailable, 'The zone cannot reach its store');
      });
    if (traveller) return traveller;
    this.loseOwnership();
    throw new ServerError(CloseCode.unavailable, 'The zone has moved');
  }

  private loseOwnership(): void {
    this.isTakenOver = true;
    if (!this.isClosing) this.context.failed(new Error('Another room has taken the zone over, so this one closes'));
  }
}
