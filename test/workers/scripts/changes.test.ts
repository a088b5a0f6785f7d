import { expect, test } from 'vitest';
import { only } from '../../support/world.ts';
import { scripted } from './support.ts';

const ada = { type: 'join', player: 'ada', at: [1.5, 64, 0.5] as [number, number, number] } as const;
const hit = (by = 'ada', damage = 10) => ({ type: 'hit', creature: 1, by, damage }) as const;
const tell = (name: string, data?) => ({ type: 'tell', creature: 1, name, data }) as const;
const hide = { type: 'setPlayer', player: 'ada', targetable: false } as const;

test('hooks hear of a whole fight in order, and a message waits for one that is returning', async () => {
  const hooks = ['onEngage', 'onHit', 'onAttack', 'onReset', 'onMessage'];
  const { step, run, until, seen } = await scripted(
    hooks.map((hook) => `${hook}(c, ...all) { c.emit('${hook}', all) }`).join(),
  );
  await step(ada, tell('hello', { a: [1] }), hit());
  await run(2);
  await step(hide);
  await step(tell('later'));
  await until('custom');
  expect(seen('custom').map(({ name, data }) => [name, data])).toEqual([
    ['onMessage', ['hello', { a: [1] }]],
    ['onEngage', ['ada']],
    ['onHit', [{ by: 'ada', damage: 10 }]],
    ['onAttack', [{ target: 'ada', damage: 10, spell: null }]],
    ['onReset', []],
    ['onMessage', ['later', null]],
  ]);
});

test('tell is refused with no hook to hear it, and past its limits', async () => {
  const { world, step } = await scripted(`onMessage() {}`);
  await step({ type: 'spawn', template: 'Rat', at: [0, 64, 0] });
  expect(await step({ ...tell('x'), creature: 2 })).toMatchObject([{ reason: 'noScript' }]);
  expect(await step(...Array(1001).fill(tell('x')))).toMatchObject([{ reason: 'limit' }]);
  expect(() => world.send(tell('x', 'y'.repeat(70_000)))).toThrow(/input\.data.*65536/);
});

test('a script reads threat, data, stats and players', async () => {
  const { step, said } = await scripted(
    `onMessage(c) { c.emit('read', { threat: c.threat, data: c.data, stats: c.stats, players: c.players(5) }) }`,
    { data: { rank: 2 }, stats: { armour: 5, might: 1 } },
  );
  await step({ ...ada, level: 7, health: 80, groups: ['Crown'] }, { ...ada, player: 'bob' });
  await step(hit(), hit('bob', 30), { type: 'setCreature', creature: 1, stats: { might: 9 } }, tell('x'));
  expect(said('read')).toMatchObject([
    {
      threat: [
        { by: 'bob', threat: 30 },
        { by: 'ada', threat: 10 },
      ],
      data: { rank: 2 },
      stats: { armour: 5, might: 9 },
      players: [
        { level: 7, health: 80, maxHealth: 80, groups: ['Crown'] },
        { level: 1, health: null, groups: [] },
      ],
    },
  ]);
});

test('onNotice declines the nearest, and the next is taken', async () => {
  const { step, until } = await scripted(
    `onNotice: (c, target) => c.players(20).find(({ key }) => key === target).level < 10`,
    { detectionRange: 10 },
  );
  await step({ ...ada, level: 50 }, { type: 'join', player: 'bob', at: [8, 64, 0] });
  expect((await until('aggro', 25)).target).toBe('bob');
});

test('a throw in onNotice is a fault like any other', async () => {
  const { step, run, seen } = await scripted(`onNotice() { throw new Error('no') }`, { detectionRange: 10 });
  await step(ada);
  await run(25);
  expect([seen('fault'), seen('removed'), seen('aggro')]).toMatchObject([
    [{ hook: 'onNotice' }],
    [{ reason: 'fault' }],
    [],
  ]);
});

