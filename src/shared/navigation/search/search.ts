import type { Located } from '../../base/geometry.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import { isClear } from '../terrain/sight.ts';
import { fits } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { step, stepsAround, STRAIGHT_FIRST, WAY_X, WAY_Z } from '../terrain/walk.ts';
import { type Body, Outcome, Route, Sight } from '../types.ts';
import { type Nodes, OpenList } from './nodes.ts';

/** Beyond this reach, too many places can see the goal for a look from its end to be cheap. */
const MAX_PROBE_REACH = 6;

/** A* over spans, eight ways, cutting no corner. */
export class PathSearch {
  readonly nodes: Nodes;
  /** The node that a search ended on. */
  end = 0;
  private route = new Route();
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

  run(route: Route, from: Located, body: Body, maxNodes: number): number {
    const { nodes, open } = this;
    this.begin(route);
    const start = nodes.at(Math.floor(from.x) | 0, from.y | 0, Math.floor(from.z) | 0);
    nodes.cost[start] = 0;
    nodes.parent[start] = -1;
    open.size = 0;
    open.push(start);
    while (open.size > 0) {
      const node = open.pop();
      if (nodes.closed[node] === 1) continue;
      this.end = node;
      if (this.isGoal(nodes.x[node], nodes.y[node], nodes.z[node])) return Outcome.found;
      if (route.expanded === maxNodes) return Outcome.outOfNodes;
      nodes.closed[node] = 1;
      route.expanded++;
      this.expand(node, body);
    }
    return Outcome.noWay;
  }

  /**
   * Floods backwards from the goal. A goal on a pillar or in a sealed room runs out of ground within a few nodes,
   * where a search from the other end would cover all the land that it can reach.
   */
  isCutOff(route: Route, from: Located, body: Body, maxNodes: number): boolean {
    const { nodes, terrain } = this;
    this.begin(route);
    if (route.goal.reach > MAX_PROBE_REACH) return false;
    const x = Math.floor(from.x) | 0;
    const z = Math.floor(from.z) | 0;
    this.addGoalNodes(body);
    for (let node = 0; node < nodes.count; node++) {
      if (
        route.expanded === maxNodes ||
        (nodes.x[node] === x && nodes.y[node] === (from.y | 0) && nodes.z[node] === z)
      ) {
        return false;
      }
      route.expanded++;
      const column = terrain.columnAt(nodes.x[node], nodes.z[node]);
      for (let way = 0; way < 8; way += 2) {
        const fromX = nodes.x[node] + WAY_X[way];
        const fromZ = nodes.z[node] + WAY_Z[way];
        const beside = terrain.columnAt(fromX, fromZ);
        for (let span = terrain.lowestSpan(beside); span >= 0; span = terrain.spanAbove(span)) {
          const floor = terrain.spans.floor[span];
          if (fits(terrain, span, body) && step(terrain, beside, floor, column, body) === nodes.y[node]) {
            nodes.at(fromX, floor, fromZ);
          }
        }
      }
    }
    return true;
  }

  private begin(route: Route): void {
    this.route = route;
    this.nodes.count = 0;
    route.expanded = 0;
    this.goalX = Math.floor(route.goal.x) | 0;
    this.goalZ = Math.floor(route.goal.z) | 0;
  }

  private addGoalNodes(body: Body): void {
    const { terrain, goalX, goalZ } = this;
    const reach = Math.ceil(this.route.goal.reach) | 0;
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
    const { route, sight } = this;
    const { goal } = route;
    route.endsOnGoal = x === this.goalX && z === this.goalZ && y === goal.floor;
    if (route.endsOnGoal) return true;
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
    return isClear(this.terrain, sight);
  }

  private expand(node: number, body: Body): void {
    const { nodes } = this;
    const { fence } = this.route;
    const x = nodes.x[node];
    const z = nodes.z[node];
    const fenceX = x + 0.5 - fence.x;
    const fenceZ = z + 0.5 - fence.z;
    if (fenceX * fenceX + fenceZ * fenceZ > fence.radius * fence.radius) return;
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
