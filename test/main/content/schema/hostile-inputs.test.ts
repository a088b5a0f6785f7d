import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createWorld, type Input, replay } from '../../../../src/index.ts';
import { inputSchema } from '../../../../src/main/content/schema/inputs.ts';
import { FLAT } from '../../../support/world.ts';
import { tempFolder } from '../../persistence/store/support.ts';
import { cyclic, doubling, nested } from './hostile.ts';

const MAX = Number.MAX_SAFE_INTEGER;
const any = fc.constantFrom;
const key = any('ada', 'ada', 'bob', '__proto__', 'constructor', '\0\ud800', 'x'.repeat(1000));
const name = any('den', 'a', 'b', '__proto__', 'toString', '#0,0', '\0\udfff');
const template = any('Wolf', 'Wolf', '__proto__', 'constructor');
const coordinate = any(0, -0, 3, 5e-324, 31.999999999999996, -128, 1_024_000, -1_024_000);
const at = fc.oneof(any([0, 64, 0], [2, 64, 2]), fc.tuple(coordinate, fc.oneof(any(64), coordinate), coordinate));
const whole = any(0, -0, 1, 50, 2e9, 2 ** 31, 2 ** 32, MAX);
const points = any(1, 100, 2e9);
const durationMs = any(0, -0, 5e-324, 50, 100 * 366 * 86_400_000);
const creature = fc.oneof(
  any(1, 2, 3, 2 ** 32 + 1, MAX),
  fc.record({ source: any('den') }),
  fc.record({ source: name }),
);
const by = fc.oneof(key, any(1, 2, MAX));
const shift = any(0, -0, 5e-324, 1, 10_000, -10_000);
const json = fc.oneof(
  fc.jsonValue({ maxDepth: 3 }),
  any(-0, 1e308, '\ud800', nested(60), nested(1000), JSON.parse('{"__proto__":{"toJSON":1}}'), { toJSON: 'x' }),
);
const height = any(-30_000, 0, 63, 64, 29_999);
const span = {
  floor: height,
  ceiling: any(null, 65, 30_000),
  block: name,
  environment: name,
  skyLight: any(0, 15),
  blockLight: any(0, 15),
  fluid: fc.record({ tag: name, depth: any(0, 2, 30_000) }),
};
const column = { ...span, solid: fc.boolean(), spans: fc.array(shape({}, span), { maxLength: 2 }) };
const chunkAt = fc.tuple(any(0, -0, -1, 32_000, -32_000), any(0, -1, 32_000, -32_000));
const area = { min: any([0, 0], [-1_024_000, -1_024_000]), max: any([1, 1], [8, 8], [1_024_000, 1_024_000]) };
const placed = fc.record({ name, rule: any('Rule', 'Rule', '__proto__'), at });
const groups = fc.array(name);
const point = {
  encounter: name,
  count: any(0, 1, 1e8),
  waypoints: fc.array(fc.oneof(at, fc.record({ at, waitMs: durationMs }))),
};
const respawnInMs = fc.array(durationMs);

/** Few of the optional fields at a time, since many cannot go together. */
function shape(required, optional = {}) {
  const some = Object.entries(optional).map(([field, value]) => [field, fc.oneof(any(undefined), value as any)]);
  return fc.record({ ...required, ...Object.fromEntries(some) });
}

const drop = fc.oneof(shape({ item: name }, { count: any([0, 0], [0, 2e9]) }), shape({ table: name }));
const loot = fc.array(
  fc.oneof(
    drop,
    shape({ oneOf: fc.array(drop.map((line) => ({ ...line, weight: 5e-324 }))) }, { rolls: any(0, 10_000) }),
  ),
  { maxLength: 2 },
);
const effect = any('all', 'all', 'blink', '__proto__', 'control', 'toString');
const stats = fc.dictionary(name, any(0, -0, 5e-324, -1e308, 1e308));
const overrides = fc.oneof(
  shape({}, { attackApplies: fc.oneof(effect, fc.array(effect)), immuneTo: fc.array(effect) }),
  shape({ spellIds: any(['storm']) }, { keepDistance: any(0, 5e-324, 10_000), stats }),
  shape({}, { health: points, data: json, loot, script: any('combat', '__proto__') }),
  shape(
    {},
    {
      groups: fc.array(name),
      hostileTo: fc.array(name),
      friendlyTo: fc.array(name),
      evades: fc.boolean(),
      regenPerSecond: any(0, 5e-324, 1),
      height: any(5e-324, 30_000),
      speedRun: any(0, 1000),
    },
  ),
);

