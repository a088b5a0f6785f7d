/** Refuses a file that a command could not or must not write, before the work that it would hold is done. */
import { access, constants, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { reasonOf } from '../recording/format.ts';
import { UsageError } from './arguments.ts';

/** Paths by what messages call them. */
type Files = Record<string, string | undefined>;

export async function checkOutputs(outputs: Files, inputs: Files): Promise<void> {
  const uses = new Map<string, string>();
  for (const [name, path] of Object.entries(inputs)) if (path !== undefined) uses.set(await identityOf(path), name);
  for (const [flag, path] of Object.entries(outputs)) {
    if (path === undefined || (flag === '--events' && path === '-')) continue;
    if (path === '-') throw new UsageError(`${flag} needs a file, and cannot write to stdout`);
    const identity = await identityOf(path);
    const other = uses.get(identity);
    // Going on from a snapshot and then replacing it is the usual thing.
    if (other && !(flag === '--save' && other === 'the file of --load')) {
      throw new UsageError(`${flag} would overwrite ${other}; give it another file`);
    }
    await checkWritable(path, flag === '--save').catch((cause: unknown) => {
      throw new Error(`${flag}: cannot write ${path}: ${reasonOf(cause)}`, { cause });
    });
    if (!(await stat(path).catch(() => null))?.isCharacterDevice()) uses.set(identity, `the file of ${flag}`);
  }
}

/** The same for every name of one file, whether or not it exists yet. */
async function identityOf(path: string): Promise<string> {
  const stats = await stat(path, { bigint: true }).catch(() => null);
  if (stats) return `${stats.dev} ${stats.ino}`;
  return join(await realpath(dirname(path)).catch(() => resolve(dirname(path))), basename(path));
}

/** A file that is `replaced` is written beside its path, and then renamed. */
async function checkWritable(path: string, replaced: boolean): Promise<void> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return null;
  });
  if (stats?.isDirectory() || /[\\/]$/.test(path)) throw new Error('it is a folder');
  if (stats && replaced && !stats.isFile()) throw new Error('it is not an ordinary file');
  await access(stats && !replaced ? path : dirname(stats ? await realpath(path) : path), constants.W_OK);
}
