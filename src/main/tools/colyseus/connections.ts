/** Takes players from the store into the world, and back. Nobody enters again until the last stay has been written. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, ServerError } from '@colyseus/core';
import type { ForeignPlayers, ZonePlayer } from '../../database/protocol.ts';
import type { TickResult, World } from '../../world/api.ts';
import { attackIntervalTicks } from './actions.ts';
import { Connection } from './connection.ts';
import type { ZoneDefinition } from './definition.ts';
import { UnfinishedEffects } from './effects.ts';
import type { ZonesSettings } from './options.ts';
import { Outbox } from './outbox.ts';
import { Pets } from './pets.ts';
import { Placement } from './placement.ts';
import { CloseCode } from './protocol.ts';

/** How long a join waits for the same player's last stay to be written. */
const SETTLING_MS = 10_000;

export interface ConnectionHooks {
  read(player: string): Promise<ZonePlayer>;
  entered(connection: Connection): void;
  left(connection: Connection): void;
}

export class Connections {
  readonly byKey = new Map<string, Connection>();
  readonly placement: Placement;
  sentBytes = 0;
  private readonly world: World;
  private readonly zone: string;
  private readonly rules: ZonesSettings['players'];
  private readonly hooks: ConnectionHooks;
  private readonly maxUnsentBytes: number;
  private readonly pets: Pets;
  private readonly effects: UnfinishedEffects;
  private isClosed = false;

  constructor(world: World, { name, settings, logger }: ZoneDefinition, hooks: ConnectionHooks) {
    this.world = world;
    this.zone = name;
    this.rules = settings.players;
    this.placement = new Placement(world, settings.zones[name].entrance, settings.players.respawnMs);
    this.hooks = hooks;
    this.maxUnsentBytes = settings.maxUnsentBytes;
    this.pets = new Pets(world, logger);
    this.effects = new UnfinishedEffects(world);
  }

  /** Those who are in the world, or about to be. */
  get clients(): number {
    let count = 0;
    for (const { stage } of this.byKey.values()) if (stage === 'joining' || stage === 'playing') count++;
    return count;
  }

  /** Gives its connection, or the name of the zone that the player is in. */
  async admit(key: string, client: Client, maxClients: number): Promise<Connection | string> {
    for (let earlier; (earlier = this.byKey.get(key));) {
      this.dismiss(earlier, CloseCode.replaced, 'The player has joined on another connection');
      const isLate = await Promise.race([earlier.gone.then(() => false), sleep(SETTLING_MS, true, { ref: false })]);
      if (isLate) throw new ServerError(CloseCode.unavailable, "The player's last visit has not been saved yet");
    }
    if (this.isClosed) throw new ServerError(CloseCode.unavailable, 'The zone is closing');
    const connection = new Connection(key, client, new Outbox(client, this, this.maxUnsentBytes), this.rules.speed);
    this.byKey.set(key, connection);
    try {
      connection.stored = await this.hooks.read(key);
      if (connection.closeWith) throw new ServerError(connection.closeWith.code, connection.closeWith.reason);
      if (connection.stored.zone !== this.zone) return connection.stored.zone;
      if (this.clients >= maxClients) throw new ServerError(CloseCode.unavailable, `The zone ${this.zone} is full`);
      this.join(connection);
      return connection;
    } finally {
      if (connection.stage === 'reading') this.forget(connection, false);
    }
  }

  /** The first call decides how it ends. */
  dismiss(connection: Connection, code: number, reason: string): void {
    connection.closeWith ??= { code, reason };
    if (connection.stage === 'playing') this.leave(connection);
  }

  /** Resolves to whether the move was written. */
  sendOn(connection: Connection, destination: NonNullable<Connection['destination']>): Promise<boolean> {
    connection.destination = destination;
    connection.closeWith = { code: CloseCode.elsewhere, reason: destination.zone };
    // It leaves a tick after this input, since a player who has left has no feed to tell what the queued inputs gave.
    connection.lastInput = this.world.movePlayer(connection.key, ...connection.at);
    return connection.gone;
  }

