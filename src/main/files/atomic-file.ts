/**
 * `atomically` and `write-file-atomic` would do this, but both add signal handlers that can end the host's process in
 * the middle of its own shutdown, and both delete the new file when the rename fails. So only the first one's file
 * layer, `stubborn-fs`, is used.
 */
import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { realTarget } from './identity.ts';
import { createLike, renameRetrying, statIfThere, syncFolder, type Warn } from './replace.ts';

/** The file's own name, and the process that writes it. Version 0.1.0 named no process. */
const PARTIAL = /^(.*)\.(?:teeming-(\d+)-)?[\da-f]{8}\.partial$/s;
/** No write stands still for this long. */
const ABANDONED_MS = 3_600_000;

/** The bytes, or a way to fill an empty file. */
type Content = Buffer[] | ((path: string) => Promise<void>);

const beingWritten = new Set<string>();

/** Whenever the process or the machine stops, the path holds either all of the old file or all of the new. */
export async function writeAtomically(given: string, content: Content, warn: Warn): Promise<void> {
  // A link goes on pointing at the file, and is not replaced by it.
  const path = await realTarget(given);
  const old = await statIfThere(path);
  if (old && !old.isFile()) throw new Error('it is not an ordinary file');
  await removeAbandoned(path, warn);
  const partial = `${path}.teeming-${process.pid}-${randomUUID().slice(0, 8)}.partial`;
  const spare = `${path}.teeming-new`;
  beingWritten.add(partial);
  try {
    await writeNew(partial, old, content, warn);
    await renameRetrying(partial, path, warn).catch(async (cause: NodeJS.ErrnoException) => {
      // Written again, since it may be the partial file that cannot be renamed.
      const kept = await remove(spare)
        .then(() => writeNew(spare, old, content, warn))
        .then(
          () => spare,
          () => partial,
        );
      if (kept === spare) await remove(partial);
      throw new Error(`${cause.code}; the new file is kept as ${kept}`, { cause });
    });
  } finally {
    beingWritten.delete(partial);
  }
  await syncFolder(dirname(path));
  await remove(spare);
}

async function writeNew(path: string, old: Stats | null, content: Content, warn: Warn): Promise<void> {
  const file = await createLike(path, old, warn);
  try {
    if (typeof content === 'function') await content(path);
    else for (const piece of content) await file.writeFile(piece);
    await file.sync();
    await file.close();
  } catch (error) {
    await file.close().catch(() => {});
    await remove(path);
    throw error;
  }
}

const remove = (path: string): Promise<void> => rm(path, { force: true }).catch(() => {});

/** Removes what killed processes left in the folder. */
async function removeAbandoned(path: string, warn: Warn): Promise<void> {
  const folder = dirname(path);
  for (const name of await readdir(folder).catch(() => [])) {
    const [, target, pid] = PARTIAL.exec(name) ?? [];
    const partial = join(folder, name);
    const isForThisPath = target === basename(path);
    if ((!isForThisPath && !pid) || beingWritten.has(partial)) continue;
    // Another path's writer may be in another container, where its process cannot be seen.
    const isOrphan = isForThisPath && !(pid && isAnotherLiveProcess(Number(pid)));
    const writtenAt = (await stat(partial).catch(() => null))?.mtimeMs ?? Infinity;
    // oxlint-disable-next-line no-restricted-globals -- a file's age decides nothing in a world
    if (!isOrphan && Date.now() - writtenAt <= ABANDONED_MS) continue;
    warn(`Removing ${partial}, which a write that never finished left behind`);
    await remove(partial);
  }
}

function isAnotherLiveProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
