import { Point } from '../../base/geometry.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import { Sight } from '../terrain/sight.ts';
import { fits } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { type Body, step } from '../terrain/walk.ts';
import { type Nodes, OpenList } from './nodes.ts';

export const Outcome = { found: 0, noWay: 1, outOfNodes: 2 } as const;

const SIDE_X = Int8Array.of(1, 0, -1, 0);
const SIDE_Z = Int8Array.of(0, 1, 0, -1);
/** Beyond this reach, too many places can see the goal for a look from its end to be cheap. */
const MAX_PROBE_REACH = 6;

/** Where a search ends: on the goal's own floor, or anywhere within `reach` of it that can see it. */
export class Goal extends Point {
  /** The floor under it, or `NO_FLOOR` if standing there would not do. */
  floor = 0;
  reach = 0.5;
  /** Above the feet: those of the goal, and of the seeker. */
  eyes = 0.5;
  seekerEyes = 0.5;
}

class Fence {
  x = 0.5;
  z = 0.5;
  radius = Infinity;
}

/** A* over spans, eight ways, cutting no corner. Set `goal` and `fence`, then `run`. */
export class PathSearch {
  readonly goal = new Goal();
  /** It stays within this distance of the fence's centre, measured along the ground. */
  readonly fence = new Fence();
  readonly nodes: Nodes;
  /** After a search: the nodes that it expanded, and the one that it ended on. */
  expanded = 0;
  end = 0;
  /** Whether that is the goal's own column, as opposed to one within reach of it. */
  endsOnGoal = false;
  private readonly terrain: Terrain;
  private readonly greed: number;
  private readonly open = new OpenList();
  private readonly sight = new Sight();
  private readonly sideColumn = new Int32Array(4);
  private readonly sideFloor = new Int32Array(4);
  private goalX = 0;
  private goalZ = 0;

  /** A `greed` of 1 finds the shortest path; more finds a slightly longer one with far less work. */
  constructor(terrain: Terrain, greed: number, nodes: Nodes) {
    this.terrain = terrain;
    this.greed = greed;
    this.nodes = nodes;
  }

  run(x: number, y: number, z: number, body: Body, maxNodes: number): number {
    const { nodes, open } = this;
    this.begin();
    const start = nodes.at(x, y, z);
    nodes.cost[start] = 0;
    nodes.parent[start] = -1;
    open.size = 0;
    open.push(start);
    while (open.size > 0) {
      const node = open.pop();
      if (nodes.closed[node] === 1) continue;
      this.end = node;
      if (this.isGoal(nodes.x[node], nodes.y[node], nodes.z[node])) return Outcome.found;
      if (this.expanded === maxNodes) return Outcome.outOfNodes;
      nodes.closed[node] = 1;
      this.expanded++;
      this.expand(node, body);
    }
    return Outcome.noWay;
  }

  /**
   * Floods backwards from the goal. A goal on a pillar or in a sealed room runs out of ground within a few nodes,
   * where a search from the other end would cover all the land that it can reach.
   */
  isCutOff(x: number, y: number, z: number, body: Body, maxNodes: number): boolean {
    const { nodes, terrain } = this;
    this.begin();
    if (this.goal.reach > MAX_PROBE_REACH) return false;
    this.addGoalNodes(body);
    for (let node = 0; node < nodes.count; node++) {
      if (this.expanded === maxNodes || (nodes.x[node] === x && nodes.y[node] === y && nodes.z[node] === z)) {
        return false;
      }
      this.expanded++;
      const column = terrain.columnAt(nodes.x[node], nodes.z[node]);
      for (let side = 0; side < 4; side++) {
        const fromX = nodes.x[node] + SIDE_X[side];
        const fromZ = nodes.z[node] + SIDE_Z[side];
        const from = terrain.columnAt(fromX, fromZ);
        for (let span = terrain.lowestSpan(from); span >= 0; span = terrain.spanAbove(span)) {
          const floor = terrain.spans.floor[span];
          if (fits(terrain, span, body) && step(terrain, from, floor, column, body) === nodes.y[node]) {
            nodes.at(fromX, floor, fromZ);
          }
        }
      }
    }
    return true;
  }

