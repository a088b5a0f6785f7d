/** Tells each client of its view, and of the events that it may know of. */
import { type Client, getMessageBytes, Protocol } from '@colyseus/core';
import { STATE_NAMES } from '../../shared/creatures/states.ts';
import type { WorldEvent } from '../events.ts';
import type { PlayerInfo } from '../reads/creatures.ts';
import type { TickResult } from '../tick.ts';
import type { PackedView } from '../views/read.ts';
import type { World } from '../world.ts';
import type { Guest } from './guest.ts';
import { Neighbours, type Onlooker, portraitOf } from './neighbours.ts';
import type { Settings } from './options.ts';
import type { ShownCreature, ZoneUpdate } from './protocol.ts';

const TO_ITS_PLAYER = new Set(['levelUp', 'experience', 'loot', 'playerDied', 'playerSpawned', 'playerWaiting']);
const TO_THOSE_WHO_SEE = new Set(['attack', 'damaged', 'healed', 'castStarted', 'castCancelled', 'killed']);

interface Viewer extends Onlooker {
  readonly sees: Set<number>;
  templates: PackedView['templates'] | null;
  self: PlayerInfo | null;
}

export class Audience {
  private readonly world: World;
  private readonly viewers = new Map<string, Viewer>();
  /** By creature, those whose clients hold it. */
  private readonly watchers = new Map<number, Set<Client>>();
  private readonly neighbours: Neighbours;
  private readonly welcome: object;
  /** Those who have left in this tick, and are still told what it gave them. */
  private leavers: Guest[] = [];

  constructor(world: World, zone: string, { speed, attackRange, attackIntervalMs, health }: Settings['players']) {
    const { tickRate, viewRadius } = world.inside.sim.options;
    this.world = world;
    this.neighbours = new Neighbours(viewRadius!);
    this.welcome = { zone, tickRate, viewRadius, speed, attackRange, attackIntervalMs, health, states: STATE_NAMES };
  }

  add(guest: Guest): void {
    const portrait = portraitOf(guest);
    this.viewers.set(guest.key, { guest, portrait, known: new Map(), sees: new Set(), templates: null, self: null });
    guest.client.send('welcome', { ...this.welcome, player: guest.key, at: guest.at });
  }

  remove(guest: Guest): void {
    const viewer = this.viewers.get(guest.key)!;
    for (const id of viewer.sees) this.unwatch(viewer, id);
    this.viewers.delete(guest.key);
    this.leavers.push(guest);
  }

  /** Updates go first, so that a client holds the creatures that events name. */
  tell({ tick, events }: TickResult): void {
    this.neighbours.index(this.viewers.values());
    const departures: [Viewer, number[]][] = [];
    for (const viewer of this.viewers.values()) {
      const update: ZoneUpdate = { tick };
      this.describeCreatures(viewer, update);
      this.neighbours.describe(viewer, update);
      this.describeSelf(viewer, update);
      if (Object.keys(update).length > 1) viewer.guest.client.send('update', update);
      if (update.left) departures.push([viewer, update.left]);
    }
    for (const event of events) this.route(event);
    // Only now, so that whoever saw a creature until this tick learns how it ended.
    for (const [viewer, ids] of departures) for (const id of ids) this.unwatch(viewer, id);
    this.leavers = [];
  }

  private describeCreatures(viewer: Viewer, update: ZoneUpdate): void {
    const view = this.world.view(viewer.guest.key)!.packed;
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
    const { self, guest } = viewer;
    const { level, experience, health, alive } = guest.player;
    if (self?.level === level && self.experience === experience && self.health === health && self.alive === alive)
      return;
    update.self = viewer.self = this.world.player(guest.key)!;
  }

  private route(event: WorldEvent): void {
    const isPrivate = TO_ITS_PLAYER.has(event.type);
    if (!isPrivate && !TO_THOSE_WHO_SEE.has(event.type)) return;
    const { player, creature, target } = event as { player?: string; creature?: number; target?: string | number };
    const clients = new Set(isPrivate ? null : this.watchers.get(creature!));
    if (typeof target === 'number') for (const client of this.watchers.get(target) ?? []) clients.add(client);
    const named = isPrivate ? player : target;
    if (typeof named === 'string') {
      const guest = this.viewers.get(named)?.guest ?? this.leavers.find(({ key }) => key === named);
      if (guest) clients.add(guest.client);
    }
    if (clients.size === 0) return;
    const bytes = getMessageBytes.raw(Protocol.ROOM_DATA, event.type, event);
    for (const client of clients) client.enqueueRaw(bytes);
  }

  private watch({ sees, guest }: Viewer, id: number): void {
    sees.add(id);
    if (!this.watchers.get(id)?.add(guest.client)) this.watchers.set(id, new Set([guest.client]));
  }

  private unwatch({ sees, guest }: Viewer, id: number): void {
    sees.delete(id);
    const clients = this.watchers.get(id);
    if (clients?.delete(guest.client) && clients.size === 0) this.watchers.delete(id);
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
