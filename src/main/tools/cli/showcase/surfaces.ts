/** The blocks and fluids that a rule's entries want underfoot. */
import { matchesPattern } from '../../../../shared/base/pattern.ts';
import type { BlockSet, Entry, MovementMode, SpawnRules } from '../../../../shared/content/rules.ts';
import type { Options } from '../../../content/schema/options.ts';

/** The rules to make ground for, how their roles move, and the roles that the pack itself defines. */
export type Showing = SpawnRules & { templates: Options['templates']; roles: readonly string[] };

type Want = Pick<Entry, 'role' | 'weight' | 'blockSet' | 'fluidTag' | 'modes'>;

export interface Surface {
  column: { block: string; fluid: { tag: string; depth: number } | null };
  /** The same, for the summary. */
  words: string;
}

/** Blocks that the game has, tried before a name is made up from a pattern. */
const COMMON_BLOCKS = ['Soil_Grass', 'Soil_Dirt', 'Rock_Stone'];
/** Ankle deep, so that it stops nothing else. */
const SHALLOW = 1;
const DEEP = 4;
const DEPTHS: Record<MovementMode, number> = { Walk: 0, Fly: 0, Wade: SHALLOW, UnderwaterWalk: DEEP, Dive: DEEP };

/** One kind of ground for each different want. */
export function surfacesOf(entries: readonly Want[], showing: Showing): Surface[] {
  const wanted = entries.filter(({ weight }) => weight > 0).flatMap((entry) => surfacesFor(entry, showing));
  const surfaces = new Map(wanted.map((surface) => [surface.words, surface]));
  const [block] = COMMON_BLOCKS;
  return surfaces.size > 0 ? [...surfaces.values()] : [{ column: { block, fluid: null }, words: block }];
}

function surfacesFor({ role, blockSet, fluidTag, modes }: Want, { blockSets, templates }: Showing): Surface[] {
  const set = blockSet === null ? null : blockSets.get(blockSet)!;
  const block = set ? blockIn(set) : COMMON_BLOCKS[0];
  const floor = set?.isUndefined ? `${block} (made up, as the block set ${set.name} is not defined)` : block;
  const onlySwims = role in templates && templates[role].moves.every((move) => move === 'swim');
  const least = onlySwims ? DEEP : fluidTag === null ? 0 : SHALLOW;
  const tag = fluidTag ?? 'Water';
  return [least, ...modes.map(({ mode }) => Math.max(least, DEPTHS[mode]))].map((depth) => ({
    column: { block, fluid: depth === 0 ? null : { tag, depth } },
    words: depth === 0 ? floor : `${floor} under ${depth === DEEP ? 'deep' : 'shallow'} ${tag}`,
  }));
}

function blockIn({ include, exclude }: BlockSet): string {
  const isIn = (patterns: readonly string[], name: string): boolean =>
    patterns.some((pattern) => matchesPattern(pattern, name));
  const fromPatterns = include.flatMap((pattern) => [
    pattern.replace(/_\*$/, ''),
    ...['', 'Soil', '_'].map((filler) => pattern.replaceAll('*', filler)),
  ]);
  const names = [...COMMON_BLOCKS, ...fromPatterns].filter((name) => name !== '' && !name.includes('*'));
  return names.find((name) => isIn(include, name) && !isIn(exclude, name)) ?? COMMON_BLOCKS[0];
}
