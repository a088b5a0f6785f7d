/** One world's use of a database, whose connections and transactions it shares with the other worlds there. */
import { existsSync } from 'node:fs';
import { type Address, IN_MEMORY } from '../../content/load/store-address.ts';
import { whileLocked } from './locks.ts';
import { readVersion } from './migrations.ts';
import { notify } from './notices.ts';
import { type Action, ConnectionPool } from './pool.ts';
import { WriteQueue } from './write-queue.ts';

/** Few enough that a join's read does not wait long behind them. */
const WRITES_PER_TRANSACTION = 200;
/** How long a call waits for another program's lock: one that a running world will make again, and any other. */
export const BRIEF_MS = 500;
export const PATIENT_MS = 10_000;

interface Shared {
  pool: ConnectionPool;
  together: WriteQueue;
  /** For worlds whose last write failed, so that they do not roll back the others' again. */
  alone: WriteQueue;
  clients: number;
}

const databases = new Map<unknown, Shared>();

export class Client {
  private readonly address: Address;
  private readonly world: string;
  private readonly key: unknown;
  private readonly shared: Shared;
  private queue: Promise<unknown> = Promise.resolve();
  private isAtFault = false;
  private isClosed = false;

  constructor(address: Address, world: string) {
    this.world = world;
    this.address = address;
    this.key = address.target === IN_MEMORY ? this : address.target;
    if (!databases.has(this.key)) {
      const pool = new ConnectionPool(address);
      const [together, alone] = [new WriteQueue(pool, WRITES_PER_TRANSACTION), new WriteQueue(pool, 1)];
      databases.set(this.key, { pool, together, alone, clients: 0 });
    }
    this.shared = databases.get(this.key)!;
    this.shared.clients++;
  }

  /** The action is run again for as long as it meets a lock, so it makes one transaction at most. */
  use<Result>(action: Action<Result>, patienceMs = PATIENT_MS): Promise<Result> {
    return this.call(patienceMs, () => this.shared.pool.use(action));
  }

  /** The action is given a transaction, which other worlds' writes may share. It may be rolled back and run again. */
  write<Result>(action: Action<Result>, patienceMs = BRIEF_MS): Promise<Result> {
    const attempt = (): Promise<Result> =>
      new Promise((resolve, reject) => {
        this.shared[this.isAtFault ? 'alone' : 'together'].add({
          action: (db) => (this.isClosed ? Promise.resolve() : action(db)),
          resolve: (result) => {
            this.isAtFault = false;
            resolve(result as Result);
          },
          reject: (error, isAtFault) => {
            this.isAtFault ||= isAtFault;
            reject(error);
          },
        });
      });
    return this.call(patienceMs, attempt);
  }

  /** Reads without creating or migrating, so `read` must cope with every older format. Null if there are no tables. */
  async peek<Result>(read: Action<Result>): Promise<Result | null> {
    const { kind, target } = this.address;
    if (kind === 'sqlite' && !existsSync(target)) return null;
    const action: Action<Result | null> = async (db) => ((await readVersion(db, kind)) === 0 ? null : read(db));
    return this.call(PATIENT_MS, () => this.shared.pool.useAsItIs(action));
  }

  dropSilent(ms: number): void {
    this.shared.pool.dropSilent(ms);
  }

  /** Calls that have not begun never do. */
  async close(): Promise<void> {
    this.isClosed = true;
    if (--this.shared.clients > 0) return;
    databases.delete(this.key);
    await this.shared.pool.close();
  }

  /** A world's calls run one at a time, but one that is waiting for a lock lets the next go by. */
  private call<Result>(patienceMs: number, attempt: () => Promise<Result>): Promise<Result> {
    const onWait = (waitedMs: number): void =>
      notify({ type: 'lockWait', target: this.address.target, world: this.world, waitedMs });
    return whileLocked(patienceMs, onWait, () => {
      const result = this.queue.then(() => (this.isClosed ? Promise.reject(new Error('it is closed')) : attempt()));
      this.queue = result.catch(() => {});
      return result;
    }).catch(rethrowPlain);
  }
}

/** Comlink copies only an error's message, and one for several addresses of a host has none. */
function rethrowPlain(error: Error): never {
  throw error instanceof AggregateError ? (error.errors as Error[])[0] : error;
}
