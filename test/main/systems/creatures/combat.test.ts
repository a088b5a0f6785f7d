import { describe, expect, test } from 'vitest';
import type { Input } from '../../../../src/index.ts';
import { distance, only } from '../../../support/world.ts';
import { at, den, flatWith, hit, join, move, strides, stun, taunt, ticksOf, typesOf, wall } from './support.ts';

const pillar = { terrain: flatWith({ min: [6, 0], max: [7, 1], floor: 70 }) };
const onPillar = at(6, 0, 70);

describe('attacks', () => {
  test('come at once, then every 45 ticks', async () => {
    const { step, run, seen } = await den();
    await step(hit('ada'));
    await run(100);
    expect(ticksOf(seen('attack'))).toEqual([2, 47, 92]);
  });

  test('come at once again after a reset', async () => {
    const { step, until } = await den();
    await step(hit('ada'));
    await step({ type: 'leave', player: 'ada' });
    await until('returned');
    expect(ticksOf(only(await step(join('ada', at(1)), hit('ada')), 'attack'))).toEqual([5]);
  });

  test.each([
    [0, 36, 1.5],
    [2, 28, 3.5],
  ])('with radius %d follow a chase that ends on tick %d, %d blocks off', async (radius, tick, gap) => {
    const { step, until, creature } = await den({ radius }, {}, { ada: at(10) });
    await step(hit('ada'));
    expect((await until('attack')).tick).toBe(tick);
    expect(distance(creature().at, at(10))).toBeCloseTo(gap);
  });

  test('do not pass through a wall, however long the reach', async () => {
    const terrain = flatWith(wall([1, -4], [2, 5]));
    const { step, until, creature } = await den({ attackRange: 5 }, { terrain }, { ada: at(3) });
    await step(hit('ada'));
    await until('attack');
    expect(Math.abs(creature().at[2] - 0.5)).toBeGreaterThan(4);
  });

  test('a chase turns only when the target has moved 1.5 blocks', async () => {
    const { step, creature } = await den({}, {}, { ada: at(20) });
    await step(hit('ada'));
    await step(move('ada', at(20, 1.4)));
    expect(creature().at[2]).toBe(0.5);
    await step(move('ada', at(20, 1.5)));
    expect(creature().at[2]).toBeGreaterThan(0.5);
  });

  test('a chase keeps its pace after a target who jumps higher than its reach', async () => {
    const { step, creature } = await den({}, {}, { ada: at(30) });
    await step(hit('ada'));
    for (let i = 1; i < 100; i++) await step(move('ada', at(30, 0, 64 + 3 * Math.abs(Math.sin(i / 6)))));
    expect(creature().at[0]).toBeCloseTo(0.5 + 100 * 0.25);
  });

  test.each([
    [2, 0.1],
    [2.5, 0.22],
    [4, 0.1],
  ])('a player who jumps %d blocks high as she runs at %d is struck when she lands', async (height, pace) => {
    const { step, seen } = await den({ maxChaseDistance: 500, attackDamage: 0 });
    await step(hit('ada'));
    for (let i = 1; i <= 400; i++) {
      const share = (i % 20) / 20;
      await step(move('ada', at(1.5 + i * pace, 0, 64 + height * 4 * share * (1 - share))));
    }
    expect(seen('attack').length).toBeGreaterThanOrEqual(6);
  });

  test.each([
    { low: 1.3, high: 1.3, pace: 0.23 },
    { low: 1.49, high: 1.49, pace: 0.15 },
    { low: 0.9, high: 1.5, pace: 0.24 },
    { low: 1.3, high: 1.6, pace: 0.05 },
    { low: 1.2, high: 2.7, pace: 0.15 },
    { low: 0.97, high: 0.97, pace: 0.15, attackRange: 1 },
    { low: 2.8, high: 3.1, pace: 0.23, attackRange: 3 },
  ])('a flier at the edge of its reach is struck: %o', async ({ low, high, pace, attackRange = 1.5 }) => {
    const { step, seen } = await den({ maxChaseDistance: 500, attackDamage: 0, attackRange });
    await step(hit('ada'));
    for (let i = 1; i <= 600; i++)
      await step(move('ada', at(3 + i * pace, 0, 64 + low + (high - low) * Math.sin(((i % 14) * Math.PI) / 14))));
    expect(seen('attack').filter(({ tick }) => tick > 350).length).toBeGreaterThanOrEqual(4);
    expect(seen('returning')).toEqual([]);
  });

  test('it gives up on a runner who takes off and stays just out of reach', async () => {
    const { step, seen } = await den({ maxChaseDistance: 500 });
    await step(hit('ada'));
    for (let i = 1; i <= 200; i++) await step(move('ada', at(1 + i * 0.1, 0, i < 30 ? 64 : 65.6 + (i % 2) * 0.6)));
    expect(seen('returning')).toMatchObject([{ reason: 'unreachable' }]);
  });

  test('a jump does not shed its target, but a second in the air does', async () => {
    const { step, run, creature } = await den({}, {}, { ada: at(1), bo: at(-1) });
    await step(hit('ada', 20), hit('bo', 1));
    await step(move('ada', at(1, 0, 67)));
    await run(19);
    expect(creature().target).toBe('ada');
    await run(1);
    expect(creature().target).toBe('bo');
  });

  test('it gives up on a target who takes off, however that one flies about', async () => {
    const { step, seen } = await den({}, {}, { ada: at(10) });
    await step(hit('ada'));
    for (let i = 0; i < 160; i++) await step(move('ada', at(10, 8 * Math.sin(i / 10), 70)));
    expect(seen('returning')).toMatchObject([{ reason: 'unreachable' }]);
  });

  test('one that ignores hits takes the damage and does nothing', async () => {
    const { step, creature } = await den({ whenHit: 'ignore' });
    expect(typesOf(await step(hit('ada', 30)))).toEqual(['damaged']);
    expect(creature()).toMatchObject({ state: 'idle', health: 70 });
  });
});

