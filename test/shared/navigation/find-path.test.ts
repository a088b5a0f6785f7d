import seedrandom from 'seedrandom';
import TinyQueue from 'tinyqueue';
import { describe, expect, test } from 'vitest';
import type { Input, Patch, Position, World } from '../../../src/index.ts';
import { PathFinder } from '../../../src/shared/navigation/jump/path-finder.ts';
import { NO_FLOOR } from '../../../src/shared/navigation/terrain/layout.ts';
import type { Terrain } from '../../../src/shared/navigation/terrain/terrain.ts';
import { stepTo } from '../../../src/shared/navigation/terrain/walk.ts';
import { stage } from '../../support/world.ts';

const BODY = { height: 2, stepHeight: 1, dropHeight: 3, swims: true };
const terrainOf = (world: World) => world.internals.sim.state.blockTerrain;

function movesFrom(terrain: Terrain, [x, y, z]: Position) {
  const moves: { at: Position; cost: number }[] = [];
  for (const dx of [-1, 0, 1]) {
    for (const dz of dx === 0 ? [-1, 1] : [-1, 0, 1]) {
      const floor = stepTo(terrain, x - 0.5, y, z - 0.5, x - 0.5 + dx, z - 0.5 + dz, BODY);
      if (floor !== NO_FLOOR) moves.push({ at: [x + dx, floor, z + dz], cost: Math.hypot(dx, dz) });
    }
  }
  return moves;
}

const keyOf = ([x, y, z]: Position) => ((x + 99.5) * 256 + z + 99.5) * 128 + y;

function dijkstra(terrain: Terrain, from: Position) {
  const costs = new Map<number, number>();
  const queue = new TinyQueue([{ at: from, cost: 0 }], (a, b) => a.cost - b.cost);
  for (let next = queue.pop(); next; next = queue.pop()) {
    if (costs.has(keyOf(next.at))) continue;
    costs.set(keyOf(next.at), next.cost);
    for (const { at, cost } of movesFrom(terrain, next.at)) {
      if (!costs.has(keyOf(at))) queue.push({ at, cost: next.cost + cost });
    }
  }
  return costs;
}

/** The length of a walk, or NaN if one of its steps cannot be taken. */
function walked(terrain: Terrain, points: Position[]) {
  const costOf = (to: Position, i: number) => movesFrom(terrain, points[i]).find(({ at }) => keyOf(at) === keyOf(to));
  return points.slice(1).reduce((sum, to, i) => sum + (costOf(to, i)?.cost ?? NaN), 0);
}

/** Random land from -40 to 40, which is four chunks each way. */
function landscaper(seed: number) {
  const random = seedrandom(String(seed));
  const int = (min: number, max: number) => min + Math.floor(random() * (max - min + 1));
  const kinds = [
    () => ({ solid: true }),
    () => ({ spans: [{ floor: int(63, 65) }] }),
    () => ({ spans: [{ floor: int(63, 65), ceiling: int(66, 67) }] }),
    () => ({ spans: [{ floor: int(60, 68) }] }),
    () => ({ spans: [{ floor: int(62, 64), fluid: { tag: 'Water', depth: int(1, 3) } }] }),
    () => ({ spans: [{ floor: int(60, 62), ceiling: 63 }, { floor: int(64, 65) }] }),
    () => ({ spans: [{ floor: int(63, 64), ceiling: int(65, 66) }, { floor: int(66, 67) }] }),
  ].slice(0, 1 + (seed % 7));
  const size = [2, 6, 20][seed % 3];
  function patch() {
    const min = [int(-40, 38), int(-40, 38)];
    const max = min.map((edge) => Math.min(40, edge + int(1, int(1, size))));
    return { min, max, ...kinds[int(0, kinds.length - 1)]() } as Patch;
  }
  function place(terrain: Terrain): Position {
    const [x, z] = [int(-40, 39), int(-40, 39)];
    const span = terrain.spanBelow(terrain.columnAt(x, z), int(60, 70));
    return span >= 0 && terrain.spans.ceiling[span] - terrain.spans.floor[span] >= 2
      ? [x + 0.5, terrain.spans.floor[span], z + 0.5]
      : place(terrain);
  }
  function edits(): Input[] {
    const chunk = [int(-2, 1), int(-2, 1)] as [number, number];
    const columns = Array.from({ length: 1024 }, () => +(random() < 0.2));
    const palette = [{ floor: 64 }, kinds[int(0, kinds.length - 1)]()];
    return [
      ...Array.from({ length: int(1, 12) }, (): Input => ({ type: 'patch', ...patch() })),
      ...(random() < 0.3 ? [{ type: 'unloadChunk', chunk } as const] : []),
      ...(random() < 0.3 ? [{ type: 'loadChunk', chunk: { at: [int(-2, 1), 0], palette, columns } } as Input] : []),
    ];
  }
  return { patches: Array.from({ length: int(10, 3000 / size) }, patch), place, edits };
}

