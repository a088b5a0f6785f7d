import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Input, Position } from '../../../../src/index.ts';
import { GATES } from '../../../../src/shared/spawning/gates.ts';
import { folderOf } from '../../content/load/support.ts';
import { beaconWorld, HERE, join, kill, markerWorld, oneChunk, terrain, wildWorld } from './support.ts';

const wolf = (fields: object) => ({ NPCs: [{ Id: 'Wolf', ...fields }] });
const ward = {
  rules: {
    suppression: { Ward: { SuppressionRadius: 60, SuppressedGroups: ['Hostile'], SuppressSpawnMarkers: true } },
  },
  suppressors: [{ name: 'ward', rule: 'Ward', at: [10.5, 64, 0.5] as Position }],
};
const pair = {
  markers: [
    { name: 'a', rule: 'R', at: [8.5, 64, 0.5] as Position },
    { name: 'm', rule: 'R', at: HERE },
  ],
};
const never = () => [
  `${folderOf({ 'never.mjs': "export const never = Object.defineProperty({ allows: () => false }, Symbol.for('teeming.kind'), { value: 'condition' });" })}/never.mjs`,
];

const cases: [
  gate: string,
  make: () => ReturnType<typeof wildWorld>,
  inputs: Input[],
  actual: unknown,
  allowed: unknown,
  words: string,
][] = [
  [
    'floor',
    () => markerWorld({}, { terrain: terrain({ floor: 60 }) }),
    [],
    4,
    2,
    'The floor is 4 below the marker, MaxDropHeight is 2',
  ],
  ['floor', () => wildWorld({}, { terrain: oneChunk({ floor: 70 }) }), [], 64, [70], 'inside the ground'],
  ['floor', () => wildWorld(), [{ type: 'unloadChunk', chunk: [0, 0] }], null, null, 'not loaded'],
  [
    'environment',
    () => wildWorld({ Environments: ['Ice'] }),
    [],
    'Env_Forest',
    ['Ice'],
    'is Env_Forest, the rule allows Ice',
  ],
  ['dayTime', () => wildWorld({ DayTimeRange: [22, 4] }, { clock: { frozen: true } }), [], 12, [22, 4], '12:00'],
  ['moonPhase', () => wildWorld({ MoonPhaseWeightModifiers: [0, 1, 0, 2, 0] }), [], 0, [1, 3], 'allows 1 or 3'],
  ['playerRange', () => beaconWorld(), [join([30.5, 64, 0.5])], 30, 20, '30 blocks away, BeaconRadius is 20'],
  ['playerRange', () => markerWorld(), [], null, 40, 'no living player'],
  ['playerDistance', () => beaconWorld(), [join([3.5, 64, 0.5])], 3, 5, 'MinDistanceFromPlayer is 5'],
  [
    'light',
    () => beaconWorld({ LightRanges: { Light: [0, 2] } }, { terrain: terrain({ blockLight: 9 }) }),
    [],
    9,
    [0, 2],
    'Light is 9, the rule allows 0 to 2',
  ],
  [
    'condition',
    () => wildWorld({ Conditions: ['never'] }, { scripts: never() }),
    [],
    false,
    'never',
    'The condition never',
  ],
  ['weight', () => wildWorld(wolf({ Weight: 0 })), [], 0, null, 'weight of Wolf is 0'],
  ['gameTime', () => wildWorld(wolf({ SpawnAfterGameTime: 'PT1H' })), [], 2, 120, 'is 120 s'],
  ['headroom', () => wildWorld({}, { terrain: oneChunk({ ceiling: 65 }) }), [], 1, 2, 'Headroom is 1, Wolf needs 2'],
  ['body', () => wildWorld({}, { terrain: oneChunk({ block: 'Lava' }) }), [], 'Lava', null, 'Wolf avoids Lava'],
  [
    'deepFluid',
    () => wildWorld({}, { terrain: oneChunk({ fluid: { tag: 'Lava', depth: 3 } }) }),
    [],
    'Lava',
    null,
    '3 blocks of Lava',
  ],
  ['blockSet', () => wildWorld(wolf({ SpawnBlockSet: 'Rock' })), [], 'Soil', 'Rock', 'floor block is Soil'],
  ['fluid', () => wildWorld(wolf({ SpawnFluidTag: 'Water' })), [], null, 'Water', 'no Water within 4'],
  ['suppression', () => wildWorld({}, ward), [], 10, 60, 'A Ward suppressor is 10 blocks away'],
  ['exclusion', () => markerWorld({ ExclusionRadius: 9 }, pair), [join()], 8, 9, 'The marker a'],
  ['exclusion', () => markerWorld({ ExclusionRadius: 9 }, { dialect: 'game' }), [join()], 0, 9, 'A player is 0'],
  ['cap', () => wildWorld(), [], 2, 2, 'perChunk'],
  ['cap', () => beaconWorld(), [join([9, 64, 0])], 1, 1, 'MaxSpawnedNPCs is 1'],
  ['occupied', () => markerWorld(), [join()], 1, 0, 'already has'],
  ['manual', () => markerWorld({ ManualTrigger: true }), [], null, null, 'trigger'],
  ['unplaced', () => markerWorld({}, { markers: [] }), [], null, null, 'No marker'],
  [
    'unplaced',
    () => beaconWorld({}, { beacons: [{ name: 'b', rule: 'R', at: [18.5, 64, 0.5] }] }),
    [],
    18,
    15,
    'SpawnRadius is 15',
  ],
  [
    'unplaced',
    () => beaconWorld({}, { autoBeacons: true, beacons: [] }),
    [join([18.5, 64, 0.5])],
    18,
    15,
    'SpawnRadius is 15',
  ],
  [
    'unplaced',
    () => markerWorld({ NPCs: [{ Name: 'Wolf', SpawnAfterGameTime: 'P1D' }] }, { markers: [pair.markers[0]] }),
    [],
    8,
    4,
    'the nearest is at 8.5,64,0.5',
  ],
  ['unplaced', () => beaconWorld(wolf({ SpawnAfterGameTime: 'P1D' }), { beacons: [] }), [], null, 15, 'No beacon'],
  ['unplaced', () => beaconWorld({ YRange: [2, 5] }), [], 0, [2, 5], 'YRange is 2 to 5'],
  [
    'room',
    () => markerWorld(wolf({ Flock: 'Group_Small' }), { terrain: terrain({ min: [0, 0], max: [2, 1] }) }),
    [join()],
    2,
    3,
    'room for 2',
  ],
  ['limit', () => wildWorld({}, { limits: { creatures: 1 } }), [], 1, 1, 'limits.creatures'],
];

