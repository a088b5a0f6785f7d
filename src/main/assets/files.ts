import { readFile, stat } from 'node:fs/promises';
import { type Place, wholeFile } from '../problems/place.ts';
import type { Report } from '../problems/report.ts';
import { counted } from '../problems/text.ts';
import { decodeText } from './decode.ts';
import { parseJson, type Written } from './json.ts';

const REASONS: Record<string, [message: string, fix: string]> = {
  ENOENT: ['does not exist', 'Check the path, and its letter case.'],
  ENOTDIR: ['is not a folder, or lies under something that is not', 'Check the path. Unpack a .zip or .jar first.'],
  EACCES: ['may not be read', 'Check its permissions.'],
  ELOOP: ['is a link that leads back to itself', 'Remove the link.'],
};

/** Reports it at the option that names the path, if one is given. */
export function reportUnreadable(path: string, error: unknown, report: Report, namedAt?: Place): void {
  const { code = String(error) } = error as NodeJS.ErrnoException;
  const [message, fix] = REASONS[code] ?? [`cannot be read (${code})`, null];
  report.error(namedAt ?? wholeFile(path), 'unreadable', namedAt ? `${path} ${message}` : message, fix);
}

/** Reads a JSON file however it was saved, or reports why it cannot. */
export async function readJsonFile(path: string, mostBytes: number, report: Report): Promise<Written | undefined> {
  let bytes: Buffer;
  try {
    const stats = await stat(path);
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) {
      report.error(wholeFile(path), 'unreadable', 'is not an ordinary file', 'Give a JSON file.');
      return undefined;
    }
    if (stats.size > mostBytes) {
      const message = `has ${counted(stats.size, 'byte')}, and the limit is ${mostBytes >> 20} MiB`;
      report.error(wholeFile(path), 'limit', message, 'Make it smaller.');
      return undefined;
    }
    bytes = await readFile(path);
  } catch (error) {
    reportUnreadable(path, error, report);
    return undefined;
  }
  return parseJson(decodeText(bytes), path, report);
}
