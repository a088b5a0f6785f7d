import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { examineContent } from '../../../../src/main/content/load/load.ts';
import { ProblemList } from '../../../../src/main/content/problems/problem-list.ts';
import { readRoleFile, traceChains } from '../../../../src/main/content/roles/chains.ts';
import { readRole } from '../../../../src/main/content/roles/role.ts';
import { ROLE_KEYS } from '../../../../src/main/content/schema/roles.ts';
import { templateSchema } from '../../../../src/main/content/schema/templates.ts';
import { brief } from '../load/support.ts';
import { compute, hits, load, modOf, parameters, single, variant } from './support.ts';

const hunter = {
  Type: 'Abstract',
  Parameters: parameters({ MaxHealth: 40, Pace: 4, ViewRange: 20, HearingRange: 12, AttackDistance: 2 }),
  MaxHealth: compute('MaxHealth'),
  MotionControllerList: [{ Type: 'Walk', MaxWalkSpeed: compute('Pace * 2'), MaxClimbHeight: 2, MaxDropHeight: 5 }],
  InteractionVars: { Melee_Damage: hits({ Physical: 7 }) },
};

test('every key of the table becomes its field', async () => {
  const Lynx = variant('Template_Predator', {
    MaxHealth: 61,
    MaxSpeed: 7,
    WanderRadius: 15,
    AttackDistance: 2.5,
    HardLeashDistance: 55,
    ViewRange: 14,
    HearingRange: 18,
    AttackPauseRange: [1, 2],
    _InteractionVars: { Spit: hits({ Poison: 1 }), Melee_Damage: hits({ Physical: 20, Fire: 2.6 }) },
    AttitudeGroup: 'Cats',
    DropList: 'Pelts',
    Appearance: 'Lynx_Grey',
  });
  const { templates, errors, warnings } = await load({
    roles: { Lynx },
    attitudes: {
      Cats: { Parent: 'Beasts', Groups: { Hostile: ['Mice'], Neutral: ['Cows'] } },
      Beasts: { Groups: { Hostile: ['Men'], Friendly: ['Cats'], Revered: ['Lions'], Ignore: ['Pets'] } },
    },
    drops: { Pelts: { Container: single('Pelt') } },
  });
  expect([...errors, ...warnings]).toEqual([]);
  expect(templates.Lynx).toMatchObject({
    health: 61,
    speedRun: 7,
    roamRadius: 15,
    attackRange: 2.5,
    maxChaseDistance: 55,
    detectionRange: 18,
    attackIntervalMs: 1500,
    attackDamage: 23,
    hostileTo: ['Mice'],
    friendlyTo: ['Cats', 'Lions', 'Pets'],
    loot: [{ table: 'Pelts' }],
    data: { appearance: 'Lynx_Grey' },
  });
});

test.each([
  ['Template_Predator', 'Aggressive', 'walk'],
  ['Template_Intelligent', 'Aggressive', 'walk'],
  ['Template_Animal_Neutral', 'Neutral', 'walk'],
  ['Template_Livestock', 'Passive', 'walk'],
  ['Template_Beasts_Passive_Critter', 'Passive', 'walk'],
  ['Template_Birds_Passive', 'Passive', 'fly'],
  ['Template_Swimming_Passive', 'Passive', 'swim'],
  ['Template_Swimming_Aggressive', 'Aggressive', 'swim'],
])('%s makes a role %s, and has it %s', async (base, temper, move) => {
  const { templates, warnings } = await load({ roles: { Newt: variant(base, { ViewRange: 9, MaxSpeed: 1 }) } });
  expect(warnings).toEqual([]);
  const speed = move === 'swim' ? { speedSwim: 1 } : { speedRun: 1, speedWalk: 1 };
  expect(templates.Newt).toMatchObject({ groups: [temper], moves: [move], ...speed });
  expect(templates.Newt.detectionRange).toBe(temper === 'Aggressive' ? 9 : undefined);
});

test.each([
  [[{ Type: 'Walk' }], { moves: ['walk'], speedRun: 3, stepHeight: 1.3 }],
  [[{ Type: 'Dive', MaxSwimSpeed: 6 }], { moves: ['swim'], speedSwim: 6 }],
  [
    [{ Type: 'Fly', MinHeightOverGround: 4, MaxHeightOverGround: 9 }],
    { moves: ['fly'], speedRun: 8, flyHeight: [4, 9] },
  ],
  [[{ Type: 'Fly', MinHeightOverGround: 30, MaxHorizontalSpeed: 12 }], { speedRun: 12, flyHeight: [30, 30] }],
  [
    [
      { Type: 'Dive', MaxSwimSpeed: 7 },
      { Type: 'Walk', MaxWalkSpeed: 4 },
    ],
    { moves: ['walk', 'swim'], speedRun: 4, speedSwim: 7 },
  ],
])('the controllers %j give %j', async (MotionControllerList, fields) => {
  const { templates } = await load({ roles: { Newt: { Type: 'Generic', MotionControllerList } } });
  expect(templates.Newt).toMatchObject(fields);
});

