import { Point } from '../../base/geometry.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import { Sight } from '../terrain/sight.ts';
import { fits } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { type Body, step, stepsAround, STRAIGHT_FIRST, WAY_X, WAY_Z } from '../terrain/walk.ts';
import { type Nodes, OpenList } from './nodes.ts';

export const Outcome = { found: 0, noWay: 1, outOfNodes: 2 } as const;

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
      for (let way = 0; way < 8; way += 2) {
        const fromX = nodes.x[node] + WAY_X[way];
        const fromZ = nodes.z[node] + WAY_Z[way];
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
    const { nodes } = this;
    const x = nodes.x[node];
    const z = nodes.z[node];
    const fenceX = x + 0.5 - this.fence.x;
    const fenceZ = z + 0.5 - this.fence.z;
    if (fenceX * fenceX + fenceZ * fenceZ > this.fence.radius * this.fence.radius) return;
    const floors = stepsAround(this.terrain, x, nodes.y[node], z, body);
    for (let i = 0; i < 8; i++) {
      const way = STRAIGHT_FIRST[i];
      if (floors[way] !== NO_FLOOR) this.offer(node, x + WAY_X[way], floors[way], z + WAY_Z[way], i >= 4);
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