const FIELDS = {
  join: shape(
    { player: key, at },
    { team: name, groups, class: name, level: whole, experience: whole, health: points, stats },
  ),
  leave: shape({ player: key }),
  die: shape({ player: key }),
  move: shape({ player: key, at }),
  revive: shape({ player: key, at }),
  setPlayer: shape(
    { player: key },
    { targetable: fc.boolean(), groups, team: fc.option(name), maxHealth: points, stats },
  ),
  grantExperience: shape({ player: key, amount: whole }),
  hit: fc.oneof(
    shape({ creature, damage: whole }, { by, threat: whole }),
    shape({ player: key, damage: whole }, { by }),
  ),
  kill: shape({ creature }, { by }),
  despawn: shape({ creature }),
  heal: fc.oneof(shape({ creature, amount: whole }, { by }), shape({ player: key, amount: whole }, { by })),
  threat: fc.oneof(
    shape({ creature, by, add: any(0, -0, 5e-324, 7, MAX, -MAX) }),
    shape({ creature, by, scale: any(0, 5e-324, MAX) }),
  ),
  spawn: shape({ template, at }, { name, owner: key, with: overrides, rewards: fc.boolean() }),
  setCreature: fc.oneof(
    shape({ creature }, { at, home: at, template, health: points }),
    shape(
      { creature },
      { owner: fc.option(key), stance: any('assist', 'passive', 'stay'), stats: fc.dictionary(name, whole) },
    ),
  ),
  tell: shape({ creature, name }, { data: json }),
  taunt: shape({ creature, by, durationMs }),
  control: fc.oneof(
    shape({ creature, durationMs, stun: any(true) }),
    shape({ creature, durationMs, speedFactor: any(0, 5e-324, 10) }),
  ),
  effect: fc.oneof(shape({ creature, effect }, { by, remove: fc.boolean() }), shape({ player: key, effect }, { by })),
  push: shape({ creature, offset: fc.tuple(shift, shift, shift) }),
  publish: shape({ key: name }, { value: json }),
  place: fc.oneof(
    shape({ spawnPoint: shape({ name, template, at }, { ...point, radius: any(0, 5e-324, 10_000) }) }, { respawnInMs }),
    shape({ spawnPoint: shape({ name, template, ...area }, point) }),
    shape({ spawnPoint: shape({ name, template, at }, { with: overrides, spawnPool: name, count: point.count }) }),
    shape({ marker: placed }, { respawnInMs }),
    shape({ beacon: placed }),
    shape({ suppressor: placed }),
    shape({ site: shape({ id: name, at }, { meta: fc.record({ json }), team: name, priority: any(1e9, -1e9) }) }),
    shape({ site: shape({ id: name, sphere: fc.record({ center: at, radius: any(0, 1e9) }) }) }),
    shape({ site: shape({ id: name, box: fc.record({ min: any([-1_024_000, 0, -1_024_000]), max: at }) }) }),
  ),
  trigger: shape({ name }),
  remove: shape({ name }),
  setClock: shape({ hour: any(0, -0, 24, 23.999999999999996) }, { day: any(0, 1e9) }),
  skipTime: shape({ durationMs }),
  loadChunk: shape({
    chunk: fc.record({
      at: chunkAt,
      palette: fc.array(shape({}, column), { minLength: 1, maxLength: 2 }),
      columns: any(new Uint16Array(1024), Array(1024).fill(-0)),
    }),
  }),
  setLink: shape({ name: any('gate', ''), open: any(true, false) }),
  unloadChunk: shape({ chunk: chunkAt }),
  patch: shape(area, column),
};

const JUNK = [
  NaN,
  Infinity,
  -1,
  0.5,
  1n,
  Symbol('x'),
  null,
  '',
  'x'.repeat(1001),
  () => 1,
  new Date(0),
  new Map(),
  cyclic(),
  nested(1800),
  doubling(60),
  Array(2 ** 32 - 1),
  { toJSON: cyclic },
];

/** Every list and object in an input, down to where free JSON begins. */
function holdersOf(value, depth = 0): any[] {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || depth > 4) return [];
  return [value, ...Object.values(value).flatMap((part) => holdersOf(part, depth + 1))];
}

/** Each spoils one field of an input, before or after it is sent. */
const TRICKS = {
  none: (send) => send(),
  junk: (send, holder, field, junk) => ((holder[field] = junk), send()),
  changedLater: (send, holder, field, junk) => (send(), (holder[field] = junk)),
  getter(send, holder, field, junk, honestReads) {
    const value = holder[field];
    Object.defineProperty(holder, field, { get: () => (honestReads-- > 0 ? value : junk) });
    send();
  },
  proxy(send, holder, field) {
    const { proxy, revoke } = Proxy.revocable(Object(holder[field]), {});
    if (typeof holder[field] === 'object') holder[field] = proxy;
    send();
    revoke();
  },
};

