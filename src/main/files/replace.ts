/** The steps that every way of replacing a file shares. */
import type { Stats } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import fs from 'stubborn-fs';

/** On Windows a virus scanner or an indexer holds a new file for a moment, and a rename then fails with EPERM. */
const RETRY = { timeout: 5000, interval: 100 };

/** Is told of what went wrong, and did not stop the write. */
export type Warn = (message: string) => void;

export async function renameRetrying(from: string, to: string, warn?: Warn): Promise<void> {
  await fs.retry
    .rename({ timeout: 0 })(from, to)
    .catch(async (refusal: NodeJS.ErrnoException) => {
      await fs.retry.rename(RETRY)(from, to);
      warn?.(`${from} could be renamed to ${to} only after a wait (${refusal.code})`);
    });
}

export async function statIfThere(path: string): Promise<Stats | null> {
  return stat(path).catch((error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? null : Promise.reject(error)));
}

/** Creates a file with the mode and, where that is allowed, the owner of the one that it will replace. */
export async function createLike(path: string, old: Stats | null, warn?: Warn): Promise<FileHandle> {
  const file = await open(path, 'wx', old?.mode);
  if (old) {
    // Some file systems have neither. The file was created with no more than the old mode allows.
    await file.chown(old.uid, old.gid).catch(async (error: NodeJS.ErrnoException) => {
      warn?.(`${path} could not be given the owner of the file that it replaces (${error.code})`);
      await file.chown(-1, old.gid).catch(() => {});
    });
    await file.chmod(old.mode).catch((error: NodeJS.ErrnoException) => {
      warn?.(`${path} could not be given the mode of the file that it replaces (${error.code})`);
    });
  }
  return file;
}

/** Makes a rename durable. Windows cannot open a folder, and does not need to. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r').catch(() => null);
  await folder?.sync().catch(() => {});
  await folder?.close();
}
