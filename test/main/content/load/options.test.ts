import { expect, test } from 'vitest';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import { ContentError } from '../../../../src/main/content/problems/problem.ts';
import { optionsSchema } from '../../../../src/main/content/schema/options.ts';
import { brief, checkContent, errorsOf, habitat, NPCs, templates } from './support.ts';

const at = [0, 64, 0];

test('good options come out as their schema gives them', async () => {
  const options = { seed: 3, clock: { hour: 2 }, templates, terrain: { rows: ['..'] }, worldSpawns: { perChunk: 1 } };
  expect((await loadContent(options)).options).toEqual(optionsSchema.parse(options));
  expect((await loadContent(undefined)).options).toEqual(optionsSchema.parse({}));
});

test('one error lists every fault, a line each', async () => {
  const loading = loadContent({ tickrate: 5, threads: 'two', templates: { Wolf: { health: '60', helth: 1 } } });
  await expect(loading).rejects.toThrow(ContentError);
  await expect(loading).rejects.toHaveProperty(
    'message',
    [
      'tickrate: unknown key "tickrate". Did you mean "tickRate"?',
      'threads: must be "auto" or a whole number, not "two". Replace it with "auto" or a whole number.',
      'templates.Wolf.helth: unknown key "helth". Did you mean "health"?',
      'templates.Wolf.health: must be a whole number, not "60". Write 60, without quotes.',
    ].join('\n'),
  );
});

test.each([
  [null, 'wrong-type options'],
  [{ templates: new Map() }, 'wrong-type templates'],
  [{ templates: { '': {} } }, 'out-of-range templates[""]'],
  [{ groups: { Shy: 'Newt' } }, 'wrong-type groups.Shy'],
  [{ threads: 1000 }, 'out-of-range threads'],
  [{ credit: 'lasthit' }, 'wrong-type credit'],
  [{ terrain: { min: [0, 0] } }, 'bad-value terrain.max'],
  [{ terrain: { rows: ['.'], flor: 3 } }, 'unknown-key terrain.flor'],
  [{ rules: { markers: { Nest: undefined } } }, 'wrong-type rules.markers.Nest'],
  [{ templates: { Newt: { script: 'constructor' } } }, 'unknown-script templates.Newt.script'],
  [{ spawnPoints: [{ name: 'a', template: 'constructor', at }] }, 'unknown-template spawnPoints[0].template'],
  [{ markers: [{ name: 'a', rule: 'R', at }], rules: { beacons: { R: habitat } } }, 'unknown-rule markers[0].rule'],
  [{ terrain: { min: [-1e6, -1e6], max: [1e6, 1e6] } }, 'limit terrain'],
  [{ terrain: { min: [-1, 0], max: [33, 1] }, limits: { chunks: 2 } }, 'limit terrain'],
  [{ terrain: { rows: ['.', '.'.repeat(33)] }, limits: { chunks: 1 } }, 'limit terrain'],
])('%j gives %s', async (options, error) => {
  expect(await errorsOf(options)).toEqual([error]);
});

test('a reserved name that the schema lacks is unsupported, not unknown', async () => {
  const absent = ['spells', 'store', 'viewRadius', 'pool'].filter((key) => !(key in optionsSchema.shape));
  const errors = await errorsOf({ ...Object.fromEntries(absent.map((key) => [key, 1])), banana: 1 });
  expect(errors).toEqual([...absent.map((key) => `unsupported ${key}`), 'unknown-key banana']);
});

test('a faulty template or rule may still be named, and so may a role', async () => {
  const errors = await errorsOf({
    templates: { Lynx: 3 },
    rules: { markers: { Nest: { NPCs, MaxDropHeight: -1 } } },
    spawnPoints: ['Lynx', 'Newt'].map((name) => ({ name, template: name, at })),
    markers: [{ name: 'm', rule: 'Nest', at }],
  });
  expect(errors).toEqual(['wrong-type templates.Lynx', 'out-of-range rules.markers.Nest.MaxDropHeight']);
});

test('placed things share one set of names and one limit', async () => {
  const errors = await errorsOf({
    rules: { markers: { Nest: { NPCs } } },
    spawnPoints: [{ name: 'a', template: 'Newt', at }],
    markers: [{ name: 'a', rule: 'Nest', at }],
    limits: { sources: 1 },
  });
  expect(errors).toEqual(['limit spawnPoints', 'duplicate-name markers[0].name']);
});

