import type { QueryResult } from 'kysely';

/** It has one user at a time, and never waits long for a lock: see `whileLocked`. */
export interface Connection {
  /** Connects, unless it is connected. Nothing else does, so a transaction cannot go on over a new connection. */
  open(): Promise<void>;
  query(sql: string, values: readonly unknown[]): Promise<QueryResult<unknown>>;
  begin(): Promise<void>;
  end(how: 'commit' | 'rollback'): Promise<void>;
  /** Drops it, failing any query in hand, if the server says nothing in the next `ms`. */
  dropIfSilent(ms: number): void;
  close(): Promise<void>;
}
