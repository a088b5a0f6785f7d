import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Input, Position, World, WorldOptions } from '../../../../src/index.ts';
import { distance, only, stage } from '../../../support/world.ts';
import { at, den, flatWith, hit, join, kill, move, type Patch, stun, type Template, wall } from './support.ts';

const placesIn = (world: World) => world.creatures().flatMap(({ at, state }) => (state === 'dead' ? [] : [at]));
const closestPair = (places: Position[]) =>
  Math.min(...places.flatMap((a, i) => places.slice(i + 1).map((b) => distance(a, b))));
const attackersIn = (events: Parameters<typeof only>[0]) => new Set(only(events, 'attack').map((e) => e.creature));

/** Wolves from one spot, all of which Ada has hit. She cannot die. */
async function pack(count: number, ada: Position, wolf: Template = {}, options: WorldOptions = {}) {
  const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count }];
  const scene = await den({ attackDamage: 0, maxChaseDistance: 300, ...wolf }, { spawnPoints, ...options }, { ada });
  await scene.step(...Array.from({ length: count }, (_, i) => hit('ada', 1, i + 1)));

  /** Walks Ada along a path, and returns the closest pair after each tick. */
  async function walk(ticks: number, path: (tick: number) => Position) {
    const gaps: number[] = [];
    for (let tick = 1; tick <= ticks; tick++) {
      await scene.step(move('ada', path(tick)));
      gaps.push(closestPair(placesIn(scene.world)));
    }
    return gaps;
  }

  async function expectSettled(gap: number) {
    const places = placesIn(scene.world);
    const events = await scene.run(60);
    expect(placesIn(scene.world)).toEqual(places);
    expect(closestPair(places)).toBeGreaterThanOrEqual(gap);
    expect(scene.world.creatures().filter(({ state }) => state === 'combat')).toHaveLength(places.length);
    return attackersIn(events);
  }
  return { ...scene, walk, expectSettled };
}

describe('at rest', () => {
  test.each([
    [0, 200, 0.5],
    [1.5, 30, 3],
  ])('with radius %d, %d that spawn on one spot all spawn, and step apart', async (radius, count, gap) => {
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count }];
    const { world, run, seen } = await den({ radius }, { spawnPoints }, {});
    expect(seen('spawned')).toHaveLength(count);
    await run(600);
    expect(closestPair(placesIn(world))).toBeGreaterThanOrEqual(gap);
    expect(world.creature(1)!.at).toEqual(at(0));
  });

  test('those that cannot walk spawn apart', async () => {
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), radius: 8, count: 20 }];
    const { world } = await den({ speedWalk: 0, speedRun: 0, radius: 0.75 }, { spawnPoints }, {});
    expect(world.creatures()).toHaveLength(20);
    expect(closestPair(placesIn(world))).toBeGreaterThanOrEqual(1.5);
  });

  test('a small one keeps the sum of the radii from a giant', async () => {
    const { world, step, run } = await den({ radius: 4 }, { templates: { Rat: { roamRadius: 0, radius: 0.1 } } }, {});
    await step({ type: 'spawn', template: 'Rat', at: at(1) });
    await run(200);
    expect(closestPair(placesIn(world))).toBeGreaterThanOrEqual(4.1);
  });

  test('with no room they all spawn and stay, and cost nothing more', async () => {
    const terrain = flatWith(wall([-1, -1], [2, 2]), { min: [0, 0], max: [1, 1], solid: false });
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count: 12 }];
    const { world, run } = await den({}, { terrain, spawnPoints }, {});
    await run(200);
    const places = placesIn(world);
    await run(50);
    expect(placesIn(world)).toEqual(places);
    expect(places.map(([x, , z]) => [Math.floor(x), Math.floor(z)])).toEqual(Array.from({ length: 12 }, () => [0, 0]));
  });

  test('roamers in a small yard never rest inside one another', async () => {
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count: 25 }];
    const { world, run } = await den({ roamRadius: 3 }, { spawnPoints }, {});
    await run(100);
    let before = placesIn(world);
    let walked = 0;
    await run(1500, () => {
      const now = placesIn(world);
      const resting = now.filter((place, i) => distance(place, before[i]) === 0);
      walked += now.length - resting.length;
      expect(closestPair(resting)).toBeGreaterThanOrEqual(0.5);
      before = now;
    });
    expect(walked).toBeGreaterThan(2000);
  });

  test('one that steps aside stops at a wall that is built in its way', async () => {
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count: 30 }];
    const { world, step, run } = await den({ radius: 1 }, { spawnPoints }, {});
    await run(3);
    await step({ type: 'patch', ...wall([2, -20], [3, 20]) });
    await run(300, () => expect(placesIn(world).filter(([x]) => x >= 2 && x < 3)).toEqual([]));
  });

  test('a corpse holds no place', async () => {
    const { step, run, creature } = await den();
    await step(kill());
    await step({ type: 'spawn', template: 'Wolf', at: at(0) });
    await run(20);
    expect(creature(2).at).toEqual(at(0));
  });

  test('those that return to one spot stop beside each other, and are not put on it', async () => {
    const { world, step, run, seen } = await pack(8, at(20));
    await run(200);
    await step({ type: 'leave', player: 'ada' });
    await run(300);
    expect(seen('returned')).toHaveLength(8);
    expect(closestPair(placesIn(world))).toBeGreaterThanOrEqual(0.5);
  });
});

