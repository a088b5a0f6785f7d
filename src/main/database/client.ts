/** One world's end of the database thread. */
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import { printable } from '../../shared/base/text.ts';
import type { StoreSettings } from '../content/load/store-address.ts';
import type { WorldLogger } from '../logging/logger.ts';
import { comesWithin } from './patience.ts';
import { type DatabaseThread, databaseThread } from './thread.ts';
import type { Calls } from './worker/entry.ts';

/** The longest that a world which is closing first waits on a connection that says nothing. */
const MAX_SILENCE_MS = 2000;

interface Channel {
  thread: DatabaseThread;
  port: MessagePort;
  calls: Calls;
}

/** A thread that dies is replaced at the next call. It keeps the process alive only while a call is in hand. */
export class DatabaseClient {
  readonly settings: StoreSettings;
  /** For the trouble that fails no call. It is set once the world has a logger. */
  logger: WorldLogger | null = null;
  private channel: Channel | null = null;
  /** How to fail each call in hand. Comlink would leave them unsettled if the thread died. */
  private readonly inHand = new Set<(error: Error) => void>();
  private hurrying: NodeJS.Timeout | undefined;
  private closing: Promise<void> | null = null;

  constructor(settings: StoreSettings) {
    this.settings = settings;
  }

  get isClosed(): boolean {
    return this.closing !== null;
  }

  /** A failure names the database, and never its password. */
  async call<Result>(action: (calls: Calls) => Promise<Result>): Promise<Result> {
    if (this.closing) throw new Error('The store is closed');
    const { thread, calls } = (this.channel ??= this.connect());
    let fail!: (error: Error) => void;
    thread.hold();
    try {
      const result = await new Promise<Result>((resolve, reject) => {
        this.inHand.add((fail = reject));
        action(calls).then(resolve, reject);
      });
      thread.answers++;
      return result;
    } catch (error) {
      throw new Error(
        printable(`The store ${this.settings.address.label} cannot be used: ${(error as Error).message}`),
      );
    } finally {
      this.inHand.delete(fail);
      thread.release();
    }
  }

  /**
   * Waits for a call until the thread has answered nobody for `ms`, or for `closeTimeoutMs` at most. When many worlds
   * close together, a call may be far back in the queue.
   */
  async waitInQueue(ms: number, call: Promise<unknown>): Promise<void> {
    for (let waited = 0; waited < this.settings.closeTimeoutMs; waited += ms) {
      const before = this.channel?.thread.answers;
      if ((await comesWithin(ms, call)) || this.channel?.thread.answers === before) return;
    }
  }

  /** Takes the answers that have come. A host that ticks inline in a tight loop never lets the event loop do it. */
  poll(): void {
    if (this.inHand.size === 0 || !this.channel) return;
    const { port } = this.channel;
    for (let next; (next = receiveMessageOnPort(port));) port.emit('message', next.message);
  }

  /** Until `work` settles, silent connections are replaced soon enough for a new one to finish in `closeTimeoutMs`. */
  hurry(work: Promise<void>): void {
    if (this.hurrying) return;
    const firstMs = Math.min(MAX_SILENCE_MS, this.settings.closeTimeoutMs / 4);
    const watch = (ms: number): void => {
      const isWaiting = this.inHand.size > 0;
      if (isWaiting) void this.channel?.calls.dropSilent(ms);
      // Doubling, so that a server which is only slow gets its time in the end.
      this.hurrying = (
        isWaiting ? setTimeout(watch, ms + firstMs / 4, ms * 2) : setTimeout(watch, firstMs / 4, ms)
      ).unref();
    };
    this.hurrying = setTimeout(watch, firstMs / 4, firstMs).unref();
    const stop = (): void => {
      clearTimeout(this.hurrying);
      this.hurrying = undefined;
    };
    work.then(stop, stop);
  }

  /** A call in hand is abandoned. */
  close(): Promise<void> {
    return (this.closing ??= this.disconnect());
  }

  private connect(): Channel {
    const thread = databaseThread();
    const port = thread.connect({
      address: this.settings.address,
      world: this.settings.world,
      onDeath: (reason) => {
        this.channel = null;
        if (this.inHand.size === 0) this.logLoss(reason.message);
        for (const fail of this.inHand) fail(reason);
      },
      onNotice: (notice) => (notice.type === 'lockWait' ? this.logWait(notice.waitedMs) : this.logLoss(notice.reason)),
    });
    const calls = wrap(port as unknown as Endpoint) as unknown as Calls;
    port.unref();
    return { thread, port, calls };
  }

  private logLoss(reason: string): void {
    const message = `A connection to the store ${this.settings.address.label} was lost, and is made again: ${reason}`;
    this.logger?.warn('storeReconnect', message);
  }

  private logWait(waitedMs: number): void {
    const message = `Another program kept the store ${this.settings.address.label} locked for ${Math.round(waitedMs)} ms`;
    this.logger?.warn('storeLocked', message, { waitedMs }, 'lockWait');
  }

  private async disconnect(): Promise<void> {
    if (!this.channel) return;
    const { thread, port } = this.channel;
    await this.call((calls) => calls.close()).catch(() => {});
    for (const fail of this.inHand) fail(new Error('it is closed'));
    await thread.disconnect(port);
  }
}
