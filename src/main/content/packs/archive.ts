/** Reads a .zip or .jar in place. Only its list of entries, and the entries asked for, are read. */
import { isUtf8 } from 'node:buffer';
import { join, relative, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import crc32 from 'crc-32';
import yauzl, { type Entry } from 'yauzl';
import { LIMITS } from '../../../shared/base/limits.ts';
import { counted } from '../../../shared/base/text.ts';
import type { PackFiles } from './pack-files.ts';

type Folder = Map<string, Folder | Entry>;

/** Says what is wrong with an archive, or with one entry. */
export class ArchiveError extends Error {
  readonly kind: 'unreadable' | 'limit';
  readonly fix: string;

  constructor(kind: ArchiveError['kind'], message: string, fix: string) {
    super(message);
    this.kind = kind;
    this.fix = fix;
  }
}

/** Models, sounds and classes are most of an archive, and are not even listed. */
const LISTED = /\.(json[c5]?|json\.txt|zip|jar)$/i;
const UTF8_FLAG = 0x800;

export async function openArchive(root: string): Promise<PackFiles> {
  const zip = await yauzl.openPromise(root, { autoClose: false, decodeStrings: false }).catch(damaged);
  const top: Folder = new Map();
  try {
    if (zip.entryCount > LIMITS.archiveEntries) {
      const message = `has ${counted(zip.entryCount, 'file')}, and the limit is ${counted(LIMITS.archiveEntries, 'file')}`;
      throw new ArchiveError('limit', message, 'Pack only its Server folder.');
    }
    for await (const entry of zip.eachEntry()) add(top, entry);
  } catch (error) {
    zip.close();
    damaged(error);
  }

  function find(path: string): Folder | Entry | undefined {
    let found: Folder | Entry | undefined = top;
    for (const step of relative(root, path).split(sep).filter(Boolean)) {
      found = found instanceof Map ? found.get(step) : undefined;
    }
    return found;
  }

  return {
    isArchive: true,
    async list(folder) {
      const found = find(folder);
      if (!(found instanceof Map)) return [];
      return [...found].map(([name, item]) => ({ name, path: join(folder, name), isFolder: item instanceof Map }));
    },
    realPath: async (folder) => folder,
    size: async (path) => (find(path) as Entry).uncompressedSize,
    async read(path) {
      const entry = find(path) as Entry;
      if (!entry.canDecodeFileData()) {
        const message = entry.isEncrypted() ? 'is locked with a password' : 'is not compressed with Deflate';
        throw new ArchiveError('unreadable', message, 'Unpack the archive, and give the folder.');
      }
      // The stream fails as soon as it outgrows the size that the archive states.
      const bytes = await zip.openReadStreamPromise(entry).then(buffer).catch(damaged);
      return crc32.buf(bytes) >>> 0 === entry.crc32 ? bytes : damaged(new Error('its checksum is wrong'));
    },
    close: () => zip.close(),
  };
}

function add(top: Folder, entry: Entry): void {
  // macOS writes names in UTF-8 without the flag that says so.
  const flags = isUtf8(entry.fileNameRaw) ? UTF8_FLAG : 0;
  const name = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
  if (!LISTED.test(name)) return;
  const steps = name.split('/').filter((step) => step !== '' && step !== '.');
  if (steps.length > 2 * LIMITS.nesting) {
    throw new ArchiveError('limit', `has folders that nest more than ${LIMITS.nesting} deep`, 'Flatten them.');
  }
  let folder = top;
  for (const step of steps.slice(0, -1)) {
    const inner = folder.get(step);
    if (inner instanceof Map) folder = inner;
    else folder.set(step, (folder = new Map()));
  }
  folder.set(steps.at(-1)!, entry);
}

function damaged(error: unknown): never {
  if (error instanceof ArchiveError || Object.hasOwn(error as Error, 'syscall')) throw error;
  const message = `is damaged, or is not a zip archive (${(error as Error).message.replace(/\.$/, '')})`;
  throw new ArchiveError('unreadable', message, 'Download or pack it again.');
}
