/** Keeps a world's players and respawn timers in its database, without ever making a tick wait. */
import { counted } from '../../../shared/base/text.ts';
import type { LoadedContent } from '../../content/load/load.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import type { Fields } from '../../content/schema/introspect.ts';
import type { DatabaseClient } from '../../database/client.ts';
import { loadMerged } from '../../database/content.ts';
import { NO_CONTENT } from '../../database/protocol.ts';
import type { ZoneWriter } from '../../database/zone-writer.ts';
import type { StoreStats } from '../../queries/stats.ts';
import type { InputBatch } from '../../state/input-queue.ts';
import type { TickObserver, WorldInternals } from '../../tick/internals.ts';
import type { TickResult } from '../../tick/tick.ts';
import { atIdleExit } from './idle-exit.ts';
import { PendingJoins } from './pending-joins.ts';
import type { PlayerLedger } from './players.ts';
import type { Resumed } from './resume.ts';
import { stampers } from './stamp.ts';
import type { TimerLedger } from './timers.ts';
import { WriteScheduler } from './write-scheduler.ts';
import { Writer } from './writer.ts';

/** Soon enough for a player who is moving to another world, and rare enough that a crowd leaves in few writes. */
const LEAVING_MS = 50;

/** What costs nobody anything to lose, such as the time, waits this many times as long, or a second if that is less. */
const UNHURRIED = { factor: 12, ms: 1000 };

/** It must be a world's first observer, so that the others see each batch as the tick will. */
export class Store implements TickObserver {
  private readonly internals: WorldInternals;
  private readonly client: DatabaseClient;
  private readonly players: PlayerLedger;
  private readonly timers: TimerLedger;
  private readonly downtimeMs: number;
  private readonly pendingJoins: PendingJoins;
  private readonly scheduler: WriteScheduler;
  private readonly forgetExit: () => void;
  private zoneWriter: ZoneWriter | null = null;
  private readonly writer: Writer;
  /** Whether a zone's players have earned anything since the last plan. */
  private hasEarned = false;
  /** When a zone next writes all its players. Somebody earns in every tick of a full zone, and nearly everybody walks. */
  private wholeWriteAt = 0;
  /** A failure that the host has not been told of. */
  private unreported: Error | null = null;
  /** When the oldest change was made that no write has taken yet, and the oldest that one has but may have lost. */
  private readonly oldest = { waiting: Infinity, unconfirmed: Infinity };
  private closing: Promise<void> | null = null;

  constructor(internals: WorldInternals, resumed: Resumed) {
    const { client, players, timers, downtimeMs } = resumed;
    this.writer = new Writer(internals, resumed);
    stampers.set(internals.sim, () => this.writer.stamp());
    this.internals = internals;
    this.client = client;
    this.players = players;
    this.timers = timers;
    this.downtimeMs = downtimeMs;
    this.pendingJoins = new PendingJoins(internals.sim, internals.inputs, players, client.settings);
    this.scheduler = new WriteScheduler({
      round: (withWrites) => this.round(withWrites),
      wentDown: (err) => {
        this.unreported = err;
        // A round that `close` abandoned is told of by its rejection.
        if (!client.isClosed)
          internals.sim.logger.error('storeDown', `${err.message}; ${this.actionWhileDown}`, { err });
      },
      cameBack: (downMs) => {
        const message = `The store ${client.settings.address.label} works again, after ${(downMs / 1000).toFixed(1)} s`;
        internals.sim.logger.info('storeUp', message, { downMs });
      },
    });
    this.forgetExit = atIdleExit(() => (this.scheduler.owesWrites ? this.flushInTime() : undefined));
    this.plan();
  }

  /** From now on the zone writer says what is written of players, and every write is fenced. */
  shareWith(zoneWriter: ZoneWriter): void {
    this.zoneWriter = zoneWriter;
    this.wholeWriteAt = performance.now() + this.unhurriedMs;
    this.players.clear();
  }

  /** Asks for the row as soon as the join is sent, so that it is usually there by the next tick. */
  expect({ player }: InputOf<'join'>): void {
    if (this.zoneWriter) return;
    this.players.find(player);
    if (this.players.hasNewLookups) this.scheduler.readSoon();
  }

  beforeTick(batch: InputBatch): void {
    this.pendingJoins.filter(batch);
    this.timers.beforeTick(batch);
  }