describe('round a standing target', () => {
  test.each([
    [0, 20, 0.5],
    [1.5, 4, 3],
  ])('with radius %d, %d that come from one spot all strike', async (radius, count, gap) => {
    const { run, expectSettled } = await pack(count, at(25), { radius });
    await run(200);
    expect((await expectSettled(gap)).size).toBe(count);
  });

  test('archers and casters stand apart too', async () => {
    for (const wolf of [{ attackRange: 12 }, { attackRange: 12, keepDistance: 8 }]) {
      const { run, expectSettled } = await pack(20, at(30), wolf);
      await run(200);
      expect((await expectSettled(0.5)).size).toBe(20);
    }
  });

  test('those with no room queue, never give up, and move up as others die', async () => {
    const { step, run, seen, expectSettled } = await pack(80, at(20));
    await run(500);
    const front = await expectSettled(0.5);
    expect(front.size).toBeGreaterThan(15);
    expect(front.size).toBeLessThan(50);
    await step(...Array.from(front, (id) => kill('ada', id as number)));
    expect(attackersIn(await run(100)).size).toBeGreaterThan(15);
    expect(seen('returning')).toEqual([]);
  });

  test('in a corner', async () => {
    const terrain = flatWith(wall([16, -20], [17, 2]), wall([5, 1], [17, 2]));
    const { run, expectSettled } = await pack(20, at(15), {}, { terrain });
    await run(400);
    expect((await expectSettled(0.5)).size).toBeGreaterThan(3);
  });

  test('in a corridor, and round its bend', async () => {
    const open = (min: [number, number], max: [number, number]) => ({ min, max, solid: false });
    const terrain = flatWith(wall([5, -3], [30, 8]), open([5, 0], [25, 1]), open([24, 0], [25, 5]));
    const { run, expectSettled } = await pack(20, at(24, 4), {}, { terrain });
    await run(600);
    expect((await expectSettled(0.5)).size).toBeGreaterThan(1);
  });

  test.each([1.3, 1.45])('under a player who is %d above them', async (rise) => {
    const { run, expectSettled } = await pack(10, at(10, 0, 64 + rise));
    await run(400);
    expect((await expectSettled(0.5)).size).toBeGreaterThan(0);
  });

  test('on stairs', async () => {
    const steps = Array.from({ length: 10 }, (_, i): Patch => ({ min: [11 + i, -2], max: [12 + i, 2], floor: 65 + i }));
    const { run, expectSettled } = await pack(
      14,
      at(17, 0, 71),
      { width: 2, radius: 1 },
      { terrain: flatWith(...steps) },
    );
    await run(600);
    expect((await expectSettled(2)).size).toBeGreaterThan(1);
  });

  test('stunning the head of a queue does not make the rest safe to kill', async () => {
    const terrain = flatWith(wall([4, -1], [21, 0]), wall([4, 1], [21, 2]), wall([20, 0], [21, 1]));
    const { run, step, expectSettled } = await pack(6, at(19), { radius: 0.5 }, { terrain });
    await run(400);
    const head = await expectSettled(1);
    expect(head.size).toBeLessThan(6);
    await step(...[...head].map((id) => stun(60_000, id!)));
    expect(attackersIn(await run(100)).size).toBeGreaterThan(0);
  });

  test('a player cannot hide among bystanders', async () => {
    const spawnPoints = [
      { name: 'den', template: 'Wolf', at: at(0) },
      { name: 'fold', template: 'Sheep', at: at(15), count: 120 },
    ];
    const { step, run } = await den({}, { spawnPoints, templates: { Sheep: { roamRadius: 0 } } }, { ada: at(15) });
    await run(300);
    await step(hit('ada'));
    expect(attackersIn(await run(100))).toEqual(new Set([1]));
  });
});