test.each(cases)('%s is named with both values (%#)', async (gate, make, inputs, actual, allowed, words) => {
  const { world, step, run } = await make();
  await step(...inputs);
  await run(39);
  const message = expect.stringContaining(words);
  expect(await world.explainSpawn({ at: HERE })).toMatchObject([
    { rule: 'R', canSpawn: false, gate, actual, allowed, message },
  ]);
});

test('timer gives the seconds left, and with it every gate is covered', async () => {
  const { world, step, run } = await markerWorld();
  await step(join());
  await step(kill('m'));
  await run(19);
  expect(await world.explainSpawn({ at: HERE })).toMatchObject([{ gate: 'timer', actual: 2, allowed: 0 }]);
  expect(new Set([...cases.map(([gate]) => gate), 'timer'])).toEqual(new Set(GATES));
});

test('a full beacon does not hide another that can spawn there', async () => {
  const { world, step, run } = await beaconWorld();
  await step(join([9, 64, 0]));
  await run(20);
  await step({ type: 'place', beacon: { name: 'c', rule: 'R', at: [5, 64, 5] } });
  expect(await world.explainSpawn({ at: HERE })).toMatchObject([{ canSpawn: true, gate: null }]);
});

test('it changes nothing, waits for a running tick, and suggests a rule for a misspelt one', async () => {
  const { world } = await wildWorld({}, { rules: { markers: { Den: wolf({}) } } });
  const hash = world.hash();
  expect(await world.explainSpawn({ at: HERE })).toMatchObject([
    { rule: 'Den', kind: 'marker' },
    { rule: 'R', kind: 'world' },
  ]);
  expect(world.hash()).toBe(hash);
  const [, answer] = await Promise.all([world.tick(), world.explainSpawn({ at: HERE, rule: 'Den' })]);
  expect(answer).toHaveLength(1);
  await expect(world.explainSpawn({ at: HERE, rule: 'Dem' })).rejects.toThrow(/query\.rule.*Den/);
});

