import { describe, expect, test } from 'vitest';
import type { Input, Position } from '../../../../src/index.ts';
import { distance, only, stage } from '../../../support/world.ts';
import { watchMirrors } from '../views/mirrors.ts';
import { at, den, flatWith, hit, join, move, type Patch, stun, type Template, ticksOf, typesOf } from './support.ts';

const terrain = flatWith({ min: [6, 0], max: [7, 1], floor: 68 });
const onPillar = at(6, 0, 68);
const tough = { health: 10_000 };
const root = (durationMs: number): Input => ({ type: 'control', creature: 1, speedFactor: 0, durationMs });
const push = (x: number): Input => ({ type: 'push', creature: 1, offset: [x, 0, 0] });

describe('with no way to its attacker', () => {
  test('it takes hits for 1 s, refuses them, and returns at 5 s', async () => {
    const { step, seen } = await den(tough, { terrain }, { ada: onPillar });
    for (let i = 0; i < 101; i++) await step(hit('ada'));
    expect(ticksOf(seen('damaged')).at(-1)).toBe(22);
    expect(seen('refused').map(({ reason }) => reason)).toEqual(Array(80).fill('unreachable'));
    expect(seen('returning')).toMatchObject([{ tick: 102, reason: 'unreachable' }]);
  });

  const flier: Template = { ...tough, moves: ['fly'], height: 1 };
  const area = { min: [5, -1], max: [8, 2] } satisfies Patch;
  const lava: Patch = { ...area, floor: 63, fluid: { tag: 'Lava', depth: 1 } };
  const circle = (i: number, y: number): Position => at(6 + 0.3 * Math.sin(i * 0.6), 0.3 * Math.cos(i * 0.6), y);

  test.each<[string, Patch, number]>([
    ['in lava, at the very end of its reach', lava, 63],
    ['with her eyes in a low ceiling', { ...area, ceiling: 65.125 }, 64],
  ])('a flier that gets to her and cannot strike gives up: she moves about %s', async (_, patch, y) => {
    const { step, seen } = await den(flier, { terrain: flatWith(patch) }, { ada: circle(0, y) });
    for (let i = 1; i < 200; i++) await step(move('ada', circle(i, y)), hit('ada'));
    expect(seen('attack')).toEqual([]);
    expect(seen('returning')).toMatchObject([{ reason: 'unreachable' }]);
  });

  test('or it turns on another attacker', async () => {
    const { step, seen } = await den(flier, { terrain: flatWith(lava) }, { ada: circle(0, 63), bo: at(-5) });
    await step(hit('ada', 100), hit('bo'));
    for (let i = 1; i < 200; i++) await step(move('ada', circle(i, 63)));
    expect(seen('attack')[0]).toMatchObject({ target: 'bo' });
    expect(seen('returning')).toEqual([]);
  });

  test('a caster gives up on one who crosses a roof at the end of each cast', async () => {
    const edges = [at(5.6, 0, 70), at(11.4, 0, 70)];
    const { step, seen } = await den(
      { ...tough, spellIds: ['bolt'], keepDistance: 8 },
      {
        terrain: flatWith({ min: [6, -3], max: [12, 4], floor: 70 }),
        spells: { bolt: { damage: 5, range: 12, castMs: 1000 } },
      },
      { ada: edges[0] },
    );
    for (let tick = 2; tick < 600 && seen('returning').length === 0; tick++) {
      const dodged = seen('castStarted').filter(({ endsTick }) => endsTick <= tick).length;
      await step(move('ada', edges[dodged % 2]), hit('ada'));
    }
    expect(seen('attack')).toEqual([]);
    expect(seen('castCancelled').length).toBeGreaterThan(3);
    expect(seen('returning')).toMatchObject([{ reason: 'unreachable' }]);
  });

  test.each([
    [{ evades: false }, {}, 0],
    [{}, { evades: false }, 0],
    [{ evades: true }, { evades: false }, 39],
  ])('a template of %j in a world of %j refuses %d of 60', async (wolf, options, refused) => {
    const { step, seen } = await den({ ...tough, ...wolf }, { terrain, ...options }, { ada: onPillar });
    for (let i = 0; i < 60; i++) await step(hit('ada'));
    expect(seen('refused')).toHaveLength(refused);
  });

  test('the time adds up until it strikes', async () => {
    const { step, run, until, seen } = await den(tough, { terrain }, { ada: onPillar });
    await step(hit('ada'));
    await run(15);
    await step(move('ada', at(30)));
    await step(move('ada', onPillar));
    await run(5);
    expect(typesOf(await step(hit('ada')))).toEqual(['refused']);
    await step(move('ada', at(-3)));
    await until('attack');
    await step(move('ada', onPillar));
    await run(15);
    expect(typesOf(await step(hit('ada')))).toEqual(['damaged']);
    expect(seen('returning')).toEqual([]);
  });

  test('it takes the hit of one that it can get at, and turns on that one', async () => {
    const { step, run, creature } = await den(tough, { terrain }, { ada: onPillar, bo: at(-9) });
    await step(hit('ada', 500));
    await run(40);
    expect(typesOf(await step(hit('bo')))).toEqual(['damaged', 'aggro']);
    expect(typesOf(await step(hit('ada')))).toEqual(['damaged']);
    expect(creature().target).toBe('bo');
  });

  test('poison and fear do nothing to it, and the host can still kill it', async () => {
    const effects = { poison: { durationMs: 4000, everyMs: 500, damage: 5 }, fear: { durationMs: 900, fear: true } };
    const { step, run, creature } = await den({}, { terrain, effects }, { ada: onPillar });
    await step({ type: 'effect', creature: 1, effect: 'poison', by: 'ada' });
    await run(70);
    expect(creature().health).toBe(90);
    expect(await step({ type: 'effect', creature: 1, effect: 'fear', by: 'ada' })).toMatchObject([
      { reason: 'unreachable' },
    ]);
    expect(typesOf(await step({ type: 'kill', creature: 1, by: 'ada' }))).toContain('killed');
  });

  test('a caster that can strike the pillar takes every hit', async () => {
    const { step, seen } = await den(
      { ...tough, spellIds: ['bolt'] },
      { terrain, spells: { bolt: { damage: 1, castMs: 1500, cooldownMs: 3000 } } },
      { ada: onPillar },
    );
    for (let i = 0; i < 300; i++) await step(hit('ada'));
    expect([...seen('refused'), ...seen('returning')]).toEqual([]);
    expect(seen('attack').length).toBeGreaterThan(2);
  });

  test('one beyond its leash is out of its reach too', async () => {
    const { step, seen } = await den(tough, {}, { ada: at(60) });
    for (let i = 0; i < 170; i++) await step(hit('ada'));
    expect(seen('damaged')).toHaveLength(21);
    expect(seen('returning')).toMatchObject([{ reason: 'leash' }]);
  });

  test.each<Input>([
    { type: 'die', player: 'ada' },
    { type: 'setPlayer', player: 'ada', targetable: false },
    { type: 'leave', player: 'ada' },
  ])('after %j, a player has 1 s of hits', async (input) => {
    const { step, creature } = await den();
    await step(input);
    for (let i = 0; i < 150; i++) await step(hit('ada'));
    expect(creature()).toMatchObject({ state: 'idle', health: 79 });
  });
});