test.each(Array.from({ length: 42 }, (_, seed) => seed))(
  'it agrees with Dijkstra on random land that is edited in between, seed %i',
  async (seed) => {
    const { patches, place, edits } = landscaper(seed);
    const { world, step: tick } = await stage({ terrain: { min: [-40, -40], max: [40, 40], floor: 64, patches } });
    const terrain = terrainOf(world);
    for (let round = 0; round < 4; round++) {
      const from = place(terrain);
      const costs = dijkstra(terrain, from);
      for (let i = 0; i < 30; i++) {
        const to = place(terrain);
        const path = await world.findPath(from, to);
        expect(path?.length ?? -1).toBeCloseTo(costs.get(keyOf(to)) ?? -1, 8);
        if (!path) continue;
        expect([path.points[0], path.points.at(-1)]).toEqual([from, to]);
        expect(walked(terrain, path.points)).toBeCloseTo(path.length, 8);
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
    return { ...staged, finder: new PathFinder(terrainOf(staged.world)) };
  }

  test('a short path reads only the chunks near it', async () => {
    const { finder } = await open({ min: [7, 5], max: [8, 6], solid: true });
    expect(finder.find([5, 64, 5], [9, 64, 5])!.length).toBe(2 + 2 * Math.SQRT2);
    expect(finder.search.tiles.made).toBeLessThanOrEqual(9);
  });

  test('a path with nothing in its way takes no search', async () => {
    const { finder } = await open();
    expect(finder.find([-500, 64, -500], [500, 64, 100])!.length).toBeCloseTo(400 + 600 * Math.SQRT2, 9);
    expect(finder.search.tiles.made).toBe(0);
  });

  test('a way round a long wall takes fewer nodes than a twentieth of the columns that A* would try', async () => {
    const { finder } = await open({ min: [0, -300], max: [1, 301], solid: true });
    expect(finder.find([-302, 64, 0], [302, 64, 0])!.length).toBeCloseTo(2 + 602 * Math.SQRT2, 9);
    // A* tries at least the triangle before the wall.
    expect(finder.search.expanded).toBeLessThan(90_000 / 20);
  });

  test('a goal on a pillar is given up early', async () => {
    const { finder } = await open({ min: [9, 9], max: [12, 12], floor: 70 });
    expect(finder.find([0, 64, 0], [10, 70, 10])).toBeNull();
    expect(finder.search.expanded).toBeLessThan(100);
  });

  test('an edit costs only the chunks around it', async () => {
    const { finder, step: tick } = await open({ min: [-490, 0], max: [-489, 1], solid: true });
    const madeBySearch = () => {
      const before = finder.search.tiles.made;
      finder.find([-500, 64, 0], [500, 64, 0]);
      return finder.search.tiles.made - before;
    };
    expect(madeBySearch()).toBeGreaterThan(30);
    await tick({ type: 'patch', min: [0, 0], max: [1, 1], block: 'Sand' });
    expect(madeBySearch()).toBe(0);
    await tick({ type: 'patch', min: [5, 20], max: [6, 21], floor: 65 });
    expect(madeBySearch()).toSatisfy((made) => made >= 1 && made <= 9);
  });
});