describe('returning', () => {
  async function leashed() {
    const scene = await den({ maxChaseDistance: 20, detectionRange: 5 }, {}, { ada: at(60) });
    await scene.step(hit('ada', 80));
    await scene.until('returning');
    return scene;
  }

  test('past its leash it runs home, healing on the way', async () => {
    const { run, until, seen, creature } = await leashed();
    expect(seen('returning')).toMatchObject([{ tick: 83, reason: 'leash' }]);
    await run(40);
    expect(creature()).toMatchObject({ state: 'returning', target: null, health: 40, at: at(10.25) });
    expect((await until('returned')).tick).toBe(83 + 82);
    expect(creature()).toMatchObject({ state: 'idle', health: 100, at: at(0) });
  });

  test('hits, taunts, stuns and a player in its way do not stop it', async () => {
    const { step, until, seen } = await leashed();
    const events = await step(move('ada', at(12)), hit('ada'), taunt('ada', 5000), stun(5000));
    expect(events).toMatchObject([1, 2, 3].map(() => ({ type: 'refused', reason: 'returning' })));
    expect((await until('returned')).tick).toBe(83 + 82);
    expect(seen('aggro')).toHaveLength(1);
  });

  test('walled in, it is put home', async () => {
    const { step, creature } = await leashed();
    const ring = [wall([18, -2], [19, 3]), wall([22, -2], [23, 3]), wall([18, -2], [23, -1]), wall([18, 2], [23, 3])];
    expect(typesOf(await step(...ring.map((patch): Input => ({ type: 'patch', ...patch }))))).toEqual(['returned']);
    expect(creature()).toMatchObject({ state: 'idle', health: 100, at: at(0) });
  });

  test('with its home built over, it settles beside it', async () => {
    const { step, creature } = await leashed();
    await step({ type: 'patch', ...wall([0, 0], [1, 1]) });
    expect(distance(creature().at, at(0))).toBe(1);
    expect(creature().home).toEqual(creature().at);
  });

  test('shot from a pillar, it gives up after 5 s and heals', async () => {
    const { step, until, creature } = await den({}, pillar, { ada: onPillar });
    for (let i = 0; i < 90; i++) await step(hit('ada'));
    expect(await until('returning')).toMatchObject({ tick: 102, reason: 'unreachable' });
    await until('returned');
    expect(creature().health).toBe(100);
  });

  test('a stun only pauses those 5 s', async () => {
    const { step, run, until } = await den({}, pillar, { ada: onPillar });
    await step(hit('ada'));
    await run(80);
    await step(stun(1000));
    expect((await until('returning')).tick).toBe(122);
  });

  test('it turns on someone that it can reach instead of giving up', async () => {
    const { step, run, seen } = await den({ health: 1000 }, pillar, { ada: onPillar, bo: at(-5) });
    await step(hit('ada', 500), hit('bo', 1));
    await run(300);
    expect(seen('returning')).toEqual([]);
    expect(new Set(seen('attack').map(({ target }) => target))).toEqual(new Set(['bo']));
  });

  test.each<[string, Input[]]>([
    ['leaves, and a stranger takes its place', [{ type: 'leave', player: 'ada' }, join('bo', at(-38))]],
    ['jumps 10,000 blocks', [move('ada', at(10_000))]],
  ])('across a region border, when the target %s', async (_, inputs) => {
    const { step, run, until, creature } = await den({}, { regionSize: 1 }, { ada: at(-38) });
    await step(hit('ada'));
    await run(100);
    expect(await step(...inputs)).toMatchObject([{ tick: 103, type: 'returning', reason: 'targetLost' }]);
    await until('returned');
    expect(creature().at).toEqual(at(0));
  });
});

