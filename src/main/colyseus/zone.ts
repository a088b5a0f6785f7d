/** One zone's life in one room: taken, restored, ticked, and given up. */
import { ClientState, ServerError } from '@colyseus/core';
import type { OnTick } from '../loop.ts';
import { openWorld } from '../open.ts';
import { ContentError } from '../problems/problem.ts';
import { linkFor } from '../store/content.ts';
import type { Link } from '../store/link.ts';
import type { Traveller } from '../store/protocol.ts';
import { Store } from '../store/store.ts';
import type { World } from '../world.ts';
import { Audience } from './audience.ts';
import type { Guest } from './guest.ts';
import { Guests } from './guests.ts';
import { takeZone } from './holding.ts';
import { Keeper } from './keeper.ts';
import { type Settings, worldOptionsOf } from './options.ts';
import { Farewell } from './protocol.ts';
import type { ZoneRoom } from './zone-room.ts';

/** How long a client may take to acknowledge its join. Colyseus queues all that it is sent meanwhile. */
const HANDSHAKE_SECONDS = 10;

export interface Host {
  room: ZoneRoom;
  settings: Settings;
  report(error: unknown): void;
  /** The zone cannot go on, and the room should close. */
  failed(error: unknown): void;
}

export async function openZone(host: Host): Promise<Zone> {
  const { room, settings } = host;
  const options = worldOptionsOf(settings, room.roomName);
  const link = linkFor(options)!;
  let isTaken = false;
  try {
    await takeZone(link, room.roomId);
    isTaken = true;
    const restore = await link.call((calls) => calls.readSnapshot());
    return new Zone(host, await openWorld({ ...options, restore }, undefined, link), link);
  } catch (error) {
    // So that the next room need not wait for this one's silence.
    const changes = { room: room.roomId, players: new Map(), snapshot: null, isLast: true };
    const spare = linkFor(options)!;
    if (isTaken) await spare.call((calls) => calls.writeZone(changes, null)).catch(() => {});
    await Promise.all([link.close(), spare.close()]);
    if (error instanceof ContentError && error.errors.some(({ field }) => field === 'restore')) {
      error.message += `\nTo start ${room.roomName} afresh, delete its row of zone_snapshots. Its players lose nothing.`;
    }
    throw error;
  }
}

export class Zone {
  readonly world: World;
  readonly guests: Guests;
  private readonly host: Host;
  private readonly link: Link;
  private readonly audience: Audience;
  private readonly keeper: Keeper;
  /** Calls of the game's `onJoin` and `onLeave`, which wait until the tick is over. */
  private notices: (() => unknown)[] = [];
  private stopTicking = async (): Promise<void> => {};
  private isClosing = false;
  private isDeposed = false;

  constructor(host: Host, world: World, link: Link) {
    const { room, settings } = host;
    const { followers, inputs } = world.inside;
    this.host = host;
    this.world = world;
    this.link = link;
    this.audience = new Audience(world, room.roomName, settings.players);
    this.guests = new Guests(world, room.roomName, settings, {
      read: (player) => this.read(player),
      entered: (guest) => {
        this.audience.add(guest);
        this.notices.push(() => settings.onJoin?.(room, guest.key));
      },
      left: (guest) => {
        this.audience.remove(guest);
        this.notices.push(() => settings.onLeave?.(room, guest.key));
      },
    });
    this.keeper = new Keeper(room.roomId, this.guests, () => this.depose());
    for (const follower of followers) if (follower instanceof Store) follower.letTo(this.keeper);
    followers.add({
      afterTick: (result) => {
        if (this.guests.advance(inputs.waiting.firstNumber)) this.flush();
        this.audience.tell(result);
      },
    });
    // The snapshot's players may have gone anywhere since. Those who come back are read from the store.
    for (const { key } of world.players()) world.send({ type: 'leave', player: key });
  }

  start(): void {
    const loop = this.world.start((result) => this.afterTick(result));
    this.stopTicking = () => loop.stop();
    loop.done.then(
      () => this.isClosing || this.host.failed(new Error("The zone's world was closed; disconnect its room instead")),
      (error: unknown) => this.host.failed(error),
    );
  }

  /** Saves all that it can, and sees every guest off. */
  async close(): Promise<void> {
    const { world, guests, keeper, host } = this;
    this.isClosing = true;
    guests.shut();
    await this.stopTicking();
    try {
      // One more, for inputs that were accepted. A world that has failed keeps its last snapshot.
      const result = this.isDeposed ? null : await world.tick().catch(() => null);
      if (result) await keeper.save(world.inside);
    } catch (error) {
      host.report(error);
    }
    guests.settleAll();
    this.giveNotices();
    keeper.isLast = true;
    await world.close().catch((error: unknown) => host.report(error));
    for (const guest of guests.byKey.values()) guests.seeOff(guest, false);
  }

  private afterTick(result: Parameters<OnTick>[0]): void {
    const { world, keeper, host } = this;
    const { room, settings } = host;
    if (this.isClosing) return;
    for (const guest of this.guests.byKey.values()) {
      if (guest.stage !== 'playing' || !this.isBehind(guest, result.tick)) continue;
      this.guests.dismiss(guest, Farewell.misbehaved, 'The client does not keep up');
    }
    if (keeper.isSnapshotDue(settings.snapshotEveryMs)) {
      keeper.save(world.inside).catch((error: unknown) => host.report(error));
    }
    for (const event of result.events) {
      if (event.type === 'fault') host.report(new Error(`${event.message} (${event.action})`, { cause: event }));
    }
    this.giveNotices();
    // Not awaited: what it most likely waits for, a move to another zone, needs the next tick.
    void this.attempt(() => settings.onTick?.(room, result));
  }

  private isBehind({ client, joinedTick }: Guest, tick: number): boolean {
    const { tickRate } = this.world.inside.sim.content;
    if (client.state === ClientState.JOINING) return tick - joinedTick > HANDSHAKE_SECONDS * tickRate;
    return ((client.ref as { bufferedAmount?: number }).bufferedAmount ?? 0) > this.host.settings.maxUnsentBytes;
  }

  private giveNotices(): void {
    for (const notice of this.notices.splice(0)) void this.attempt(notice);
  }

  /** A fault in the game's code is no reason to stop a zone. */
  private async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.host.report(error);
    }
  }

  /** Closing reports a write that never worked. */
  private flush(): void {
    this.world.flush().catch(() => {});
  }

  private async read(player: string): Promise<Traveller> {
    const { room, settings } = this.host;
    const door = { room: room.roomId, zones: Object.keys(settings.zones) };
    const traveller = await this.link
      .call((calls) => calls.admit(door, player))
      .catch((error: unknown) => {
        this.host.report(error);
        throw new ServerError(Farewell.unavailable, 'The zone cannot reach its store');
      });
    if (traveller) return traveller;
    this.depose();
    throw new ServerError(Farewell.unavailable, 'The zone has moved');
  }

  private depose(): void {
    this.isDeposed = true;
    if (!this.isClosing) this.host.failed(new Error('Another room has taken the zone over, so this one closes'));
  }
}