describe('temper', () => {
  test.each([
    [{ DefaultPlayerAttitude: 'Hostile' }, 'Aggressive', 'fight'],
    [{ AttackDistance: 2 }, 'Aggressive', 'fight'],
    [{ AttackDistance: 2, DefaultPlayerAttitude: 'Neutral' }, 'Neutral', 'fight'],
    [{}, 'Neutral', 'flee'],
    [variant('Template_Intelligent', { DefaultPlayerAttitude: 'Friendly', Attack: 'Slap' }), 'Neutral', 'fight'],
    [variant('Template_Livestock', { DefaultPlayerAttitude: 'Hostile' }), 'Passive', 'flee'],
  ])('%j is %s, and when hit will %s', async (role, temper, whenHit) => {
    const { templates } = await load({ roles: { Newt: { Type: 'Generic', ...role } } });
    expect(templates.Newt).toMatchObject({ groups: [temper], whenHit });
  });

  test('a group of that name tells what no base does', async () => {
    const { templates } = await load({ roles: { Newt: { Type: 'Generic' } } }, { groups: { Aggressive: ['N*'] } });
    expect(templates.Newt.detectionRange).toBe(10);
  });

  test("the groups Player and Self are every player and a role's own kind", async () => {
    const { templates } = await load({
      roles: {
        Imp: { Type: 'Generic', DefaultPlayerAttitude: 'Ignore', AttitudeGroup: 'Wild' },
        Pet: variant('Template_Predator', { AttitudeGroup: 'Tame' }),
      },
      attitudes: {
        Wild: { Groups: { Hostile: ['Player', 'Aggressive'], Friendly: ['Self'] } },
        Tame: { Groups: { Revered: ['Player'] } },
      },
    });
    expect(templates.Imp).toMatchObject({ groups: ['Aggressive', 'Self/Imp'], friendlyTo: ['Self/Imp'] });
    expect(templates.Pet.groups).toEqual(['Neutral']);
  });

  test('a guard hunts its hostile groups and spares players, and prey hunts nothing', async () => {
    const side = { AttitudeGroup: 'Farm', ViewRange: 12 };
    const { templates } = await load({
      roles: {
        Dog: { Type: 'Generic', DefaultPlayerAttitude: 'Friendly', ...side },
        Ewe: variant('Template_Animal_Neutral', side),
      },
      attitudes: { Farm: { Groups: { Hostile: ['Wolves'] } } },
    });
    expect(templates.Dog).toMatchObject({ hostileTo: ['Wolves'], detectionRange: 12, attacksPlayers: false });
    expect(templates.Ewe).toMatchObject({ hostileTo: [], whenHit: 'flee' });
  });
});

