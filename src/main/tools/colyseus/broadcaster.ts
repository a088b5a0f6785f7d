/** Tells each client of its view, and of the events that it may know of. */
import { type Client, getMessageBytes, Protocol } from '@colyseus/core';
import { STATES } from '../../queries/view.ts';
import type { PackedView, PlayerInfo, TickResult, World, WorldEvent } from '../../world/api.ts';
import type { Connection } from './connection.ts';
import type { ZonesSettings } from './options.ts';
import { PlayerVisibility, type PlayerViewer, showPlayer } from './player-visibility.ts';
import type { ShownCreature, ZoneUpdate } from './protocol.ts';

const TO_ITS_PLAYER = new Set([
  'levelUp',
  'experience',
  'loot',
  'playerDied',
  'playerSpawned',
  'playerWaiting',
  'playerHealed',
]);
const TO_THOSE_WHO_SEE = new Set([
  'attack',
  'damaged',
  'healed',
  'castStarted',
  'castCancelled',
  'killed',
  'effectStarted',
  'effectEnded',
  'areaStarted',
  'areaEnded',
]);

interface Viewer extends PlayerViewer {
  readonly sees: Set<number>;
  templates: PackedView['templates'] | null;
  self: PlayerInfo | null;
}

export class Broadcaster {
  private readonly world: World;
  private readonly viewers = new Map<string, Viewer>();
  /** By creature, those whose clients hold it. */
  private readonly watchers = new Map<number, Set<Client>>();
  private readonly visibility: PlayerVisibility;
  private readonly welcome: object;
  /** Those who have left in this tick, and are still told what it gave them. */
  private leavers: Connection[] = [];

  constructor(world: World, zone: string, { speed, attackRange, attackIntervalMs, health }: ZonesSettings['players']) {
    const { tickRate, viewRadius } = world.queries.options;
    this.world = world;
    this.visibility = new PlayerVisibility(viewRadius!);
    this.welcome = { zone, tickRate, viewRadius, speed, attackRange, attackIntervalMs, health, states: STATES };
  }

  add(connection: Connection): void {
    const shown = showPlayer(connection);
    this.viewers.set(connection.key, {
      connection,
      shown,
      known: new Map(),
      sees: new Set(),
      templates: null,
      self: null,
    });
    connection.client.send('welcome', { ...this.welcome, player: connection.key, at: connection.at });
  }

  remove(connection: Connection): void {
    const viewer = this.viewers.get(connection.key)!;
    for (const id of viewer.sees) this.unwatch(viewer, id);
    this.viewers.delete(connection.key);
    this.leavers.push(connection);
  }

  /** Updates go first, so that a client holds the creatures that events name. */
  tell({ tick, events }: TickResult): void {
    this.visibility.index(this.viewers.values());
    const departures: [Viewer, number[]][] = [];
    for (const viewer of this.viewers.values()) {
      const update: ZoneUpdate = { tick };
      this.describeCreatures(viewer, update);
      this.visibility.describe(viewer, update);
      this.describeSelf(viewer, update);
      if (Object.keys(update).length > 1) viewer.connection.client.send('update', update);
      if (update.left) departures.push([viewer, update.left]);
    }
    for (const event of events) this.route(event);
    // Only now, so that whoever saw a creature until this tick learns how it ended.
    for (const [viewer, ids] of departures) for (const id of ids) this.unwatch(viewer, id);
    this.leavers = [];
  }

  private describeCreatures(viewer: Viewer, update: ZoneUpdate): void {
    const view = this.world.view(viewer.connection.key)!.packed;
    const { entered, changed, left, stride, fields } = view;
    for (let at = 0; at < entered.length; at += stride) {
      (update.entered ??= []).push(show(view, entered, at));
      this.watch(viewer, entered[at + fields.id]);
    }
    // After a reload a creature's greatest health may differ, which the short form cannot say.
    if (viewer.templates !== view.templates) {
      for (let at = 0; at < changed.length; at += stride) (update.entered ??= []).push(show(view, changed, at));
    } else if (changed.length > 0) update.changed = shorten(view);
    viewer.templates = view.templates;
    if (left.length > 0) update.left = Array.from(left);
  }

  private describeSelf(viewer: Viewer, update: ZoneUpdate): void {
    const { self, connection } = viewer;
    const { level, experience, health, alive } = connection.player;
    if (self?.level === level && self.experience === experience && self.health === health && self.alive === alive)
      return;
    update.self = viewer.self = this.world.player(connection.key)!;
  }

  private route(event: WorldEvent): void {
    const isPrivate = TO_ITS_PLAYER.has(event.type);
    if (!isPrivate && !TO_THOSE_WHO_SEE.has(event.type)) return;
    const { player, creature, target } = event as { player?: string; creature?: number; target?: string | number };
    const clients = new Set(isPrivate ? null : this.watchers.get(creature!));
    if (typeof target === 'number') for (const client of this.watchers.get(target) ?? []) clients.add(client);
    const named = isPrivate ? player : (target ?? player);
    if (typeof named === 'string') {
      const connection = this.viewers.get(named)?.connection ?? this.leavers.find(({ key }) => key === named);
      if (connection) clients.add(connection.client);
    }
    if (clients.size === 0) return;
    const bytes = getMessageBytes.raw(Protocol.ROOM_DATA, event.type, event);
    for (const client of clients) client.enqueueRaw(bytes);
  }

  private watch({ sees, connection }: Viewer, id: number): void {
    sees.add(id);
    if (!this.watchers.get(id)?.add(connection.client)) this.watchers.set(id, new Set([connection.client]));
  }

  private unwatch({ sees, connection }: Viewer, id: number): void {
    sees.delete(id);
    const clients = this.watchers.get(id);
    if (clients?.delete(connection.client) && clients.size === 0) this.watchers.delete(id);
  }
}

function show({ fields, templates, states }: PackedView, values: Float64Array, at: number): ShownCreature {
  const { name, maxHealth } = templates[values[at + fields.template]];
  return {
    id: values[at + fields.id],
    template: name,
    at: [values[at + fields.x], values[at + fields.y], values[at + fields.z]],
    yaw: values[at + fields.yaw],
    health: values[at + fields.health],
    maxHealth,
    state: states[values[at + fields.state]],
  };
}

/** Most of what a zone sends. MessagePack gives a whole number one to five bytes, and a fraction nine. */
function shorten({ changed, stride, fields }: PackedView): number[] {
  const numbers: number[] = [];
  for (let at = 0; at < changed.length; at += stride) {
    numbers.push(
      changed[at + fields.id],
      Math.round(changed[at + fields.x] * 100) | 0,
      Math.round(changed[at + fields.y] * 100) | 0,
      Math.round(changed[at + fields.z] * 100) | 0,
      Math.round(changed[at + fields.yaw] * 100) | 0,
      changed[at + fields.health],
      changed[at + fields.state],
    );
  }
  return numbers;
}
