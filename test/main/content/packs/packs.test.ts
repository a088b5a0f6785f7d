import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import { LIMITS } from '../../../../src/shared/base/limits.ts';
import { brief, checkContent, errorsOf, folderOf, habitat, NPCs, SPAWN, templates } from '../load/support.ts';

const marker = (id: string): string => `${SPAWN}/Markers/${id}.json`;

describe('folders', () => {
  test.each(['', 'Assets', 'Assets/Server', 'Assets/Server/NPC', `Assets/${SPAWN}`, `Assets/${SPAWN}/`])(
    'a pack given at "%s" has its groups, flocks and block sets',
    async (level) => {
      const root = folderOf({
        [`Assets/${marker('Nest')}`]: { NPCs: [{ Name: 'Newt', Flock: 'Clutch', SpawnBlockSet: 'Wet' }] },
        'Assets/Server/NPC/Groups/Small.json': { IncludeRoles: ['N*'] },
        'Assets/Server/NPC/Flocks/Clutch.json': { Size: [2, 3] },
        'Assets/Server/Item/Block/Sets/Wet.json': { IncludeBlockTypes: ['Mud*'], ExcludeBlockTypes: ['*Dry'] },
      });
      const { spawnRules, warnings } = await loadContent({ assets: join(root, level), templates });
      expect(warnings).toEqual([]);
      expect(spawnRules.markers[0].entries[0].flock).toEqual({ minSize: 2, weights: [1, 1] });
      expect([...spawnRules.groupsByRole]).toEqual([['Newt', ['Small']]]);
      expect([...spawnRules.blockSets]).toMatchObject([['Wet', { include: ['Mud*'], exclude: ['*Dry'] }]]);
    },
  );

  test('a later pack overrides an earlier one, and inline rules override both', async () => {
    const rule = (MaxDropHeight: number): unknown => ({ NPCs, MaxDropHeight });
    const first = folderOf({ [marker('z/A')]: rule(1), [marker('B')]: '{ broken', [marker('a/C')]: rule(1) });
    const second = folderOf({ [marker('B')]: rule(2), [marker('C')]: rule(2) });
    const { spawnRules } = await loadContent({ assets: [first, second], rules: { markers: { C: rule(3) } } });
    expect(spawnRules.markers.map(({ id, maxDropHeight }) => id + maxDropHeight)).toEqual(['A1', 'B2', 'C3']);
  });

  test('two files with one id in one pack are an error that names both', async () => {
    const assets = folderOf({ [marker('a/Nest')]: { NPCs }, [marker('b/Nest')]: { NPCs } });
    const { errors } = await checkContent({ assets });
    expect(errors).toMatchObject([{ code: 'duplicate-id', file: join(assets, marker('b/Nest')) }]);
    expect(errors[0].message).toContain(join(assets, marker('a/Nest')));
  });

  test('a missing or empty pack is an error, and the rules it might hold are not', async () => {
    const root = folderOf({ 'notes.txt': '' });
    const markers = [{ name: 'm', rule: 'Nest', at: [0, 0, 0] }];
    expect(await errorsOf({ assets: [join(root, 'gone')], markers })).toEqual(['unreadable assets[0]']);
    expect(await errorsOf({ assets: join(root, 'notes.txt') })).toEqual(['unreadable assets']);
    expect(await errorsOf({ assets: root })).toEqual(['no-rules']);
    const { warnings } = await checkContent({ assets: folderOf({ 'Server/NPC/Groups/Small.json': {} }) });
    expect(brief(warnings)).toEqual(['no-rules assets']);
  });

  test('files that look like rules but are not read draw warnings, and hidden ones do not', async () => {
    const assets = folderOf({
      [marker('Nest')]: { NPCs },
      [marker('._Nest')]: '\0\0',
      [`${marker('Other')}.txt`]: { NPCs },
      [`${SPAWN}/Beacon/Mire.json`]: habitat,
      [`${SPAWN}/Loose.json`]: habitat,
    });
    const { warnings } = await loadContent({ assets, templates });
    expect(brief(warnings)).toEqual(['skipped', 'skipped', 'skipped']);
    expect(warnings[0].fix).toBe('Did you mean "Beacons"?');
  });

  test('links are followed, but not round a loop', async () => {
    const assets = folderOf({ [marker('Nest')]: { NPCs }, [`${SPAWN}/World/Fen.json`]: habitat });
    symlinkSync(folderOf({ 'Far.json': { NPCs } }), join(assets, SPAWN, 'Markers/outside'));
    symlinkSync('.', join(assets, SPAWN, 'Markers/self'));
    symlinkSync('..', join(assets, SPAWN, 'Markers/up'));
    const { spawnRules, warnings } = await loadContent({ assets, templates });
    expect(spawnRules.markers.map(({ id }) => id)).toEqual(['Far', 'Nest']);
    expect(brief(warnings)).toEqual(['skipped', 'skipped']);
    symlinkSync('Gone.json', join(assets, marker('Dangling')));
    expect(await errorsOf({ assets })).toEqual(['unreadable']);
  });

  test('folders nested too deep, and too many rules, are refused', async () => {
    const deep = marker(`${'d/'.repeat(LIMITS.nesting + 1)}Nest`);
    expect(await errorsOf({ assets: folderOf({ [deep]: { NPCs }, [marker('Top')]: { NPCs } }) })).toEqual(['limit']);
    const markers = Object.fromEntries(Array.from({ length: LIMITS.rules + 1 }, (_, i) => [`m${i}`, {}]));
    expect(await errorsOf({ rules: { markers } })).toEqual(['limit rules']);
  });

  test('thousands of files all load, sorted by id', async () => {
    const files = Array.from({ length: 2000 }, (_, i) => [marker(`m${i}`), { NPCs }]);
    const { spawnRules } = await loadContent({ assets: folderOf(Object.fromEntries(files)) });
    expect(spawnRules.markers.map(({ id }) => id)).toEqual(files.map((_, i) => `m${i}`).toSorted());
  });
});