const attempt = fc.record({
  input: fc.oneof(...Object.entries(FIELDS).map(([type, fields]) => fields.map((given) => ({ type, ...given })))),
  trick: any('none', 'none', ...Object.keys(TRICKS)),
  where: fc.nat(),
  junk: fc.nat(JUNK.length - 1),
  honestReads: fc.nat(3),
});

const OPTIONS = {
  threads: 0,
  terrain: { ...FLAT, min: [-32, -32], max: [32, 32] },
  templates: { Wolf: { detectionRange: 10, experience: MAX, respawnTimerMs: 100, data: cyclic() } },
  spawnPoints: [{ name: 'den', template: 'Wolf', at: [3, 64, 3], count: 3, radius: 2 }],
  rules: {
    markers: { Rule: { NPCs: [{ Name: 'Wolf', Weight: 1, RealtimeRespawnTime: 1 }], RealtimeRespawn: true } },
    beacons: { Rule: { Environments: ['Env_Forest'], NPCs: [{ Id: 'Wolf', Weight: 1 }] } },
    suppression: { Rule: { SuppressionRadius: 5, SuppressedGroups: [] } },
  },
  effects: {
    all: {
      durationMs: 100 * 366 * 86_400_000,
      everyMs: 5e-324,
      damage: 2e9,
      heal: 2e9,
      speedFactor: 5e-324,
      fear: true,
      damageDealtFactor: 1000,
      damageTakenFactor: 1000,
      maxStacks: 100,
    },
    blink: { durationMs: 0, stun: true, silence: true, immune: true, breaksOnDamage: true, damageDealtFactor: 0 },
  },
  spells: {
    storm: { damage: 0, applies: ['blink', 'all'], radius: 256, lingerMs: 1e12, everyMs: 5e-324, cooldownMs: 0 },
  },
  damage: ({ amount, target }) => ({ amount: amount + (target.stats.a ?? 0), tag: '\0\ud800' }),
  lootTables: { a: [{ item: 'a' }], b: [{ table: 'a', rolls: 2 }] },
  spawnPools: { a: { max: 2 }, b: { max: 0 } },
  director: { rules: 'singleStart' },
  credit: 'shared',
  viewRadius: 16,
  limits: { creatures: 40 },
} as any;

const TYPES = inputSchema.options.map(({ shape }) => shape.type.value).sort();

test('every type of input has a generator', () => {
  expect(Object.keys(FIELDS).sort()).toEqual(TYPES);
});

test('whatever send accepts can be applied, stored, saved, restored, recorded and replayed', async () => {
  const folder = tempFolder();
  const accepted = new Set<string>();
  let runs = 0;
  const ticks = fc.array(fc.array(attempt, { minLength: 15, maxLength: 15 }), { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(ticks, async (batches) => {
    const path = join(folder, `${runs++}.recording`);
    const world = await createWorld({ ...OPTIONS, store: runs === 1 ? join(folder, 'realm.db') : undefined });
    await world.record(path);
    world.send({ type: 'join', player: 'ada', at: [0, 64, 0], level: 1, experience: 0 });
    for (const [index, batch] of batches.entries()) {
      for (const { input: given, trick, where, junk, honestReads } of batch) {
        const input = JSON.parse(JSON.stringify(given), (field, value) => (field === 'columns' ? [] : value));
        const own = trick === 'none' ? given : input;
        if (input.chunk?.columns) input.chunk.columns = Array(1024).fill(0);
        const fields = holdersOf(input).flatMap((holder) =>
          Object.keys(holder)
            .slice(0, 12)
            .map((field) => [holder, field]),
        );
        const send = () => {
          try {
            world.send(own as Input);
            accepted.add(given.type);
          } catch (error) {
            if (!(error instanceof TypeError)) throw error;
          }
        };
        TRICKS[trick](send, ...fields[where % fields.length], JUNK[junk], honestReads);
      }
      const restore = index % 6 === 5 && runs > 1 ? await world.save() : null;
      const { events } = await world.tick();
      expect(events.filter(({ type }) => type === 'fault')).toEqual([]);
      expect(
        world
          .creatures()
          .flatMap(({ at, yaw, health }) => [...at, yaw, health])
          .every(Number.isFinite),
      ).toBe(true);
      if (!restore) continue;
      const copy = await createWorld({ ...OPTIONS, restore });
      await copy.tick();
      expect(copy.hash()).toBe(world.hash());
      await copy.close();
    }
    await world.close();
    expect(await replay(path, { threads: 0 })).toMatchObject({ difference: null, ending: 'whole', hash: world.hash() });
  });
  await fc.assert(property, { seed: 12, numRuns: 6, endOnFailure: true });
  expect([...accepted].sort()).toEqual(TYPES);
});
