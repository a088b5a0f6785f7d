import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import type { Dialect } from '../../../shared/content/rules.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester, typoFinder } from '../problems/suggest.ts';
import { type AssetKind, NOUNS } from '../schema/assets.ts';
import { type Fields, isFields } from '../schema/introspect.ts';
import { GAME_FLOCKS } from './flocks.ts';
import { GAME_BLOCK_SETS, GIVE_ASSETS, guessBlockSet } from './game-names.ts';

/** One file's own fields. */
export interface Layer {
  fields: Fields;
  place: FieldLocation;
  dialect: Dialect;
}

/** A file, then its parent, and so on up. */
export interface Lineage {
  layers: Layer[];
  /** False if the chain is broken, so that a field it lacks may only be out of reach. */
  whole: boolean;
  /** The id at the top of the chain, if no pack has it and it is taken to be the game's. */
  missingParent?: string;
}

/** Follows each `Parent`. An undefined layer is a file whose faults have been reported already. */
export function traceLineages(
  layers: ReadonlyMap<string, Layer | undefined>,
  kind: AssetKind,
  hasGameAssets: boolean,
  report: ProblemList,
): Map<string, Lineage> {
  const noun = NOUNS[kind];
  const suggest = suggester(layers.keys());
  const findTypo = typoFinder(layers.keys());

  function reportMissing(id: string, parent: string, place: FieldLocation): void {
    const message = `no pack has the ${noun} ${quote(parent)}, so what this would inherit from it is left out`;
    const meant = findTypo(parent);
    if (meant !== undefined && meant !== id) {
      report.warn(place, 'unknown-parent', message, `Did you mean ${quote(meant)}? If not, load the pack that has it.`);
    } else if (hasGameAssets) report.warn(place, 'unknown-parent', message, 'Load the pack that has it.');
    else report.note(place, 'game-parent', message, GIVE_ASSETS);
  }

  function trace(id: string, own: Layer): Lineage {
    const ids = [id];
    const chain = [own];
    const place = within(own.place, 'Parent');
    for (let parent = own.fields.Parent; parent !== undefined; parent = chain[chain.length - 1].fields.Parent) {
      if (typeof parent !== 'string') return { layers: chain, whole: false };
      const layer = layers.get(parent);
      if (!layers.has(parent) && chain.at(-1)!.dialect === 'game') {
        if (chain.length === 1) reportMissing(id, parent, place);
        const standIn: Layer = { fields: standInFor(kind, parent), place: own.place, dialect: 'game' };
        return { layers: [...chain, standIn], whole: true, missingParent: parent };
      }
      // Each fault is reported by the file that has it, not by those that inherit from that file.
      if (parent === id) {
        const message = `inherits from itself: ${[...ids, id].join(' → ')}`;
        report.error(place, 'cycle', message, 'Remove Parent from one of them.');
      } else if (!layers.has(parent) && chain.length === 1) {
        const fix = suggest(parent, "Load the pack that has it. If it is the game's own, use the 'game' dialect.");
        report.error(place, 'unknown-parent', `there is no ${noun} ${quote(parent)} to inherit from`, fix);
      } else if (layer && !ids.includes(parent)) {
        ids.push(parent);
        if (chain.push(layer) <= LIMITS.nesting + 1) continue;
        report.error(place, 'limit', `has more than ${LIMITS.nesting} ancestors`, 'Shorten the chain of parents.');
      }
      return { layers: chain, whole: false };
    }
    return { layers: chain, whole: true };
  }

  const lineages = new Map<string, Lineage>();
  for (const [id, layer] of layers) if (layer) lineages.set(id, trace(id, layer));
  return lineages;
}

/** What is known of a file of the game's that is not here, and enough that its children load. */
function standInFor(kind: AssetKind, id: string): Fields {
  if (kind === 'world') return { NPCs: [], Environments: [] };
  if (kind === 'beacons' || kind === 'markers') return { NPCs: [] };
  if (kind === 'flocks') {
    const flock = GAME_FLOCKS.get(id);
    return { MinSize: flock?.minSize, SizeWeights: flock?.weights ?? [1] };
  }
  if (kind !== 'blockSets' || !GAME_BLOCK_SETS.has(id)) return {};
  const { include, exclude } = guessBlockSet(id);
  return { IncludeBlockTypes: include, ExcludeBlockTypes: exclude };
}

/** A child's field replaces its parent's. The game merges `Despawn` instead, and adds to a block set's lists. */
export function mergeLayers(kind: AssetKind, layers: readonly Layer[]): Fields {
  const merged: Fields = {};
  for (const { fields, dialect } of layers.toReversed()) {
    const inherited = { ...merged };
    Object.assign(merged, fields);
    for (const [key, own] of dialect === 'game' ? Object.entries(fields) : []) {
      const above = inherited[key];
      if (key === 'Despawn' && isFields(above) && isFields(own)) merged[key] = { ...above, ...own };
      if (kind === 'blockSets' && Array.isArray(above) && Array.isArray(own)) merged[key] = [...own, ...above];
    }
  }
  return merged;
}
