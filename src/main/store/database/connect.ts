/** Opening a database, on the store's worker. */
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';
import { CompiledQuery, type Dialect, Kysely, PostgresDialect, sql, SqliteDialect } from 'kysely';
import { openLibsql } from '../../threads/libsql.ts';
import type { Address } from '../address.ts';
import { FORMAT_VERSION, migrate, readVersion } from './migrations.ts';
import type { Database, Tables } from './tables.ts';

/** How long SQLite waits for another process's lock, and how many such waits opening is worth. */
const BUSY_MS = 1000;
const OPENING_TRIES = 10;
const CONNECT_MS = 10_000;
const QUERY_MS = 30_000;

/** Connects, creating the tables or bringing them up to date. The caller destroys what it returns. */
export async function openDatabase(address: Address): Promise<Database> {
  const db = await connect(address);
  try {
    if (address.kind === 'postgres') await checkEncoding(db);
    await whileBusy(async () => {
      if ((await readVersion(db, address.kind)) < FORMAT_VERSION) await migrate(db, address.kind);
      // Only now, since this changes the file. Readers and the writer then do not block each other.
      if (address.kind === 'sqlite') await sql`pragma journal_mode = wal`.execute(db);
    });
    // A commit has reached the disk before it returns.
    if (address.kind === 'sqlite') await sql`pragma synchronous = full`.execute(db);
    return db;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

/** Reads without creating or migrating, so `read` must cope with every older format. Null if there are no tables. */
export async function peek<Result>(address: Address, read: (db: Database) => Promise<Result>): Promise<Result | null> {
  if (address.kind === 'sqlite' && !existsSync(address.target)) return null;
  const db = await connect(address);
  try {
    return await whileBusy(async () => ((await readVersion(db, address.kind)) === 0 ? null : read(db)));
  } finally {
    await db.destroy();
  }
}

/** In any other, one player whose name it cannot hold would fail every batch, for everyone. */
async function checkEncoding(db: Database): Promise<void> {
  const [{ server_encoding: name }] = (await sql<{ server_encoding: string }>`show server_encoding`.execute(db)).rows;
  if (name !== 'UTF8' && name !== 'SQL_ASCII') throw new Error(`its encoding is ${name}. Use a database in UTF8.`);
}

async function whileBusy<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === OPENING_TRIES || !String(error).includes('database is locked')) throw error;
      await sleep(20 * tries);
    }
  }
}

async function connect({ kind, target }: Address): Promise<Database> {
  return new Kysely<Tables>({ dialect: kind === 'sqlite' ? sqlite(target) : await postgres(target) });
}

function sqlite(path: string): Dialect {
  if (!existsSync(dirname(path))) throw new Error('its folder does not exist');
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
  const { latch } = workerData as { latch: Int32Array };
  const dialect = new SqliteDialect({ database: openLibsql(path, BUSY_MS, latch) });
  const driver = dialect.createDriver();
  // A plain `begin` that reads and then writes fails at once if another process has written in between.
  driver.beginTransaction = async (connection) => {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  };
  return Object.assign(dialect, { createDriver: () => driver });
}

async function postgres(connectionString: string): Promise<Dialect> {
  const { default: pg } = await import('pg').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new Error('PostgreSQL needs the package pg. Install it with: npm install pg');
  });
  const pool = new pg.Pool({
    connectionString,
    fallback_application_name: 'teeming',
    max: 1,
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: QUERY_MS,
  });
  // The query in hand rejects as well, and an idle connection that is lost has cost nothing.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  return new PostgresDialect({ pool });
}