describe('chains', () => {
  test("Modify sets the base's parameters, from the Variant's own, and bases and components are no templates", async () => {
    const { templates, warnings } = await load({
      roles: {
        Hunter: hunter,
        Part: { Type: 'Component', Content: {} },
        Wolf: variant('Hunter', { MaxHealth: compute('MaxHealth * Size'), Pace: 5 }, { MaxHealth: 30, Size: 2 }),
        Alpha: variant('Wolf', { MaxHealth: 50, Pace: 6, _InteractionVars: { Bite: hits({ Physical: 30 }) } }),
      },
    });
    expect(warnings).toEqual([]);
    expect(Object.keys(templates)).toEqual(['Alpha', 'Wolf']);
    expect(templates.Wolf).toMatchObject({ health: 60, speedRun: 10, attackDamage: 7, stepHeight: 2, dropHeight: 5 });
    expect(templates.Alpha).toMatchObject({ health: 100, speedRun: 12, attackDamage: 30, detectionRange: 20 });
  });

  test('an earlier pack supplies a base, which keeps the temper of its name', async () => {
    const game = modOf({ roles: { Template_Predator: { ...hunter, DefaultPlayerAttitude: 'Neutral' } } });
    const mod = modOf({ roles: { Lynx: variant('Template_Predator', { MaxHealth: 9 }) } });
    const { options } = await examineContent({ assets: [game, mod] });
    expect(options.templates.Lynx).toMatchObject({
      health: 9,
      speedRun: 8,
      detectionRange: 20,
      groups: ['Aggressive'],
    });
  });

  test('a cycle or a missing base gives one warning, and each role keeps what it modifies', async () => {
    const { templates, errors, warnings } = await load({
      roles: {
        A: variant('B', { MaxHealth: 1 }),
        B: variant('A', { MaxHealth: 2 }),
        C: variant('B'),
        Lost: variant('Template_Predater', { MaxHealth: 3 }),
        Lost2: variant('Template_Predater'),
        Self: variant('Self', { MaxHealth: 4 }),
      },
    });
    expect(errors).toEqual([]);
    expect(warnings).toMatchObject([
      { code: 'cycle', line: 3, message: expect.stringContaining('"A" refers to itself (A → B → A)') },
      { code: 'unknown-base', fix: expect.stringContaining('Did you mean "Template_Predator"?') },
      { code: 'cycle', message: 'role "Self" refers to itself, so it has only what it modifies' },
    ]);
    expect(Object.values(templates).map(({ health }) => health)).toEqual([1, 2, 2, 3, 100, 4]);
  });

  test.each([
    ['Wolf_Black', {}, 'Aggressive', 'walk'],
    ['Template_Goblin_Scavenger', {}, 'Aggressive', 'walk'],
    ['Template_Trork_Melee', { DefaultPlayerAttitude: 'Neutral' }, 'Neutral', 'walk'],
    ['Template_Kweebec_Sapling', { Attack: 'Jab' }, 'Neutral', 'walk'],
    ['Crow', { DefaultPlayerAttitude: 'Hostile' }, 'Aggressive', 'fly'],
    ['Bluegill', {}, 'Passive', 'swim'],
  ])(
    "the game's base %s is only noted, and with %j gives a role that is %s and can %s",
    async (base, own, temper, move) => {
      const { templates, warnings, notes } = await load({ roles: { [`${base}s`]: variant(base, own) } });
      expect(templates[`${base}s`]).toMatchObject({ groups: [temper], moves: [move] });
      expect(warnings).toEqual([]);
      expect(notes).toMatchObject([{ code: 'unknown-base', fix: expect.stringMatching(/^Give the pack/) }]);
    },
  );

  test("a key outside Modify draws a warning, and a base's own parameter is not taken for a typo", async () => {
    const Base = { Type: 'Abstract', Parameters: parameters({ HearingAngle: 90 }) };
    const { warnings } = await load({
      roles: { Base, Flat: { ...variant('Base', { HearingAngle: 5 }), MaxHealth: 5 } },
    });
    expect(brief(warnings)).toEqual(['no-effect MaxHealth']);
  });

  test('an expression is worked out once, however often it is named', async () => {
    const twice = (i) => variant(`R${i + 1}`, { MaxHealth: compute('max(MaxHealth, MaxHealth)') }, { MaxHealth: 5 });
    const roles = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`R${i}`, twice(i)]));
    const { templates, warnings } = await load({ roles: { ...roles, R40: hunter } });
    expect([templates.R0.health, warnings]).toEqual([5, []]);
  });

  test("a role's expressions have a limit together", async () => {
    const steps = Array.from({ length: 12 }, (_, i) => [`P${i}`, compute(`P${i + 1}`.padEnd(1000))]);
    const Parameters = parameters({ ...Object.fromEntries(steps), P12: 5 });
    const { warnings } = await load({ roles: { Long: { Type: 'Generic', Parameters, MaxHealth: compute('P0') } } });
    expect(warnings).toMatchObject([{ message: expect.stringContaining('more than 10,000 characters') }]);
  });
});

test('a template of the same name wins, field by field, and keeps the temper', async () => {
  const { templates, roleReports, spawnRules } = await load(
    { roles: { Lynx: variant('Template_Predator', { MaxHealth: 61, MaxSpeed: 7, WanderRadius: 3 }) } },
    { templates: { Lynx: { health: 100, experience: 5, roamRadius: undefined, groups: ['Cats'] } } },
  );
  expect(templates.Lynx).toMatchObject({ health: 100, experience: 5, speedRun: 7, roamRadius: 3 });
  expect(spawnRules.groupsByRole.get('Lynx')).toEqual(['Aggressive', 'Cats']);
  expect(roleReports[0].overridden).toEqual(['experience', 'health', 'groups']);
});

