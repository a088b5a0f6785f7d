/** Keeps a world's players and respawn timers in its database, without ever making a tick wait. */
import type { LoadedContent } from '../assets/load.ts';
import type { WorldEvent } from '../events.ts';
import type { Follower, Inside } from '../inside.ts';
import type { InputBatch } from '../intake/queue.ts';
import { counted } from '../problems/text.ts';
import type { InputOf } from '../schema/inputs.ts';
import type { Fields } from '../schema/inspect.ts';
import type { Sim } from '../sim.ts';
import type { TickResult } from '../tick.ts';
import { loadMerged } from './content.ts';
import { Courier } from './courier.ts';
import { Gate } from './gate.ts';
import { atIdleExit } from './idle-exit.ts';
import type { Link } from './link.ts';
import { PlayerLedger } from './players.ts';
import { type Changes, NO_CONTENT } from './protocol.ts';
import { type Tenant, writeFor } from './tenant.ts';
import { TimerLedger } from './timers.ts';

export interface StoreStats {
  /** `down` from a failure until a retry works. */
  state: 'up' | 'down';
  error: string | null;
  /** Players whose latest progress the database has not confirmed. */
  unwrittenPlayers: number;
  /** Players who wait outside the world for their row, and the inputs that wait with them. */
  waitingPlayers: number;
  heldInputs: number;
  /** Transactions confirmed since the world opened. */
  writes: number;
  /** How long the stored timers had stood still when it opened, for a host that wants to `skipTime`. */
  downtimeMs: number;
}

/** What a world takes from its store before its first tick. */
export interface Resumed {
  link: Link;
  players: PlayerLedger;
  timers: TimerLedger;
  downtimeMs: number;
}

/** Soon enough for a player who is moving to another world, and rare enough that a crowd leaves in few writes. */
const LEAVING_MS = 50;

/** Gives a new or restored world its stored timers, and its players their stored progress. */
export async function resume(sim: Sim, link: Link): Promise<Resumed> {
  const { downtimeMs, ...stored } = await link.call((calls) => calls.readTimers());
  const players = new PlayerLedger();
  const present = [...sim.roster.byKey.values()];
  const rows = await link.call((calls) => calls.readPlayers(present.map(({ key }) => key)));
  present.forEach((player, i) => {
    if (rows[i]) Object.assign(player, rows[i]);
    else players.note(player.key, { level: player.level, experience: player.experience });
  });
  return { link, players, timers: new TimerLedger(sim, stored), downtimeMs };
}

/** It must be a world's first follower, so that the others see each batch as the tick will. */
export class Store implements Follower {
  private readonly inside: Inside;
  private readonly link: Link;
  private readonly players: PlayerLedger;
  private readonly timers: TimerLedger;
  private readonly downtimeMs: number;
  private readonly gate: Gate;
  private readonly courier: Courier;
  private readonly forgetExit: () => void;
  private tenant: Tenant | null = null;
  private writes = 0;
  /** A failure that the host has not been told of. */
  private news: Error | null = null;
  private closing: Promise<void> | null = null;

  constructor(inside: Inside, { link, players, timers, downtimeMs }: Resumed) {
    this.inside = inside;
    this.link = link;
    this.players = players;
    this.timers = timers;
    this.downtimeMs = downtimeMs;
    this.gate = new Gate(inside.sim, inside.inputs, players, link.settings);
    this.courier = new Courier({
      round: (withWrites) => this.round(withWrites),
      wentDown: (error) => (this.news = error),
    });
    this.forgetExit = atIdleExit(() => (this.courier.owesWrites ? this.flushInTime() : undefined));
    this.plan();
  }

  /** From now on the tenant says what is written of players, and every write is fenced. */
  letTo(tenant: Tenant): void {
    this.tenant = tenant;
    this.players.unwritten.clear();
  }

  /** Asks for the row as soon as the join is sent, so that it is usually there by the next tick. */
  expect({ player, level }: InputOf<'join'>): void {
    if (level !== undefined) return;
    this.players.find(player);
    if (this.players.hasNewLookups) this.courier.readSoon();
  }

  beforeTick(batch: InputBatch): void {
    this.gate.filter(batch);
    this.timers.beforeTick(batch);
  }

