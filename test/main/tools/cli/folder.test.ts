import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { dataPath, hasData } from '../../../support/shared-data.ts';
import { folderOf, NPCs, SPAWN } from '../../content/load/support.ts';
import { summaryOf } from './support.ts';

const FUSSY = {
  'World/Full_Moon': { Environments: ['Bog'], NPCs, DayTimeRange: [2.1, 2.2], MoonPhaseRange: [3, 3] },
  'World/Lamplit': { Environments: ['Fen'], NPCs, LightRanges: { Light: [7, 9], SkyLight: [0, 0] } },
  'World/Waders': { Environments: ['Ford'], NPCs: [{ Id: 'Eel', SpawnFluidTag: 'Brine', SpawnBlockSet: 'Wet' }] },
  'Beacons/Late': { Environments: ['Pit'], NPCs, SpawnAfterGameTimeRange: ['P2D', 'P3D'], DayTimeRange: [11, 13] },
  'Beacons/Shy': { Environments: [], NPCs, MinDistanceFromPlayer: 18, SpawnRadius: 8, YRange: [-6, -4] },
  'Markers/Boss': { NPCs: [{ Name: 'Ogre', SpawnAfterGameTime: 'P7D' }], ExclusionRadius: 30 },
  'Markers/Recluse': { NPCs: [{ Name: 'Yeti' }], ExclusionRadius: 40, DeactivationDistance: 20 },
  'Markers/Trap': { NPCs: [{ Name: 'Imp' }], ManualTrigger: true },
  'Suppression/Ward': { SuppressionRadius: 50, SuppressedGroups: ['Slimy'] },
};

test.each(['docs', 'game'])(
  'every rule of a fussy pack spawns, dies and comes back, in the %s dialect',
  async (dialect) => {
    const folder = folderOf({
      ...Object.fromEntries(Object.entries(FUSSY).map(([name, rule]) => [`${SPAWN}/${name}.json`, rule])),
      'Server/NPC/Groups/Slimy.json': { IncludeRoles: ['Eel'] },
      'Server/Item/Block/Sets/Wet.json': { IncludeBlockTypes: ['Mud*'], ExcludeBlockTypes: ['Mud'] },
    });
    const summary = await summaryOf(folder, '--dialect', dialect);
    expect(summary.sources.filter(({ respawned }) => respawned > 0)).toHaveLength(8);
    expect(summary.suppressed).toBeGreaterThan(0);
    expect(summary.generated.join(' ')).toMatch(/02:06 in moon phase 3.*Cut the game's day.*Skipped.*Triggered 1/);
  },
);

describe.skipIf(!hasData('hytale'))('packs that other people made', () => {
  const items = hasData('hytale') ? readdirSync(dataPath('hytale'), { withFileTypes: true }) : [];
  const mods = items.filter((item) => item.isDirectory()).map(({ name }) => name);

  test.each(mods)('%s runs on two workers as it does inline', async (mod) => {
    const run = (threads: string) => summaryOf('--dialect', 'game', '--threads', threads, dataPath('hytale', mod));
    const [summary, inline] = await Promise.all([run('2'), run('0')]);
    expect(summary).toMatchObject({ hash: inline.hash, threads: 2, faults: [] });
    expect(summary.neverSpawned).toEqual([]);
    expect(summary.sources.filter(({ killed, respawned }) => killed === 0 || respawned === 0)).toEqual([]);
    expect(summary.players.experience).toBeGreaterThan(0);
  });

  test('a marker that keeps players further off than they must be to wake it spawns, and comes back', async () => {
    const isHome = (mod: string) =>
      readdirSync(dataPath('hytale', mod), { recursive: true }).some((file) =>
        String(file).endsWith('Outlander_Berserker.json'),
      );
    const { sources } = await summaryOf('--dialect', 'game', dataPath('hytale', mods.find(isHome)!));
    const berserker = sources.find(({ kind, name }) => kind === 'marker' && name === 'Outlander_Berserker');
    expect(berserker?.respawned).toBeGreaterThan(0);
  });
});
