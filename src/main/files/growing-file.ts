import type { Stats } from 'node:fs';
import { access, constants, type FileHandle, open, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { realTarget } from './identity.ts';
import { createLike, renameRetrying, statIfThere, syncFolder, type Warn } from './replace.ts';

/** These name a file that is open already, such as the one that a shell sends stdout to. */
const DESCRIPTOR = /^\/(dev\/(fd\/|std(out|err)$)|proc\/)/;

const setAside = (path: string): string => `${path}.teeming-old`;

/** Whether there is nothing at the path that could be lost. */
export function isWrittenInPlace(path: string, old: Stats | null): boolean {
  return (old !== null && (!old.isFile() || old.size === 0)) || DESCRIPTOR.test(resolve(path));
}

/** An output that can be read while it grows. The file that it replaces waits beside it until it is complete. */
export class GrowingFile {
  readonly handle: FileHandle;
  /** Null for a pipe, a device or the like, which is written in place. */
  private readonly path: string | null;
  private readonly oldPath: string | null;

  /** `keepAs` may give the old file a name under which it is kept for good. */
  static async open(
    given: string,
    warn: Warn,
    keepAs?: (path: string) => Promise<string | null>,
  ): Promise<GrowingFile> {
    const old = await statIfThere(given);
    if (isWrittenInPlace(given, old)) {
      return new GrowingFile(await open(given, 'w'), null, null);
    }
    const path = await realTarget(given);
    if (!old) return new GrowingFile(await open(given, 'wx'), path, null);
    await access(path, constants.W_OK);
    const keptAs = await keepAs?.(path);
    const oldPath = keptAs ?? setAside(path);
    await renameRetrying(path, oldPath, warn);
    if (keptAs) warn(`${path} did not end well, and is kept as ${keptAs}`);
    try {
      return new GrowingFile(await createLike(path, old, warn), path, oldPath);
    } catch (error) {
      await renameRetrying(oldPath, path);
      throw error;
    }
  }

  private constructor(handle: FileHandle, path: string | null, oldPath: string | null) {
    this.handle = handle;
    this.path = path;
    this.oldPath = oldPath;
  }

  /** Closes it once all is on the disk, and only then lets the old file go. */
  async complete(): Promise<void> {
    // A pipe or a device cannot be synced.
    if ((await this.handle.stat()).isFile()) await this.handle.sync();
    await this.handle.close();
    if (this.path === null) return;
    await syncFolder(dirname(this.path));
    await rm(setAside(this.path), { force: true }).catch(() => {});
  }

  /** Closes it, and puts the old file back, if there was one. */
  async abandon(): Promise<void> {
    await this.handle.close().catch(() => {});
    if (this.path !== null && this.oldPath !== null) await renameRetrying(this.oldPath, this.path).catch(() => {});
  }
}
