import { LIMITS } from '../../shared/limits.ts';
import { Outcome, PathSearch } from '../../shared/paths/search.ts';
import { NO_FLOOR } from '../../shared/terrain/layout.ts';
import { floorNear } from '../../shared/terrain/standing.ts';
import type { Terrain } from '../../shared/terrain/terrain.ts';
import { locate } from '../positions.ts';
import type { Position } from '../schema/fields.ts';

export interface Path {
  /** The middle of every column on the way, both ends included. */
  points: Position[];
  /** Along the ground: 1 for a straight step and √2 for a diagonal one. */
  length: number;
}

const DEFAULT_BODY = { height: 2, stepHeight: 1, dropHeight: 3, swims: true };
/** Just over 1, so that of equally short paths the search follows one instead of trying them all. */
const GREED = 1 + 1e-9;
const PROBE_NODES = 64;

export class PathFinder {
  private readonly terrain: Terrain;
  private readonly search: PathSearch;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    this.search = new PathSearch(terrain, GREED, 10);
  }

  find(from: Position, to: Position): Path | null {
    const { terrain, search } = this;
    const [startY, goalY] = [from, to].map((at) =>
      floorNear(terrain, terrain.columnUnder(locate(at)), at[1], DEFAULT_BODY),
    );
    if (startY === NO_FLOOR || goalY === NO_FLOOR) return null;
    Object.assign(search.goal, { x: to[0], y: goalY, z: to[2], floor: goalY, reach: 0 });
    const start = [Math.floor(from[0]), startY, Math.floor(from[2])] as const;
    if (search.isCutOff(...start, DEFAULT_BODY, PROBE_NODES)) return null;
    const outcome = search.run(...start, DEFAULT_BODY, LIMITS.findPathNodes);
    if (outcome === Outcome.outOfNodes) {
      if (search.isCutOff(...start, DEFAULT_BODY, LIMITS.findPathNodes)) return null;
      throw new RangeError(`findPath gave up after ${LIMITS.findPathNodes} columns, which is its limit`);
    }
    if (outcome === Outcome.noWay) return null;
    const { x, y, z, parent, cost } = search.nodes;
    const points: Position[] = [];
    for (let node = search.end; node >= 0; node = parent[node]) points.push([x[node] + 0.5, y[node], z[node] + 0.5]);
    return { points: points.reverse(), length: cost[search.end] };
  }
}
