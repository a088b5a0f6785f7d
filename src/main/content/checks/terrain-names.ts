/** Terrain may have any names, so one that a rule spells a little differently would fail silently. */
import { quote } from '../../../shared/base/text.ts';
import type { SpawnRules } from '../../../shared/content/rules.ts';
import { type FieldLocation, type FieldPath, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { type Column, DEFAULT_BLOCK, type Span, type TerrainOptions } from '../schema/terrain.ts';

const fold = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{P}]/gu, '');

export function checkTerrainNames(
  terrain: TerrainOptions,
  spawnRules: SpawnRules,
  top: FieldLocation,
  report: ProblemList,
): void {
  const habitats = [...spawnRules.world, ...spawnRules.beacons];
  const entries = [...habitats, ...spawnRules.markers].flatMap((rule) => rule.entries);
  const checkEnvironment = checker(habitats.flatMap((rule) => rule.environments));
  const checkFluid = checker(entries.flatMap((entry) => entry.fluidTag ?? []));
  const blocks = [...spawnRules.blockSets.values()].flatMap((set) => set.include);
  const checkBlock = checker(blocks.filter((pattern) => !pattern.includes('*')));

  function checker(wanted: string[]): (name: string | null | undefined, path: FieldPath, ...field: FieldPath) => void {
    const settled = new Set(wanted);
    const byFolded = new Map([...settled].map((name) => [fold(name), name]));
    return (name, path, ...field) => {
      if (!name || settled.has(name)) return;
      settled.add(name);
      const meant = byFolded.get(fold(name));
      if (meant === undefined) return;
      const message = `no rule names ${quote(name)}, but one names ${quote(meant)}`;
      report.warn(within(top, ...path, ...field), 'near-miss', message, 'Spell them alike.');
    };
  }
  function checkSpan({ block, environment, fluid }: Span, path: FieldPath): void {
    checkBlock(block, path, 'block');
    checkEnvironment(environment, path, 'environment');
    checkFluid(fluid?.tag, path, 'fluid', 'tag');
  }
  function checkColumn(column: Column, path: FieldPath): void {
    checkSpan(column, path);
    column.spans?.forEach((span, index) => checkSpan(span, [...path, 'spans', index]));
  }

  checkColumn(terrain.spans ? terrain : { ...terrain, block: terrain.block ?? DEFAULT_BLOCK }, ['terrain']);
  if (typeof terrain.mesh === 'object')
    terrain.mesh.parts.forEach((part, index) => checkSpan(part, ['terrain', 'mesh', 'parts', index]));
  terrain.patches.forEach((patch, index) => checkColumn(patch, ['terrain', 'patches', index]));
}
