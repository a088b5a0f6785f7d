import { expect, test } from 'vitest';
import { scripted } from './support.ts';

const ada = { type: 'join', player: 'ada', at: [1.5, 64, 0.5] };
const hit = (damage, by?) => ({ type: 'hit', creature: 1, by, damage });
const spells = { bolt: { damage: 7, castMs: 500, cooldownMs: 2000 }, mend: { heal: 5 } };
const wall = { min: [-32, -32], max: [32, 32], patches: [{ min: [4, -6], max: [5, 6], solid: true }] };

test('each hook runs in its turn, and none after death', async () => {
  const { step, run, seen } = await scripted(`
    onSpawn: (c) => c.emit('spawn'),
    onUpdate: (c) => c.emit('update'),
    onHit: (c, hit) => c.emit('hit', { ...hit, health: c.health }),
    onDeath: (c) => c.emit('death', c.state)`);
  await step(ada);
  await step(hit(10, 'ada'), hit(5));
  await step(hit(500, 'ada'));
  await run(5);
  expect(seen('custom').map(({ tick, name, data }) => [tick, name, data])).toEqual([
    [2, 'spawn', null],
    [2, 'update', null],
    [3, 'hit', { by: 'ada', damage: 10, health: 85 }],
    [3, 'hit', { by: null, damage: 5, health: 85 }],
    [3, 'update', null],
    [4, 'death', 'dead'],
  ]);
});

test('a hook may take its context apart', async () => {
  const { run, said } = await scripted(`onUpdate({ emit, wait, tick }) { emit('tick', tick); wait(1000); }`);
  await run(50);
  expect(said('tick')).toEqual([2, 22, 42]);
});

test('an endless wait lasts until a fight begins', async () => {
  const { run, step, said } = await scripted(`onUpdate(c) { c.emit('state', c.state); c.wait(Infinity); }`);
  await run(50);
  await step(ada, hit(1, 'ada'));
  await run(50);
  expect(said('state')).toEqual(['idle', 'combat']);
});

test('it senses itself, the time, the terrain and who is near', async () => {
  const { step, said } = await scripted(
    `onHit(c) {
      const { id, template, at, home, maxHealth, target, targetAt, casting, tickRate, hour, day, moonPhase } = c;
      c.emit('self', { id, template, at, home, maxHealth, target, targetAt, casting, tickRate, hour, day, moonPhase });
      c.emit('ground', [c.floorAt(2, 0), c.floorAt(4, 0), c.canSee([3, 64, 0]), c.canSee([8, 64, 0])]);
      c.emit('near', [c.neighbours(5), c.players(5)]);
    }`,
    {},
    { terrain: wall, clock: { hour: 7, day: 2, frozen: true } },
  );
  await step(
    ada,
    { type: 'join', player: 'dead', at: [0, 64, 1] },
    { type: 'die', player: 'dead' },
    { type: 'join', player: 'far', at: [0, 64, 9] },
    ...[-3.5, -1.5, -9.5].map((x) => ({ type: 'spawn', template: 'Rat', at: [x, 64, 0.5] })),
    hit(1, 'ada'),
  );
  const at = [0.5, 64, 0.5];
  const time = { tickRate: 20, hour: 7, day: 2, moonPhase: 2 };
  const fight = { target: 'ada', targetAt: ada.at, casting: null };
  expect(said('self')).toEqual([{ id: 1, template: 'Imp', at, home: at, maxHealth: 100, ...fight, ...time }]);
  expect(said('ground')).toEqual([[64, null, true, false]]);
  const [[neighbours, players]] = said('near');
  expect(neighbours).toMatchObject([
    { id: 3, template: 'Rat', distance: 2, health: 100, state: 'idle' },
    { id: 2, distance: 4 },
  ]);
  expect(players).toEqual([
    { key: 'ada', at: ada.at, distance: 1, targetable: true, level: 1, health: null, maxHealth: null, groups: [] },
  ]);
});

test('walkTo goes round a wall, and says when there is no way', async () => {
  const { run, said } = await scripted(
    `onSpawn: (c) => c.walkTo([8.5, 64, 0.5], { run: true }),
    onArrive(c, reached) { c.emit('arrived', [reached, c.at]); if (reached) c.walkTo([4.5, 64, 0.5]); }`,
    {},
    { terrain: wall },
  );
  await run(100);
  const there = [expect.closeTo(8.5), 64, expect.closeTo(0.5)];
  expect(said('arrived')).toEqual([
    [true, there],
    [false, there],
  ]);
});

