import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import { NameIndex } from '../../../../src/main/content/rules/name-index.ts';
import { LIMITS } from '../../../../src/shared/base/limits.ts';
import { matchesPattern } from '../../../../src/shared/base/pattern.ts';
import { brief, errorsOf, folderOf, NPCs, SPAWN } from '../load/support.ts';

function packOf(groups: Record<string, object>): string {
  const files = Object.entries(groups).map(([id, group]) => [`Server/NPC/Groups/${id}.json`, group]);
  return folderOf({ ...Object.fromEntries(files), [`${SPAWN}/Markers/Nest.json`]: { NPCs } });
}

function numbered<Value>(count: number, make: (i: number) => Value): Record<string, Value> {
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [`n${i}_`, make(i)]));
}

test('groups come from files, the option and templates', async () => {
  const { spawnRules, warnings } = await loadContent({
    assets: packOf({
      Wild: { IncludeRoles: ['*'], ExcludeRoles: ['*Cub'], ExcludeGroups: ['Pets'] },
      Known: { IncludeGroups: ['W*', 'Pets', 'Lost'] },
    }),
    groups: { Pets: ['Tame*'] },
    templates: { Lynx: {}, LynxCub: {}, BearCub: { groups: ['Wild'] }, TameLynx: {} },
  });
  expect([...spawnRules.groupsByRole]).toEqual([
    ['BearCub', ['Known', 'Wild']],
    ['Lynx', ['Known', 'Wild']],
    ['LynxCub', []],
    ['Newt', ['Known', 'Wild']],
    ['TameLynx', ['Known', 'Pets']],
  ]);
  expect(brief(warnings)).toEqual(['unknown-group IncludeGroups[2]', 'unknown-role NPCs[0].Id']);
});

test('a group that contains itself is an error', async () => {
  const assets = packOf({ A: { IncludeGroups: ['B'] }, B: { ExcludeGroups: ['A'] } });
  expect(await errorsOf({ assets })).toEqual(['cycle ExcludeGroups[0]']);
});

test.each([1, -1])('a chain of groups past the limit is refused, in direction %i', async (step) => {
  const assets = packOf(numbered(LIMITS.nesting + 3, (i) => ({ IncludeGroups: [`n${i + step}_`] })));
  expect(await errorsOf({ assets })).toContain('limit IncludeGroups[0]');
});

test('many roles and many groups load, unless nearly every pair must be compared', async () => {
  const templates = numbered(5000, () => ({}));
  expect(await errorsOf({ templates, groups: numbered(5000, (i) => [`n${i}_*`, `*n${i}_`]) })).toEqual([]);
  expect(await errorsOf({ templates, groups: numbered(5000, () => ['*']) })).toEqual(['limit groups']);
});

test('the name index finds what trying every name finds', () => {
  const text = (letters: string): fc.Arbitrary<string> =>
    fc.string({ unit: fc.constantFrom(...letters.split('')), maxLength: 5 });
  const agrees = fc.property(fc.uniqueArray(text('abc')), text('ab*'), (names, pattern) => {
    const found = new NameIndex(new Set(names), () => {}).matching(pattern);
    expect(found.toSorted()).toEqual(names.filter((name) => matchesPattern(pattern, name)).toSorted());
  });
  fc.assert(agrees, { seed: 1, numRuns: 1000 });
});
