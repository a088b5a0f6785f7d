/** Takes players from the store into the world, and back. Nobody enters again until the last stay has been written. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, ServerError } from '@colyseus/core';
import { secondsToTicks } from '../../shared/time.ts';
import { toPosition } from '../positions.ts';
import type { Position } from '../schema/fields.ts';
import type { Sim } from '../sim.ts';
import type { Strays, Traveller } from '../store/protocol.ts';
import type { World } from '../world.ts';
import { ground } from './actions.ts';
import { Guest } from './guest.ts';
import type { Settings } from './options.ts';
import { Farewell } from './protocol.ts';

/** How long a join waits for the same player's last stay to be written. */
const SETTLING_MS = 10_000;

export interface Doorman {
  read(player: string): Promise<Traveller>;
  entered(guest: Guest): void;
  left(guest: Guest): void;
}

export class Guests {
  readonly byKey = new Map<string, Guest>();
  private readonly world: World;
  private readonly sim: Sim;
  private readonly zone: string;
  private readonly rules: Settings['players'];
  private readonly entrance: Position;
  private readonly doorman: Doorman;
  private isShut = false;

  constructor(world: World, zone: string, { players, zones }: Settings, doorman: Doorman) {
    this.world = world;
    this.sim = world.inside.sim;
    this.zone = zone;
    this.rules = players;
    this.entrance = zones[zone].entrance;
    this.doorman = doorman;
  }

  /** Gives the guest, or the name of the zone that the player is in. */
  async admit(key: string, client: Client): Promise<Guest | string> {
    for (let earlier; (earlier = this.byKey.get(key));) {
      this.dismiss(earlier, Farewell.replaced, 'The player has joined on another connection');
      const isLate = await Promise.race([earlier.gone.then(() => false), sleep(SETTLING_MS, true, { ref: false })]);
      if (isLate) throw new ServerError(Farewell.unavailable, "The player's last visit has not been saved yet");
    }
    if (this.isShut) throw new ServerError(Farewell.unavailable, 'The zone is closing');
    const guest = new Guest(key, client, this.rules.speed);
    this.byKey.set(key, guest);
    try {
      guest.stored = await this.doorman.read(key);
      if (guest.farewell) throw new ServerError(guest.farewell.code, guest.farewell.reason);
      if (guest.stored.zone !== this.zone) return guest.stored.zone;
      this.join(guest);
      return guest;
    } finally {
      if (guest.stage === 'reading') this.forget(guest, false);
    }
  }

  /** The first call decides how it ends. */
  dismiss(guest: Guest, code: number, reason: string): void {
    guest.farewell ??= { code, reason };
    if (guest.stage === 'playing') this.leave(guest);
  }

  /** Moves it without its client's asking. */
  place(guest: Guest, at: Position | null): void {
    guest.at = this.standingPlace(at);
    guest.lastInput = this.world.movePlayer(guest.key, ...guest.at);
    guest.client.send('placed', { at: guest.at });
  }

  /** Call after each tick. Returns whether anyone waits to be written. */
  advance(firstUnapplied: number): boolean {
    let isUrgent = false;
    for (const guest of this.byKey.values()) {
      if (guest.stage === 'reading' || guest.stage === 'settling') continue;
      const isApplied = guest.lastInput < firstUnapplied;
      const present = this.sim.roster.byKey.get(guest.key);
      if (guest.stage === 'joining') {
        if (isApplied) this.enter(guest, present);
      } else if (present !== guest.player) {
        guest.farewell ??= { code: Farewell.dismissed, reason: 'The game has removed the player' };
        guest.stage = 'settling';
        isUrgent = true;
        this.doorman.left(guest);
      } else if (guest.stage === 'playing') this.follow(guest, isApplied);
      // The leave was past the limit of inputs.
      else if (isApplied) this.leave(guest);
    }
    return isUrgent;
  }

  unwritten(): Map<string, Traveller> {
    const rows = new Map<string, Traveller>();
    for (const guest of this.byKey.values()) {
      const row = guest.unwritten();
      if (row) rows.set(guest.key, row);
    }
    return rows;
  }