test('it agrees with the workers on random rules and places', async () => {
  const rarely = <Value>(usual: Value, other: Value) =>
    fc.constantFrom(usual, usual, usual, usual, usual, usual, other);
  const scene = fc.record({
    kind: fc.constantFrom('world', 'beacon', 'marker'),
    dialect: fc.constantFrom('docs' as const, 'game' as const),
    hour: fc.integer({ min: 0, max: 23 }),
    rule: fc.record({
      DayTimeRange: rarely([0, 24], [20, 9]),
      MoonPhaseRange: rarely([0, 4], [1, 2]),
      LightRanges: rarely({}, { Light: [0, 7] }),
      NPCs: fc.array(
        fc.record({
          Id: rarely('Wolf', 'Giant'),
          Weight: rarely(1, 0),
          SpawnBlockSet: rarely('Soil', 'Rock'),
          SpawnFluidTag: rarely(undefined, 'Water'),
          SpawnAfterGameTime: rarely(undefined, 'P1D'),
        }),
        { minLength: 1, maxLength: 2 },
      ),
    }),
    column: fc.record({
      environment: rarely('Env_Forest', 'Ice'),
      ceiling: fc.constantFrom(null, null, 66, 65),
      blockLight: fc.constantFrom(0, 12),
      fluid: fc.constantFrom(null, null, { tag: 'Water', depth: 1 }, { tag: 'Water', depth: 4 }),
    }),
    wards: rarely({}, ward),
  });
  const gates = new Set<string | null>();
  const agrees = fc.asyncProperty(scene, async ({ kind, dialect, hour, rule, column, wards }) => {
    const make = kind === 'world' ? wildWorld : kind === 'beacon' ? beaconWorld : markerWorld;
    const options = {
      ...wards,
      dialect,
      clock: { hour, frozen: true },
      terrain: oneChunk(column),
      worldSpawns: { minPlayerDistance: 0 },
    };
    const { world, step, run, seen } = await make(JSON.parse(JSON.stringify(rule)), { ...options, markers: [] });
    await step(join([0.5, 74, 0.5]));
    if (kind === 'marker') await step({ type: 'place', marker: { name: 'm', rule: 'R', at: HERE } });
    const [{ gate: found }] = await world.explainSpawn({ at: HERE });
    const gate = found === 'occupied' || found === 'cap' ? null : found;
    await run(41);
    gates.add(gate);
    expect(seen('spawned').length > 0).toBe(gate === null);
    // A beacon looks at the time before it looks for a spot, and explain tells of the place first.
    const counted = Object.keys(world.stats().refusals.R ?? {}).filter((name) => name !== 'cap');
    const isTime = kind === 'beacon' && gate === 'environment' && /dayTime|moonPhase/.test(counted[0]);
    const isElsewhere = kind === 'world' && gate === 'environment';
    expect(isTime ? [gate] : counted).toEqual(gate === null || isElsewhere ? [] : [gate]);
    await world.close();
  });
  await fc.assert(agrees, { seed: 7, numRuns: 150 });
  expect(gates.size).toBeGreaterThan(9);
});