  /** Call after each tick. Returns whether anyone waits to be written. */
  advance({ tick, events }: TickResult): boolean {
    const firstUnapplied = this.world.queries.firstQueuedInput;
    this.pets.afterTick(events);
    this.effects.forgetEnded(tick);
    let isUrgent = false;
    for (const connection of this.byKey.values()) {
      if (connection.stage === 'reading' || connection.stage === 'settling') continue;
      const isApplied = connection.lastInput < firstUnapplied;
      const present = this.world.queries.player(connection.key);
      if (connection.stage === 'joining') {
        if (isApplied) this.enter(connection, present);
      } else if (present !== connection.player) {
        connection.closeWith ??= { code: CloseCode.dismissed, reason: 'The game has removed the player' };
        this.settle(connection);
        if (connection.destination) this.pets.takeAway(connection);
        isUrgent = true;
      } else if (connection.stage === 'playing' && !connection.destination) this.follow(connection, isApplied);
      // It is being sent on, or its leave was past the limit of inputs.
      else if (isApplied) this.leave(connection);
    }
    return isUrgent;
  }

  unwritten(isWhole: boolean): Map<string, ZonePlayer> {
    const rows = new Map<string, ZonePlayer>();
    for (const connection of this.byKey.values()) {
      if (connection.stage === 'reading' || connection.stage === 'joining') continue;
      if (!isWhole && connection.stage !== 'settling' && !connection.hasEarned) continue;
      const row = connection.unwritten(
        connection.stage === 'settling' ? connection.pets : this.pets.describe(connection),
      );
      if (row) rows.set(connection.key, row);
    }
    return rows;
  }

  /** `settled` are those who had left when the rows were taken. */
  confirm(rows: Map<string, ZonePlayer>, settled: Connection[], foreign: NonNullable<ForeignPlayers>): void {
    for (const connection of settled) this.disconnect(connection, true);
    for (const [key, row] of rows) {
      const connection = this.byKey.get(key);
      if (!connection) continue;
      connection.stored = row;
      if (foreign.includes(key)) this.dismiss(connection, CloseCode.unavailable, 'The store has the player elsewhere');
    }
  }

  /** Nobody enters from now on. */
  close(): void {
    this.isClosed = true;
    for (const connection of this.byKey.values()) {
      connection.closeWith ??= { code: CloseCode.unavailable, reason: 'The zone has closed' };
    }
  }

  /** For when no tick will come: each has left, as it stands. */
  settleAll(): void {
    for (const connection of this.byKey.values()) {
      if (connection.stage === 'playing' || connection.stage === 'leaving') this.settle(connection);
    }
  }

  disconnect(connection: Connection, isSettled: boolean): void {
    this.forget(connection, isSettled);
    connection.client.leave(connection.closeWith!.code, connection.closeWith!.reason);
  }

  private join(connection: Connection): void {
    const { world, rules } = this;
    const { level, experience, at, health } = connection.stored;
    const player = connection.key;
    connection.at = this.placement.standingPlace(at);
    // One that the game put in under the same key would lend its own level.
    if (world.queries.player(player)) world.send({ type: 'leave', player });
    // A join gives full health, so wounds take a second input.
    const joinWith = Math.min(health || rules.health, rules.health);
    connection.lastInput = world.send({ type: 'join', player, at: connection.at, level, experience, health: joinWith });
    if (joinWith < rules.health) world.send({ type: 'setPlayer', player, maxHealth: rules.health });
    if (health === 0) world.send({ type: 'die', player });
    else this.effects.resume(player);
    this.pets.bring(connection);
    connection.stage = 'joining';
  }

  private settle(connection: Connection): void {
    connection.stage = 'settling';
    connection.pets = this.pets.describe(connection);
    this.effects.keep(connection.player);
    this.hooks.left(connection);
  }

  private enter(connection: Connection, player: Connection['player'] | undefined): void {
    if (!player) {
      connection.closeWith ??= { code: CloseCode.unavailable, reason: 'The zone is full' };
      return this.disconnect(connection, false);
    }
    connection.player = player;
    connection.stage = 'playing';
    connection.joinedTick = this.world.queries.tick;
    connection.attackTick = this.world.queries.tick + attackIntervalTicks(this.world, this.rules);
    this.hooks.entered(connection);
    if (connection.closeWith) this.leave(connection);
    else this.follow(connection, true);
  }

  private follow(connection: Connection, isApplied: boolean): void {
    if (isApplied) this.placement.follow(connection);
    if (!this.isClosed) this.placement.reviveIfDue(connection);
  }

  private leave(connection: Connection): void {
    connection.stage = 'leaving';
    if (!this.isClosed) connection.lastInput = this.world.send({ type: 'leave', player: connection.key });
  }

  private forget(connection: Connection, isSettled: boolean): void {
    if (this.byKey.get(connection.key) === connection) this.byKey.delete(connection.key);
    connection.end(isSettled);
  }
}
