/**
 * The process that has the SQLite files open. POSIX locks belong to a process: in the host's own, another copy of
 * SQLite would not see them and would delete the WAL, and merely reading the file would release them.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { QueryResult } from 'kysely';
import { LOCKING, SqliteFile } from './libsql.ts';

/** `file` numbers a connection. Its first statement opens it, and a null one closes it. */
export interface Request {
  id: number;
  file: number;
  path: string;
  sql: string | null;
  values: unknown[];
}

export interface Reply {
  id: number;
  result?: QueryResult<unknown>;
  error?: string;
}

const files = new Map<number, SqliteFile>();
let collecting: Promise<void> | null = null;

/** Only this makes libsql let go of a closed file. Its finalizers run on a later turn. */
async function collect(): Promise<void> {
  await nextTurn();
  collecting = null;
  gc!();
  await nextTurn();
}

async function answer({ file, path, sql, values }: Request): Promise<QueryResult<unknown>> {
  if (sql !== null) {
    if (!files.has(file)) files.set(file, new SqliteFile(path));
    let message: string;
    try {
      return files.get(file)!.run(sql, values);
    } catch (error) {
      // The error itself would keep the statement alive.
      ({ message } = error as Error);
    }
    // A prepared statement that met a lock stays active until it is collected, and holds the next read's lock for good.
    if (!LOCKING.test(sql)) await (collecting ??= collect());
    throw new Error(message);
  }
  files.get(file)?.close();
  if (files.delete(file)) await (collecting ??= collect());
  return { rows: [] };
}

/** If the host has gone, there is nobody to tell. */
const reply = (message: Reply): void => void process.send!(message, () => {});

process.on('message', (request: Request) => {
  answer(request).then(
    (result) => reply({ id: request.id, result }),
    (error: Error) => reply({ id: request.id, error: error.message }),
  );
});

// A service manager signals every process, and the host still has its last write to make. This one ends with the host.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
