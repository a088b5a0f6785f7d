import { LIMITS } from '../../shared/base/limits.ts';
import { type Cell, JumpSearch } from '../../shared/navigation/jump/jump-search.ts';
import { straightPath } from '../../shared/navigation/jump/straight-path.ts';
import { onlyFloor } from '../../shared/navigation/jump/tile.ts';
import { BODY, lastWay, WAY_X, WAY_Z } from '../../shared/navigation/jump/ways.ts';
import { Nodes } from '../../shared/navigation/search/nodes.ts';
import { Outcome, PathSearch } from '../../shared/navigation/search/search.ts';
import { NO_FLOOR } from '../../shared/navigation/terrain/layout.ts';
import { floorNear } from '../../shared/navigation/terrain/standing.ts';
import type { Terrain } from '../../shared/navigation/terrain/terrain.ts';
import type { Position } from '../content/schema/fields.ts';

export interface Path {
  /** The middle of every column on the way, both ends included. */
  points: Position[];
  /** Along the ground: 1 for a straight step and √2 for a diagonal one. */
  length: number;
}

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
    return [x, floorNear(this.terrain, this.terrain.columnAt(x, z), at[1], BODY), z];
  }

  private isReached(start: Cell, goal: Cell): boolean {
    const { search, probe } = this;
    search.begin(start, goal);
    for (const [nodes, probeNodes] of STAGES) {
      const outcome = search.advance(nodes);
      if (outcome !== Outcome.outOfNodes) return outcome === Outcome.found;
      Object.assign(probe.goal, { x: goal[0], y: goal[1], z: goal[2], floor: goal[1], reach: 0 });
      if (probe.isCutOff(...start, BODY, probeNodes)) return false;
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
