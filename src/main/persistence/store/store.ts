/** Keeps a world's players and respawn timers in its database, without ever making a tick wait. */
import type { StoreStats } from '../../queries/stats.ts';
import type { LoadedContent } from '../../content/load/load.ts';
import type { Follower, Inside } from '../../tick/internals.ts';
import type { InputBatch } from '../../state/input-queue.ts';
import { counted } from '../../../shared/base/text.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import type { Fields } from '../../content/schema/introspect.ts';
import type { TickResult } from '../../tick/tick.ts';
import { loadMerged } from '../../database/content.ts';
import { Courier } from './write-scheduler.ts';
import { Gate } from './pending-joins.ts';
import { atIdleExit } from './idle-exit.ts';
import type { Link } from '../../database/client.ts';
import type { PlayerLedger } from './players.ts';
import { NO_CONTENT } from '../../database/protocol.ts';
import type { Resumed } from './resume.ts';
import { stampers } from './stamp.ts';
import type { Tenant } from '../../database/zone-writer.ts';
import type { TimerLedger } from './timers.ts';
import { Writer } from './writer.ts';

export { type Resumed, resume } from './resume.ts';

/** Soon enough for a player who is moving to another world, and rare enough that a crowd leaves in few writes. */
const LEAVING_MS = 50;

/** What costs nobody anything to lose, such as the time, waits this many times as long, or a second if that is less. */
const UNHURRIED = { factor: 12, ms: 1000 };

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
  private readonly writer: Writer;
  /** Whether a zone's players have earned anything since the last plan. */
  private hasEarned = false;
  /** A failure that the host has not been told of. */
  private news: Error | null = null;
  private closing: Promise<void> | null = null;

  constructor(inside: Inside, resumed: Resumed) {
    const { link, players, timers, downtimeMs } = resumed;
    this.writer = new Writer(inside, resumed);
    stampers.set(inside.sim, () => this.writer.stamp());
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
    this.players.clear();
  }

  /** Asks for the row as soon as the join is sent, so that it is usually there by the next tick. */
  expect({ player }: InputOf<'join'>): void {
    if (this.tenant) return;
    this.players.find(player);
    if (this.players.hasNewLookups) this.courier.readSoon();
  }

  beforeTick(batch: InputBatch): void {
    this.gate.filter(batch);
    this.timers.beforeTick(batch);
  }

  afterTick({ tick, events }: TickResult): void {
    const { payouts } = this.writer;
    for (const event of events) payouts.see(event);
    if (this.tenant) this.hasEarned = events.some(({ type }) => type === 'experience');
    else for (const number of this.gate.noteProgress(events)) payouts.note('input', number);
    this.timers.afterTick();
    for (const player of this.gate.leaving)
      if (this.players.unwritten.has(player)) this.courier.writeWithin(LEAVING_MS);
    this.plan();
    this.link.poll();
    if (!this.news) return;
    // After all others, so that their `seq` does not depend on the database.
    const where = { what: 'store', script: null, hook: null, creature: null } as const;
    const action = this.writer.replaced
      ? 'nothing more is written, so close this world'
      : 'writes are kept and retried, and joins with no level wait';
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
      writes: this.writer.writes,
      downtimeMs: this.downtimeMs,
    };
  }

  close(): Promise<void> {
    // Nobody will enter now.
    this.players.forget(() => false);
    this.forgetExit();
    return (this.closing ??= this.flushInTime()
      .then(() => this.writer.release())
      .finally(() => {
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
    const { writeEveryMs } = this.link.settings;
    if (this.hasEarned || this.writer.hasNews) courier.writeWithin(writeEveryMs);
    // A zone goes even with nothing to write, to learn whether it is still the one that runs.
    else if (this.tenant || this.writer.isDeferred || this.timers.mayHaveChanged) courier.writeWithin(this.unhurriedMs);
    courier.check();
  }

  private get unhurriedMs(): number {
    const { writeEveryMs } = this.link.settings;
    return Math.max(writeEveryMs, Math.min(writeEveryMs * UNHURRIED.factor, UNHURRIED.ms));
  }

  private async round(withWrites: boolean): Promise<void> {
    const { writer, tenant, courier } = this;
    if (!withWrites) return writer.read();
    if (tenant) return writer.writeFor(tenant);
    await writer.write().finally(() => writer.replaced && courier.stop(writer.replaced));
  }
}
