import { isUtf8 } from 'node:buffer';
import { counted } from '../../../shared/base/text.ts';
import { type FieldLocation, wholeFile } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { ArchiveError } from './archive.ts';
import { decodeText } from './decode.ts';
import { parseJson, type Written } from './json.ts';
import { DISK } from './pack-files.ts';
import { Positions } from './positions.ts';

const REASONS: Record<string, [message: string, fix: string]> = {
  ENOENT: ['does not exist', 'Check the path, and its letter case.'],
  ENOTDIR: ['is not a folder, or lies under something that is not', 'Give a folder, a .zip or a .jar.'],
  EACCES: ['may not be read', 'Check its permissions.'],
  ELOOP: ['is a link that leads back to itself', 'Remove the link.'],
};

const OTHER_ENCODINGS =
  'is not UTF-8, or UTF-16 with a byte order mark. Windows-1252 and other code pages, UTF-16 with no mark and UTF-32 are not read';
/** A second byte order mark, and DOS's end-of-file mark. */
// oxlint-disable-next-line no-control-regex
const STRAY_MARKS = /^\ufeff+|\u001a$/g;

/** Reports it at the option that names the path, if one is given. */
export function reportUnreadable(path: string, error: unknown, report: ProblemList, namedAt?: FieldLocation): void {
  const { code = String(error) } = error as NodeJS.ErrnoException;
  const { kind, message, fix } = error instanceof ArchiveError ? error : wordCode(code);
  report.error(namedAt ?? wholeFile(path), kind, namedAt ? `${path} ${message}` : message, fix);
}

export function wordCode(code: string): { kind: string; message: string; fix: string | null } {
  const [message, fix] = REASONS[code] ?? [`cannot be read (${code})`, null];
  return { kind: 'unreadable', message, fix };
}

/** Reads a JSON file, or reports why it cannot. */
export async function readJsonFile(
  path: string,
  mostBytes: number,
  report: ProblemList,
  files = DISK,
): Promise<Written | undefined> {
  let bytes: Buffer;
  try {
    const size = await files.size(path);
    // Reading a pipe or a device might never end.
    if (size === null) {
      report.error(wholeFile(path), 'unreadable', 'is not an ordinary file', 'Give a JSON file.');
      return undefined;
    }
    if (size > mostBytes) {
      const message = `has ${counted(size, 'byte')}, and the limit is ${mostBytes >> 20} MiB`;
      report.error(wholeFile(path), 'limit', message, 'Make it smaller.');
      return undefined;
    }
    bytes = await files.read(path);
  } catch (error) {
    reportUnreadable(path, error, report);
    return undefined;
  }
  const text = decodeText(bytes);
  // UTF-8 that is sound may hold a U+FFFD of its own.
  const unread = text.includes('\0') || isUtf8(bytes) ? text.indexOf('\0') : text.indexOf('\ufffd');
  if (unread >= 0) {
    const place = { source: { file: path, locate: () => new Positions(text).ofOffset(unread) }, path: [] };
    report.error(place, 'unreadable', OTHER_ENCODINGS, 'Save it as UTF-8.');
    return undefined;
  }
  return parseJson(text.replace(STRAY_MARKS, ''), path, report);
}
