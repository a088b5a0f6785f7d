import { describe, expect, test } from 'vitest';
import { distance, only } from '../../../support/world.ts';
import { at, den, flatWith, hit, join, kill, move, strides, ticksOf, typesOf, wall } from './support.ts';

describe('idle', () => {
  test('waits, then walks, and keeps within roamRadius', async () => {
    const { trail } = await den({ roamRadius: 8 });
    const places = await trail(3000);
    const steps = strides(places);
    expect(places[18]).toEqual(at(0));
    expect(Math.max(...steps)).toBeCloseTo(0.1, 9);
    expect(steps.filter((step) => step === 0).length).toBeGreaterThan(1000);
    const furthest = Math.max(...places.map((place) => distance(place, at(0))));
    expect(furthest).toBeGreaterThan(6);
    expect(furthest).toBeLessThanOrEqual(8);
  });

  test('gives up on spots that it cannot reach, and picks others', async () => {
    const rows = ['.........', '.#######.', '.#.....#.', '.#######.', '.........'];
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(4, 2) }];
    const { world, trail } = await den({ roamRadius: 8 }, { terrain: { rows }, spawnPoints });
    for (let round = 0; round < 3; round++) {
      const places = await trail(1000);
      expect(strides(places).filter((step) => step > 0).length).toBeGreaterThan(10);
      expect(places.filter(([x, , z]) => x < 2 || x >= 7 || Math.floor(z) !== 2)).toEqual([]);
    }
    expect(world.stats().paths.nodes).toBe(0);
  });

  test('walks back after a push out of its ground', async () => {
    const { step, run, creature } = await den({ roamRadius: 3 });
    await step({ type: 'push', creature: 1, offset: [20, 0, 0] });
    await run(400);
    expect(distance(creature().at, at(0))).toBeLessThanOrEqual(3);
  });

  test('is leashed to home, even at a point with waypoints', async () => {
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), waypoints: [at(9)] }];
    const { step, until, creature } = await den({}, { spawnPoints });
    await step({ type: 'push', creature: 1, offset: [5, 0, 0] }, hit('ada'), { type: 'leave', player: 'ada' });
    await until('returned');
    expect(creature().at).toEqual(at(0));
  });
});

describe('patrol', () => {
  const route = (...waypoints: object[]) => [{ name: 'beat', template: 'Wolf', at: at(0), waypoints: waypoints as [] }];

  test('walks its loop, waiting only where told', async () => {
    const spawnPoints = route({ at: at(4), waitMs: 1000 }, at(4, 2), at(0, 2), at(0));
    const { trail, creature } = await den({ script: 'CreaturePatrolScript' }, { spawnPoints });
    const places = await trail(180);
    const expected = { 40: at(4), 60: at(4), 80: at(4, 2), 120: at(0, 2), 140: at(0), 180: at(4) };
    for (const [ticks, place] of Object.entries(expected))
      expect(distance(places[+ticks - 1], place)).toBeCloseTo(0, 6);
    expect(creature().state).toBe('patrol');
    expect(creature().yaw).toBeCloseTo(Math.PI / 2, 3);
  });

  test('is leashed to where the fight began, and takes up its route again', async () => {
    const options = { spawnPoints: route(at(60), at(0)) };
    const { step, run, until, creature } = await den({ script: 'patrol', maxChaseDistance: 10 }, options, {
      ada: at(50, 30),
    });
    await run(500);
    await step(hit('ada'));
    expect(await until('returning')).toMatchObject({ reason: 'leash' });
    expect(distance(creature().at, at(50))).toBeCloseTo(10.125, 0);
    await until('returned');
    expect(distance(creature().at, at(50))).toBeCloseTo(0, 6);
    await run(100);
    expect(distance(creature().at, at(60))).toBeCloseTo(0, 6);
  });

  test('passes over a waypoint that it cannot reach', async () => {
    const terrain = flatWith({ min: [5, 0], max: [6, 1], floor: 70 });
    const { run, creature } = await den({ script: 'patrol' }, { terrain, spawnPoints: route(at(5, 0, 70), at(0, 4)) });
    await run(60);
    expect(distance(creature().at, at(0, 4))).toBeCloseTo(0, 6);
  });
});