describe('threat', () => {
  const boss = { health: 10_000 };

  test.each([
    ['110% in melee range', at(-1), 110],
    ['130% outside it', at(-9), 130],
  ])('another must pass %s', async (_, bo, edge) => {
    const { step } = await den(boss, {}, { ada: at(1), bo });
    await step(hit('ada', 100));
    expect(only(await step(hit('bo', edge)), 'aggro')).toEqual([]);
    expect(only(await step(hit('bo', 1)), 'aggro')).toMatchObject([{ target: 'bo' }]);
  });

  test('a hit may name its own threat', async () => {
    const { step, creature } = await den(boss, {}, { ada: at(1), bo: at(-1) });
    await step(hit('ada', 100), { type: 'hit', creature: 1, by: 'bo', damage: 0, threat: 111 });
    expect(creature()).toMatchObject({ target: 'bo', health: 9900 });
  });

  test('a taunt holds for its time, whatever the threat', async () => {
    const { step, run, seen } = await den(boss, {}, { ada: at(1), bo: at(-1) });
    await step(hit('ada', 100));
    await step(taunt('bo', 3000));
    await step(hit('ada', 1000));
    await run(100);
    expect(seen('aggro').map(({ tick, target }) => [tick, target])).toEqual([
      [2, 'ada'],
      [3, 'bo'],
      [63, 'ada'],
    ]);
    expect(seen('attack').map(({ target }) => target)).toEqual(['ada', 'bo', 'ada']);
  });

  test('the next in threat takes over from one who dies or leaves', async () => {
    const { step } = await den(boss, {}, { ada: at(1), bo: at(1), cy: at(1) });
    await step(hit('ada', 100), hit('bo', 10), hit('cy', 50));
    expect(await step({ type: 'die', player: 'ada' })).toMatchObject([{}, { type: 'aggro', target: 'cy' }]);
    expect(await step({ type: 'leave', player: 'cy' })).toMatchObject([{ type: 'aggro', target: 'bo' }]);
  });
});

