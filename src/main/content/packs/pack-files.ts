/** The files of a pack, whether it is a folder or an archive. */
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';

export interface Item {
  name: string;
  /** Within an archive, the archive's own path and then the entry's: `mod.zip/Server/NPC`. */
  path: string;
  isFolder: boolean;
}

/** Each method but `realPath` throws if it cannot do as asked. */
export interface PackFiles {
  readonly isArchive: boolean;
  /** What a folder holds, in any order. */
  list(folder: string): Promise<Item[]>;
  /** The path with its links followed. */
  realPath(folder: string): Promise<string>;
  /** A file's size in bytes, or null if it is not an ordinary file. */
  size(path: string): Promise<number | null>;
  read(path: string): Promise<Buffer>;
  close(): void;
}

export const DISK: PackFiles = {
  isArchive: false,
  async list(folder) {
    const items: Item[] = [];
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const target = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
      items.push({ name: entry.name, path, isFolder: target.isDirectory() });
    }
    return items;
  },
  realPath: (folder) => realpath(folder).catch(() => folder),
  async size(path) {
    const stats = await stat(path);
    return stats.isFile() ? stats.size : null;
  },
  read: (path) => readFile(path),
  close() {},
};

export const ARCHIVE_ENDING = /\.(zip|jar)$/i;

/** Whether a path that a user gave is meant as a pack, and not as a world file. */
export async function isPack(path: string): Promise<boolean> {
  return ARCHIVE_ENDING.test(path) || Boolean((await stat(path).catch(() => null))?.isDirectory());
}
