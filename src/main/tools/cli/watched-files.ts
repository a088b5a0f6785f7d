/** Which files `--watch` listens to. */
import { dirname, posix, resolve, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { JSON_ENDING } from '../../content/packs/folders.ts';
import { findLayout } from '../../content/packs/layout.ts';
import { ProblemList } from '../../content/problems/problem-list.ts';

/** Watches parents too, so that a file or a whole pack may be taken away and put back. */
export function watchContent(files: string[], folders: string[]): FSWatcher {
  const targets = [...files, ...folders];
  const packs = folders.map(withSlashes);
  const isWithin = (path: string, folder: string): boolean => posix.join(path, '/').startsWith(posix.join(folder, '/'));
  return watch([...new Set(targets.map(watchableParent))], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (path, stats) => {
      if (targets.some((target) => isWithin(withSlashes(target), path))) return false;
      if (!packs.some((pack) => isWithin(path, pack))) return true;
      return /\/(\.git|node_modules)$/.test(path) || (!!stats?.isFile() && !JSON_ENDING.test(path));
    },
  });
}

/** As chokidar writes every path, on any system. */
function withSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}

/** chokidar cannot be given a folder with a backslash in its name, but it finds one from above. */
function watchableParent(path: string): string {
  const parent = dirname(path);
  return parent.split(sep).some((name) => name.includes('\\')) ? watchableParent(parent) : parent;
}

/** A pack that is given at `Spawn` has its groups and block sets outside that folder. */
export async function foldersToWatch(packs: string[]): Promise<string[]> {
  const folders: string[] = [];
  for (const root of packs.map((pack) => resolve(pack))) {
    const found = Object.values((await findLayout(root, new ProblemList())).folders).flat();
    folders.push(root, ...found.map((folder) => resolve(folder)).filter((folder) => !folder.startsWith(root + sep)));
  }
  return folders;
}