describe('fleeing', () => {
  test('begins below fleeBelow, and not at it', async () => {
    const { step, run, creature } = await den({ fleeBelow: 0.55 });
    await step(hit('ada', 45));
    expect(creature().state).toBe('combat');
    await step(hit('ada'));
    expect(await run(60)).toEqual([]);
    expect(creature().state).toBe('fleeing');
    expect(distance(creature().at, at(1))).toBeGreaterThan(15);
  });

  test('ends when it is healed', async () => {
    const { step, until } = await den({ fleeBelow: 0.5 });
    await step(hit('ada', 60));
    expect(await step({ type: 'heal', creature: 1, amount: 10 })).toMatchObject([
      { amount: 10, health: 50 },
      { type: 'aggro', target: 'ada' },
      {},
    ]);
    expect((await until('attack')).tick).toBe(48);
  });

  test('one that is already badly hurt runs from a player that it notices', async () => {
    const { step, run, seen, creature } = await den({ fleeBelow: 0.5, detectionRange: 5 });
    await step({ type: 'hit', creature: 1, damage: 60 });
    await run(25);
    expect(creature().state).toBe('fleeing');
    expect(seen('attack')).toEqual([]);
  });

  test.each([{ fleeBelow: 0.5 }, { whenHit: 'flee' as const }])('a taunt holds off %j for its time', async (wolf) => {
    const { step, run, creature } = await den(wolf);
    await step(hit('ada', 60), taunt('ada', 1000));
    await step(hit('ada'));
    await run(18);
    expect(creature().state).toBe('combat');
    await run();
    expect(creature().state).toBe('fleeing');
  });

  test('a timid one runs from whoever hit it last, and goes home after 10 s of peace', async () => {
    const { step, run, until, seen, creature } = await den(
      { whenHit: 'flee', speedRun: 2 },
      {},
      { ada: at(1), bo: at(-3) },
    );
    await step(hit('ada'));
    await step(hit('bo'));
    await run(20);
    expect(creature().at[0]).toBeGreaterThan(2);
    expect((await until('returning')).tick).toBe(203);
    expect([...seen('aggro'), ...seen('attack')]).toEqual([]);
  });
});

describe('control by the host', () => {
  const slow = (speedFactor: number): Input => ({ type: 'control', creature: 1, speedFactor, durationMs: 500 });

  test.each([
    ['a stun', [stun(500)], 0],
    ['a stun that a shorter one follows', [stun(500), stun(50)], 0],
    ['a slow', [slow(0.5)], 0.125],
    ['a root', [slow(0)], 0],
  ])('%s lasts exactly its time', async (_, inputs, stride) => {
    const { world, step, trail, creature } = await den({}, {}, { ada: at(30) });
    await step(hit('ada'));
    const start = creature().at;
    for (const input of inputs) world.send(input);
    expect(strides([start, ...(await trail(11))])).toEqual(
      [...Array(10).fill(stride), 0.25].map((n) => expect.closeTo(n, 9)),
    );
  });

  test.each([
    ['stunned creature waits to attack', stun(500), 12],
    ['rooted one does not', slow(0), 2],
  ])('a %s', async (_, input, tick) => {
    const { step, run, seen } = await den();
    await step(input, hit('ada'));
    await run(20);
    expect(ticksOf(seen('attack'))).toEqual([tick]);
  });

  test('a push stops at a wall, and goes over a cliff', async () => {
    const terrain = flatWith(wall([4, -9], [5, 9]), { min: [-20, -9], max: [-2, 9], floor: 40 });
    const { step, run, creature } = await den({}, { terrain });
    await step({ type: 'push', creature: 1, offset: [10, 0, 0] });
    await run(4);
    expect(creature().at).toEqual([expect.closeTo(3.99), 64, 0.5]);
    await step({ type: 'push', creature: 1, offset: [-10, 0, 0] });
    await run(30);
    expect(creature().at).toEqual([expect.closeTo(-6.01), 40, 0.5]);
  });
});