test.each(['__proto__', 'constructor', 'toString'])('%s is a name like any other', async (name) => {
  const { options, spawnRules, warnings } = await loadContent({
    templates: { [name]: { health: 7 } },
    groups: { [name]: [name] },
    blockSets: { [name]: ['Mud'] },
    flocks: { [name]: [2, 2] },
    rules: { markers: { [name]: { NPCs: [{ Name: name, Flock: name, SpawnBlockSet: name }] } } },
    markers: [{ name, rule: name, at }],
  });
  expect(warnings).toEqual([]);
  expect(Object.entries(options.templates)).toMatchObject([[name, { health: 7 }]]);
  expect(spawnRules.groupsByRole.get(name)).toEqual([name]);
  expect(spawnRules.blockSets.get(name)?.include).toEqual(['Mud']);
  expect(spawnRules.markers).toMatchObject([{ id: name, entries: [{ flock: { minSize: 2 } }] }]);
  expect((await loadContent({})).options.templates[name]).toBeUndefined();
});

test('200,000 faulty items are each reported', async () => {
  const patches = Array.from({ length: 200_000 }, () => ({ min: [0, 0], max: [1, 1], floor: 'high' }));
  expect((await checkContent({ terrain: { rows: ['.'], patches } })).errors).toHaveLength(200_000);
});

test('waypoints without a patrol, and a patrol without waypoints, draw warnings', async () => {
  const { warnings } = await checkContent({
    templates: { Guard: { script: 'CreaturePatrolScript' }, Newt: {} },
    spawnPoints: [
      { name: 'beat', template: 'Guard', at, waypoints: [at] },
      { name: 'post', template: 'Guard', at, waypoints: [] },
      { name: 'trail', template: 'Newt', at, waypoints: [at] },
      { name: 'pond', template: 'Newt', at },
      { name: 'typo', template: 'Gaurd', at, waypoints: [at] },
    ],
  });
  expect(brief(warnings).toSorted()).toEqual(['no-effect spawnPoints[2].waypoints', 'no-waypoints spawnPoints[1]']);
});

test.each(['bog', ' Bog ', 'Bog.', 'Ｂｏｇ'])(
  'terrain of %j, where a rule has Bog, draws a warning',
  async (environment) => {
    const patch = { min: [0, 0], max: [4, 4] };
    const patches = [
      { ...patch, environment: 'Bogs' },
      { ...patch, environment },
      { ...patch, spans: [{ environment: 'Bog', fluid: { tag: 'brine', depth: 1 } }] },
    ];
    const rules = { world: { Eels: { ...habitat, NPCs: [{ Id: 'Newt', SpawnFluidTag: 'Brine' }] } } };
    const { warnings } = await checkContent({ templates, rules, terrain: { ...patch, environment, patches } });
    expect(brief(warnings).toSorted()).toEqual([
      'near-miss terrain.environment',
      'near-miss terrain.patches[2].spans[0].fluid.tag',
    ]);
  },
);

test("a rule's block that the terrain spells a little differently draws a warning", async () => {
  const entries = ['soil', 'Stony', 'Sand'].map((SpawnBlockSet) => ({ Id: 'Newt', SpawnBlockSet }));
  const patch = { min: [0, 0], max: [4, 4] };
  const { warnings } = await checkContent({
    templates,
    blockSets: { Stony: ['Rock', 'Slate*'] },
    rules: { world: { Fen: { ...habitat, NPCs: entries } } },
    terrain: { ...patch, patches: ['Sand', 'ROCK', 'Slate'].map((block) => ({ ...patch, block })) },
  });
  expect(brief(warnings.filter(({ code }) => code === 'near-miss')).toSorted()).toEqual([
    'near-miss terrain.block',
    'near-miss terrain.patches[1].block',
  ]);
});

test('a creature that roams beyond its leash draws a warning', async () => {
  const { warnings } = await checkContent({
    templates: {
      Rover: { roamRadius: 41 },
      Tethered: { maxChaseDistance: 5 },
      Even: { roamRadius: 40 },
      Guard: { script: 'rangeDetector', maxChaseDistance: 5 },
      Moth: { whenHit: 'ignore', maxChaseDistance: 5 },
    },
  });
  expect(brief(warnings).toSorted()).toEqual([
    'short-leash templates.Rover.maxChaseDistance',
    'short-leash templates.Tethered.maxChaseDistance',
  ]);
});
