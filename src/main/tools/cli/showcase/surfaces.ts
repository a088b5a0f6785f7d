/** The blocks and fluids that a rule's entries want underfoot. */
import { matchesPattern } from '../../../../shared/base/pattern.ts';
import type { BlockSet, Entry, SpawnRules } from '../../../../shared/content/rules.ts';
import type { Column } from '../../../world/api.ts';

const PLAIN_BLOCK = 'Soil';

/** One kind of ground for each different want. A fluid is ankle deep, so that it stops nothing else. */
export function surfacesOf(entries: readonly Entry[], spawnRules: SpawnRules): Column[] {
  const surfaces = new Map<string, Column>();
  for (const { blockSet, fluidTag, weight } of entries) {
    const block = blockSet === null ? PLAIN_BLOCK : blockIn(spawnRules.blockSets.get(blockSet)!);
    const surface = { block, fluid: fluidTag === null ? null : { tag: fluidTag, depth: 1 } };
    if (weight > 0) surfaces.set(JSON.stringify(surface), surface);
  }
  return surfaces.size > 0 ? [...surfaces.values()] : [{}];
}

function blockIn({ include, exclude }: BlockSet): string {
  const names = include.flatMap((pattern) => ['', PLAIN_BLOCK, '_'].map((filler) => pattern.replaceAll('*', filler)));
  return names.find((name) => name && !exclude.some((pattern) => matchesPattern(pattern, name))) ?? PLAIN_BLOCK;
}
