/** A copy of a SQLite store, made while worlds go on writing to it. */
import { chmod, stat } from 'node:fs/promises';
import { type Address, IN_MEMORY } from '../../content/load/store-address.ts';
import { SqliteProcess } from '../../database/worker/sqlite.ts';
import { writeAtomically } from '../../files/atomic-file.ts';
import { anchored } from '../../files/identity.ts';
import { statIfThere, type Warn } from '../../files/replace.ts';
import { databaseFiles } from '../../files/world-files.ts';
import type { Sim } from '../../state/sim.ts';
import { claimFile, type FileUse } from '../files-in-use.ts';

export async function backUp(
  sim: Sim,
  address: Address | undefined,
  given: string,
  flush: () => Promise<void>,
): Promise<void> {
  if (!address) throw new Error('backup: the world has no store. To keep the world itself, use save().');
  if (address.kind === 'postgres')
    throw new Error('backup: copies only SQLite. For PostgreSQL, flush() and run pg_dump.');
  if (address.target === IN_MEMORY) throw new Error(`backup: the store ${IN_MEMORY} has no file to copy`);
  const use: FileUse = { kind: 'backup', path: anchored(given) };
  const { allowed, release } = claimFile(sim, use);
  use.ending = allowed.then(flush).then(() => copy(address.target, use.path, sim.logger.warnOfFile));
  await use.ending.finally(release).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(`${given}: the backup could not be written (${cause.code ?? cause.message})`, { cause });
  });
}

async function copy(database: string, path: string, warn: Warn): Promise<void> {
  // SQLite would apply such a log to the copy, and corrupt it.
  for (const log of (await databaseFiles(path)).slice(1)) {
    if ((await statIfThere(log))?.size) throw new Error(`a database there is open or was not closed: ${log} exists`);
  }
  const { mode } = await stat(database);
  const isNew = !(await statIfThere(path));
  await writeAtomically(
    path,
    async (partial) => {
      if (isNew) await chmod(partial, mode);
      // Its own, so that a large copy delays no write.
      const sqlite = new SqliteProcess();
      const run = (sql: string, ...values: unknown[]): Promise<unknown> =>
        sqlite.ask({ file: 0, path: database, sql, values });
      try {
        await run('pragma busy_timeout = 10000');
        await run('vacuum into ?', partial);
        await sqlite.ask({ file: 0, path: database, sql: null, values: [] });
      } finally {
        await sqlite.stop();
      }
    },
    warn,
  );
}