test('attack starts a fight, and changes the target', async () => {
  const { step, seen } = await scripted(`onUpdate: (c) => c.published('foe') && c.attack(c.published('foe'))`);
  await step(ada, { type: 'publish', key: 'foe', value: 'nobody' }, { type: 'spawn', template: 'Rat', at: [9, 64, 0] });
  await step({ type: 'publish', key: 'foe', value: 'ada' });
  await step({ type: 'publish', key: 'foe', value: 2 });
  expect(seen('aggro').map(({ tick, target }) => `${tick} ${target}`)).toEqual(['3 ada', '4 2']);
});

test('cast keeps to cast times and cooldowns, and heals the caster', async () => {
  const { step, run, seen, said } = await scripted(
    `spells: ['bolt', 'mend'], onUpdate(c) { c.cast('bolt') || c.cast('mend'); c.emit('casting', c.casting); }`,
    {},
    { spells },
  );
  await step(ada, hit(20, 'ada'));
  await run(70);
  expect(seen('attack').flatMap(({ tick, spell }) => (spell ? [tick] : []))).toEqual([12, 62]);
  expect(seen('healed')).toMatchObject([{ tick: 13, creature: 1, amount: 5 }]);
  expect(said('casting').slice(0, 2)).toEqual([null, 'bolt']);
});

test.each([0, 3])('a walk ordered %i ticks into a cast waits for it', async (delay) => {
  const { step, run, seen, world, said } = await scripted(
    `spells: ['bolt'],
    onUpdate(c) { if (c.tick === 2) c.cast('bolt'); if (c.tick === ${2 + delay}) c.walkTo([0.5, 64, 2.5]); },
    onArrive: (c) => c.emit('arrived', c.at)`,
    {},
    { spells },
  );
  await step(ada, hit(1, 'ada'));
  await run(10);
  expect(seen('attack')).toMatchObject([{ tick: 12, spell: 'bolt' }]);
  expect(world.creature(1).at).toEqual([0.5, 64, 0.5]);
  await run(30);
  expect(said('arrived')).toEqual([[0.5, 64, expect.closeTo(2.5)]]);
});

test('adds join the fight, and go when they have been idle', async () => {
  const { step, until, seen } = await scripted(
    `onHit: (c) => c.summon('Rat', { at: [0.5, 64, 3.5], idleDespawnMs: 1000, stays: true })`,
  );
  await step(ada, hit(1, 'ada'));
  expect(seen('spawned')[1]).toMatchObject({ creature: 2, kind: 'summon', at: [0.5, 64, 3.5], source: null });
  expect(seen('aggro')[1]).toMatchObject({ creature: 2, target: 'ada' });
  await step({ type: 'leave', player: 'ada' });
  expect(await until('removed')).toMatchObject({ creature: 2, reason: 'idle' });
});

test('onDeath may summon, even when the corpse goes at once', async () => {
  const { step, seen, run } = await scripted(`onDeath: (c) => c.summon('Rat')`, { bodyRemoveTimerMs: 0 });
  await step({ type: 'kill', creature: 1 });
  await run(2);
  expect(seen('spawned').map(({ template }) => template)).toEqual(['Imp', 'Rat']);
  expect(seen('removed')).toMatchObject([{ creature: 1, reason: 'corpse' }]);
});

test('handOver lends the creature to a built-in script, and null takes it back', async () => {
  const { step, run, world } = await scripted(`onUpdate: (c) => c.handOver(c.published('routine') ?? null)`);
  await run(200);
  expect(world.creature(1).at).toEqual([0.5, 64, 0.5]);
  await step({ type: 'publish', key: 'routine', value: 'idle' });
  await run(200);
  await step({ type: 'publish', key: 'routine' });
  const { at } = world.creature(1);
  expect(at).not.toEqual([0.5, 64, 0.5]);
  await run(200);
  expect(world.creature(1).at).toEqual(at);
});

test('one that is hit in its sleep hears of it, and sleeps again', async () => {
  const { step, run, said, world } = await scripted(
    `onHit: (c) => c.emit('hit'), onUpdate: (c) => c.emit('state', c.state)`,
    {},
    { sleepDistance: 10 },
  );
  await run(40);
  await step(hit(1));
  await run(40);
  expect(said('hit')).toHaveLength(1);
  expect(said('state')).not.toContain('asleep');
  expect(world.creature(1).state).toBe('asleep');
});
