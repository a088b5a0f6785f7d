/** The connections to one database, lent to one action at a time, in the order asked. */
import type { Address } from '../../content/load/store-address.ts';
import { connectionsTo, kyselyOn, prepare } from './connect.ts';
import type { Connection } from './connection.ts';
import { isLocked } from './locks.ts';
import type { Database } from './tables.ts';

export type Action<Result> = (db: Database) => Promise<Result>;

interface Slot {
  connection: Connection;
  db: Database;
}

export class ConnectionPool {
  private readonly kind: Address['kind'];
  private readonly slots: Slot[];
  private readonly free: Slot[];
  private readonly waiting: { resolve(slot: Slot): void; reject(error: unknown): void }[] = [];
  private prepared: Promise<void> | null = null;
  private isClosed = false;

  constructor(address: Address) {
    this.kind = address.kind;
    this.slots = connectionsTo(address).map((connection) => ({ connection, db: kyselyOn(connection, address.kind) }));
    this.free = [...this.slots];
  }

  /** With the tables made and up to date. */
  async use<Result>(action: Action<Result>): Promise<Result> {
    try {
      await (this.prepared ??= this.useAsItIs((db) => prepare(db, this.kind)).catch((error: unknown) => {
        this.prepared = null;
        throw error;
      }));
      return await this.useAsItIs(action);
    } catch (error) {
      // The server that comes back may hold another database.
      if (this.kind === 'postgres' && !isLocked(error)) this.prepared = null;
      throw error;
    }
  }

  async useAsItIs<Result>(action: Action<Result>): Promise<Result> {
    // The last that was used, so that the others stay closed unless they are needed.
    const slot =
      this.free.pop() ?? (await new Promise<Slot>((resolve, reject) => this.waiting.push({ resolve, reject })));
    try {
      if (this.isClosed) throw new Error('it is closed');
      await slot.connection.open().catch((error: unknown) => {
        // Each would otherwise wait out a timeout of its own, in turn.
        for (const waiter of this.waiting.splice(0)) waiter.reject(error);
        throw error;
      });
      return await action(slot.db);
    } finally {
      const next = this.waiting.shift();
      if (next) next.resolve(slot);
      else this.free.push(slot);
    }
  }

  dropSilent(ms: number): void {
    for (const { connection } of this.slots) connection.dropIfSilent(ms);
  }

  /** An action that is under way fails. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.slots.map(({ connection }) => connection.close()));
  }
}