test('teleport, become and despawn; what it became in a fight ends with the reset', async () => {
  const { world, step, until } = await scripted(
    `memory: { n: 0 }, onMessage(c, name, data) { c.emit('n', ++c.memory.n); c[name](data) }`,
    {},
    { templates: { Devil: { script: 'mine', health: 1000 }, Elder: { script: 'mine', health: 200 } } },
  );
  await step(ada, tell('become', 'Elder'));
  await step(hit('ada', 100), tell('become', 'Devil'), tell('teleport', [20, 70, 0]));
  expect(world.creature(1)).toMatchObject({ template: 'Devil', health: 500, at: [20, 64, 0], target: 'ada' });
  await step(hide);
  await until('returned');
  expect(world.creature(1)).toMatchObject({ template: 'Elder', health: 200 });
  expect(await step(tell('despawn'))).toMatchObject([{ data: 4 }, { type: 'removed', reason: 'script' }]);
});

const air = { templates: { Wing: { script: 'mine', moves: ['fly'], maxChaseDistance: 100 } } };
const takesWing = `onHit(c) { c.become('Wing') }`;

test.each([
  ['a reset', hide],
  ['being tamed', { type: 'setCreature', creature: 1, owner: 'ada', stance: 'stay' }],
])('one that took wing in a fight comes down with %s', async (_, end) => {
  const { world, step, run, seen } = await scripted(takesWing, {}, air);
  await step({ ...ada, at: [4, 76, 0] }, hit());
  await run(100);
  expect(world.creature(1).at[1]).toBeGreaterThan(70);
  await step(end);
  expect(world.creature(1).at[1]).toBe(64);
  expect(seen('changed').at(-1).at[1]).toBe(64);
  await run(60);
  expect(world.creature(1).state).toBe('idle');
});

test('a fish that took wing, and resets far from any water, is put home', async () => {
  const patches = [{ min: [-4, -4], max: [4, 4], floor: 60, fluid: { tag: 'Water', depth: 4 } }];
  const terrain = { min: [-32, -32], max: [96, 32], patches };
  const { world, step, run } = await scripted(takesWing, { moves: ['swim'] }, { ...air, terrain });
  await step({ ...ada, at: [80, 64, 0] }, hit());
  await run(400);
  expect(world.creature(1).at[0]).toBeGreaterThan(70);
  await step(hide);
  await run(20);
  expect(world.creature(1)).toMatchObject({ state: 'idle', at: world.creature(1).home });
});

test('apply puts an effect on itself or on another', async () => {
  const { step } = await scripted(
    `onMessage(c) { c.apply('haste'); c.apply('haste', 'ada'); c.apply('haste', 'nobody') }`,
    {},
    { effects: { haste: { durationMs: 1000, speedFactor: 2 } } },
  );
  expect(only(await step(ada, tell('x')), 'effectStarted')).toMatchObject([
    { creature: 1, by: 1 },
    { player: 'ada', by: 1 },
  ]);
});

const SUMMONER = `onMessage(c, name, options) { c.summon(name, options ?? {}) }, onDeath(c) { c.summon('Rat') }`;

test.each([
  ['resets', hide, [1, 4]],
  ['dies', { type: 'kill', creature: 1 }, [1, 4, 5]],
  ['is removed', { type: 'despawn', creature: 1 }, [4]],
])('summons, and theirs, go with no corpse when their summoner %s', async (_, input, left) => {
  const { world, step, seen } = await scripted(SUMMONER);
  await step(ada, hit(), tell('Imp'));
  await step({ ...tell('Rat'), creature: 2 });
  await step(tell('Rat', { stays: true }));
  await step(input as never);
  expect(seen('removed').filter(({ reason }) => reason === 'summoner')).toMatchObject([
    { creature: 2 },
    { creature: 3 },
  ]);
  expect(world.creatures().map(({ id }) => id)).toEqual(left);
});

test('a summon asked for on the tick of a reset is not made', async () => {
  const { step } = await scripted(SUMMONER);
  await step(ada, hit());
  expect(only(await step(hide, tell('Rat')), 'spawned')).toEqual([]);
});

test('what can be summoned at will pays nothing, even through its death', async () => {
  const { step } = await scripted(SUMMONER, { bodyRemoveTimerMs: 0 });
  await step(ada, tell('Imp'), tell('Rat', { rewards: true }));
  const pays = async (creature: number) => only(await step({ type: 'kill', creature, by: 'ada' }), 'experience').length;
  // 4 comes from the death of the summon, and 5 from that of the summoner.
  expect([await pays(2), await pays(3), await pays(4), await pays(1), await pays(5)]).toEqual([0, 1, 0, 1, 1]);
});
