import type { Path } from '../problems/place.ts';

// Names that the interface reserves. They are consulted only for a name that the schemas do not have.
const OPTIONS = ['spells', 'scripts', 'sleepDistance', 'director', 'store', 'restore', 'viewRadius', 'pool'];
const TEMPLATE_FIELDS = ['spellIds', 'whenHit', 'fleeBelow', 'helpRange', 'radius', 'hostileTo'];
const INPUT_TYPES = ['taunt', 'control', 'push', 'publish'];
const INPUT_FIELDS = ['spawn.owner', 'place.site'];

/** Whether an unknown key of `holder`, which lies at `path`, belongs to a feature that this version lacks. */
export function isPlannedKey(path: Path, holder: Record<string, unknown>, key: string): boolean {
  if (typeof holder.type === 'string') return has(INPUT_FIELDS, `${holder.type}.${key}`);
  if (path.length === 0) return has(OPTIONS, key);
  return path.length === 2 && path[0] === 'templates' && has(TEMPLATE_FIELDS, key);
}

export function isPlannedInput(type: string): boolean {
  return has(INPUT_TYPES, type);
}

function has(names: readonly string[], name: string): boolean {
  return names.some((known) => known.toLowerCase() === name.toLowerCase());
}
