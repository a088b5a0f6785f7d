import { expect, onTestFinished, test } from 'vitest';
import { createWorld } from '../../../../src/index.ts';
import { FLAT, only, stage } from '../../../support/world.ts';

const AT = [0.5, 64, 0.5] as [number, number, number];
const templates = {
  Cub: { health: 100, roamRadius: 0, respawnTimerMs: 500 },
  Bear: { health: 400, roamRadius: 0, attackDamage: 30, data: 'big' },
};
const den = { name: 'den', template: 'Cub', at: AT };
const ada = { type: 'join', player: 'ada', at: [1.5, 64, 0.5] } as const;

test('setCreature keeps the id, the source and the fight, and the point goes on with its own template', async () => {
  const { world, step, until } = await stage({ templates, spawnPoints: [den] });
  await step(ada);
  await step({ type: 'hit', creature: 1, by: 'ada', damage: 25 });
  const events = await step({ type: 'setCreature', creature: { source: 'den' }, template: 'Bear', at: [9, 64, 0] });
  expect(events[0]).toMatchObject({ type: 'changed', creature: 1, template: 'Bear', at: [9, 64, 0], health: 300 });
  expect(world.creature(1)).toMatchObject({ source: 'den', home: AT, target: 'ada', maxHealth: 400, data: 'big' });
  expect((await until('attack')).damage).toBe(30);
  await step({ type: 'setCreature', creature: 1, health: 9999 });
  expect(world.creature(1)!.health).toBe(400);
  const [{ tick }] = await step({ type: 'kill', creature: 1 });
  expect(await until('spawned')).toMatchObject({ template: 'Cub', tick: tick + 10 });
});

test('a new home ties the leash there, even in a fight', async () => {
  const { world, step, run, seen } = await stage({ templates, spawnPoints: [den] });
  await step(ada);
  await step({ type: 'hit', creature: 1, by: 'ada', damage: 1 });
  const far = [100, 64, 0] as const;
  await step(
    { type: 'setCreature', creature: 1, at: [...far], home: [...far] },
    { type: 'move', player: 'ada', at: [101, 64, 0] },
  );
  await run(60);
  expect(seen('returning')).toEqual([]);
  expect(world.creature(1)).toMatchObject({ state: 'combat', home: far });
});

test('a teleport past the leash does not end the fight', async () => {
  const { world, step, run, seen } = await stage({ templates, spawnPoints: [den] });
  await step(ada);
  await step({ type: 'hit', creature: 1, by: 'ada', damage: 1 });
  await step({ type: 'setCreature', creature: 1, at: [60, 64, 0] });
  await run(20);
  expect([seen('returning'), world.creature(1)!.state]).toEqual([[], 'combat']);
});

test.each([
  [{ template: 'Nothing' }, 'unknown'],
  [{ owner: 'nobody' }, 'unknown'],
  [{ stance: 'stay' }, 'noOwner'],
  [{ at: [5000, 64, 0] }, 'room'],
  [{ home: [5000, 64, 0] }, 'room'],
])('setCreature with %j is refused whole, as %s', async (fields, reason) => {
  const { world, step } = await stage({ templates, spawnPoints: [den] });
  await step();
  const before = world.creature(1);
  expect(await step({ type: 'setCreature', creature: 1, health: 5, ...fields } as never)).toMatchObject([{ reason }]);
  expect(world.creature(1)).toEqual(before);
});

