import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay, type WorldOptions } from '../../../../src/index.ts';
import { stage } from '../../../support/world.ts';
import { folderOf } from '../../content/load/support.ts';
import { playRealm, REALM } from './realm.ts';
import { scratch } from './support.ts';

const script = (word: string) => `export const toad = {\n  onSpawn() { throw new Error('${word}'); },\n};\n`;

test('a script is found beside a recording that has moved, and one that has changed must be named', async () => {
  const home = folderOf({ 'ai/toad.mjs': script('croak') });
  const { world, run, seen } = await stage({
    scripts: [join(home, 'ai/toad.mjs')],
    templates: { Toad: { script: 'toad' } },
    spawnPoints: [{ name: 'pond', template: 'Toad', at: [0, 64, 0] }],
  });
  await world.record(join(home, 'run.rec'));
  await run(5);
  await world.reload({ templates: { Toad: { script: 'toad', health: 5 } } });
  await world.close();
  const [moved, edited] = [folderOf({}), folderOf({})];
  for (const folder of [moved, edited]) cpSync(home, folder, { recursive: true });
  rmSync(join(home, 'ai'), { recursive: true });
  writeFileSync(join(moved, 'ai/toad.mjs'), script('croak').replaceAll('\n', '\r\n'));
  writeFileSync(join(edited, 'ai/toad.mjs'), script('ribbit'));

  expect(await replay(join(moved, 'run.rec'))).toMatchObject({ matches: true, ticks: 5, changedScripts: [] });
  await expect(replay(join(home, 'run.rec'))).rejects.toThrow('its script ai/toad.mjs cannot be found');
  await expect(replay(join(edited, 'run.rec'))).rejects.toThrow('its script ai/toad.mjs has changed');
  expect(await replay(join(edited, 'run.rec'), { scripts: [join(edited, 'ai/toad.mjs')] })).toMatchObject({
    difference: { tick: seen('fault')[0].tick, what: 'events' },
    changedScripts: ['ai/toad.mjs'],
  });
});

test('options that are functions must be handed to the replay, which lists those that it lacks', async () => {
  const functions = {
    credit: ({ by }) => (typeof by === 'string' ? [{ player: by, experience: 7 }] : []),
    director: {
      ...REALM.director,
      conditions: [...REALM.director.conditions, { name: 'westward', bonus: () => 1 }],
      canSee: () => false,
    },
  } satisfies WorldOptions;
  const path = scratch();
  const { world } = await stage({ ...REALM, ...functions });
  await world.record(path);
  await playRealm(world, 200);
  await world.close();

  await expect(replay(path)).rejects.toThrow(
    'credit, the condition "westward" in director.conditions, director.canSee',
  );
  await expect(replay(path, { director: functions.director })).rejects.toThrow('cannot hold: credit. Give');
  expect(await replay(path, functions)).toMatchObject({ matches: true, hash: world.hash() });
  expect(await replay(path, { ...functions, credit: () => [] })).toMatchObject({ matches: false });
});
