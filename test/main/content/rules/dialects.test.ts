import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import { archiveOf, brief, errorsOf, folderOf, SPAWN, templates } from '../load/support.ts';

const entry = { Id: 'Newt', Weight: 1 };
const habitat = { Environments: ['Bog'], NPCs: [entry] };
const DARK = { ...habitat, LightRanges: { Light: [0, 7] } };
const MARKER = { NPCs: [{ Name: 'Newt', Weight: 1, SpawnAfterGameTime: 'PT1H' }] };
const SOUND = { Beacons: habitat, World: habitat, Markers: MARKER, Suppression: {} };

const modOf = (files: Record<string, unknown>) => folderOf({ 'manifest.json': {}, ...files });
const loadMod = (files: Record<string, unknown>) => loadContent({ assets: modOf(files), templates });
const loadRule = (kind: keyof typeof SOUND, fields: object) =>
  loadMod({ [`${SPAWN}/${kind}/R.json`]: { ...SOUND[kind], ...fields } });

describe('which dialect', () => {
  const FEN = { [`${SPAWN}/World/Fen.json`]: DARK };

  test.each([
    ['game', 'it has a manifest.json', { 'manifest.json': {} }],
    ['game', 'it has Server/NPC/Roles', { 'Server/NPC/Roles/.keep': '' }],
    [
      'game',
      'Pit.json has a light',
      { [`${SPAWN}/Beacons/Pit.json`]: { ...habitat, lightranges: { skylight: [0, '16'] } } },
    ],
    [
      'docs',
      'it has no manifest.json',
      { [`${SPAWN}/Beacons/Pit.json`]: { ...habitat, LightRanges: { Light: [0, 15] } } },
    ],
    [
      'docs',
      'it has no manifest.json',
      { [`${SPAWN}/Markers/M.json`]: { ...MARKER, Model: 'NPC_Spawn_Marker', Tags: {} } },
    ],
  ])('a pack is %s as %s', async (dialect, reason, files) => {
    const root = folderOf({ ...FEN, ...files });
    for (const assets of [root, join(root, SPAWN)]) {
      const { packs, spawnRules } = await loadContent({ assets });
      expect(packs).toMatchObject([{ path: assets, dialect, reason: expect.stringContaining(reason) }]);
      expect(spawnRules.world[0].light[0].levels).toEqual(dialect === 'game' ? [0, 1] : [0, 7]);
    }
  });

  test('each pack has its own, inline rules stay docs, and the option overrides all', async () => {
    const options = {
      assets: [
        await archiveOf('mod.zip', { [`${SPAWN}/World/A.json`]: DARK }),
        folderOf({ [`${SPAWN}/World/B.json`]: DARK }),
      ],
      rules: { world: { C: DARK, D: { Parent: 'A' }, E: { ...habitat, LightRanges: { Light: [0, 100] } } } },
    };
    const reads = async (dialect?: string) =>
      (await loadContent({ ...options, dialect })).spawnRules.world.map(({ light }) => light[0].reads);
    expect(await reads()).toEqual(['brightest', 'block', 'block', 'brightest', 'block']);
    expect(await reads('docs')).toEqual(Array(5).fill('block'));
    expect(await reads('game')).toEqual(Array(5).fill('brightest'));
  });

  test('a pack keeps its dialect when the rule that shows it is overridden', async () => {
    const assets = folderOf({ ...FEN, [`${SPAWN}/World/Lit.json`]: { ...habitat, LightRanges: { Light: [50, 100] } } });
    expect((await loadContent({ assets, rules: { world: { Lit: habitat } } })).packs[0].dialect).toBe('game');
  });

  test('the docs dialect still asks for what its documentation requires', async () => {
    const rules = {
      beacons: { B: { NPCs: [entry] } },
      markers: { M: { NPCs: [{ Weight: 1 }] } },
      suppression: { S: {} },
    };
    expect(await errorsOf({ rules })).toEqual([
      'missing rules.beacons.B.Environments',
      'missing rules.markers.M.NPCs[0].Id',
      'missing rules.suppression.S.SuppressionRadius',
      'missing rules.suppression.S.SuppressedGroups',
    ]);
  });
});

