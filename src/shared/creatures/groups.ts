import type { Template } from '../content.ts';

export function sharesGroup(a: readonly string[], b: readonly string[]): boolean {
  for (let i = 0; i < a.length; i++) if (b.includes(a[i])) return true;
  return false;
}

/** Whether one helps and heals the other: they share a group, or are the same kind of creature. */
export function areAllies(a: Template, b: Template): boolean {
  return a === b || sharesGroup(a.groups, b.groups);
}
