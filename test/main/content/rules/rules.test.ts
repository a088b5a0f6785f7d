import { expect, test } from 'vitest';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import { brief, checkContent, errorsOf, habitat, NPCs, templates } from '../load/support.ts';

const entry = {
  role: 'Newt',
  weight: 1,
  flock: { minSize: 1, weights: [1] },
  blockSet: null,
  fluidTag: null,
  inFluid: false,
  modes: [],
  realtimeRespawnSeconds: null,
  afterGameSeconds: null,
};

const withRule = (kind: string, fields: object, options = {}): unknown => ({
  templates,
  rules: { [kind]: { R: { ...(kind === 'markers' ? { NPCs } : habitat), ...fields } } },
  ...options,
});

test('fields left out get their defaults', async () => {
  const suppression = { R: { SuppressionRadius: 3, SuppressedGroups: ['Shy'] } };
  const { spawnRules } = await loadContent({
    rules: { beacons: { R: habitat }, world: { R: habitat }, markers: { R: { NPCs } }, suppression },
  });
  const common = {
    id: 'R',
    environments: ['Bog'],
    hours: null,
    moonPhases: null,
    light: [],
    conditions: [],
    entries: [entry],
    despawn: null,
  };
  const wait = { clock: 'real', seconds: [5, 10] };
  expect(spawnRules.beacons).toEqual([
    {
      ...common,
      beaconRadius: 20,
      spawnRadius: 15,
      yRange: [-5, 5],
      minPlayerDistance: 5,
      targetPlayerDistance: 15,
      maxSpawned: 1,
      concurrentSpawns: [1, 1],
      wait,
      firstWait: wait,
      idleDespawnSeconds: null,
      vacancyRadius: 20,
      vacantGameSeconds: 900,
      overrideSuppressors: false,
      suppression: null,
    },
  ]);
  expect(spawnRules.world).toEqual([{ ...common, moonWeights: [1, 1, 1, 1, 1], despawn: null }]);
  expect(spawnRules.markers).toEqual([
    {
      id: 'R',
      conditions: [],
      entries: [entry],
      blanks: [],
      exclusionRadius: 0,
      excludedBy: 'markers',
      delaysFirstSpawn: true,
      realtimeRespawn: false,
      maxDropHeight: 2,
      deactivationDistance: 40,
      manual: false,
    },
  ]);
  expect(spawnRules.suppression).toEqual([
    { id: 'R', radius: 3, covers: 'sphere', groups: ['Shy'], suppressMarkers: false },
  ]);
});

test.each([
  [[2, 3], 'real'],
  [['PT2S', 'PT3S'], 'game'],
])('a first wait of %j before rounds in game time is in %s time', async (InitialSpawnDelayRange, clock) => {
  const fields = { InitialSpawnDelayRange, SpawnAfterGameTimeRange: ['PT1H', 'P1D'] };
  const { spawnRules } = await loadContent(withRule('beacons', fields));
  expect(spawnRules.beacons[0].firstWait).toEqual({ clock, seconds: [2, 3] });
});

test('the dialect decides how light is read', async () => {
  const fields = { LightRanges: { Light: [10, 50], SkyLight: [0, 15] } };
  const game = await loadContent(withRule('world', fields, { dialect: 'game' }));
  expect(game.warnings).toMatchObject([{ code: 'game-rejects', field: 'rules.world.R.NPCs[0].Weight' }]);
  expect(game.spawnRules.world[0].light).toEqual([
    { key: 'Light', reads: 'brightest', levels: [2, 8] },
    { key: 'SkyLight', reads: 'sky', levels: [0, 2] },
  ]);
  const docs = await loadContent(withRule('world', fields));
  expect(docs.spawnRules.world[0].light[0]).toEqual({ key: 'Light', reads: 'block', levels: [10, 15] });
  expect(docs.warnings).toMatchObject([{ code: 'light-above-15', fix: expect.stringContaining('--dialect game') }]);
});

test.each([
  ['Group_Large', 5, [1, 1, 1]],
  ['Pack_Small', 9, [1]],
  ['Pair', 2, [1]],
  ['Nobody', 1, [1]],
  [{ Size: [2, 4] }, 2, [1, 1, 1]],
  [{ Type: 'Weighted', MinSize: 3, SizeWeights: [5, 0, 1] }, 3, [5, 0, 1]],
])('the flock %j', async (Flock, minSize, weights) => {
  const flocks = { Pack_Small: { Size: [9, 9] }, Pair: [2, 2] };
  const { spawnRules } = await loadContent(withRule('world', { NPCs: [{ Id: 'Newt', Flock }] }, { flocks }));
  expect(spawnRules.world[0].entries[0].flock).toEqual({ minSize, weights });
});

test('a missing reference is a warning', async () => {
  const fields = { NPCs: [{ Id: 'Newts', Flock: 'Many', SpawnBlockSet: 'Peat' }], SpawnSuppression: 'Calm' };
  const { spawnRules, warnings } = await loadContent(withRule('beacons', fields));
  expect(warnings.map(({ code }) => code)).toEqual([
    'unknown-role',
    'unknown-flock',
    'unknown-block-set',
    'unknown-suppression',
  ]);
  expect(warnings[0].fix).toMatch(/^Did you mean "Newt"\?/);
  expect(spawnRules.blockSets.get('Peat')).toMatchObject({ name: 'Peat', include: ['Peat'], exclude: [] });
  expect(spawnRules.beacons[0].suppression).toBeNull();
  expect([...spawnRules.groupsByRole.keys()]).toEqual(['Newt', 'Newts']);
});

