import { describe, expect, test } from 'vitest';
import type { Position } from '../../../../src/index.ts';
import { distance, stage } from '../../../support/world.ts';
import { at, den, flatWith, hit, type Patch, strides, type Template, wall } from './support.ts';

/** A band right across the world, from x = 4 up to 8. */
const band = (column: Partial<Patch>): Patch => ({ min: [4, -128], max: [8, 128], ...column });
const water = (depth: number) => ({ fluid: { tag: 'Water', depth } });

async function chase(wolf: Template, patches: Patch[], ada: Position, ticks = 200) {
  const scene = await den(wolf, { terrain: flatWith(...patches) }, { ada });
  scene.world.send(hit('ada'));
  const places = await scene.trail(ticks);
  return { ...scene, places, floors: new Set(places.map(([, y]) => y)), arrived: scene.seen('attack').length > 0 };
}

test.each<[string, Template, Partial<Patch>, boolean]>([
  ['climbs one block', {}, { floor: 65 }, true],
  ['does not climb two', {}, { floor: 66 }, false],
  ['climbs two with stepHeight 2', { stepHeight: 2 }, { floor: 66 }, true],
  ['walks a tunnel two high', {}, { ceiling: 66 }, true],
  ['does not, at three tall', { height: 3 }, { ceiling: 66 }, false],
  ['does not fit a tunnel one high', {}, { ceiling: 65 }, false],
  ['does, at one tall', { height: 0.8 }, { ceiling: 65 }, true],
  ['swims deep water', {}, water(2), true],
  ['does not, with no swim speed', { speedSwim: 0 }, water(2), false],
  ['wades all the same', { speedSwim: 0 }, water(1), true],
])('a creature %s', async (_, wolf, column, crosses) => {
  const { arrived, seen } = await chase(wolf, [band(column)], at(14));
  expect(arrived).toBe(crosses);
  expect(seen('returning')).toMatchObject(crosses ? [] : [{ reason: 'unreachable' }]);
});

test('it drops three blocks and not four, and is put home from where it cannot climb back', async () => {
  expect((await chase({}, [band({ floor: 60 })], at(7, 0, 60))).arrived).toBe(false);
  const { floors, step, until, creature } = await chase({}, [band({ floor: 61 })], at(7, 0, 61));
  expect(floors).toEqual(new Set([64, 61]));
  await step({ type: 'leave', player: 'ada' });
  await until('returned');
  expect(creature().at).toEqual(at(0));
});

test('it steps down into a cellar only if its head clears the lintel', async () => {
  expect((await chase({}, [band({ floor: 63, ceiling: 65 })], at(7, 0, 63))).arrived).toBe(false);
  expect((await chase({}, [band({ floor: 63, ceiling: 66 })], at(7, 0, 63))).arrived).toBe(true);
});

test('it swims at speedSwim, and runs again on the far bank', async () => {
  const { places } = await chase({}, [band(water(3))], at(14), 80);
  const from = (isWet: boolean) => strides(places).filter((_, i) => (places[i][0] >= 4 && places[i][0] < 8) === isWet);
  expect(from(false)).toEqual(from(false).map(() => expect.closeTo(0.25, 9)));
  // The last is the step onto the bank.
  expect(from(true).slice(0, -1)).toEqual(Array.from({ length: 54 }, () => expect.closeTo(0.075, 2)));
  expect(places.at(-1)![0]).toBeGreaterThan(10);
});

describe('a bridge', () => {
  const bridge = { min: [4, 6], max: [8, 7], spans: [{ floor: 50, ceiling: 63 }, { floor: 64 }] } as Patch;
  const gorge = [band({ floor: 50 }), bridge];

  test('carries a chase over a gorge', async () => {
    const { arrived, floors } = await chase({}, gorge, at(12));
    expect(arrived).toBe(true);
    expect(floors).toEqual(new Set([64]));
  });

  test('has a way under it, which does not lead on to it', async () => {
    const { world } = await stage({ terrain: flatWith(...gorge) });
    expect((await world.findPath(at(5, 4, 50), at(5, 8, 50)))!.points).toEqual(
      [4, 5, 6, 7, 8].map((z) => at(5, z, 50)),
    );
    expect(await world.findPath(at(5, 4, 50), at(5, 6, 64))).toBeNull();
  });
});

test('it takes the stairs to a cave right under its feet, and climbs home again', async () => {
  const cave = { min: [-1, 0], max: [6, 1], spans: [{ floor: 58, ceiling: 62 }, { floor: 64 }] } as Patch;
  const stairs = [58, 59, 60, 61, 62, 63].map((floor, i): Patch => ({ min: [6 + i, 0], max: [7 + i, 1], floor }));
  const { arrived, step, trail, creature } = await chase({}, [cave, ...stairs], at(0, 0, 58));
  expect([arrived, creature().at[1]]).toEqual([true, 58]);
  await step({ type: 'leave', player: 'ada' });
  const home = await trail(150);
  expect(new Set(home.map(([, y]) => y)).size).toBe(7);
  expect(home.at(-1)).toEqual(at(0));
});

test('it does not squeeze between blocks that touch at a corner', async () => {
  const { world, step, until } = await den({}, { terrain: { rows: ['.#', '#.'] } }, { ada: at(1, 1) });
  await step(hit('ada'));
  expect(await until('returning')).toMatchObject({ reason: 'unreachable' });
  expect(await world.findPath(at(0), at(1, 1))).toBeNull();
});

test('a creature that an edit buries moves to the nearest open spot, and one undermined drops', async () => {
  const { step, creature } = await den();
  await step({ type: 'patch', min: [0, 0], max: [1, 1], floor: 50 });
  expect(creature().at).toEqual(at(0, 0, 50));
  await step({ type: 'patch', min: [-9, -9], max: [9, 9], floor: 50 }, { type: 'patch', ...wall([-5, -5], [2, 5]) });
  expect(creature().at).toEqual(at(2, 0, 50));
});

test.each([999_936, -1_000_000])('a fight at %d goes just as it does at the origin', async (far) => {
  async function fight(o: number) {
    const patches = [wall([o + 20, o + 5], [o + 21, o + 20])];
    const options = {
      terrain: { min: [o, o], max: [o + 64, o + 64], patches } as never,
      spawnPoints: [{ name: 'den', template: 'Wolf', at: at(o + 10, o + 10) }],
    };
    const { world, step, trail, events } = await den({}, options, { ada: at(o + 30, o + 13) });
    world.send(hit('ada'));
    const places = await trail(150);
    await step({ type: 'leave', player: 'ada' });
    places.push(...(await trail(150)));
    return {
      story: events.map(({ tick, type }) => [tick, type]),
      places: places.map(([x, y, z]) => [x - o, y, z - o]),
    };
  }
  const [near, there] = [await fight(0), await fight(far)];
  expect(there.story).toEqual(near.story);
  expect(near.story.at(-1)![1]).toBe('returned');
  expect(Math.max(...near.places.map((place, i) => distance(place, there.places[i])))).toBeLessThan(1e-6);
});