describe('in the game dialect', () => {
  test.each([
    ['Group_Tiny', 2, [60, 25, 15]],
    ['Group_Small', 3, [60, 25, 15]],
    ['Group_Medium', 4, [70, 20, 10]],
    ['Group_Large', 5, [60, 20, 20]],
    ['One_Or_Two', 1, [60, 40]],
    ['Parent_And_Young_75_25', 1, [75, 25]],
    ['EasterEgg_Pair', 2, [1]],
    ['Pack_Small', 2, [1, 1]],
  ])('the flock %s', async (Flock, minSize, weights) => {
    const { spawnRules, warnings } = await loadRule('World', { NPCs: [{ ...entry, Flock }] });
    expect(spawnRules.world[0].entries[0].flock).toEqual({ minSize, weights });
    expect(warnings).toEqual([]);
  });

  test('Despawn is inherited field by field, and whole in the docs dialect', async () => {
    const world = {
      A: { ...habitat, Despawn: { DayTimeRange: [5, 19] } },
      B: { Parent: 'A', Despawn: { MoonPhaseRange: [1, 2] } },
    };
    const despawn = async (dialect: string) =>
      (await loadContent({ rules: { world }, dialect })).spawnRules.world[1].despawn;
    expect(await despawn('game')).toEqual({ hours: [5, 19], moonPhases: [1, 2] });
    expect(await despawn('docs')).toEqual({ hours: null, moonPhases: [1, 2] });
  });

  test("a block set adds to its parent's, which may be the game's", async () => {
    const { spawnRules } = await loadMod({
      [`${SPAWN}/World/R.json`]: { ...habitat, NPCs: [{ ...entry, SpawnBlockSet: 'Bog' }] },
      'Server/Item/Block/Sets/Bog.json': { Parent: 'Soil', IncludeBlockTypes: ['Peat'] },
    });
    expect(spawnRules.blockSets.get('Bog')?.include).toEqual(['Peat', 'Soil_*', 'Soil']);
  });

  test("null stands for a default, as the game's editor writes it", async () => {
    const { spawnRules, warnings } = await loadRule('Beacons', { YRange: null, Despawn: null, NPCSpawnState: null });
    expect(spawnRules.beacons).toMatchObject([{ yRange: [-5, 5], despawn: null, idleDespawnSeconds: null }]);
    expect(warnings).toEqual([]);
  });

  test("a Parent that only the game has is noted, and the rule's own fields stand", async () => {
    const { spawnRules, warnings, notes } = await loadMod({
      [`${SPAWN}/World/Zone1_Tier2.json`]: { ...habitat, Parent: 'Zone1_Tier1' },
      [`${SPAWN}/World/Zone1_Tier3.json`]: { Parent: 'Zone1_Tier2', DayTimeRange: [1, 2] },
      [`${SPAWN}/World/Zone2.json`]: { Parent: 'Zone1_Tier1', NPCs: [entry] },
    });
    expect(spawnRules.world.map(({ environments }) => environments)).toEqual([['Bog'], ['Bog'], []]);
    expect(warnings).toEqual([]);
    expect(brief(notes)).toEqual(['game-parent Parent', 'never-fires Environments', 'game-parent Parent']);
    expect(notes.map(({ fix }) => fix)).toEqual(Array(3).fill(expect.stringContaining('Assets.zip')));
  });

  test("a slip in the name of the mod's own Parent is a warning", async () => {
    const files = { [`${SPAWN}/World/Marsh_Base.json`]: habitat, [`${SPAWN}/World/R.json`]: { Parent: 'Marsh_Bsae' } };
    expect((await loadMod(files)).warnings).toMatchObject([{ fix: expect.stringContaining('"Marsh_Base"') }]);
  });
});

