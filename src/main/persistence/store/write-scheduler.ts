/** Decides when to go to the database, and goes again until it works. One round is under way at a time. */

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 2000;

interface Waiter {
  resolve(): void;
  reject(error: Error): void;
}

export interface WriteCallbacks {
  /** Fetches what has been asked for and, if told to, writes all that has changed. */
  round(withWrites: boolean): Promise<void>;
  /** The first failure after a success, and one that ends all retries. */
  wentDown(error: Error): void;
  /** The first success after a failure. */
  cameBack(downMs: number): void;
}

export class WriteScheduler {
  /** Why the last round failed, until one works. */
  error: Error | null = null;
  private readonly callbacks: WriteCallbacks;
  private readAt = Infinity;
  private writeAt = Infinity;
  private downSince = 0;
  private retryAt = 0;
  private retryMs = 0;
  private waiters: Waiter[] = [];
  private underWay: Waiter[] | null = null;
  private timer: NodeJS.Timeout | undefined;
  private timerAt = Infinity;
  private stoppedBy: Error | null = null;

  constructor(callbacks: WriteCallbacks) {
    this.callbacks = callbacks;
  }

  get owesWrites(): boolean {
    return this.writeAt !== Infinity;
  }

  /** Once the host's code has run to its end, so that many joins share one query. */
  readSoon(): void {
    if (this.readAt === 0) return;
    this.readAt = 0;
    queueMicrotask(() => this.check());
  }

  writeWithin(ms: number): void {
    this.writeAt = Math.min(this.writeAt, performance.now() + ms);
  }

  /** Resolves when a whole round that starts after this call has worked. */
  deliver(): Promise<void> {
    if (this.stoppedBy) return Promise.reject(this.stoppedBy);
    return new Promise((resolve, reject) => {
      this.waiters.push({ resolve, reject });
      this.writeAt = 0;
      this.check();
    });
  }

  /** Starts a round if one is due, or sets the timer. Ticks call it too, since they may never let a timer fire. */
  check(): void {
    const dueAt = Math.max(this.retryAt, Math.min(this.readAt, this.writeAt));
    if (this.underWay || this.stoppedBy || dueAt === Infinity) return;
    const now = performance.now();
    if (dueAt <= now) return void this.go(this.writeAt <= now);
    if (dueAt !== this.timerAt) this.setTimer(dueAt);
    if (this.waiters.length > 0) this.timer!.ref();
  }

  stop(error: Error): void {
    this.stoppedBy ??= error;
    this.setTimer(Infinity);
    for (const waiter of [...(this.underWay ?? []), ...this.waiters]) waiter.reject(error);
  }

  private setTimer(at: number): void {
    clearTimeout(this.timer);
    this.timerAt = at;
    if (at === Infinity) return;
    const ring = (): void => {
      this.timerAt = Infinity;
      this.check();
    };
    this.timer = setTimeout(ring, Math.max(1, at - performance.now())).unref();
  }

  private async go(withWrites: boolean): Promise<void> {
    const waiters = (this.underWay = this.waiters.splice(0));
    this.setTimer(Infinity);
    this.readAt = Infinity;
    if (withWrites) this.writeAt = Infinity;
    try {
      await this.callbacks.round(withWrites);
      if (this.error) this.callbacks.cameBack(performance.now() - this.downSince);
      this.error = null;
      this.retryMs = 0;
      for (const waiter of waiters) waiter.resolve();
    } catch (error) {
      if (!this.error) this.downSince = performance.now();
      if (!this.error || error === this.stoppedBy) this.callbacks.wentDown(error as Error);
      this.error = error as Error;
      this.retryMs = Math.min(this.retryMs * 2 || FIRST_RETRY_MS, MAX_RETRY_MS);
      this.retryAt = performance.now() + this.retryMs;
      this.writeAt = 0;
      this.waiters = [...waiters, ...this.waiters];
    }
    this.underWay = null;
    this.check();
  }
}