describe('fair play is never refused', () => {
  test.each<[string, (i: number) => Input[]]>([
    ['kiting', (i) => [move('ada', at(20 * Math.cos(i / 50), 20 * Math.sin(i / 50)))]],
    ['jumping', (i) => [move('ada', at(1, 0, 64 + 4 * Math.abs(Math.sin(i / 6))))]],
    ['stuns', (i) => [move('ada', at(20)), ...(i % 40 === 0 ? [stun(2000)] : [])]],
    ['roots', (i) => [move('ada', at(20)), ...(i % 40 === 0 ? [root(2500)] : [])]],
  ])('%s', async (_, inputs) => {
    const { step, seen } = await den(tough);
    for (let i = 0; i < 400; i++) await step(...inputs(i), hit('ada'));
    expect(seen('damaged')).toHaveLength(400);
  });
});

test('a rooted creature strikes whom it can, and goes back to its target afterwards', async () => {
  const { world, step, run, seen } = await den(tough, {}, { ada: at(15), bo: at(-1) });
  await step(hit('ada', 500), hit('bo', 1), root(4000));
  for (let i = 0; i < 70; i++) await step(hit('ada'));
  expect(seen('attack').map(({ target }) => target)).toEqual(['bo', 'bo']);
  expect(world.threat(1)[1]).toEqual({ by: 'bo', threat: 1 });
  await run(120);
  expect(seen('attack').at(-1)!.target).toBe('ada');
});