test.each([
  [{ YRange: [2, 1] }, 'reversed-range', 'YRange'],
  [{ MoonPhaseRange: [4, 0] }, 'reversed-range', 'MoonPhaseRange'],
  [{ SpawnAfterRealTimeRange: ['PT1M', 'PT59S'] }, 'reversed-range', 'SpawnAfterRealTimeRange'],
  [{ InitialSpawnDelayRange: [1, 'PT5S'] }, 'bad-value', 'InitialSpawnDelayRange'],
  [{ InitialSpawnDelayRange: ['soon', 'PT5S'] }, 'bad-duration', 'InitialSpawnDelayRange[0]'],
  [{ BeaconVacantDespawnGameTime: 'P99999D' }, 'limit', 'BeaconVacantDespawnGameTime'],
  [{ DayTimeRange: [1] }, 'wrong-type', 'DayTimeRange'],
  [{ DayTimeRange: [1, 25] }, 'out-of-range', 'DayTimeRange[1]'],
  [{ SpawnRadius: 1e9 }, 'out-of-range', 'SpawnRadius'],
  [{ NPCs: [{ Id: 'Newt', Weight: null }] }, 'wrong-type', 'NPCs[0].Weight'],
  [{ MaxSpawnedNPCs: 1.5 }, 'wrong-type', 'MaxSpawnedNPCs'],
  [{ Environments: 'Bog' }, 'wrong-type', 'Environments'],
  [{ NPCs: [{ Id: 'Newt', Flock: 3 }] }, 'wrong-type', 'NPCs[0].Flock'],
  [{ NPCs: [{ Id: 'Newt', Flock: {} }] }, 'missing', 'NPCs[0].Flock.Size'],
  [{ NPCs: [{ Id: 'Newt', Flock: { Size: [1, 1e6] } }] }, 'out-of-range', 'NPCs[0].Flock.Size[1]'],
  [{ NPCs: [{ Id: 'Newt', Flock: { SizeWeights: [0] } }] }, 'bad-value', 'NPCs[0].Flock.SizeWeights'],
])('%j is an error', async (fields, code, field) => {
  expect(await errorsOf(withRule('beacons', fields))).toEqual([`${code} rules.beacons.R.${field}`]);
});

test.each([
  ['markers', { NPCs: [] }, 'NPCs'],
  ['markers', { NPCs: [{ Name: 'Newt', Weight: 0 }] }, 'NPCs'],
  ['world', { NPCs: [{ Id: 'Newt', SpawnBlockSet: 'None' }] }, 'NPCs'],
  ['world', { Environments: [] }, 'Environments'],
  ['world', { DayTimeRange: [6, 6] }, 'DayTimeRange'],
  ['world', { DayTimeRange: [24, 0] }, 'DayTimeRange'],
  ['world', { DayTimeRange: [20, 4], LightRanges: { Sunlight: [1, 15] } }, 'LightRanges'],
  ['world', { DayTimeRange: [8, 16], LightRanges: { SkyLight: [9, 15], Sunlight: [0, 8] } }, 'LightRanges'],
  ['world', { LightRanges: { RedLight: [0, 3], BlueLight: [4, 9] } }, 'LightRanges'],
  ['world', { MoonPhaseRange: [5, 6] }, 'MoonPhaseRange'],
  ['world', { MoonPhaseRange: [1, 2], MoonPhaseWeightModifiers: [1, 0, 0, 1, 1] }, 'MoonPhaseWeightModifiers'],
  ['beacons', { MaxSpawnedNPCs: 0 }, 'MaxSpawnedNPCs'],
  ['beacons', { ConcurrentSpawnsRange: [0, 0] }, 'ConcurrentSpawnsRange'],
  ['beacons', { MinDistanceFromPlayer: 36 }, 'MinDistanceFromPlayer'],
  ['beacons', { YRange: [16, 20] }, 'YRange'],
])('a rule in %s with %j can never fire', async (kind, fields, field) => {
  const { warnings } = await loadContent(withRule(kind, fields, { blockSets: { None: [] } }));
  expect(brief(warnings)).toEqual([`never-fires rules.${kind}.R.${field}`]);
});

test.each([
  ['beacons', { Environments: [], MinDistanceFromPlayer: 35 }],
  ['world', { DayTimeRange: [18, 4], LightRanges: { Sunlight: [1, 15] } }],
  ['world', { DayTimeRange: [4, 20], LightRanges: { Sunlight: [15, 15] } }],
  ['world', { DayTimeRange: [8, 16], LightRanges: { Light: [0, 0], Sunlight: [0, 0] } }],
])('a rule in %s with %j can', async (kind, fields) => {
  expect((await loadContent(withRule(kind, fields))).warnings).toEqual([]);
});

test.each([
  ['markers', { NPCs: [{ Name: 'Newt', RealtimeRespawnTime: 5 }] }, 'no-effect'],
  ['markers', { NPCs: [{ Name: 'Newt', Id: 'Toad' }] }, 'no-effect'],
  ['markers', { BeaconRadius: 3 }, 'unknown-key'],
  ['beacons', { SpawnAfterGameTimeRange: ['P1D', 'P1D'], SpawnAfterRealTimeRange: ['P1D', 'P1D'] }, 'no-effect'],
  ['world', { MoonPhaseWeightModifiers: [1, 2] }, 'moon-phases'],
])('a rule in %s with %j draws a warning', async (kind, fields, code) => {
  expect(await checkContent(withRule(kind, fields))).toMatchObject({ errors: [], warnings: [{ code }] });
});

test('a suppression of no groups draws a warning', async () => {
  const { warnings } = await loadContent({
    rules: { suppression: { R: { SuppressionRadius: 1, SuppressedGroups: [] } } },
  });
  expect(brief(warnings)).toEqual(['no-effect rules.suppression.R.SuppressedGroups']);
});