test('with overrides fields under the same name, in one row for each distinct set', async () => {
  const { world, step } = await stage({
    templates,
    viewRadius: 30,
    spawnPoints: [den, { ...den, name: 'elite', with: { health: 900, data: { elite: true } } }],
  });
  await step(ada);
  const spawn = (overrides) => ({ type: 'spawn', template: 'Cub', at: AT, with: overrides }) as const;
  const events = await step(spawn({ data: { elite: true }, health: 900 }), spawn({}), spawn({ spellIds: ['none'] }));
  expect(events).toMatchObject([
    { template: 'Cub', data: { elite: true } },
    { template: 'Cub' },
    { reason: 'unknown' },
  ]);
  expect(world.creatures().map(({ maxHealth }) => maxHealth)).toEqual([100, 900, 900, 100]);
  expect(world.internals.sim.content.templates.map(({ name, health }) => `${name} ${health}`).sort()).toEqual([
    'Bear 400',
    'Cub 100',
    'Cub 900',
  ]);
  expect(() => world.send(spawn({ helth: 1 }))).toThrow(/input\.with\.helth/);
});

test('a variant survives a snapshot, and follows its template through a reload', async () => {
  const { world, step, until } = await stage({ templates });
  await step(ada, { type: 'spawn', template: 'Cub', at: AT, with: { health: 900, data: 7 } });
  const copy = await createWorld({ threads: 0, terrain: FLAT, templates, restore: await world.save() });
  onTestFinished(() => copy.close());
  expect([copy.hash(), copy.creature(1)]).toEqual([world.hash(), world.creature(1)]);
  await world.reload({ templates: { Cub: { attackDamage: 3, detectionRange: 5 } } });
  expect((await until('attack')).damage).toBe(3);
  expect(world.creature(1)).toMatchObject({ maxHealth: 900, data: 7 });
});

test('a variant may bring an enmity that no template had', async () => {
  const { step, until } = await stage({ templates: { ...templates, Deer: { groups: ['Prey'], roamRadius: 0 } } });
  await step({ type: 'spawn', template: 'Deer', at: AT });
  await step({ type: 'spawn', template: 'Cub', at: [4, 64, 0], with: { hostileTo: ['Prey'] } });
  expect(await until('aggro', 40)).toMatchObject({ creature: 2, target: 1 });
});

test("what a point's with and spawnPool name must be there", async () => {
  const point = { ...den, spawnPool: 'rar', with: { script: 'x', immuneTo: ['y'], loot: [{ table: 'z' }] } };
  const { errors } = await createWorld({ templates, spawnPools: { rare: {} }, spawnPoints: [point] }).catch((e) => e);
  expect(errors.map(({ field }) => field.replace('spawnPoints[0].', '')).sort()).toEqual([
    'spawnPool',
    'with.immuneTo',
    'with.loot[0].table',
    'with.script',
  ]);
});

test('a pool keeps its limit, skips no wait, and moves among its points', async () => {
  const spawnPoints = ['a', 'b', 'c'].map((name) => ({ ...den, name, spawnPool: 'rare' }));
  const { step, until, seen } = await stage({ templates, spawnPoints, spawnPools: { rare: { max: 1 } } });
  await step();
  for (let creature = 1; creature < 30; creature++) {
    const [{ tick }] = await step({ type: 'kill', creature });
    expect(await until('spawned')).toMatchObject({ creature: creature + 1, tick: tick + 10 });
  }
  expect(new Set(seen('spawned').map(({ source }) => source))).toEqual(new Set(['a', 'b', 'c']));
  const name = seen('spawned').at(-1)!.source!;
  expect(only(await step({ type: 'remove', name }), 'spawned')).toHaveLength(1);
  expect(await step({ type: 'place', spawnPoint: { ...den, spawnPool: 'none' } })).toMatchObject([
    { reason: 'unknown' },
  ]);
});

test('a point with no room leaves its places in a pool to the others', async () => {
  const spawnPoints = [
    { ...den, name: 'void', at: [5000, 64, 0] as typeof AT, count: 50, spawnPool: 'p' },
    { ...den, count: 5, spawnPool: 'p' },
  ];
  const { step } = await stage({ templates, spawnPoints, spawnPools: { p: { max: 3 } } });
  expect(only(await step(), 'spawned').map(({ source }) => source)).toEqual(['den', 'den', 'den']);
});
