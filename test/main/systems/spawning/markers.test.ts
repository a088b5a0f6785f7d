import { describe, expect, test } from 'vitest';
import type { Position } from '../../../../src/index.ts';
import { only } from '../../../support/world.ts';
import { HERE, join, kill, markerWorld, move, terrain } from './support.ts';

const marker = (name: string, x: number, rule = 'R') => ({ name, rule, at: [x, 64, 0.5] as Position });

test('a marker waits for a player within DeactivationDistance, and then holds one creature', async () => {
  const { step, run, seen } = await markerWorld();
  await step(join([40.6, 64, 0.5]));
  await run(8);
  await step(move([40.5, 64, 0.5]));
  await run(100);
  expect(seen('spawned')).toMatchObject([{ tick: 10, kind: 'marker', source: 'm', rule: 'R', at: HERE }]);
});

describe('the respawn timer', () => {
  const both = [{ Name: 'Wolf', RealtimeRespawnTime: 1, SpawnAfterGameTime: 'PT1M' }];

  test.each([
    ['real time', 'game', { NPCs: both, RealtimeRespawn: true }, 1, 20],
    ['game time', 'game', { NPCs: both }, 1, 40],
    ['game time, which also delays the first', 'docs', { NPCs: both }, 41, 40],
    ["the template's", 'docs', { RealtimeRespawn: true }, 1, 60],
  ] as const)('is %s (%s dialect)', async (_, dialect, rule, first, wait) => {
    const { step, run, seen } = await markerWorld(rule, { dialect });
    await step(join());
    await run(98);
    await step(kill('m'));
    await run(100);
    expect(seen('spawned').map(({ tick }) => tick)).toEqual([first, 100 + wait]);
  });

  test('starts when the last of a flock dies, and skipTime shortens it', async () => {
    const { step, run, until } = await markerWorld({ NPCs: [{ Id: 'Wolf', Flock: { Size: [2, 2] } }] });
    expect(await step(join())).toMatchObject([{ flock: 1 }, { flock: 1 }]);
    await step(kill('m'));
    expect(only(await run(97), 'spawned')).toEqual([]);
    await step(kill('m'), { type: 'skipTime', durationMs: 1000 });
    expect((await until('spawned')).tick).toBe(140);
  });

  test('runs on while nobody is near', async () => {
    const { step, run } = await markerWorld();
    await step(join());
    await step(kill('m'), move([100, 64, 0]));
    expect(only(await run(100), 'spawned')).toEqual([]);
    expect(await step(move(HERE))).toMatchObject([{ type: 'spawned' }]);
  });
});

test('its creature sleeps when the player leaves, and wakes as it was', async () => {
  const { world, step, run } = await markerWorld({}, { templates: { Wolf: { whenHit: 'ignore', regenPerSecond: 0 } } });
  await step(join());
  await run(200);
  await step({ type: 'hit', creature: 1, damage: 30 }, move([100, 64, 0]));
  const asleep = world.creature(1)!;
  await run(400);
  expect(asleep).toMatchObject({ state: 'asleep', health: 70 });
  expect(world.creature(1)).toEqual(asleep);
  await step(move(HERE));
  expect(world.creature(1)).toEqual({ ...asleep, state: 'idle' });
});

test('one that is fighting sleeps only once it is home', async () => {
  const { world, step, run, until } = await markerWorld({ DeactivationDistance: 5 });
  await step(join());
  await step(move([20, 64, 0]), { type: 'hit', creature: 1, by: 'ada', damage: 1 });
  await run(20);
  expect(world.creature(1)?.state).toBe('combat');
  await step({ type: 'leave', player: 'ada' });
  await until('returned');
  expect(world.creature(1)?.state).toBe('asleep');
});

test.each([
  [66, [HERE]],
  [66.1, []],
  [63, []],
])('a marker at height %d over a floor at 64 spawns at %j', async (y, places) => {
  const { step } = await markerWorld({}, { markers: [{ name: 'm', rule: 'R', at: [0.5, y, 0.5] }] });
  expect(only(await step(join()), 'spawned').map(({ at }) => at)).toEqual(places);
});