  afterTick({ tick, events }: TickResult): void {
    const { payouts } = this.writer;
    for (const event of events) payouts.see(event);
    if (this.zoneWriter) this.hasEarned = events.some(({ type }) => type === 'experience');
    else for (const number of this.pendingJoins.noteProgress(events)) payouts.note('input', number);
    this.timers.afterTick();
    for (const player of this.pendingJoins.leaving)
      if (this.players.unwritten.has(player)) this.scheduler.writeWithin(LEAVING_MS);
    this.plan();
    this.client.poll();
    if (!this.unreported) return;
    // After all others, so that their `seq` does not depend on the database.
    const where = { what: 'store', script: null, hook: null, creature: null } as const;
    events.push({
      tick,
      seq: events.length,
      type: 'fault',
      ...where,
      message: this.unreported.message,
      stack: [],
      action: this.actionWhileDown,
    });
    this.unreported = null;
  }

  reloaded(): void {
    this.timers.startAgain();
  }

  /** The content for a reload, with the templates as the database now has them. */
  async load(options: Fields): Promise<LoadedContent> {
    const templates = await this.client.call((calls) => calls.readTemplates());
    return loadMerged(options, { ...NO_CONTENT, templates }, this.client);
  }

  flush(): Promise<void> {
    return this.closing ?? this.deliver();
  }

  stats(): StoreStats {
    return {
      state: this.scheduler.error ? 'down' : 'up',
      error: this.scheduler.error?.message ?? null,
      unwrittenPlayers: this.players.unwritten.size,
      lagMs: Math.max(0, performance.now() - Math.min(this.oldest.waiting, this.oldest.unconfirmed)),
      waitingPlayers: this.internals.inputs.held.size,
      heldInputs: this.pendingJoins.heldInputs,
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
        this.scheduler.stop(new Error('The store is closed'));
        return this.client.close();
      }));
  }

  private async flushInTime(): Promise<void> {
    // Closing drops slow connections, and the error of that must not hide the cause of an outage.
    const before = this.scheduler.error;
    const timer = setTimeout(() => {
      const count = this.zoneWriter?.take(true).players.size ?? this.players.unwritten.size;
      const lost = `The progress of ${counted(count, 'player')}, and any new respawn timers,`;
      const latest = this.scheduler.error;
      const causes = new Set(latest ? [before, latest].flatMap((error) => error?.message ?? []) : []);
      const reason = [...causes].join('. Then: ') || `The store ${this.client.settings.address.label} does not answer`;
      this.forgetExit();
      this.scheduler.stop(new Error(`${lost} could not be written. ${reason}`));
    }, this.client.settings.closeTimeoutMs);
    await this.deliver().finally(() => clearTimeout(timer));
  }

  private deliver(): Promise<void> {
    this.wholeWriteAt = 0;
    return this.scheduler.deliver();
  }

  private plan(): void {
    const { scheduler, players } = this;
    if (players.hasNewLookups) scheduler.readSoon();
    const { writeEveryMs } = this.client.settings;
    const hasNews = this.hasEarned || this.writer.hasNews;
    if (hasNews) this.oldest.waiting = Math.min(this.oldest.waiting, performance.now());
    if (hasNews) scheduler.writeWithin(writeEveryMs);
    else if (this.writer.isDeferred || this.timers.mayHaveChanged) scheduler.writeWithin(this.unhurriedMs);
    // A zone goes even with nothing to write, to learn whether it is still the one that runs.
    if (this.zoneWriter) scheduler.writeWithin(this.wholeWriteAt - performance.now());
    scheduler.check();
  }

  private get actionWhileDown(): string {
    return this.writer.replaced
      ? 'nothing more is written, so close this world'
      : 'writes are kept and retried, and joins with no level wait';
  }

  private get unhurriedMs(): number {
    const { writeEveryMs } = this.client.settings;
    return Math.max(writeEveryMs, Math.min(writeEveryMs * UNHURRIED.factor, UNHURRIED.ms));
  }

  private async round(withWrites: boolean): Promise<void> {
    const { writer, zoneWriter, scheduler, oldest } = this;
    if (!withWrites) return writer.read();
    oldest.unconfirmed = Math.min(oldest.unconfirmed, oldest.waiting);
    oldest.waiting = Infinity;
    if (zoneWriter) await this.writeFor(zoneWriter);
    else await writer.write().finally(() => writer.replaced && scheduler.stop(writer.replaced));
    if (!writer.isDeferred) oldest.unconfirmed = Infinity;
  }

  private async writeFor(zoneWriter: ZoneWriter): Promise<void> {
    const isWhole = performance.now() >= this.wholeWriteAt;
    if (isWhole) this.wholeWriteAt = performance.now() + this.unhurriedMs;
    try {
      await this.writer.writeFor(zoneWriter, isWhole);
    } catch (error) {
      this.wholeWriteAt = 0;
      throw error;
    }
  }
}
