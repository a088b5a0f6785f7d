import { expect, test } from 'vitest';
import type { WorldOptions } from '../../../../src/index.ts';
import { distance, only, stage } from '../../../support/world.ts';
import { fitsWeights, HERE, kill, tally, TEMPLATES, terrain } from './support.ts';

const den = (point: object, more: WorldOptions = {}) =>
  stage({ templates: TEMPLATES, spawnPoints: [{ name: 'den', template: 'Wolf', ...point }], ...more });

test('a round point fills on tick 1, within its radius', async () => {
  const { run } = await den({ at: HERE, count: 200, radius: 6 });
  const distances = only(await run(), 'spawned').map(({ at }) => distance(at, HERE));
  expect(distances).toHaveLength(200);
  expect(Math.max(...distances)).toBeLessThanOrEqual(6);
  expect(Math.max(...distances)).toBeGreaterThan(5);
});

test('a rectangle is filled evenly, without its max edge', async () => {
  const { run } = await den({ min: [-2, 0], max: [2, 3], count: 800 });
  const counts = tally(
    only(await run(), 'spawned').map(({ at }) => Math.floor(at[0])),
    [-2, -1, 0, 1],
  );
  expect(counts.reduce((a, b) => a + b)).toBe(800);
  expect(fitsWeights(counts, [1, 1, 1, 1])).toBe(true);
});

test('it finds the one dry column of a wide area, and uses deep water only if there is none', async () => {
  const area = { min: [-128, -128], max: [128, 128], count: 3 };
  const fluid = { tag: 'Water', depth: 3 };
  const island = await den(area, {
    terrain: terrain({ fluid, patches: [{ min: [77, 5], max: [78, 6], fluid: null }] }),
  });
  expect(only(await island.run(), 'spawned').map(({ at }) => String(at))).toEqual(
    Array.from({ length: 3 }, () => '77.5,64,5.5'),
  );
  const sea = await den(area, { terrain: terrain({ fluid }) });
  expect(await sea.run()).toHaveLength(3);
});

test('with no room it is listed as blocked, and fills on the tick that room is made', async () => {
  const { world, step, run } = await den(
    { template: 'Giant', at: HERE, radius: 3, count: 2 },
    { terrain: terrain({ ceiling: 66 }) },
  );
  expect(await run(1200)).toEqual([]);
  expect(world.stats().blockedSpawnPoints).toEqual(['den']);
  expect(await step({ type: 'patch', min: [1, 1], max: [2, 2], ceiling: 67 })).toMatchObject([
    { at: [1.5, 64, 1.5] },
    {},
  ]);
  expect(world.stats().blockedSpawnPoints).toEqual([]);
});

test('at limits.creatures it backs off, and pays what it owes when there is room', async () => {
  const { world, step, run, seen } = await den({ at: HERE, count: 2 }, { limits: { creatures: 2 } });
  await step({ type: 'spawn', template: 'Deer', at: HERE });
  await run(149);
  expect(seen('refused').map(({ tick }) => tick)).toEqual([1, 21, 61, 141]);
  await step({ type: 'despawn', creature: 1 });
  await run(150);
  expect(world.creatures().map(({ source }) => source)).toEqual(['den', 'den']);
});

test('a placed point fills at once, refuses a second of its name, and owes nothing once removed', async () => {
  const { step, run } = await stage({ templates: TEMPLATES });
  const spawnPoint = { name: 'den', template: 'Wolf', at: HERE, count: 2 };
  expect(await step({ type: 'place', spawnPoint })).toMatchObject([{ input: 1 }, { input: 1 }]);
  expect(await step({ type: 'place', spawnPoint })).toMatchObject([{ type: 'refused', reason: 'duplicate' }]);
  await step(kill('den'));
  expect(await step({ type: 'remove', name: 'den' })).toMatchObject([{ creature: 2, reason: 'host' }]);
  expect(await run(100)).toEqual([]);
});
