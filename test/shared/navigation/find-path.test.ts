import { describe, expect, test } from 'vitest';
import type { Patch, Position } from '../../../src/index.ts';
import { PLAYER_BODY } from '../../../src/shared/navigation/navigation.ts';
import { PathFinder } from '../../../src/shared/navigation/search/path-finder.ts';
import { isLong } from '../../support/long.ts';
import { stage } from '../../support/world.ts';
import { dijkstra, keyOf, landscaper, terrainOf, walked } from './random-land.ts';

test.each(Array.from({ length: isLong ? 120 : 20 }, (_, seed) => seed))(
  'it agrees with Dijkstra on random land that is edited in between, seed %i',
  async (seed) => {
    const { patches, place, edits } = landscaper(seed);
    const { world, step: tick } = await stage({ terrain: { min: [-40, -40], max: [40, 40], floor: 64, patches } });
    const terrain = terrainOf(world);
    const { navigation } = world.internals.sim.state;
    const floorUnder = ([x, y, z]: Position): Position => [x, navigation.spotBelow({ x, y, z })!.y, z];
    for (let round = 0; round < 4; round++) {
      const from = place(terrain);
      const costs = dijkstra(terrain, from);
      for (let i = 0; i < 30; i++) {
        const to = place(terrain);
        const path = await world.findPath(from, to);
        expect(path?.length ?? -1).toBeCloseTo(costs.get(keyOf(to))?.cost ?? -1, 8);
        if (!path) continue;
        const floors = path.points.map(floorUnder);
        expect([floors[0], floors.at(-1)]).toEqual([from, to]);
        expect(walked(terrain, floors)).toBeCloseTo(path.length, 8);
      }
      await tick(...edits());
    }
  },
  60_000,
);

test('it sees a roof lowered, and a door shut from the next chunk', async () => {
  const { world, step: tick } = await stage({ terrain: { min: [0, 0], max: [64, 1], floor: 64, ceiling: 66 } });
  const lengthAfter = async (column: object) => {
    await tick({ type: 'patch', min: [32, 0], max: [33, 1], ...column });
    return (await world.findPath([0, 64, 0], [63, 64, 0]))?.length;
  };
  expect(await lengthAfter({ ceiling: 67 })).toBe(63);
  expect(await lengthAfter({ ceiling: 65 })).toBeUndefined();
  expect(await lengthAfter({ ceiling: 67 })).toBe(63);
  expect(await lengthAfter({ solid: true })).toBeUndefined();
});

describe('on a thousand chunks of open land', () => {
  async function open(...patches: Patch[]) {
    const staged = await stage({ terrain: { min: [-512, -512], max: [512, 512], floor: 64, patches } });
    const finder = new PathFinder(terrainOf(staged.world));
    return { ...staged, finder, known: finder.reachabilityOf(PLAYER_BODY) };
  }

  test('a short path reads only the chunks near it', async () => {
    const { finder, known } = await open({ min: [7, 5], max: [8, 6], solid: true });
    expect(finder.findPath([5, 64, 5], [9, 64, 5])!.length).toBe(2 + 2 * Math.SQRT2);
    expect(known.tiles.made).toBeLessThanOrEqual(2 * 9);
  });

  test('a path with nothing in its way takes no search', async () => {
    const { finder, known } = await open();
    expect(finder.findPath([-500, 64, -500], [500, 64, 100])!.length).toBeCloseTo(400 + 600 * Math.SQRT2, 9);
    expect(known.tiles.made).toBe(0);
  });

  test('a way round a long wall takes fewer nodes than a twentieth of the columns that A* would try', async () => {
    const { finder } = await open({ min: [0, -300], max: [1, 301], solid: true });
    expect(finder.findPath([-302, 64, 0], [302, 64, 0])!.length).toBeCloseTo(2 + 602 * Math.SQRT2, 9);
    // A* tries at least the triangle before the wall.
    expect(finder.expanded).toBeLessThan(90_000 / 20);
  });

  test('a goal on a pillar is refused from the chunks around it', async () => {
    const { finder, known } = await open({ min: [9, 9], max: [12, 12], floor: 70 });
    expect(finder.findPath([0, 64, 0], [10, 70, 10])).toBeNull();
    expect(finder.expanded).toBe(0);
    expect(known.tiles.made).toBeLessThanOrEqual(5);
  });

  test('that a wall parts the world is found out once each way, and again when it is breached and mended', async () => {
    const { finder, known, step: tick } = await open({ min: [0, -512], max: [1, 512], solid: true });
    expect(finder.findPath([-9, 64, 0], [9, 64, 0])).toBeNull();
    expect(finder.findPath([9, 64, 0], [-9, 64, 0])).toBeNull();
    const { flooded } = known;
    expect(finder.findPath([-400, 64, 300], [200, 64, -500])).toBeNull();
    expect(finder.findPath([300, 64, 7], [-100, 64, 90])).toBeNull();
    expect([known.flooded, finder.expanded]).toEqual([flooded, 0]);
    await tick({ type: 'patch', min: [0, 500], max: [1, 501], solid: false });
    expect(finder.findPath([-9, 64, 0], [9, 64, 0])).not.toBeNull();
    await tick({ type: 'unloadChunk', chunk: [0, 15] });
    expect(finder.findPath([-9, 64, 0], [9, 64, 0])).toBeNull();
  });

  test('a drop is a way down and no way up', async () => {
    const { finder } = await open(
      { min: [-512, -512], max: [0, 512], floor: 67 },
      { min: [-5, 0], max: [-4, 1], solid: true },
    );
    for (let i = 0; i < 2; i++) {
      expect(finder.findPath([90, 64, 0], [-90, 67, 0])).toBeNull();
      expect(finder.findPath([-90, 67, 0], [90, 64, 0])).not.toBeNull();
    }
  });

  test('an edit costs only the chunks around it', async () => {
    const { finder, known, step: tick } = await open({ min: [-490, 0], max: [-489, 1], solid: true });
    const madeBySearch = () => {
      const before = known.tiles.made;
      finder.findPath([-500, 64, 0], [500, 64, 0]);
      return known.tiles.made - before;
    };
    expect(madeBySearch()).toBeGreaterThan(30);
    await tick({ type: 'patch', min: [0, 400], max: [1, 401], floor: 65 });
    expect(madeBySearch()).toBe(0);
    await tick({ type: 'patch', min: [5, 20], max: [6, 21], floor: 65 });
    expect(madeBySearch()).toSatisfy((made) => made >= 1 && made <= 2 * 9);
  });
});
