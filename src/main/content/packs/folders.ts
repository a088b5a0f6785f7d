import { join, sep } from 'node:path';
import { LIMITS } from '../../../shared/base/limits.ts';
import { byCodeUnit } from '../../../shared/base/order.ts';
import { wholeFile } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { reportUnreadable } from './files.ts';
import { DISK, type Item } from './pack-files.ts';

export const JSON_ENDING = /\.json$/i;
/** Meant as a rule, it seems, but saved under another ending. */
const NEARLY_JSON = /\.(jsonc|json5|json\.txt)$/i;

/** What a folder holds, sorted by name, with links followed and without hidden items such as macOS's `._Wolf.json`. */
export async function listFolder(folder: string, report: ProblemList, files = DISK): Promise<Item[]> {
  try {
    const items = (await files.list(folder)).filter(({ name }) => !name.startsWith('.') && name !== '__MACOSX');
    return items.toSorted((a, b) => byCodeUnit(a.name, b.name));
  } catch (error) {
    reportUnreadable(folder, error, report);
    return [];
  }
}

/** The folders that `route`, such as `NPC/Spawn`, leads to from any of `starts`, in whatever letter case. */
export async function descend(
  starts: readonly string[],
  route: string,
  report: ProblemList,
  files = DISK,
): Promise<string[]> {
  let folders = [...starts];
  for (const step of route.toLowerCase().split('/')) {
    const items = (await Promise.all(folders.map((folder) => listFolder(folder, report, files)))).flat();
    folders = items.filter((item) => item.isFolder && item.name.toLowerCase() === step).map((item) => item.path);
  }
  return folders;
}

/** The JSON files under some folders. It stops once it has more than `LIMITS.rules`. */
export async function findJsonFiles(roots: readonly string[], report: ProblemList, files = DISK): Promise<Item[]> {
  const found: Item[] = [];
  const seen = new Set<string>();

  async function walk(folder: string, above: readonly string[]): Promise<void> {
    const real = join(await files.realPath(folder), sep);
    if (above.some((outer) => outer.startsWith(real))) {
      report.warn(wholeFile(folder), 'skipped', 'links to a folder that holds it, and is not read', 'Remove the link.');
      return;
    }
    if (above.length > LIMITS.nesting) {
      report.error(wholeFile(folder), 'limit', `folders nest more than ${LIMITS.nesting} deep`, 'Flatten them.');
      return;
    }
    if (seen.has(real)) return;
    seen.add(real);
    for (const item of await listFolder(folder, report, files)) {
      if (found.length > LIMITS.rules) return;
      if (item.isFolder) await walk(item.path, [...above, real]);
      else if (JSON_ENDING.test(item.name)) found.push(item);
      else if (NEARLY_JSON.test(item.name)) {
        report.warn(
          wholeFile(item.path),
          'skipped',
          'does not end in .json, and is not read',
          'If it is meant to be, rename it.',
        );
      }
    }
  }

  for (const root of roots) await walk(root, []);
  return found;
}
