/** Connections to either kind of database, and Kysely on top of one. */
import {
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
  sql,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import type { Address } from '../../content/load/store-address.ts';
import type { Connection } from './connection.ts';
import { FORMAT_VERSION, migrate, readVersion } from './migrations.ts';
import { type Backend, PostgresConnection } from './postgres.ts';
import { SqliteConnection } from './sqlite.ts';
import type { Database, Tables } from './tables.ts';

const POSTGRES_CONNECTIONS = 4;

/** All that one database is given, however many worlds use it. None is open yet. */
export function connectionsTo({ kind, target }: Address): Connection[] {
  if (kind === 'sqlite') return [new SqliteConnection(target)];
  const orphans = new Set<Backend>();
  return Array.from({ length: POSTGRES_CONNECTIONS }, () => new PostgresConnection(target, orphans));
}

export function kyselyOn(connection: Connection, kind: Address['kind']): Database {
  const nothing = async (): Promise<void> => {};
  const adapted: DatabaseConnection = {
    executeQuery: (query) => connection.query(query.sql, query.parameters) as Promise<QueryResult<never>>,
    streamQuery() {
      throw new Error('The store does not stream');
    },
  };
  const driver: Driver = {
    init: nothing,
    acquireConnection: async () => adapted,
    beginTransaction: () => connection.begin(),
    commitTransaction: () => connection.end('commit'),
    rollbackTransaction: () => connection.end('rollback'),
    releaseConnection: nothing,
    destroy: nothing,
  };
  const [Adapter, Compiler, Introspector] =
    kind === 'sqlite'
      ? [SqliteAdapter, SqliteQueryCompiler, SqliteIntrospector]
      : [PostgresAdapter, PostgresQueryCompiler, PostgresIntrospector];
  return new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new Adapter(),
      createQueryCompiler: () => new Compiler(),
      createIntrospector: (db) => new Introspector(db),
    },
  });
}

/** Creates the tables or brings them up to date. */
export async function prepare(db: Database, kind: Address['kind']): Promise<void> {
  if (kind === 'postgres') await checkEncoding(db);
  if ((await readVersion(db, kind)) < FORMAT_VERSION) await migrate(db, kind);
  // Only now, since this changes the file. Readers and the writer then do not block each other.
  if (kind === 'sqlite') await sql`pragma journal_mode = wal`.execute(db);
}

/** In any other, one player whose name it cannot hold would fail every batch, for everyone. */
async function checkEncoding(db: Database): Promise<void> {
  const [{ server_encoding: name }] = (await sql<{ server_encoding: string }>`show server_encoding`.execute(db)).rows;
  if (name !== 'UTF8' && name !== 'SQL_ASCII') throw new Error(`its encoding is ${name}. Use a database in UTF8.`);
}