  /** `settled` are those who had left when the rows were taken. */
  confirm(rows: Map<string, Traveller>, settled: Guest[], strays: NonNullable<Strays>): void {
    for (const guest of settled) this.seeOff(guest, true);
    for (const [key, row] of rows) {
      const guest = this.byKey.get(key);
      if (!guest) continue;
      guest.stored = row;
      if (strays.includes(key)) this.dismiss(guest, Farewell.unavailable, 'The store has the player elsewhere');
    }
  }

  /** Nobody enters from now on. */
  shut(): void {
    this.isShut = true;
    for (const guest of this.byKey.values()) {
      guest.farewell ??= { code: Farewell.unavailable, reason: 'The zone has closed' };
    }
  }

  /** For when no tick will come: each has left, as it stands. */
  settleAll(): void {
    for (const guest of this.byKey.values()) {
      if (guest.stage !== 'playing' && guest.stage !== 'leaving') continue;
      guest.stage = 'settling';
      this.doorman.left(guest);
    }
  }

  seeOff(guest: Guest, isSettled: boolean): void {
    this.forget(guest, isSettled);
    guest.client.leave(guest.farewell!.code, guest.farewell!.reason);
  }

  private join(guest: Guest): void {
    const { world, rules } = this;
    const { level, experience, at, health } = guest.stored;
    const player = guest.key;
    guest.at = this.standingPlace(at);
    // One that the game put in under the same key would lend its own level.
    if (this.sim.roster.byKey.has(player)) world.send({ type: 'leave', player });
    // A join gives full health, so wounds take a second input.
    const joinWith = Math.min(health || rules.health, rules.health);
    guest.lastInput = world.send({ type: 'join', player, at: guest.at, level, experience, health: joinWith });
    if (joinWith < rules.health) world.send({ type: 'setPlayer', player, maxHealth: rules.health });
    if (health === 0) world.send({ type: 'die', player });
    guest.stage = 'joining';
  }

  private enter(guest: Guest, player: Guest['player'] | undefined): void {
    if (!player) {
      guest.farewell ??= { code: Farewell.unavailable, reason: 'The zone is full' };
      return this.seeOff(guest, false);
    }
    guest.player = player;
    guest.stage = 'playing';
    guest.joinedTick = this.sim.tick;
    guest.attackTick = this.sim.tick + this.ticksOf(this.rules.attackIntervalMs);
    this.doorman.entered(guest);
    if (guest.farewell) this.leave(guest);
    else this.follow(guest, true);
  }

  /** Keeps up with what the world, or the game's own inputs, have done to a player. */
  private follow(guest: Guest, isApplied: boolean): void {
    const { sim } = this;
    const { player, at } = guest;
    const { x, y, z } = sim.roster.table;
    if (isApplied && (x[player.row] !== at[0] || y[player.row] !== at[1] || z[player.row] !== at[2])) {
      guest.at = toPosition(sim.roster.position(player));
      guest.client.send('placed', { at: guest.at });
    }
    guest.isAlive = player.alive;
    if (player.alive || sim.director) guest.reviveTick = Infinity;
    else if (guest.reviveTick === Infinity) guest.reviveTick = sim.tick + this.ticksOf(this.rules.respawnMs);
    else if (guest.reviveTick <= sim.tick && !this.isShut) {
      this.world.send({ type: 'revive', player: guest.key, at: this.standingPlace(null) });
    }
  }

  private leave(guest: Guest): void {
    guest.stage = 'leaving';
    if (!this.isShut) guest.lastInput = this.world.send({ type: 'leave', player: guest.key });
  }

  private forget(guest: Guest, isSettled: boolean): void {
    if (this.byKey.get(guest.key) === guest) this.byKey.delete(guest.key);
    guest.end(isSettled);
  }

  /** The ground may have changed since the player stood there. */
  private standingPlace(at: Position | null): Position {
    return (at && ground(this.sim, at)) ?? ground(this.sim, this.entrance) ?? at ?? this.entrance;
  }

  private ticksOf(ms: number): number {
    return secondsToTicks(ms / 1000, this.sim.content.tickRate);
  }
}
