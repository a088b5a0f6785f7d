/** libsql as Kysely expects it, for use on a worker, and without the ways in which it differs from better-sqlite3. */
import { createRequire } from 'node:module';
import type { SqliteDatabase } from 'kysely';
import type Sqlite from 'libsql';
import { latched } from './latch.ts';

/**
 * These wait for a lock. A prepared statement that gives up is never reset, and until it is collected no transaction
 * can commit; `exec` leaves nothing behind.
 */
const LOCKING = /^(begin|commit|pragma journal_mode)\b/;

/** `latch` is the `cells` of the worker's `Latch`. */
export function openLibsql(path: string, busyMs: number, latch: Int32Array): SqliteDatabase {
  const native = <Result>(call: () => Result): Result => latched(latch, call);
  const db = native(() => new (createRequire(import.meta.url)('libsql') as typeof Sqlite)(path));
  native(() => db.exec(`pragma busy_timeout = ${busyMs}`));
  let encoding: string | undefined;
  const holdsUtf8 = (): boolean =>
    (encoding ??= (db.prepare('pragma encoding').all() as { encoding: string }[])[0].encoding) === 'UTF-8';

  function prepare(sql: string): unknown {
    if (LOCKING.test(sql)) return { reader: false, run: () => (native(() => db.exec(sql)), {}) };
    const statement = db.prepare(sql);
    const all = (values: unknown[]): unknown[] =>
      sql.startsWith('select ') && holdsUtf8() ? select(db, sql, statement, values) : statement.all(values);
    return {
      reader: statement.reader,
      all: (values: unknown[]) => native(() => all(values)),
      run: (values: unknown[]) => native(() => statement.run(values)),
    };
  }

  return {
    get inTransaction() {
      return native(() => db.inTransaction);
    },
    prepare: (sql: string) => native(() => prepare(sql)),
    close: () => void native(() => db.close()),
  } as SqliteDatabase;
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
