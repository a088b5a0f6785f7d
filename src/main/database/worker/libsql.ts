/** One SQLite file, open in libsql, without the ways in which that differs from other drivers. */
import type { QueryResult } from 'kysely';
import Sqlite from 'libsql';

/**
 * These take a lock. A prepared statement that gives up is never reset, and until it is collected no transaction
 * can commit; `exec` leaves nothing behind.
 */
export const LOCKING = /^(begin|commit|pragma journal_mode)\b/;

export class SqliteFile {
  private readonly db: Sqlite.Database;
  private encoding: string | undefined;

  constructor(path: string) {
    this.db = new Sqlite(path);
    // To wait here for one file's lock would stall every other file.
    this.db.exec('pragma busy_timeout = 0');
  }

  run(sql: string, values: unknown[]): QueryResult<unknown> {
    const { db } = this;
    // Some errors, such as a full disk, have rolled back already.
    if (sql === 'rollback' && !db.inTransaction) return { rows: [] };
    if (LOCKING.test(sql)) return (db.exec(sql), { rows: [] });
    const statement = db.prepare(sql);
    if (!statement.reader) return { rows: [], numAffectedRows: BigInt(statement.run(values).changes) };
    return {
      rows: sql.startsWith('select ') && this.holdsUtf8() ? select(db, sql, statement, values) : statement.all(values),
    };
  }

  /** The file stays open until the statements that were prepared on it are collected. */
  close(): void {
    this.db.close();
  }

  private holdsUtf8(): boolean {
    this.encoding ??= (this.db.prepare('pragma encoding').all() as { encoding: string }[])[0].encoding;
    return this.encoding === 'UTF-8';
  }
}

/** Text that is not UTF-8, as from a spreadsheet's export, would abort the process. So text comes out in hexadecimal. */
function select(db: Sqlite.Database, sql: string, statement: Sqlite.Statement, values: unknown[]): unknown[] {
  const names = statement.columns().map(({ name }) => `"${name.replaceAll('"', '""')}"`);
  const cells = names.map((name) => `iif(typeof(${name}) = 'text', hex(${name}), ${name}) as ${name}`);
  const rows = db.prepare(`select ${cells.join(', ')} from (${sql})`).all(values) as Record<string, unknown>[];
  for (const row of rows) {
    for (const [name, cell] of Object.entries(row)) {
      if (typeof cell === 'string') row[name] = Buffer.from(cell, 'hex').toString();
    }
  }
  return rows;
}