test('a faulty value is named where it was written, and costs only itself', async () => {
  const { templates, errors, warnings } = await load({
    roles: {
      Hunter: hunter,
      Loop: { Type: 'Generic', Parameters: parameters({ A: compute('A + 1') }), MaxHealth: compute('A') },
      Odd: [],
      Wolf: variant('Hunter', { MaxHealth: 'lots', Pace: compute('Pase'), ViewRange: 30, WanderRaduis: 3 }),
    },
  });
  expect(errors).toEqual([]);
  expect(brief(warnings)).toEqual([
    'bad-expression Parameters.A.Value.Compute',
    'wrong-type',
    'wrong-type Modify.MaxHealth',
    'bad-expression Modify.Pace.Compute',
    'unknown-key Modify.WanderRaduis',
  ]);
  expect(templates.Wolf).toMatchObject({ health: 100, detectionRange: 30 });
});

test('a file as people save it gives the same template', async () => {
  const typed = `\ufeff// Mine\r\n{ "type": "variant", "reference": "Hunter", "$Comment": 1, "parameters": { "size": { "value": "3" } },
    "modify": { "maxhealth": "75", "pace": { "compute": "Size + 1" }, "attackpauserange": ["1", 2], "DropList": null, }, }`;
  const Clean = variant('Hunter', { MaxHealth: 75, Pace: 4, AttackPauseRange: [1, 2] });
  const { templates, warnings } = await load({ roles: { Hunter: hunter, Clean, Typed: typed } });
  expect(warnings).toEqual([]);
  expect(templates.Typed).toEqual(templates.Clean);
});

test("a shipped role draws no warning, nor do the game's names, but a typo and a base do", async () => {
  const roles = {
    Hunter: hunter,
    Lynx: variant('Template_Predator', { DropList: 'Drop_Wolf', AttitudeGroup: 'Predators' }),
    Puma: variant('Template_Predator', { DropList: 'Drop_Pmua' }),
  };
  const NPCs = ['Lynx', 'Lnyx', 'Hunter', 'Wolf_Black'].map((Id) => ({ Id, Weight: 1 }));
  const assets = modOf(
    { roles, drops: { Drop_Puma: {} } },
    { 'Server/NPC/Spawn/World/Cats.json': { Environments: ['Bog'], NPCs } },
  );
  const { warnings, notes, roleReports } = await examineContent({ assets });
  expect(warnings).toMatchObject([
    { code: 'unknown-drop-list', fix: 'Did you mean "Drop_Puma"?' },
    { field: 'NPCs[1].Id', fix: expect.stringContaining('Did you mean "Lynx"?') },
    { field: 'NPCs[2].Id', code: 'not-a-creature' },
  ]);
  expect(brief(notes)).toEqual(['unknown-role NPCs[3].Id']);
  expect(roleReports[0].assumed).toContain('no DropList (Drop_Wolf is in no pack)');
});

test('whatever role files hold, each creature gets a sound template', () => {
  const id = fc.constantFrom('A', 'B', 'C', 'Template_Birds_Passive', '__proto__');
  const formula = fc
    .constantFrom('MaxHealth', 'MaxSpeed * 1e300', '[ViewRange, 1]', 'MotionControllerList', '(')
    .map(compute);
  const scalar = fc.oneof(fc.double(), fc.nat(50), id, formula, fc.jsonValue({ maxDepth: 1 }));
  const controller = fc.record({
    Type: fc.constantFrom('Walk', 'Fly', 'Dive', 3),
    MinHeightOverGround: scalar,
    MaxSwimSpeed: scalar,
  });
  const value = fc.oneof(
    scalar,
    fc.array(fc.oneof(scalar, controller), { maxLength: 2 }),
    scalar.map((n) => ({ A: hits(n) })),
  );
  const key = fc.constantFrom(...Object.keys(ROLE_KEYS), 'MotionControllerList', '_InteractionVars');
  const keys = fc.dictionary(key, value, { maxKeys: 6 });
  const outline = {
    Type: fc.constantFrom('Variant', 'Generic', 'Abstract', 7),
    Reference: id,
    Modify: keys,
    Parameters: keys.map(parameters),
  };
  const role = fc.tuple(keys, fc.record(outline, { requiredKeys: [] })).map(([own, rest]) => ({ ...own, ...rest }));
  const check = (bodies: unknown[]) => {
    const report = new ProblemList();
    const place = { source: { file: null }, path: [] };
    const files = bodies.map((body, i) => readRoleFile('ABC'[i], { value: body, place }, report));
    const context = { findSides: () => undefined, findDrops: () => [], groupsOf: () => [], report };
    for (const chain of traceChains(new Map(files.map((file) => [file.id, file])), false, report)) {
      templateSchema.parse(readRole(chain, context).fields);
    }
  };
  expect(fc.check(fc.property(fc.tuple(role, role, role), check), { seed: 17, numRuns: 300 })).toMatchObject({
    failed: false,
  });
});
