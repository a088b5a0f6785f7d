/** Numbers a world's writes, and knows at any moment which of them the database may lack. */
import type { DatabaseClient } from '../../database/client.ts';
import type { Changes, Version, ZoneChanges } from '../../database/protocol.ts';
import type { ZoneWriter } from '../../database/zone-writer.ts';
import type { WorldInternals } from '../../tick/internals.ts';
import type { PayoutLedger } from './payouts.ts';
import type { PlayerLedger } from './players.ts';
import type { Resumed } from './resume.ts';
import type { Stamp } from './stamp.ts';
import type { TimerLedger } from './timers.ts';

/** A name that is not given back only makes the next to open it wait a little. */
const RELEASE_MS = 2000;

export class Writer {
  readonly payouts: PayoutLedger;
  writes = 0;
  /** Whether changes wait in the database for a locked row. Any write tries them again. */
  isDeferred = false;
  /** Set once another run has taken the world's name. */
  replaced: Error | null = null;
  private readonly internals: WorldInternals;
  private readonly client: DatabaseClient;
  private readonly players: PlayerLedger;
  private readonly timers: TimerLedger;
  private readonly run: string;
  private readonly history: string;
  private confirmed: Version;
  private sealed: Changes | null = null;
  /** The writes that the last two snapshots follow. The last may not have reached its file. */
  private savedAfter: [number, number];
  private wasSaved = false;

  constructor(
    internals: WorldInternals,
    { client, players, payouts, timers, run, history, version, savedAfter }: Resumed,
  ) {
    this.internals = internals;
    this.client = client;
    this.players = players;
    this.payouts = payouts;
    this.timers = timers;
    this.run = run;
    this.history = history;
    this.confirmed = version;
    this.savedAfter = [savedAfter, savedAfter];
  }

  get hasNews(): boolean {
    return this.players.open.size > 0 || this.payouts.open.size > 0 || this.timers.hasNews;
  }

  /** Call it between ticks. */
  stamp(): Stamp {
    const { internals, players, payouts, confirmed, sealed } = this;
    this.wasSaved = true;
    this.savedAfter = [this.savedAfter[1], confirmed.number];
    const open = { players: players.open, payouts: payouts.open };
    const unwritten = (sealed ? [sealed, open] : [open]).map((changes, i) => ({
      after: i === 0 ? confirmed : sealed!.version,
      players: [...changes.players],
      payouts: structuredClone([...changes.payouts]),
    }));
    return {
      history: this.history,
      unwritten,
      ...this.timers.stamp(),
      ...payouts.stamp(internals.sim, internals.inputs),
    };
  }

  async read(): Promise<void> {
    const lookups = this.players.unanswered();
    if (lookups.length === 0) return;
    const rows = await this.client.call((calls) => calls.readPlayers(lookups.map(({ player }) => player)));
    this.players.answer(lookups, rows);
  }

  /** First the write that failed, if one did, and then all since. */
  async write(): Promise<void> {
    if (this.sealed) await this.send();
    await this.betweenTicks(() => {
      const changes = this.seal();
      const isEmpty = changes.players.size === 0 && changes.payouts.size === 0 && !changes.timers;
      if (isEmpty && !this.isDeferred) this.sealed = null;
    });
    await this.send();
  }

  /** A zone's writes may all be repeated, so one that fails is merged into the next. */
  async writeFor(zoneWriter: ZoneWriter, isWhole: boolean): Promise<void> {
    await this.read();
    const [zone, changes] = await this.betweenTicks((): [ZoneChanges, Changes] => [
      zoneWriter.take(isWhole),
      this.seal(),
    ]);
    try {
      zoneWriter.wrote(zone, await this.client.call((calls) => calls.writeZone(zone, changes)));
      this.writes++;
    } catch (error) {
      if (changes.timers) this.timers.startAgain();
      for (const [page, bits] of changes.payouts) this.payouts.add(page, bits);
      zoneWriter.failed(zone);
      throw error;
    } finally {
      this.confirmed = changes.version;
      this.sealed = null;
    }
  }

  async release(): Promise<void> {
    const released = this.client
      .call((calls) => calls.release(this.run, this.wasSaved))
      .catch((err: Error) => {
        const message = `The world's name was not given back, so the next to open it may wait: ${err.message}`;
        this.internals.sim.logger.warn('storeRelease', message, { err });
      });
    await this.client.waitInQueue(RELEASE_MS, released);
  }

  private seal(): Changes {
    return (this.sealed = {
      version: { run: this.run, number: this.confirmed.number + 1 },
      levels: this.internals.sim.options.levels,
      players: this.players.seal(),
      payouts: this.payouts.seal(),
      oldestNeeded: this.savedAfter[0],
      timers: this.timers.take(),
    });
  }

  private async send(): Promise<void> {
    await this.read();
    const changes = this.sealed;
    if (!changes) return;
    const outcome = await this.client.call((calls) => calls.write(changes));
    if (outcome === 'replaced') {
      const { world, address } = this.client.settings;
      const name = JSON.stringify(world);
      this.replaced = new Error(
        `The store ${address.label} has given the world ${name} to another process, since this one did not answer`,
      );
      throw this.replaced;
    }
    if (outcome === 'deferred' && !this.isDeferred) {
      const message = "Another program has locked a player's row. Its changes wait in the database until it is free";
      this.internals.sim.logger.warn('storeLocked', message);
    }
    this.isDeferred = outcome === 'deferred';
    this.confirmed = changes.version;
    this.sealed = null;
    this.players.confirm();
    this.writes++;
  }

  /** Whole ticks, so that a kill's XP and its timer are written together. A world that has failed has no more. */
  private betweenTicks<Result>(take: () => Result): Promise<Result> {
    return this.internals.betweenTicks(take).catch(take);
  }
}
