/** The files that the worlds of this process read and write, so that no output lands on one of them. */
import { stat } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { findJsonFiles, JSON_ENDING } from '../content/load/folders.ts';
import { findLayout } from '../content/load/layout.ts';
import type { LoadedContent } from '../content/load/load.ts';
import type { Inside } from '../tick/internals.ts';
import { Report } from '../content/problems/problem-list.ts';
import type { Options } from '../content/schema/options.ts';
import type { Sim } from '../state/sim.ts';
import { addressOf } from '../content/load/store-address.ts';
import { anchored, identityOf, isSameFile, realTarget } from '../files/identity.ts';

export interface FileUse {
  kind: 'database' | 'snapshot' | 'recording' | 'backup';
  path: string;
  /** Settles when a use that is ending has ended. */
  ending?: Promise<unknown>;
}

const NAMES = {
  database: 'the database',
  snapshot: "the world's snapshot",
  recording: 'a recording under way',
  backup: 'a backup under way',
};
const SQLITE_SUFFIXES = ['', '-wal', '-shm', '-journal'];

/** A world's own outlast its closing, since it can still be saved then. */
const usesByWorld = new WeakMap<Sim, Set<FileUse>>();
const usesOfOpenWorlds = new Set<Set<FileUse>>();

/** Notes the files that a world was opened with. They, and those that it uses later, are in use until it closes. */
export function trackFiles({ sim, followers }: Inside, { store, restore }: Options): void {
  const own = new Set<FileUse>();
  const database = databasePath(typeof store === 'object' ? store.url : store);
  if (database !== undefined) own.add({ kind: 'database', path: database });
  if (typeof restore === 'string') own.add({ kind: 'snapshot', path: anchored(restore) });
  usesOfOpenWorlds.add(own);
  usesByWorld.set(sim, own);
  followers.add({ close: () => void usesOfOpenWorlds.delete(own) });
}

/**
 * Takes a file for an output. `allowed` rejects, with the reason, if it was in use for something else. A snapshot may
 * replace another.
 */
export function claimFile(sim: Sim, use: FileUse): { allowed: Promise<void>; release: () => void } {
  const own = usesByWorld.get(sim)!;
  const others = [...usesOfOpenWorlds].flatMap((set) => (set === own ? [] : [...set].filter(isNotSnapshot)));
  const earlier = [...own, ...others].filter((other) => use.kind !== 'snapshot' || isNotSnapshot(other));
  if (![...own].some(({ kind, path }) => kind === 'snapshot' && kind === use.kind && path === use.path)) own.add(use);
  const release = (): void => void own.delete(use);
  const allowed = refuseClash(use.path, earlier, sim.loaded);
  allowed.catch(release);
  return { allowed, release };
}

const isNotSnapshot = ({ kind }: FileUse): boolean => kind !== 'snapshot';

async function refuseClash(path: string, earlier: FileUse[], content: LoadedContent): Promise<void> {
  for (const other of earlier) {
    const files = other.kind === 'database' ? await databaseFiles(other.path) : [other.path];
    if (!(await Promise.all(files.map((file) => isSameFile(path, file)))).includes(true)) continue;
    if (!other.ending) throw new Error(`it would overwrite ${NAMES[other.kind]}`);
    await other.ending.catch(() => {});
  }
  const what = await contentAt(path, content);
  if (what) throw new Error(`it would overwrite ${what}`);
}

/** The SQLite file that a store's address names, if it names one. */
export function databasePath(store: string | undefined): string | undefined {
  const address = store === undefined ? null : addressOf(store);
  return address?.kind === 'sqlite' && address.target !== ':memory:' ? address.target : undefined;
}

/** SQLite keeps its other files beside the real one, and not beside a link to it. */
export async function databaseFiles(path: string): Promise<string[]> {
  const real = await realTarget(path);
  return SQLITE_SUFFIXES.map((suffix) => real + suffix);
}

/** Says what a file is, if it is one of a world's scripts or is read from its packs. */
export async function contentAt(path: string, { options, scriptUrls }: LoadedContent): Promise<string | undefined> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile()) return undefined;
  const identity = await identityOf(path);
  const isAmong = async (files: string[]): Promise<boolean> =>
    (await Promise.all(files.map(identityOf))).includes(identity);
  const scripts = scriptUrls.filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url));
  if (await isAmong(scripts)) return 'a script';
  // Packs can be large, so they are not walked for every save.
  if (stats.nlink === 1 && ![path, await realTarget(path)].some((name) => JSON_ENDING.test(name))) return undefined;
  const report = new Report();
  for (const root of [options.assets].flat()) {
    const { folders } = await findLayout(root, report);
    const files = await findJsonFiles(Object.values(folders).flat(), report);
    if (await isAmong(files.map((file) => file.path))) return 'a file of a pack';
  }
  return undefined;
}
