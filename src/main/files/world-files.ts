/** The files that a world reads: its database, its scripts, its level and its packs. */
import { stat } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { LoadedContent } from '../content/load/load.ts';
import { addressOf } from '../content/load/store-address.ts';
import { findJsonFiles, JSON_ENDING } from '../content/packs/folders.ts';
import { findLayout } from '../content/packs/layout.ts';
import { ProblemList } from '../content/problems/problem-list.ts';
import { identityOf, realTarget } from './identity.ts';

const SQLITE_SUFFIXES = ['', '-wal', '-shm', '-journal'];

/** The SQLite file that a store's address names, if it names one. */
export function databasePath(store: string | { url: string } | undefined): string | undefined {
  const address = store === undefined ? null : addressOf(typeof store === 'object' ? store.url : store);
  return address?.kind === 'sqlite' && address.target !== ':memory:' ? address.target : undefined;
}

/** SQLite keeps its other files beside the real one, and not beside a link to it. */
export async function databaseFiles(path: string): Promise<string[]> {
  const real = await realTarget(path);
  return SQLITE_SUFFIXES.map((suffix) => real + suffix);
}

/** Says what a file is, if it is one of a world's scripts, is its level, or is read from its packs. */
export async function contentAt(
  path: string,
  { options, scriptUrls, meshFiles = [] }: LoadedContent,
): Promise<string | undefined> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile()) return undefined;
  const identity = await identityOf(path);
  const isAmong = async (files: string[]): Promise<boolean> =>
    (await Promise.all(files.map(identityOf))).includes(identity);
  const scripts = scriptUrls.filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url));
  if (await isAmong(scripts)) return 'a script';
  if (await isAmong(meshFiles)) return 'the level';
  if (await isAmong([options.assets].flat())) return 'a pack';
  // Packs can be large, so they are not walked for every save.
  if (stats.nlink === 1 && ![path, await realTarget(path)].some((name) => JSON_ENDING.test(name))) return undefined;
  const report = new ProblemList();
  for (const root of [options.assets].flat()) {
    const { folders } = await findLayout(root, report);
    const files = await findJsonFiles(Object.values(folders).flat(), report);
    if (await isAmong(files.map((file) => file.path))) return 'a file of a pack';
  }
  return undefined;
}
