/** Random terrain, and a plain search to compare with. */
import { WAY_X, WAY_Z } from '../../../src/shared/navigation/terrain/layout.ts';
import seedrandom from 'seedrandom';
import TinyQueue from 'tinyqueue';
import type { Input, Patch, Position, World } from '../../../src/index.ts';
import { PLAYER_BODY } from '../../../src/shared/navigation/navigation.ts';
import type { Terrain } from '../../../src/shared/navigation/terrain/terrain.ts';
import { stepsFrom } from '../../../src/shared/navigation/terrain/walk.ts';

export const terrainOf = (world: World) => world.internals.sim.state.blockTerrain;

function movesFrom(terrain: Terrain, [x, y, z]: Position, body = PLAYER_BODY) {
  const { count, way, floor } = stepsFrom(terrain, x - 0.5, y, z - 0.5, body);
  return Array.from({ length: count }, (_, i) => ({
    at: [x + WAY_X[way[i]], floor[i], z + WAY_Z[way[i]]] as Position,
    cost: Math.hypot(WAY_X[way[i]], WAY_Z[way[i]]),
  }));
}

export const keyOf = ([x, y, z]: Position) => ((x + 99.5) * 256 + z + 99.5) * 128 + y;

/** Every place that a body can get to, by its key, with the length of the shortest way. */
export function dijkstra(terrain: Terrain, from: Position, body = PLAYER_BODY, isAllowed?: (at: Position) => boolean) {
  const costs = new Map<number, { at: Position; cost: number }>();
  const queue = new TinyQueue([{ at: from, cost: 0 }], (a, b) => a.cost - b.cost);
  for (let next = queue.pop(); next; next = queue.pop()) {
    if (costs.has(keyOf(next.at))) continue;
    costs.set(keyOf(next.at), next);
    for (const { at, cost } of movesFrom(terrain, next.at, body)) {
      if (!costs.has(keyOf(at)) && (isAllowed?.(at) ?? true)) queue.push({ at, cost: next.cost + cost });
    }
  }
  return costs;
}

/** The length of a walk, or NaN if one of its steps cannot be taken. */
export function walked(terrain: Terrain, points: Position[]) {
  const costOf = (to: Position, i: number) => movesFrom(terrain, points[i]).find(({ at }) => keyOf(at) === keyOf(to));
  return points.slice(1).reduce((sum, to, i) => sum + (costOf(to, i)?.cost ?? NaN), 0);
}

/** Random land from -40 to 40, which is four chunks each way. */
export function landscaper(seed: number) {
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
    () => ({ spans: [{ floor: int(63, 64), fluid: { tag: 'Lava', depth: int(1, 2) } }] }),
    () => ({ spans: [{ floor: int(252, 260) / 4, block: 'Thorns' }] }),
    () => ({ spans: [{ floor: int(58, 61), fluid: { tag: 'Water', depth: int(3, 5) } }] }),
  ].slice(0, 1 + (seed % 10));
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
  return { patches: Array.from({ length: int(10, 3000 / size) }, patch), place, edits, int };
}
