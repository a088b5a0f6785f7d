/** The steps that every way of replacing a file shares. */
import type { Stats } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import fs from 'stubborn-fs';

/** On Windows a virus scanner or an indexer holds a new file for a moment, and a rename then fails with EPERM. */
const RETRY = { timeout: 5000, interval: 100 };

export function renameRetrying(from: string, to: string): Promise<void> {
  return fs.retry.rename(RETRY)(from, to);
}

export async function statIfThere(path: string): Promise<Stats | null> {
  return stat(path).catch((error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? null : Promise.reject(error)));
}

/** Creates a file with the mode and, where that is allowed, the owner of the one that it will replace. */
export async function createLike(path: string, old: Stats | null): Promise<FileHandle> {
  const file = await open(path, 'wx', old?.mode);
  if (old) {
    // Some file systems have neither. The file was created with no more than the old mode allows.
    await file.chown(old.uid, old.gid).catch(() => file.chown(-1, old.gid).catch(() => {}));
    await file.chmod(old.mode).catch(() => {});
  }
  return file;
}

/** Makes a rename durable. Windows cannot open a folder, and does not need to. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r').catch(() => null);
  await folder?.sync().catch(() => {});
  await folder?.close();
}
