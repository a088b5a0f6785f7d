/** Tells each client of its feed, of the players near it, and of its own player. */
import { speedFactorOf } from '../../../shared/content/effects.ts';
import type { PlayerRecord } from '../../queries/queries.ts';
import type { TickResult, World } from '../../world/api.ts';
import type { Connection } from './connection.ts';
import { hindrancesOf } from './effects.ts';
import type { ZonesSettings } from './options.ts';
import { PlayerVisibility, type PlayerViewer, showPlayer } from './player-visibility.ts';
import type { ZoneUpdate } from './protocol.ts';

/** The lists among these are replaced, and never changed. */
const OWN_FIELDS = ['level', 'experience', 'health', 'alive', 'effects', 'stats', 'groups'] as const;

interface Viewer extends PlayerViewer {
  /** Its own player, as it was last told. */
  self: PlayerRecord | null;
}

export class Broadcaster {
  private readonly world: World;
  private readonly viewers = new Map<string, Viewer>();
  private readonly visibility: PlayerVisibility;
  private readonly speed: number;
  private readonly welcome: object;

  constructor(world: World, zone: string, { speed, attackRange, attackIntervalMs, health }: ZonesSettings['players']) {
    const { tickRate, viewRadius } = world.queries.options;
    this.world = world;
    this.visibility = new PlayerVisibility(viewRadius!);
    this.speed = speed;
    this.welcome = { zone, tickRate, viewRadius, speed, attackRange, attackIntervalMs, health };
  }

  add(connection: Connection): void {
    this.viewers.set(connection.key, { connection, shown: showPlayer(connection), known: new Map(), self: null });
    connection.client.send('welcome', { ...this.welcome, player: connection.key, at: connection.at });
  }

  remove(connection: Connection): void {
    this.viewers.delete(connection.key);
  }

  /** A client gets one message a tick, since a write to a socket costs more than all that goes into it. */
  tell({ tick, events }: TickResult): void {
    const { tickRate } = this.world.queries.options;
    this.visibility.index(this.viewers.values());
    for (const viewer of this.viewers.values()) {
      const { key, outbox } = viewer.connection;
      const update: ZoneUpdate = { tick };
      const feed = this.world.feed(key);
      if (feed?.length) update.feed = feed;
      this.visibility.describe(viewer, update);
      this.describeSelf(viewer, update);
      const receipt = outbox.ask(tick, tickRate);
      if (receipt) update.receipt = receipt;
      if (update.feed || update.players || update.playersLeft || update.self || receipt) outbox.sendUpdate(update);
    }
    for (const event of events) {
      // The feed has every other event that a client may know of.
      if (event.type === 'playerSpawned' || event.type === 'playerWaiting')
        this.viewers.get(event.player)?.connection.client.send(event.type, event);
    }
  }

  private describeSelf(viewer: Viewer, update: ZoneUpdate): void {
    const { player } = viewer.connection;
    const { self } = viewer;
    if (self && OWN_FIELDS.every((field) => self[field] === player[field])) return;
    viewer.self = { ...player };
    const speed = this.speed * speedFactorOf(player.effects);
    update.self = { ...this.world.player(player.key)!, speed, hindrances: hindrancesOf(player) };
  }
}
