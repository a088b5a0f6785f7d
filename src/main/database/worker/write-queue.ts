/** Commits the writes that are waiting, of whichever worlds, in one transaction. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Action, ConnectionPool } from './pool.ts';

/** Transactions start at least this far apart, so that writes gather even where a commit is quick. */
const GATHER_MS = 5;
/** When this many writes fail with none committed, the trouble is the database's, and those that wait are told. */
const MAX_FAILURES = 10;

export interface Write {
  /** It is run again if its transaction is rolled back for the sake of another write. */
  action: Action<unknown>;
  /** `isAtFault` if its own action threw. */
  reject(error: unknown, isAtFault: boolean): void;
  resolve(result: unknown): void;
}

export class WriteQueue {
  private readonly pool: ConnectionPool;
  private readonly maxGroup: number;
  private waiting: Write[] = [];
  private isDraining = false;
  private startedAt = -Infinity;
  private failures = 0;

  constructor(pool: ConnectionPool, maxGroup: number) {
    this.pool = pool;
    this.maxGroup = maxGroup;
  }

  add(write: Write): void {
    this.waiting.push(write);
    if (!this.isDraining) void this.drain();
  }

  private async drain(): Promise<void> {
    this.isDraining = true;
    while (this.waiting.length > 0) {
      const pauseMs = this.startedAt + GATHER_MS - performance.now();
      if (pauseMs > 0 && this.waiting.length < this.maxGroup) await sleep(pauseMs);
      this.startedAt = performance.now();
      await this.commit(this.waiting.splice(0, this.maxGroup));
    }
    this.isDraining = false;
  }

  private async commit(group: Write[]): Promise<void> {
    const results: unknown[] = [];
    let hasBegun = false;
    try {
      await this.pool.use((db) =>
        db.transaction().execute(async (transaction) => {
          hasBegun = true;
          for (const { action } of group) results.push(await action(transaction));
        }),
      );
    } catch (error) {
      if (!hasBegun) return this.rejectAll(group, error);
      const at = results.length;
      // The commit failed, and may yet have worked. Each world finds out alone.
      if (at === group.length) return group.forEach((write) => write.reject(error, true));
      group[at].reject(error, true);
      this.waiting = [...group.slice(at + 1), ...this.waiting];
      if (at > 0) await this.commit(group.slice(0, at));
      else if (this.maxGroup > 1 && ++this.failures >= MAX_FAILURES) this.rejectAll([], error);
      return;
    }
    this.failures = 0;
    group.forEach((write, i) => write.resolve(results[i]));
  }

  private rejectAll(group: Write[], error: unknown): void {
    this.failures = 0;
    for (const write of [...group, ...this.waiting.splice(0)]) write.reject(error, false);
  }
}