  afterTick({ tick, events }: TickResult): void {
    if (!this.tenant) this.noteProgress(events);
    this.timers.afterTick();
    for (const player of this.gate.leaving)
      if (this.players.unwritten.has(player)) this.courier.writeWithin(LEAVING_MS);
    this.plan();
    this.link.poll();
    if (!this.news) return;
    // After all others, so that their `seq` does not depend on the database.
    const where = { what: 'store', script: null, hook: null, creature: null } as const;
    const action = 'writes are kept and retried, and joins with no level wait';
    events.push({ tick, seq: events.length, type: 'fault', ...where, message: this.news.message, stack: [], action });
    this.news = null;
  }

  reloaded(): void {
    this.timers.startAgain();
  }

  /** The content for a reload, with the templates as the database now has them. */
  async load(options: Fields): Promise<LoadedContent> {
    const templates = await this.link.call((calls) => calls.readTemplates());
    return loadMerged(options, { ...NO_CONTENT, templates }, this.link);
  }

  flush(): Promise<void> {
    return this.closing ?? this.courier.deliver();
  }

  stats(): StoreStats {
    return {
      state: this.courier.error ? 'down' : 'up',
      error: this.courier.error?.message ?? null,
      unwrittenPlayers: this.players.unwritten.size,
      waitingPlayers: this.inside.inputs.held.size,
      heldInputs: this.gate.heldInputs,
      writes: this.writes,
      downtimeMs: this.downtimeMs,
    };
  }

  close(): Promise<void> {
    // Nobody will enter now.
    this.players.lookups.clear();
    this.forgetExit();
    return (this.closing ??= this.flushInTime().finally(() => {
      this.courier.stop(new Error('The store is closed'));
      return this.link.close();
    }));
  }

  private async flushInTime(): Promise<void> {
    const timer = setTimeout(() => {
      const count = this.tenant?.take().players.size ?? this.players.unwritten.size;
      const lost = `The progress of ${counted(count, 'player')}, and any new respawn timers,`;
      const reason = this.courier.error?.message ?? `The store ${this.link.settings.address.label} does not answer`;
      this.forgetExit();
      this.courier.stop(new Error(`${lost} could not be written. ${reason}`));
    }, this.link.settings.closeTimeoutMs);
    await this.courier.deliver().finally(() => clearTimeout(timer));
  }

  private plan(): void {
    const { courier, players } = this;
    if (players.hasNewLookups) courier.readSoon();
    // A zone goes even with nothing to write, to learn whether it is still the one that runs.
    if (this.tenant || players.unwritten.size > 0 || this.timers.mayHaveChanged)
      courier.writeWithin(this.link.settings.writeEveryMs);
    courier.check();
  }

  /** From events and inputs, not the roster: a player may have left in the same tick. */
  private noteProgress(events: readonly WorldEvent[]): void {
    const { overrides } = this.gate;
    const joinedAt = new Map<string, number>();
    if (overrides.size > 0) {
      const refused = new Set(events.flatMap(({ type, input }) => (type === 'refused' ? [input] : [])));
      for (const [player, joins] of overrides) {
        const join = joins.findLast(({ number }) => !refused.has(number));
        if (!join) continue;
        const { level, experience } = this.inside.sim.roster.byKey.get(player) ?? join.input;
        joinedAt.set(player, join.number);
        this.players.note(player, { level: level!, experience: experience ?? 0 });
      }
    }
    for (const event of events) {
      if (event.type !== 'experience' || (event.input ?? Infinity) < (joinedAt.get(event.player) ?? 0)) continue;
      this.players.note(event.player, { level: event.level, experience: event.experience });
    }
  }

  private async round(withWrites: boolean): Promise<void> {
    const { link, players, timers } = this;
    const lookups = players.unanswered();
    if (lookups.length > 0) {
      players.answer(lookups, await link.call((calls) => calls.readPlayers(lookups.map(({ player }) => player))));
    }
    if (!withWrites) return;
    if (this.tenant) {
      await writeFor(this.tenant, this.inside, link, timers);
      this.writes++;
      return;
    }
    // Whole ticks, so that a kill's XP and its timer are written together. A world that has failed has no more.
    const take = (): Changes => ({ players: new Map(players.unwritten), timers: timers.take() });
    const changes = await this.inside.betweenTicks(take).catch(take);
    if (changes.players.size === 0 && !changes.timers) return;
    try {
      await link.call((calls) => calls.write(changes));
    } catch (error) {
      if (changes.timers) timers.startAgain();
      throw error;
    }
    players.confirm(changes.players);
    this.writes++;
  }
}
