import { expect, test } from 'vitest';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import { LIMITS } from '../../../../src/shared/base/limits.ts';
import { brief, checkContent, folderOf, SPAWN } from '../load/support.ts';

const ROLE = 'Cœur d’été';
const clean = `{
  "Environments": ["Bog"],
  "NPCs": [
    { "Id": "${ROLE}", "Weight": 2.5, "Flock": { "Type": "Weighted", "SizeWeights": [1, 3] } }
  ],
  "LightRanges": { "Light": [1, 7] },
  "InitialSpawnDelayRange": [3, 4],
  "BeaconVacantDespawnGameTime": "PT5M"
}`;
const FILE = `${SPAWN}/Beacons/Mire.json`;
const optionsFor = (content: unknown, file = FILE): unknown => ({
  assets: folderOf({ [file]: content }),
  templates: { [ROLE]: {} },
});
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

test.each<[string, unknown, string?]>([
  ['a BOM', `\ufeff${clean}`],
  ['UTF-16 LE', utf16(`\ufeff${clean}`)],
  ['UTF-16 BE', utf16(`\ufeff${clean}`).swap16()],
  ['two BOMs', `\ufeff\ufeff${clean}`],
  ['a replacement character of its own', `// \ufffd\n${clean}`],
  ['decomposed accents', clean.normalize('NFD')],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['CR', `// note\n${clean}`.replaceAll('\n', '\r')],
  ['a DOS end-of-file mark', `${clean}\n\x1a`],
  ['comments', `/* a */ ${clean.replaceAll(',\n', ', // b\n')}`],
  ['trailing commas', clean.replace(/(["\d}\]])(\s*[}\]])/g, '$1,$2')],
  ['$Comment', clean.replaceAll('{', '{ "$Comment": "a", "$Comment": "b",')],
  ['small keys', clean.replace(/"\w+":/g, (key) => key.toLowerCase())],
  ['capital keys', clean.replace(/"\w+":|Weighted/g, (key) => key.toUpperCase())],
  ['Name for Id', clean.replace('"Id"', '"Name"')],
  ['numbers in quotes', clean.replace(/(?<=[ [])[\d.]+/g, '"$&"')],
  ['null for a field left out', clean.replace('{', '{ "DayTimeRange": null,')],
  ['keys of the game', clean.replace('{', '{ "Tags": { "a": [] }, "NPCSpawnState": "Hunt",')],
  ['small folders', clean, 'server/npc/spawn/beacons/Mire.json'],
  ['capital folders', clean, 'ASSETS/SERVER/NPC/SPAWN/BEACONS/deep down/Mire.JSON'],
])('a file with %s gives the same rules as a clean one', async (_, content, file) => {
  const expected = await loadContent(optionsFor(clean));
  const { spawnRules, warnings } = await loadContent(optionsFor(content, file));
  expect(spawnRules.beacons[0].entries[0]).toMatchObject({ role: ROLE, weight: 2.5 });
  expect(spawnRules).toEqual(expected.spawnRules);
  expect(warnings).toEqual([]);
});

test.each([
  ['Windows-1252', Buffer.from(clean.replace('œ', '\x9c').replace('’', '\x92'), 'latin1'), 4],
  ['UTF-16 with no mark', utf16(clean), 1],
  ['UTF-16 with no mark', utf16(clean).swap16(), 1],
  ['UTF-32', Buffer.from(Uint32Array.from(`\ufeff${clean}`, (letter) => letter.codePointAt(0)!).buffer), 1],
])('a file in %s is refused by name', async (name, content, line) => {
  const { errors } = await checkContent(optionsFor(content));
  expect(errors).toMatchObject([{ line, message: expect.stringContaining(name), fix: 'Save it as UTF-8.' }]);
});

test.each([
  ['', 1, 1, /empty/],
  ['{\n  "NPCs": []\n  "Environments": []\n}', 3, 3, /comma/],
  ['{\r\n  “NPCs”: []\r\n}', 2, 3, /straight double quotes/],
  ['{\n\u00a0"NPCs": [] }', 2, 1, /U\+00A0/],
  ['{ "NPCs": [', 1, 12, /never closed/],
  ['{ "A": True }', 1, 8, /Write true/],
  ['{} {}', 1, 4, /more after the end/],
  ['[]', 1, 1, /must be an object/],
  ['['.repeat(100_000), 1, LIMITS.nesting + 1, /nest more than/],
])('broken file %# gets one error that names the cause', async (content, line, column, cause) => {
  const { errors } = await checkContent(optionsFor(content));
  expect(errors).toMatchObject([{ line, column }]);
  expect(`${errors[0].message} ${errors[0].fix}`).toMatch(cause);
});

test('a file past the size limit is refused', async () => {
  const { errors } = await checkContent(optionsFor(clean.padEnd(LIMITS.ruleFileBytes + 1)));
  expect(brief(errors)).toEqual(['limit']);
});

test.each(['"BeaconRadius": 1, "BeaconRadius": 2', '"beaconradius": 1, "BEACONRADIUS": 2'])(
  'a key given twice draws a warning: %s',
  async (twice) => {
    const { spawnRules, warnings } = await loadContent(optionsFor(clean.replace('{', `{ ${twice},`)));
    expect(spawnRules.beacons[0].beaconRadius).toBe(2);
    expect(warnings).toMatchObject([{ code: 'duplicate-key', line: 1, column: 22 }]);
  },
);

test('every fault in a file is found at once, where it is written', async () => {
  const { errors, warnings } = await checkContent(
    optionsFor(
      [
        '{',
        '  "npcs": [{ "weight": -1 }, { "Id": "Newt", "Flock": { "Size": [4, 2] } }],',
        '  "SpawnRadius": "far",',
        '  "SpawnAfterGameTimeRange": ["P20M", "PT1H"],',
        '  "BeaconRadis": 4',
        '}',
      ].join('\r\n'),
    ),
  );
  expect(errors.map(({ line, column, field, code }) => [line, column, field, code])).toEqual([
    [1, 1, 'Environments', 'missing'],
    [2, 12, 'NPCs[0].Id', 'missing'],
    [2, 24, 'NPCs[0].Weight', 'out-of-range'],
    [2, 65, 'NPCs[1].Flock.Size', 'reversed-range'],
    [3, 18, 'SpawnRadius', 'wrong-type'],
    [4, 31, 'SpawnAfterGameTimeRange[0]', 'bad-duration'],
  ]);
  expect(errors.filter(({ fix, file }) => !fix || !file?.endsWith('Mire.json'))).toEqual([]);
  expect(warnings).toMatchObject([{ line: 5, column: 3, fix: 'Did you mean "BeaconRadius"?' }]);
});
