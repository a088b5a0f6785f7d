/** Bits by which a search picks creatures out, and passes over whole pages that hold none of them. */
import type { Content, Template } from '../../content/compiled.ts';

/** Each of the bits below these stands for one or more groups that some template is hostile to. */
export const Tag = { healer: 1 << 28, wounded: 1 << 29 } as const;
const GROUP_BITS = 28;

/** A healer looks for a patient once a second while a wounded ally is within this of its range. */
export const PATIENT_MARGIN = 16;

export interface TemplateTags {
  /** Those that its creatures have, wounded or not. */
  own: number;
  /** Those of the creatures that it may be hostile to. */
  hostile: number;
  /** The longest range of a healer who is its ally; -1 if there is none, so that its wounds need no tag. */
  healerRange: number;
}

const cache = new WeakMap<Content, TemplateTags[]>();

/** By template. */
export function templateTags(content: Content): readonly TemplateTags[] {
  if (!cache.has(content)) cache.set(content, compileTags(content.templates));
  return cache.get(content)!;
}

/** For a `content` whose one new template is on the same sides as another, which spares compiling them all again. */
export function carryTags(before: Content, content: Content, like: number): void {
  const tags = cache.get(before)!;
  tags.push(tags[like]);
  cache.set(content, tags);
}

function compileTags(templates: readonly Template[]): TemplateTags[] {
  const bits = new Map<string, number>();
  const ranges = new Map<string, number>();
  for (const template of templates) {
    for (const group of template.hostileTo) if (!bits.has(group)) bits.set(group, 1 << (bits.size % GROUP_BITS));
    for (const group of template.groups) ranges.set(group, Math.max(ranges.get(group) ?? -1, healRangeOf(template)));
  }
  const maskOf = (groups: readonly string[]): number => groups.reduce((mask, name) => mask | (bits.get(name) ?? 0), 0);
  return templates.map((template) => ({
    own: maskOf(template.groups) | (healRangeOf(template) < 0 ? 0 : Tag.healer),
    hostile: maskOf(template.hostileTo),
    healerRange: template.groups.reduce((most, name) => Math.max(most, ranges.get(name)!), healRangeOf(template)),
  }));
}

function healRangeOf({ spells, ownSpells }: Template): number {
  return spells.slice(0, ownSpells).reduce((most, { heals, range }) => (heals ? Math.max(most, range) : most), -1);
}
