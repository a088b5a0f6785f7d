import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import type { ContentError } from '../../../../src/main/content/problems/problem.ts';
import { checkContent, folderOf, NPCs, readWorldFile, SPAWN } from './support.ts';

test('a world file gives options, ticks, bots and inputs, whatever the case of its keys', async () => {
  const root = folderOf({
    [`my packs/fen/${SPAWN}/Markers/Nest.json`]: { NPCs: [{ Name: 'Newt', Weight: 1, SpawnAfterGameTime: 'PT1H' }] },
    'worlds/world.json': `\ufeff{
      "$schema": "x", "$Comment": "y", // a note
      "Seed": "12", "ASSETS": ["..\\\\my packs\\\\fen"], "Dialect": "Game", "Ticks": "40",
      "Templates": { "$Comment": "z", "Newt": { "Health": 5, "data": { "Health": "1" } }, "__proto__": {} },
      "inputs": [
        { "Tick": 9, "TYPE": "Leave", "Player": "7" },
        { "tick": 2, "type": "kill", "creature": { "Source": "a" }, "by": "7" },
      ],
    }`,
  });
  const file = await readWorldFile(join(root, 'worlds/world.json'));
  expect(file).toMatchObject({ ticks: 40, bots: 0 });
  expect(file.inputs).toEqual([
    { tick: 2, input: { type: 'kill', creature: { source: 'a' }, by: '7' } },
    { tick: 9, input: { type: 'leave', player: '7' } },
  ]);
  const { options, spawnRules, warnings } = await loadContent(file.options, file.origin);
  expect(options).toMatchObject({ seed: '12', dialect: 'game', assets: [join(root, 'my packs/fen')] });
  expect(Object.entries(options.templates)).toMatchObject([
    ['Newt', { health: 5, data: { Health: '1' } }],
    ['__proto__', { health: 100 }],
  ]);
  expect(spawnRules.markers).toHaveLength(1);
  expect(warnings).toEqual([]);
});

test("one pass finds a world file's errors and its packs'", async () => {
  const root = folderOf({
    [`pack/${SPAWN}/Markers/Nest.json`]: '{ "NPCs": 1 }',
    'world.json': [
      '{ "assets": "pack",',
      '  "ticks": -1,',
      '  "Clock": { "Hour": 30, "dya": 1 },',
      '  "spawnPoints": [{ "name": "a", "template": "Lynx", "at": [0, 0, 0] }],',
      '  "rules": { "world": { "Fen": { "NPCs": [] } } },',
      '  "inputs": [{ "tick": 1, "type": "jion" }, { "type": "leave", "player": "a" }] }',
    ].join('\n'),
  });
  const error = await readWorldFile(join(root, 'world.json')).catch((thrown: unknown) => thrown);
  const { errors, message } = error as ContentError;
  expect(errors.map(({ line, column, field }) => `${line}:${column} ${field}`)).toEqual([
    '1:11 NPCs',
    '2:12 ticks',
    '3:22 clock.hour',
    '3:26 clock.dya',
    '4:46 spawnPoints[0].template',
    '5:32 rules.world.Fen.Environments',
    '6:35 inputs[0].type',
    '6:45 inputs[1].tick',
  ]);
  expect(message).toContain(
    `${join(root, 'world.json')}:6:35: inputs[0].type: unknown type "jion". Did you mean "join"?`,
  );
});

test('errors in the options alone are found on loading, at their place in the file', async () => {
  const path = join(folderOf({ 'world.json': '{\n "seed": 1, "seed": 2,\n "assets": "gone" }' }), 'world.json');
  const { options, origin } = await readWorldFile(path);
  expect(await checkContent(options, origin)).toMatchObject({
    errors: [{ file: path, line: 3, column: 12, code: 'unreadable' }],
    warnings: [{ line: 2, code: 'duplicate-key' }],
  });
});

test.each([
  ['gone.json', /does not exist/],
  ['list.json', /must be an object/],
  ['rule.json', /is a spawn rule, not a world file/],
  ['.', /not an ordinary file/],
])('%s is refused', async (name, cause) => {
  const root = folderOf({ 'list.json': [], 'rule.json': { NPCs } });
  await expect(readWorldFile(join(root, name))).rejects.toThrow(cause);
});

test('an accent in the seed may be stored composed or not', async () => {
  const path = join(folderOf({ 'world.json': { seed: 'vallée'.normalize('NFD') } }), 'world.json');
  expect((await readWorldFile(path)).options.seed).toBe('vallée'.normalize('NFC'));
});
