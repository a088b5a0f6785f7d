/** One connection to PostgreSQL, with timeouts at both of its ends. */
import { Socket } from 'node:net';
import type { QueryResult } from 'kysely';
import type { Client, QueryResult as PgResult } from 'pg';
import type { Connection } from './connection.ts';
import { SET_LOCK_TIMEOUT } from './locks.ts';
import { notify } from './notices.ts';

/** A connection that carries nothing for this long is dropped. The server gives up on a statement before that. */
const SILENT_MS = 10_000;
const GOODBYE_MS = 500;

/** The settings are local, since a pooler such as PgBouncer refuses them at login and shares sessions. */
const BEGIN = `begin;
  ${SET_LOCK_TIMEOUT};
  set local statement_timeout = '8s';
  set local idle_in_transaction_session_timeout = '15s';
  select pg_backend_pid() as pid, extract(epoch from now())::text as began`;

/** Behind a pooler, the backend is ours only for the one transaction. */
const TERMINATE = `select pg_terminate_backend(pid) from pg_stat_activity
  where pid = $1 and pid <> pg_backend_pid() and usename = current_user
  and (extract(epoch from xact_start)::text = $2 or ($3 and extract(epoch from backend_start) <= $2::numeric))`;

/** The server's end of a connection, as of its last transaction. */
export interface Backend {
  pid: number;
  began: string;
  isDirect: boolean;
}

interface Session {
  client: Client;
  socket: Socket;
  backend: Backend | null;
  isBusy: boolean;
  isInTransaction: boolean;
}

export class PostgresConnection implements Connection {
  private readonly url: string;
  /** Backends that may not know that they were dropped, and still hold locks. The next connection ends them. */
  private readonly orphans: Set<Backend>;
  private session: Session | null = null;

  constructor(url: string, orphans: Set<Backend>) {
    this.url = url;
    this.orphans = orphans;
  }

  async open(): Promise<void> {
    if (!this.session || this.session.socket.destroyed) await this.connect();
    for (const orphan of this.orphans) {
      // If that is not allowed, the server's own timeout ends it.
      await this.send(TERMINATE, [orphan.pid, orphan.began, orphan.isDirect]).catch(() => {});
      if (this.session) this.orphans.delete(orphan);
    }
  }

  async query(sql: string, values: readonly unknown[]): Promise<QueryResult<unknown>> {
    if (this.session?.isInTransaction) {
      const { rows, rowCount } = await this.send(sql, values);
      return { rows: rows ?? [], numAffectedRows: BigInt(rowCount ?? 0) };
    }
    // Only a transaction has the timeouts.
    await this.begin();
    const result = await this.query(sql, values).catch(async (error: unknown) => {
      await this.end('rollback');
      throw error;
    });
    await this.end('commit');
    return result;
  }

  async begin(): Promise<void> {
    const session = this.session!;
    const results = (await this.send(BEGIN).catch((error: unknown) => {
      this.drop(session);
      throw error;
    })) as unknown as PgResult<Backend>[];
    const [{ pid, began }] = results.at(-1)!.rows;
    session.backend = { pid, began, isDirect: pid === (session.client as { processID?: number }).processID };
    session.isInTransaction = true;
  }

  async end(how: 'commit' | 'rollback'): Promise<void> {
    const { session } = this;
    try {
      const { command } = await this.send(how);
      if (command !== how.toUpperCase()) throw new Error('its transaction was rolled back');
      session!.isInTransaction = false;
    } catch (error) {
      this.drop(session);
      // The error that led to a rollback says more.
      if (how === 'commit') throw error;
    }
  }

  dropIfSilent(ms: number): void {
    const { session } = this;
    if (!session) return;
    const { bytesRead } = session.socket;
    setTimeout(() => session.socket.bytesRead === bytesRead && this.drop(session), ms).unref();
  }

  async close(): Promise<void> {
    const { session } = this;
    if (!session) return;
    this.session = null;
    const timer = setTimeout(() => session.socket.destroy(), GOODBYE_MS);
    await session.client.end();
    clearTimeout(timer);
  }

  private async connect(): Promise<void> {
    const { default: pg } = await import('pg').catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
      throw new Error('PostgreSQL needs the package pg. Install it with: npm install pg');
    });
    const socket = new Socket();
    const client = new pg.Client({
      connectionString: this.url,
      fallback_application_name: 'teeming',
      stream: () => socket,
    });
    const session: Session = (this.session = { client, socket, backend: null, isBusy: true, isInTransaction: false });
    client.on('error', (error) => {
      // A query in hand rejects as well.
      if (this.session === session && !session.isBusy)
        notify({ type: 'connectionLost', target: this.url, reason: error.message });
      this.drop(session);
    });
    socket.setTimeout(SILENT_MS, () => {
      if (session.isBusy || session.isInTransaction || this.session !== session) this.drop(session);
      else void this.close();
    });
    await client.connect().catch((error: unknown) => {
      this.drop(session);
      throw error;
    });
    session.isBusy = false;
  }

  private async send(sql: string, values: readonly unknown[] = []): Promise<PgResult> {
    const { session } = this;
    if (!session) throw new Error('its connection was lost');
    session.isBusy = true;
    return session.client.query(sql, [...values]).finally(() => (session.isBusy = false));
  }

  private drop(session: Session | null): void {
    if (!session || this.session !== session) return;
    this.session = null;
    if (session.backend) this.orphans.add(session.backend);
    session.socket.destroy(new Error('it does not answer'));
  }
}