describe('Parent', () => {
  test('the nearest field wins, across packs, and null clears one', async () => {
    const base = { ...habitat, BeaconRadius: 30, DayTimeRange: [1, 2], SpawnAfterGameTimeRange: ['PT1M', 'PT2M'] };
    const { spawnRules, warnings } = await loadContent({
      templates,
      assets: folderOf({ [`${SPAWN}/Beacons/Base.json`]: base }),
      rules: {
        beacons: {
          Child: { Parent: 'Base', SpawnRadius: 9, SpawnAfterRealTimeRange: ['PT1S', 'PT2S'] },
          Leaf: { parent: 'Child', BeaconRadius: 31, DayTimeRange: null },
        },
      },
    });
    expect(warnings).toEqual([]);
    expect(spawnRules.beacons).toMatchObject([
      { id: 'Base', spawnRadius: 15, wait: { clock: 'game' } },
      { id: 'Child', beaconRadius: 30, hours: [1, 2] },
      { id: 'Leaf', beaconRadius: 31, spawnRadius: 9, hours: null, wait: { clock: 'real', seconds: [1, 2] } },
    ]);
  });

  test('an inherited fault is reported once, in the file that holds it', async () => {
    const assets = folderOf({
      [marker('Base')]: { MaxDropHeight: -1, NPCs },
      [marker('A')]: { Parent: 'Base' },
      [marker('B')]: { Parent: 'A' },
    });
    expect((await checkContent({ assets })).errors).toMatchObject([{ file: join(assets, marker('Base')), line: 2 }]);
  });

  test('a missing parent or a cycle is an error, and hides no other', async () => {
    const markers = { A: { Parent: 'B' }, B: { Parent: 'A' }, C: { Parent: 'A' }, D: { Parent: 'W', NPCs: 1 } };
    expect(await errorsOf({ rules: { markers, world: { W: habitat } } })).toEqual([
      'cycle rules.markers.A.Parent',
      'cycle rules.markers.B.Parent',
      'unknown-parent rules.markers.D.Parent',
      'wrong-type rules.markers.D.NPCs',
    ]);
  });

  test('a chain may be as long as the limit and no longer', async () => {
    const chain = Array.from({ length: LIMITS.nesting + 2 }, (_, i) => [
      `m${i}`,
      i ? { Parent: `m${i - 1}` } : { NPCs },
    ]);
    expect(await errorsOf({ rules: { markers: Object.fromEntries(chain) } })).toEqual([
      `limit rules.markers.m${LIMITS.nesting + 1}.Parent`,
    ]);
  });
});