  private begin(): void {
    this.nodes.count = 0;
    this.expanded = 0;
    this.goalX = Math.floor(this.goal.x) | 0;
    this.goalZ = Math.floor(this.goal.z) | 0;
  }

  private addGoalNodes(body: Body): void {
    const { terrain, goalX, goalZ } = this;
    const reach = Math.ceil(this.goal.reach) | 0;
    for (let z = goalZ - reach; z <= goalZ + reach; z++) {
      for (let x = goalX - reach; x <= goalX + reach; x++) {
        for (let span = terrain.lowestSpan(terrain.columnAt(x, z)); span >= 0; span = terrain.spanAbove(span)) {
          const floor = terrain.spans.floor[span];
          if (fits(terrain, span, body) && this.isGoal(x, floor, z)) this.nodes.at(x, floor, z);
        }
      }
    }
  }

  private isGoal(x: number, y: number, z: number): boolean {
    const { goal, sight } = this;
    this.endsOnGoal = x === this.goalX && z === this.goalZ && y === goal.floor;
    if (this.endsOnGoal) return true;
    const dx = goal.x - (x + 0.5);
    const dy = goal.y - y;
    const dz = goal.z - (z + 0.5);
    if (dx * dx + dy * dy + dz * dz >= goal.reach * goal.reach) return false;
    sight.from.x = x + 0.5;
    sight.from.y = y + goal.seekerEyes;
    sight.from.z = z + 0.5;
    sight.to.x = goal.x;
    sight.to.y = goal.y + goal.eyes;
    sight.to.z = goal.z;
    return sight.isClear(this.terrain);
  }

  private expand(node: number, body: Body): void {
    const { nodes, terrain, sideColumn, sideFloor } = this;
    const x = nodes.x[node];
    const y = nodes.y[node];
    const z = nodes.z[node];
    const fenceX = x + 0.5 - this.fence.x;
    const fenceZ = z + 0.5 - this.fence.z;
    if (fenceX * fenceX + fenceZ * fenceZ > this.fence.radius * this.fence.radius) return;
    const column = terrain.columnAt(x, z);
    for (let side = 0; side < 4; side++) {
      sideColumn[side] = terrain.columnAt(x + SIDE_X[side], z + SIDE_Z[side]);
      const floor = step(terrain, column, y, sideColumn[side], body);
      sideFloor[side] = floor;
      if (floor !== NO_FLOOR) this.offer(node, x + SIDE_X[side], floor, z + SIDE_Z[side], false);
    }
    // The rule of `stepAcross`, reusing the four steps above.
    for (let a = 0; a < 4; a++) {
      const b = (a + 1) & 3;
      if (sideFloor[a] === NO_FLOOR || sideFloor[b] === NO_FLOOR) continue;
      const toX = x + SIDE_X[a] + SIDE_X[b];
      const toZ = z + SIDE_Z[a] + SIDE_Z[b];
      const to = terrain.columnAt(toX, toZ);
      const floor = step(terrain, sideColumn[a], sideFloor[a], to, body);
      if (floor === NO_FLOOR || floor !== step(terrain, sideColumn[b], sideFloor[b], to, body)) continue;
      this.offer(node, toX, floor, toZ, true);
    }
  }

  private offer(parent: number, x: number, y: number, z: number, diagonal: boolean): void {
    const { nodes } = this;
    const node = nodes.at(x, y, z);
    const cost = nodes.cost[parent] + (diagonal ? Math.SQRT2 : 1);
    if (nodes.closed[node] === 1 || cost >= nodes.cost[node]) return;
    nodes.cost[node] = cost;
    nodes.parent[node] = parent;
    const dx = Math.abs(x - this.goalX);
    const dz = Math.abs(z - this.goalZ);
    this.open.key = cost + this.greed * (Math.max(dx, dz) + (Math.SQRT2 - 1) * Math.min(dx, dz));
    this.open.push(node);
  }
}