describe('regeneration', () => {
  const wound: Input = { type: 'hit', creature: 1, damage: 60 };

  test.each([
    [{}, {}, 50],
    [{}, { regenPerSecond: 0.1 }, 90],
    [{ regenPerSecond: 0 }, { regenPerSecond: 0.1 }, 40],
  ])('starts 10 s after the last damage: %j in %j', async (wolf, options, health) => {
    const { step, run, creature } = await den(wolf, options);
    await step(wound);
    await run(199);
    expect(creature().health).toBe(40);
    await step({ type: 'hit', creature: 1, damage: 0 });
    await run(99);
    expect(creature().health).toBe(health);
  });

  test('counts for the next hit and heal, and stops in a fight', async () => {
    const { step, run, creature } = await den({ detectionRange: 3 }, {}, { ada: at(20) });
    await step(wound);
    await run(299);
    expect(await step({ type: 'heal', creature: 1, amount: 5 })).toMatchObject([{ health: 55 }]);
    expect(await step({ type: 'hit', creature: 1, damage: 5 })).toMatchObject([{ health: 50 }]);
    await run(299);
    await step({ type: 'taunt', creature: 1, by: 'ada', durationMs: 1 });
    await run(300);
    expect(creature()).toMatchObject({ state: 'combat', health: 60 });
  });

  test('undoes a dead player who hits now and then, and forgets that damage', async () => {
    const { step, run, seen } = await den({ regenPerSecond: 0.5 }, {}, { ada: at(1), bo: at(1) });
    await step({ type: 'die', player: 'ada' });
    for (let i = 0; i < 3; i++) {
      expect(await step(hit('ada', 60))).toMatchObject([{ health: 40 }]);
      await run(240);
    }
    await step(hit('bo', 100));
    expect(seen('killed')).toMatchObject([{ damageBy: [{ by: 'bo', damage: 100 }] }]);
  });

  test('reaches clients, even while it sleeps', async () => {
    const { world, step } = await stage({
      viewRadius: 24,
      sleepDistance: 5,
      templates: { Wolf: { roamRadius: 0, regenPerSecond: 0.2 } },
      spawnPoints: [{ name: 'den', template: 'Wolf', at: at(0) }],
    });
    await step(join('ada', at(15)));
    await step(wound);
    const mirrors = watchMirrors(24, 'regeneration');
    for (let i = 0; i < 280; i++) mirrors.check(world as never, await world.tick());
    expect(world.creature(1)).toMatchObject({ state: 'asleep', health: 100 });
  });
});

describe('the leash', () => {
  test('does not save one that flees under attack', async () => {
    const { step, seen, creature } = await den({ whenHit: 'flee', maxChaseDistance: 10 });
    for (let i = 0; i < 100; i++) await step(hit('ada'));
    expect(typesOf([...seen('returning'), ...seen('killed')])).toEqual(['killed']);
    expect(distance(creature().at, at(0))).toBeGreaterThan(20);
  });

  test('lets one that was frightened past it come back and fight', async () => {
    const effects = { fear: { durationMs: 4000, fear: true } };
    const { step, until, seen } = await den({ maxChaseDistance: 10 }, { effects });
    await step({ type: 'effect', creature: 1, effect: 'fear', by: 'ada' });
    await until('attack');
    expect(seen('returning')).toEqual([]);
  });

  test('holds for one that is pushed past it, and is its own length again once that is back', async () => {
    const { step, run, until, seen, creature } = await den({ ...tough, maxChaseDistance: 20 });
    await step(hit('ada'));
    await step(push(35), move('ada', at(39)));
    await run(60);
    expect(only(await step(hit('ada')), 'damaged')).toHaveLength(1);
    await step(move('ada', at(0)));
    await run(200);
    expect(seen('returning')).toEqual([]);
    await step(move('ada', at(39)));
    expect(await until('returning')).toMatchObject({ reason: 'leash' });
    expect(distance(creature().at, at(0))).toBeLessThan(20.5);
  });

  test('still resets one that is led on from where it was pushed', async () => {
    const { step, until, creature } = await den({ maxChaseDistance: 20 });
    await step(hit('ada'), push(30), move('ada', at(100)));
    expect(await until('returning')).toMatchObject({ reason: 'leash' });
    expect(creature().at[0]).toBeLessThan(45);
  });
});

test('after a reset, the next pull meets what the first did', async () => {
  const spells = { nova: { damage: 50, cooldownMs: 600_000 } };
  const effects = { curse: { durationMs: 600_000, damageDealtFactor: 0.5 } };
  const { step, run, until } = await den({ spellIds: ['nova'], attackIntervalMs: 60_000 }, { spells, effects });
  const pull = async () => only([...(await step(hit('ada'))), ...(await run(5))], 'attack').map(({ damage }) => damage);
  expect(await pull()).toEqual([50, 10]);
  await step({ type: 'effect', creature: 1, effect: 'curse' }, stun(600_000));
  await step({ type: 'effect', creature: 1, effect: 'control', remove: true }, { type: 'die', player: 'ada' });
  await until('returned');
  await step({ type: 'revive', player: 'ada', at: at(1) });
  expect(await pull()).toEqual([50, 10]);
});
