/** The files that the worlds of this process read and write, so that no output lands on one of them. */
import type { LoadedContent } from '../content/load/load.ts';
import type { Options } from '../content/schema/options.ts';
import { anchored, isSameFile } from '../files/identity.ts';
import { contentAt, databaseFiles, databasePath } from '../files/world-files.ts';
import type { Sim } from '../state/sim.ts';
import type { WorldInternals } from '../tick/internals.ts';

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

/** A world's own outlast its closing, since it can still be saved then. */
const usesByWorld = new WeakMap<Sim, Set<FileUse>>();
const usesOfOpenWorlds = new Set<Set<FileUse>>();

/** Notes the files that a world was opened with. They, and those that it uses later, are in use until it closes. */
export function trackFiles({ sim, observers }: WorldInternals, { store, restore }: Options): void {
  const own = new Set<FileUse>();
  const database = databasePath(store);
  if (database !== undefined) own.add({ kind: 'database', path: database });
  if (typeof restore === 'string') own.add({ kind: 'snapshot', path: anchored(restore) });
  usesOfOpenWorlds.add(own);
  usesByWorld.set(sim, own);
  observers.add({ close: () => void usesOfOpenWorlds.delete(own) });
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