describe('ExclusionRadius', () => {
  test('lets the first name win, and the other spawn once that one is dead', async () => {
    const markers = [marker('b', 0), marker('a', 10), marker('c', 20.1)];
    const { step, run, seen } = await markerWorld({ ExclusionRadius: 10 }, { markers });
    await step(join());
    await run(100);
    await step(kill('a'));
    await run(200);
    expect(seen('spawned').map(({ source }) => source)).toEqual(['a', 'c', 'b']);
  });

  test.each([10, 100, 1000])('of either marker counts, at %i blocks', async (radius) => {
    const rule = { NPCs: [{ Id: 'Wolf' }], DeactivationDistance: 2000 };
    const rules = { markers: { Wide: { ...rule, ExclusionRadius: radius } } };
    for (const [a, b] of [
      ['R', 'Wide'],
      ['Wide', 'R'],
    ]) {
      const markers = [marker('a', 0, a), marker('b', radius, b), marker('c', -radius - 1)];
      const { step } = await markerWorld(rule, {
        rules,
        markers,
        terrain: terrain({ min: [-1024, 0], max: [1024, 1] }),
      });
      expect(only(await step(join()), 'spawned').map(({ source }) => source)).toEqual(['a', 'c']);
    }
  });

  test('that is wider than DeactivationDistance lets a marker spawn unseen, in the game dialect', async () => {
    const { world, step, run, until } = await markerWorld({ ExclusionRadius: 60 }, { dialect: 'game' });
    await step(join([50, 64, 0]));
    expect(await run(50)).toEqual([]);
    await step(move([70, 64, 0]));
    expect(await world.explainSpawn({ at: HERE })).toMatchObject([{ canSpawn: true }]);
    await until('spawned');
    expect(world.creature(1)?.state).toBe('asleep');
  });

  test('holds a marker back while a player is inside it, in the game dialect', async () => {
    const markers = [marker('a', 0), marker('b', 1)];
    const { step, run, seen } = await markerWorld({ ExclusionRadius: 10 }, { markers, dialect: 'game' });
    await step(join());
    expect(await run(50)).toEqual([]);
    await step(move([20, 64, 0]));
    await run(20);
    expect(seen('spawned').map(({ source }) => source)).toEqual(['a', 'b']);
  });
});

test('a manual marker spawns only on a trigger, and says why a trigger fails', async () => {
  const markers = [marker('m', 0), { name: 'high', rule: 'R', at: [0, 90, 0] as Position }];
  const { step, run } = await markerWorld({ ManualTrigger: true }, { markers });
  const trigger = (name: string) => step({ type: 'trigger', name });
  await step(join());
  expect(await run(50)).toEqual([]);
  expect(await trigger('m')).toMatchObject([{ type: 'spawned', source: 'm', input: 2 }]);
  expect(await trigger('m')).toMatchObject([{ type: 'refused', reason: 'occupied' }]);
  expect(await trigger('high')).toMatchObject([{ type: 'refused', reason: 'floor', input: 4 }]);
  expect(await trigger('nobody')).toMatchObject([{ type: 'refused', reason: 'unknown' }]);
  await step(kill('m'));
  expect(only(await run(100), 'spawned')).toEqual([]);
  expect(await trigger('m')).toMatchObject([{ type: 'spawned' }]);
});

test('a flock with no room waits a minute at one try a second, and comes when there is room', async () => {
  const cell = terrain({ solid: true, patches: [{ min: [0, 0], max: [2, 1], solid: false }] });
  const { world, step, run } = await markerWorld(
    { NPCs: [{ Id: 'Wolf', Flock: { Size: [3, 3] } }] },
    { terrain: cell },
  );
  await step(join());
  expect(await run(1199)).toEqual([]);
  expect(world.stats().refusals).toEqual({ R: { room: 60 } });
  expect(await step({ type: 'patch', min: [2, 0], max: [3, 1], solid: false })).toHaveLength(3);
});

test('a marker that only limits.creatures holds back tries once a second', async () => {
  const options = { markers: [marker('a', 0), marker('b', 5)], limits: { creatures: 1 } };
  const { world, step, run, seen } = await markerWorld({}, options);
  await step(join());
  await run(59);
  expect(seen('refused').map(({ tick, reason }) => `${tick} ${reason}`)).toEqual(['1 limit', '21 limit', '41 limit']);
  expect(world.stats().refusals).toEqual({ R: { limit: 3 } });
  expect((await step({ type: 'remove', name: 'a' })).at(-1)).toMatchObject({ type: 'spawned', source: 'b' });
});