describe('behind a walking player', () => {
  test('twenty wolves are a pack', async () => {
    const { world, walk, events } = await pack(20, at(3));
    const gaps = await walk(600, (tick) => at(3 + tick * 0.15));
    expect(Math.min(...gaps.slice(150))).toBeGreaterThanOrEqual(0.5);
    for (const place of placesIn(world)) expect(distance(place, at(93))).toBeLessThan(4);
    expect(attackersIn(events.filter(({ tick }) => tick > 300)).size).toBeGreaterThan(5);
  });

  test('who walks in a circle', async () => {
    const { walk } = await pack(20, at(20));
    const gaps = await walk(900, (tick) => at(20 * Math.cos(tick / 130), 20 * Math.sin(tick / 130)));
    expect(Math.min(...gaps.slice(300))).toBeGreaterThanOrEqual(0.5);
  });

  test('in a corridor they run in file', async () => {
    const terrain = flatWith(wall([4, -1], [120, 0]), wall([4, 1], [120, 2]));
    const { walk } = await pack(10, at(5), {}, { terrain });
    const gaps = await walk(600, (tick) => at(5 + tick * 0.15));
    expect(Math.min(...gaps.slice(300))).toBeGreaterThanOrEqual(0.5);
  });

  test('behind one who outruns them, few overlap, and only in passing', async () => {
    const { world, walk } = await pack(20, at(8), { speedRun: 3 });
    const gaps = await walk(500, (tick) => at(8 + tick * 0.2));
    expect(gaps.slice(150).filter((gap) => gap >= 0.5).length).toBeGreaterThan(50);
    const places = placesIn(world);
    const overlapping = places.filter((a) => places.some((b) => a !== b && distance(a, b) < 0.5));
    expect(overlapping.length).toBeLessThanOrEqual(4);
  });
});

test.each([0, 500])('five patrollers from one spot walk in file, waiting %d ms at corners', async (waitMs) => {
  const waypoints = [at(10), at(10, 30), at(-10, 30), at(-10)].map((corner) => ({ at: corner, waitMs }));
  const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count: 5, waypoints }];
  const { world, run, trail } = await den({ script: 'patrol' }, { spawnPoints }, {});
  await run(300);
  const gaps: number[] = [];
  await run(2500, () => gaps.push(closestPair(placesIn(world))));
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(0.5);
  expect(Math.max(...(await trail(1200, 5)).map(([, , z]) => z))).toBeGreaterThan(29);
});

test('crowds have one hash at any thread count and region size, and after a restore', async () => {
  const spot = fc.tuple(fc.integer({ min: -12, max: 12 }), fc.integer({ min: -12, max: 12 }));
  const scenes = fc.record({
    spots: fc.array(spot, { minLength: 3, maxLength: 3 }),
    savedAt: fc.integer({ min: 1, max: 90 }),
  });
  await fc.assert(
    fc.asyncProperty(scenes, async ({ spots, savedAt }) => {
      const options: WorldOptions = {
        templates: {
          Wolf: { script: 'rangeDetector', detectionRange: 30, attackDamage: 0 },
          Bear: { script: 'rangeDetector', detectionRange: 30, attackDamage: 0, radius: 1.2 },
          Guard: { script: 'patrol' },
        },
        spawnPoints: ['Wolf', 'Bear', 'Guard'].map((template, i) => {
          return {
            name: template,
            template,
            at: at(...spots[i]),
            count: [150, 6, 8][i],
            waypoints: [at(-5), at(20, 5)],
          };
        }),
      };
      const inputsAt = (tick: number): Input[] => [
        tick === 0 ? join('ada', at(0)) : move('ada', at(Math.min(tick, 60) * 0.15)),
        ...(tick % 20 === 10 ? [kill('ada', tick)] : []),
      ];
      const hashes = new Set<string>();
      for (const [variant, restores] of [[{}], [{ threads: 2, regionSize: 1 }], [{ regionSize: 1 }, true]] as const) {
        let scene = await stage({ ...options, ...variant });
        for (let tick = 0; tick < 130; tick++) {
          if (restores && tick === savedAt) scene = await stage({ ...options, restore: await scene.world.save() });
          await scene.step(...inputsAt(tick));
        }
        hashes.add(scene.world.hash());
      }
      expect(hashes.size).toBe(1);
    }),
    { seed: 1, numRuns: 3 },
  );
});

test.each([0, 60])('a herd whose homes lie round x = z = %d seldom overlaps on the long way there', async (home) => {
  const spawnPoints = [{ name: 'den', template: 'Wolf', at: [home, 64, home] as Position, count: 30, radius: 2 }];
  const { world, step, run } = await pack(30, at(home + 3, home - 100), {}, { spawnPoints });
  await run(500);
  await step({ type: 'leave', player: 'ada' });
  let overlaps = 0;
  await run(600, () => {
    const places = placesIn(world);
    overlaps += places.filter((a, i) => places.slice(0, i).some((b) => distance(a, b) < 0.3)).length;
  });
  expect(overlaps).toBeLessThan(400);
});
