import type { Position } from '../../base/geometry.ts';
import { LIMITS } from '../../base/limits.ts';
import { Nodes } from '../search/nodes.ts';
import { PathSearch } from '../search/search.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import { floorNear } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { stepTo, WAY_X, WAY_Z } from '../terrain/walk.ts';
import { Outcome, type Path, PLAYER_BODY, Route } from '../types.ts';
import { type Cell, JumpSearch } from './jump-search.ts';
import { onlyFloor } from './tile.ts';
import { lastWay } from './ways.ts';

/**
 * When a search has expanded the first number of nodes, it floods the second back from the goal. So a goal on a pillar
 * or an island costs about as much as that place is large, however large the rest of the world is.
 */
const STAGES = [
  [32, 64],
  [4096, 2048],
  [65_536, 32_768],
  [LIMITS.findPathNodes, LIMITS.findPathNodes],
];

export class PathFinder {
  readonly search: JumpSearch;
  private readonly terrain: Terrain;
  private readonly probe: PathSearch;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    this.search = new JumpSearch(terrain);
    this.probe = new PathSearch(terrain, 1, new Nodes(9));
  }

  find(from: Position, to: Position): Path | null {
    const start = this.placeOf(from);
    const goal = this.placeOf(to);
    if (start[1] === NO_FLOOR || goal[1] === NO_FLOOR) return null;
    try {
      const points = straightPath(this.terrain, start, goal) ?? (this.isReached(start, goal) ? this.trace() : null);
      return points && { points, length: lengthOf(points) };
    } finally {
      this.search.tiles.release();
    }
  }

  private placeOf(at: Position): Cell {
    const x = Math.floor(at[0]) | 0;
    const z = Math.floor(at[2]) | 0;
    return [x, floorNear(this.terrain, this.terrain.columnAt(x, z), { y: at[1] }, PLAYER_BODY), z];
  }

  private isReached(start: Cell, goal: Cell): boolean {
    const { search, probe } = this;
    const route = new Route();
    Object.assign(route.goal, { x: goal[0], y: goal[1], z: goal[2], floor: goal[1], reach: 0 });
    search.begin(start, goal);
    for (const [nodes, probeNodes] of STAGES) {
      const outcome = search.advance(nodes);
      if (outcome !== Outcome.outOfNodes) return outcome === Outcome.found;
      if (probe.isCutOff(route, { x: start[0], y: start[1], z: start[2] }, PLAYER_BODY, probeNodes)) return false;
    }
    throw new RangeError(`findPath gave up after ${LIMITS.findPathNodes} columns, which is its limit`);
  }

  /** Walks back from the goal, filling in the columns that were jumped over. */
  private trace(): Position[] {
    const { terrain, search } = this;
    const { nodes } = search;
    const points: Position[] = [];
    for (let node = search.node; node >= 0; node = nodes.parent[node]) {
      const parent = nodes.parent[node];
      let x = nodes.x[node];
      let z = nodes.z[node];
      points.push([x + 0.5, nodes.y[node], z + 0.5]);
      if (parent < 0) break;
      const fromX = nodes.x[parent];
      const fromZ = nodes.z[parent];
      for (;;) {
        const way = lastWay(x - fromX, z - fromZ);
        x -= WAY_X[way];
        z -= WAY_Z[way];
        if (x === fromX && z === fromZ) break;
        points.push([x + 0.5, onlyFloor(terrain, terrain.columnAt(x, z)), z + 0.5]);
      }
    }
    return points.reverse();
  }
}

function lengthOf(points: Position[]): number {
  let diagonals = 0;
  for (let i = 1; i < points.length; i++) {
    if (points[i][0] !== points[i - 1][0] && points[i][2] !== points[i - 1][2]) diagonals++;
  }
  return points.length - 1 - diagonals + diagonals * Math.SQRT2;
}

/**
 * The columns of the walk that goes diagonally and then straight, or null if it is barred. No way is shorter, and on
 * open land it spares a search that would look at every chunk between the ends.
 */
function straightPath(terrain: Terrain, start: Cell, goal: Cell): Position[] | null {
  let [x, y, z] = start;
  const points: Position[] = [[x + 0.5, y, z + 0.5]];
  while (x !== goal[0] || z !== goal[2]) {
    const toX = x + Math.sign(goal[0] - x);
    const toZ = z + Math.sign(goal[2] - z);
    y = stepTo(terrain, x, y, z, toX, toZ, PLAYER_BODY);
    if (y === NO_FLOOR) return null;
    x = toX;
    z = toZ;
    points.push([x + 0.5, y, z + 0.5]);
  }
  return y === goal[1] ? points : null;
}
