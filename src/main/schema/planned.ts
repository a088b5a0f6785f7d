import type { Path } from '../problems/place.ts';

// Names that the interface reserves. They are consulted only for a name that the schemas do not have.
const OPTIONS = ['store', 'restore', 'viewRadius', 'pool'];

/** Whether an unknown key of `holder`, which lies at `path`, belongs to a feature that this version lacks. */
export function isPlannedKey(path: Path, holder: Record<string, unknown>, key: string): boolean {
  const isOption = path.length === 0 && holder.type === undefined;
  return isOption && OPTIONS.some((known) => known.toLowerCase() === key.toLowerCase());
}
