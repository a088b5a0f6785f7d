import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { examineContent, loadContent } from '../../../../src/main/content/load/load.ts';
import { archiveOf, brief, errorsOf, folderOf, SPAWN, templates } from '../load/support.ts';

const NPCs = [{ Id: 'Newt', Weight: 1 }];
const FEN = { Environments: ['Bog'], NPCs, LightRanges: { Light: [0, 7] } };

test.each([
  ['mod.zip', ''],
  ['mod.JAR', ''],
  ['mod.zip', 'Mod-main/'],
  ['mod.zip', 'World/'],
  ['mod.zip', 'Drops/'],
  ['mod.zip', 'Mod-main/src/main/resources/'],
])('%s with the pack under "%s" gives the rules of its folder', async (name, prefix) => {
  const files = { [`${prefix}${SPAWN}/World/Fén.json`]: FEN, [`${prefix}manifest.json`]: {} };
  const clutter = { [`__MACOSX/${prefix}${SPAWN}/World/._Fén.json`]: '\0', 'com/mod/Main.class': 'Êþº¾' };
  const packed = await loadContent({ assets: await archiveOf(name, { ...files, ...clutter }), templates });
  expect(packed.spawnRules.world).toMatchObject([{ id: 'Fén', light: [{ reads: 'brightest', levels: [0, 1] }] }]);
  expect(packed.spawnRules).toEqual((await loadContent({ assets: folderOf(files), templates })).spawnRules);
  expect(packed.warnings).toEqual([]);
});

test('a fault is placed by archive, entry and line', async () => {
  const assets = await archiveOf('mod.zip', { [`${SPAWN}/World/Fen.json`]: '{\n "NPCs": [,\n}' });
  const { errors } = await examineContent({ assets });
  expect(errors).toMatchObject([{ code: 'syntax', file: join(assets, SPAWN, 'World/Fen.json'), line: 2 }]);
});

test('an archive that is cut short, altered, empty or no archive is refused', async () => {
  const assets = await archiveOf('mod.zip', { [`${SPAWN}/World/Fen.json`]: FEN });
  const whole = readFileSync(assets);
  const altered = Buffer.from(whole);
  altered[whole.indexOf('Fen.json') + 40] ^= 1;
  for (const bytes of [whole.subarray(0, -30), altered, Buffer.from('<html>')]) {
    writeFileSync(assets, bytes);
    const { errors } = await examineContent({ assets });
    expect(errors).toMatchObject([{ code: 'unreadable', message: expect.stringContaining('is damaged') }]);
  }
  expect(await errorsOf({ assets: await archiveOf('mod.jar', { 'manifest.json': {} }) })).toEqual(['no-rules']);
});

test("Assets.zip, as an earlier pack, supplies the game's parents, groups, flocks and block sets", async () => {
  const game = await archiveOf('Assets.zip', {
    [`${SPAWN}/World/Base.json`]: { ...FEN, DayTimeRange: [6, 18], Unheard: 1, Tags: {} },
    'Server/NPC/Flocks/Group_Small.json': { Size: [7, 7] },
    'Server/NPC/Groups/Vermin.json': { IncludeRoles: ['New*'] },
    'Server/Item/Block/Sets/Soil.json': { IncludeBlockTypes: ['Loam'] },
  });
  const mod = await archiveOf('mod.jar', {
    [`${SPAWN}/World/Own.json`]: {
      Parent: 'Base',
      NPCs: [{ ...NPCs[0], Flock: 'Group_Small', SpawnBlockSet: 'Soil' }],
    },
    [`${SPAWN}/World/Lost.json`]: { ...FEN, Parent: 'Elsewhere' },
    [`${SPAWN}/Suppression/Ward.json`]: { SuppressedGroups: ['Vermin'] },
  });
  const { spawnRules, warnings, notes } = await loadContent({ assets: [game, mod], templates });
  const own = spawnRules.world.find(({ id }) => id === 'Own');
  expect(own).toMatchObject({ hours: [6, 18], entries: [{ flock: { minSize: 7 } }] });
  expect(spawnRules.blockSets.get('Soil')?.include).toEqual(['Loam']);
  expect(spawnRules.groupsByRole.get('Newt')).toContain('Vermin');
  // Nothing is said of the game's own files, and a parent that it lacks too is now a warning.
  expect(brief([...warnings, ...notes])).toEqual(['unknown-parent Parent']);
});
