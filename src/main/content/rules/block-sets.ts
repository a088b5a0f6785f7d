import type { BlockSet } from '../../../shared/content/rules.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import type { AssetFile } from '../schema/assets.ts';
import type { Options } from '../schema/options.ts';
import type { Definition, Definitions } from './definitions.ts';

/** Files first, so that the option overrides them. */
export function listBlockSets(
  options: Options,
  files: Definitions<AssetFile<'blockSets'>>,
  report: ProblemList,
): [string, BlockSet][] {
  const given = Object.entries(options.blockSets).map(([name, include]) => ({ name, include, exclude: [] }));
  return [...files.valid.map((file) => toBlockSet(file, report)), ...given].map((set) => [set.name, set]);
}

function toBlockSet({ id, value, at }: Definition<AssetFile<'blockSets'>>, report: ProblemList): BlockSet {
  /** Terrain has only the names of blocks, which mostly hold that of their group: `Soil_Grass`, `Rock_Stone`. */
  const patterns = (verb: 'Include' | 'Exclude'): string[] => {
    const key = `${verb}BlockGroups` as const;
    if (value[key].length > 0)
      report.note(at(key), 'assumed', 'is taken to mean blocks with such a word in their names');
    const byGroup = value[key].flatMap((group) => [group, `${group}_*`, `*_${group}`, `*_${group}_*`]);
    return [...value[`${verb}BlockTypes`], ...byGroup];
  };
  return {
    name: id,
    include: value.IncludeAll ? ['*'] : patterns('Include'),
    exclude: patterns('Exclude'),
    isPartial: [value.IncludeHitboxTypes, value.IncludeCategories].some(
      (list) => Array.isArray(list) && list.length > 0,
    ),
  };
}