describe('the range detector', () => {
  const guard = { script: 'rangeDetector' };

  test('takes the nearest player within a second, and ties by key', async () => {
    const { run, seen } = await den(guard, {}, { far: at(9), zed: at(-5), bo: at(5) });
    await run(20);
    expect(seen('aggro')).toMatchObject([{ target: 'bo' }]);
  });

  test.each([
    ['on the edge', at(10), 1],
    ['just past it', at(10.01), 0],
    ['past it only in three dimensions', at(8, 0, 71), 0],
  ])('a player %s', async (_, ada, aggros) => {
    const { run } = await den(guard, {}, { ada });
    expect(only(await run(20), 'aggro')).toHaveLength(aggros);
  });

  test('passes over the dead and the untargetable', async () => {
    const { step, until } = await den(guard, {}, { ada: at(1), bo: at(2), cy: at(3) });
    await step({ type: 'die', player: 'ada' }, { type: 'setPlayer', player: 'bo', targetable: false });
    expect((await until('aggro', 20)).target).toBe('cy');
  });

  test.each([
    ['behind a wall', wall([2, -20], [3, 20]), at(3)],
    ['behind a bank two blocks high', { min: [2, -20], max: [3, 20], floor: 66 }, at(3)],
    [
      'on the floor above',
      { min: [-9, -9], max: [9, 9], spans: [{ floor: 64, ceiling: 66 }, { floor: 67 }] },
      at(0, 0, 67),
    ],
  ])('does not see a player three blocks away %s', async (_, patch, ada) => {
    const { run } = await den(guard, { terrain: flatWith(patch as never) }, { ada });
    expect(await run(200)).toEqual([]);
  });

  test.each([
    ['idle', undefined, 0],
    ['idle', 5, 1],
    ['patrol', 5, 1],
    ['combat', 5, 0],
  ])('beside %s, with a detectionRange of %s', async (script, detectionRange, aggros) => {
    const { run } = await den({ script, detectionRange });
    expect(only(await run(40), 'aggro')).toHaveLength(aggros);
  });
});

test('the combat script stands until it is hit', async () => {
  const { step, run, creature } = await den({ script: 'combat', roamRadius: 8 });
  await run(300);
  expect(creature().at).toEqual(at(0));
  expect(typesOf(await step(hit('ada', 0)))).toEqual(['damaged', 'aggro', 'attack']);
});

describe('sleep', () => {
  const options = { sleepDistance: 30 };

  test('a creature lies still with nobody near, and wakes within a second of someone coming', async () => {
    const { step, run, trail, creature } = await den({ roamRadius: 8 }, options, { ada: at(31) });
    await run(20);
    expect(creature().state).toBe('asleep');
    expect(Math.max(...strides(await trail(300)))).toBe(0);
    await step(move('ada', at(30)));
    await run(19);
    expect(creature().state).toBe('idle');
    await step(move('ada', at(10)));
    expect(Math.max(...strides(await trail(200)))).toBeGreaterThan(0);
  });

  test('a patroller goes on from where it stopped', async () => {
    const spawnPoints = [{ name: 'beat', template: 'Wolf', at: at(0), waypoints: [at(100), at(0)] }];
    const { step, run, creature } = await den({ script: 'patrol' }, { ...options, spawnPoints });
    await run(600);
    const stopped = creature().at;
    expect(creature().state).toBe('asleep');
    await step(join('bo', stopped));
    await run(120);
    expect(creature().state).toBe('patrol');
    expect(creature().at[0] - stopped[0]).toBeGreaterThan(10);
  });

  test('a hit from afar wakes it, and it sleeps again only once it is home', async () => {
    const { step, run, until, creature } = await den({}, options, { ada: at(100) });
    await run(40);
    await step(hit('ada'));
    expect(await until('returning')).toMatchObject({ reason: 'leash' });
    await until('returned');
    await run(20);
    expect(creature()).toMatchObject({ state: 'asleep', at: at(0), health: 100 });
  });

  test('timers run on', async () => {
    const { step, run } = await den({ bodyRemoveTimerMs: 1000, respawnTimerMs: 2000 }, options, {});
    await run(98);
    await step(kill());
    expect(ticksOf(await run(100))).toEqual([120, 140]);
  });
});