describe('what check says of a mod', () => {
  test("the game's keys and names draw notes at most, and no advice to remove them", async () => {
    const lists = ['BlockGroups', 'HitboxTypes', 'Categories'].flatMap((key) => [`Include${key}`, `Exclude${key}`]);
    const curves = { MaxSpawnsScalingCurve: {}, ConcurrentSpawnsScalingCurve: {} };
    const { warnings, notes } = await loadMod({
      [`${SPAWN}/Beacons/B.json`]: { ...habitat, ...curves, SpawnSuppression: 'Spawn_Camp' },
      [`${SPAWN}/Markers/M.json`]: { ...MARKER, DeactivationTime: 5 },
      [`${SPAWN}/Suppression/S.json`]: { SuppressedGroups: ['Undead'] },
      [`${SPAWN}/World/W.json`]: { ...habitat, NPCs: [{ ...entry, SpawnBlockSet: 'IceAndSnow' }] },
      [`${SPAWN}/World/X.json`]: { ...habitat, NPCs: [{ ...entry, SpawnBlockSet: 'Doors' }] },
      [`${SPAWN}/PluginSpawners/P.json`]: {},
      'Server/Item/Block/Sets/All.json': Object.fromEntries(lists.map((key) => [key, ['Soil']])),
      'Server/Item/Block/Sets/Doors.json': { IncludeHitboxTypes: ['Door'] },
    });
    expect(warnings).toEqual([]);
    const noted = notes.map(({ field }) => field);
    expect(noted).toEqual(expect.arrayContaining([...lists, ...Object.keys(curves), 'DeactivationTime']));
    expect(notes.map(({ fix }) => fix).join()).not.toMatch(/remove|move/i);
  });

  test('a key or name that the game does not have either is a warning', async () => {
    const NPCs = [{ ...entry, SpawnBlockSet: 'Soyl', Flock: 'Group_Smal' }];
    const { warnings } = await loadRule('World', { NPCs, Glow: 1 });
    expect(warnings.map(({ fix }) => fix)).toEqual([
      expect.stringContaining('Did you mean "Soil"'),
      expect.stringContaining('Did you mean "Group_Small"'),
      expect.stringContaining('Keep it if'),
    ]);
  });

  test.each([
    ['Markers', { NPCs: [{ Name: 'Newt', Weight: 1 }] }, 'NPCs[0].SpawnAfterGameTime'],
    ['Markers', { NPCs: [...MARKER.NPCs, { Weight: 1 }] }, 'NPCs[1].SpawnAfterGameTime'],
    ['Markers', { RealtimeRespawn: true }, 'NPCs[0].RealtimeRespawnTime'],
    ['Markers', { NPCs: [{ ...entry, SpawnAfterGameTime: 'P1D' }] }, 'NPCs[0].Id'],
    ['Markers', { MaxDropHeight: 0 }, 'MaxDropHeight'],
    ['World', { NPCs: [{ Id: 'Newt' }] }, 'NPCs[0].Weight'],
    ['World', { NPCs: [entry, { ...entry, Weight: 0 }] }, 'NPCs[1].Weight'],
    ['World', { NPCs: [{ Name: 'Newt', Weight: 1 }] }, 'NPCs[0].Name'],
    ['World', { MoonPhaseWeightModifiers: [2, 2.5, 1, 1, 0] }, 'MoonPhaseWeightModifiers[1]'],
    ['World', { Environments: ['Bog', 'Bog'] }, 'Environments'],
    ['World', { NPCs: [{ ...entry, MovementModes: { Walk: 0 } }] }, 'NPCs[0].MovementModes'],
    ['Beacons', { MinDistanceFromPlayer: 0 }, 'MinDistanceFromPlayer'],
    ['Beacons', { InitialSpawnDelayRange: ['PT1S', 'PT2S'] }, 'InitialSpawnDelayRange'],
    ['Suppression', { SuppressionRadius: 0 }, 'SuppressionRadius'],
  ] as const)('the game would reject a rule in %s with %j', async (kind, fields, field) => {
    expect(brief((await loadRule(kind, fields)).warnings)).toEqual([`game-rejects ${field}`]);
    const assets = folderOf({ [`${SPAWN}/World/R.json`]: { ...habitat, NPCs: [{ Name: 'Newt' }] } });
    expect((await loadContent({ assets, templates })).warnings).toEqual([]);
  });
});
