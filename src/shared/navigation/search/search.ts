import { WAY_X, WAY_Z } from '../terrain/layout.ts';
import type { Located } from '../../base/geometry.ts';
import { stepsFrom } from '../terrain/walk.ts';
import { Outcome, type Route } from '../types.ts';
import { holdsChunk, holdsColumn } from './fence.ts';
import { meetsGoal } from './goal.ts';
import { ALL_ROUGH, onlyFloor, ROUGH } from './jump-grid.ts';
import { Nodes, OpenList } from './nodes.ts';
import type { Guide } from './reachability.ts';
import type { Tiles } from './tiles.ts';
import { ALLOWED, lastWay, ONWARD } from './ways.ts';

/** A jump pauses after about this many columns, so that on open land it does not run to the end of the world. */
const MAX_JUMP = 96;
/** What a guided search adds to a place's estimate for each component between it and the goal: two chunks' width. */
const HOP_COST = 64;
const MAX_HOPS = 1 << 24;

type Grid = typeof ALL_ROUGH;

export interface Method {
  /** 1 finds the shortest path; more finds a slightly longer one with far less work. */
  readonly greed: number;
  /** Jumping needs a grid of each chunk on the way, which a short search would not repay. */
  readonly jumps: boolean;
  /** With a guide, a search that has used up its nodes ends in the component nearest to the goal that it has reached. */
  readonly guide: Guide | null;
}

// A search ends within its call, so all the worlds on a thread share these.
const sharedNodes = new Nodes(9);
const sharedOpen = new OpenList();
/** The grids that were used last, each with its chunk and the run that fetched it. Slots wrap every 32 chunks. */
const grids = Array.from({ length: 1024 }, () => ALL_ROUGH);
const gridChunks = new Int32Array(1024);
const gridRuns = new Float64Array(1024);
let runs = 0;

const octile = (dx: number, dz: number): number => Math.max(dx, dz) + (Math.SQRT2 - 1) * Math.min(dx, dz);

/**
 * A* over spans, eight ways, cutting no corner. Where the ground is as good as a flat grid it can jump (Harabor and
 * Grastien), making nodes only where a shortest path may turn. From a node's parent, the way is diagonal and then
 * straight.
 */
export class PathSearch {
  readonly nodes = sharedNodes;
  /** The node that it is at, and afterwards the one that it ended on. */
  node = 0;
  private readonly open = sharedOpen;
  private route!: Route;
  private tiles!: Tiles;
  private method!: Method;
  /** The goal's column, and how many columns from that a search might end. No jump passes over those. */
  private goalX = 0;
  private goalZ = 0;
  private goalReach = 0;
  private maxJump = 0;
  /** What the guide says of `node`. */
  private hops = 0;

  /** Returns an `Outcome`, and adds its work to `route.expanded`, which it takes no higher than `maxNodes`. */
  run(route: Route, from: Located, tiles: Tiles, method: Method, maxNodes: number): number {
    const { nodes, open } = this;
    const { guide } = method;
    this.begin(route, from, tiles, method);
    let best = 0;
    let bestHops = Infinity;
    while (open.size > 0) {
      const node = (this.node = open.pop());
      if (nodes.closed[node] === 1) continue;
      if (this.isNearGoal(nodes.x[node], nodes.z[node])) {
        if (meetsGoal(tiles.terrain, route.goal, nodes.x[node], nodes.y[node], nodes.z[node], tiles.body))
          return Outcome.found;
      }
      if (guide) {
        this.hops = guide(nodes.x[node], nodes.y[node], nodes.z[node]);
        if (this.hops >= 0 && this.hops < bestHops) [best, bestHops] = [node, this.hops];
      }
      // A guided search must leave its first component, or the next one would fare no better.
      if (route.expanded >= maxNodes && (!guide || best !== 0)) {
        this.node = best;
        route.isPartial = guide !== null;
        return guide ? Outcome.found : Outcome.outOfNodes;
      }
      nodes.closed[node] = 1;
      route.expanded++;
      this.expand();
    }
    return Outcome.noWay;
  }

  private begin(route: Route, from: Located, tiles: Tiles, method: Method): void {
    const { nodes, open } = this;
    runs++;
    this.route = route;
    this.tiles = tiles;
    this.method = method;
    this.goalX = Math.floor(route.goal.x) | 0;
    this.goalZ = Math.floor(route.goal.z) | 0;
    this.goalReach = Math.ceil(route.goal.reach) | 0;
    const x = Math.floor(from.x) | 0;
    const z = Math.floor(from.z) | 0;
    open.size = 0;
    nodes.clear(x, z);
    const start = nodes.at(x, from.y, z);
    nodes.cost[start] = 0;
    nodes.parent[start] = -1;
    open.push(start);
  }

  private isNearGoal(x: number, z: number): boolean {
    return Math.abs(x - this.goalX) <= this.goalReach && Math.abs(z - this.goalZ) <= this.goalReach;
  }

  /** Where the fence crosses a chunk, only single steps can keep inside it. */
  private gridAt(x: number, z: number): Grid {
    const slot = (z & 0x3e0) | ((x >> 5) & 31);
    const chunk = ((z >> 5) << 16) | ((x >> 5) & 0xffff);
    if (gridChunks[slot] !== chunk || gridRuns[slot] !== runs) this.fetchGrid(slot, chunk, x >> 5, z >> 5);
    return grids[slot];
  }

  private fetchGrid(slot: number, chunk: number, chunkX: number, chunkZ: number): void {
    grids[slot] = holdsChunk(this.route.fence, chunkX, chunkZ) ? this.tiles.gridOf(chunkX, chunkZ) : ALL_ROUGH;
    gridChunks[slot] = chunk;
    gridRuns[slot] = runs;
  }

  private expand(): void {
    const { nodes, node } = this;
    const x = nodes.x[node];
    const z = nodes.z[node];
    const parent = nodes.parent[node];
    // A grid knows nothing of the climbs that make a flier's way long.
    if (!this.method.jumps || !this.tiles.body.isWalker || parent < 0 || this.isNearGoal(x, z))
      return this.stepAround(x, z);
    const grid = this.gridAt(x, z);
    const cell = grid.cells[((z & 31) << 5) | (x & 31)];
    // A body may have to step off ground where it does not fit, of which a grid says nothing.
    if (cell === ROUGH || cell === 0) return this.stepAround(x, z);
    const ways = ONWARD[(lastWay(x - nodes.x[parent], z - nodes.z[parent]) << 8) | cell];
    // A short search stays near its ends.
    const known = (nodes.cost[node] | 0) + Math.abs(x - this.goalX) + Math.abs(z - this.goalZ);
    this.maxJump = Math.min(MAX_JUMP, known);
    for (let way = 0; way < 8; way += 2) {
      if (ways & (1 << way)) this.runStraight(grid, x, z, way);
      if (ways & (2 << way)) this.runDiagonally(grid, x, z, way + 1);
    }
  }

  /** For both runs, the first step is known to be allowed. */
  private runDiagonally(grid: Grid, x: number, z: number, way: number): void {
    const next = (way + 1) & 7;
    for (let length = 1; ; length++) {
      const toX = x + WAY_X[way];
      const toZ = z + WAY_Z[way];
      if (((toX ^ x) | (toZ ^ z)) >> 5 !== 0) grid = this.gridAt(toX, toZ);
      x = toX;
      z = toZ;
      const cell = grid.cells[((z & 31) << 5) | (x & 31)];
      if (cell === ROUGH || length >= this.maxJump || this.isNearGoal(x, z)) return this.land(x, z);
      if (cell & (1 << (way - 1))) this.runStraight(grid, x, z, way - 1);
      if (cell & (1 << next)) this.runStraight(grid, x, z, next);
      if (!(ALLOWED[cell] & (1 << way))) return;
    }
  }

  private runStraight(grid: Grid, x: number, z: number, way: number): void {
    const dx = WAY_X[way];
    const dz = WAY_Z[way];
    const line = (way << 4) | ((dx === 0 ? x : z) & 31);
    // Columns of this chunk that lie behind the run, with the one that it starts from.
    const passed = (((dx === 0 ? z : x) ^ (way < 4 ? 0 : 31)) & 31) + 1;
    let stops = passed === 32 ? 0 : grid.stops[line] << passed;
    let length = stops === 0 ? 32 - passed : 0;
    while (stops === 0 && length < this.maxJump) {
      grid = this.gridAt(x + dx * (length + 1), z + dz * (length + 1));
      stops = grid.stops[line];
      if (stops === 0) length += 32;
    }
    if (stops !== 0) length += Math.clz32(stops) + 1;
    if (Math.abs(dx === 0 ? x - this.goalX : z - this.goalZ) <= this.goalReach) {
      const toGoal = (this.goalX - x) * dx + (this.goalZ - z) * dz - this.goalReach;
      if (toGoal > 0 && toGoal <= length) return this.land(x + dx * toGoal, z + dz * toGoal);
    }
    x += dx * length;
    z += dz * length;
    const cell = grid.cells[((z & 31) << 5) | (x & 31)];
    if (cell === ROUGH || ONWARD[(way << 8) | cell] !== 0) this.land(x, z);
  }

  private land(x: number, z: number): void {
    const { terrain, body } = this.tiles;
    this.offer(x, onlyFloor(terrain, terrain.columnAt(x, z), body), z);
  }

  private stepAround(x: number, z: number): void {
    const { count, way, floor, climb } = stepsFrom(this.tiles.terrain, x, this.nodes.y[this.node], z, this.tiles.body);
    for (let i = 0; i < count; i++) this.offer(x + WAY_X[way[i]], floor[i], z + WAY_Z[way[i]], climb[i]);
  }

  /** `climb` is what a single step adds to its length along the ground, in whole blocks. */
  private offer(x: number, y: number, z: number, climb = 0): void {
    const { nodes, open, node: parent } = this;
    const { greed, guide } = this.method;
    if (!holdsColumn(this.route.fence, x, z)) return;
    const node = nodes.at(x, y, z);
    if (nodes.closed[node] === 1) return;
    const cost = nodes.cost[parent] + climb + octile(Math.abs(x - nodes.x[parent]), Math.abs(z - nodes.z[parent]));
    if (cost >= nodes.cost[node]) return;
    open.key = cost + greed * octile(Math.abs(x - this.goalX), Math.abs(z - this.goalZ));
    if (guide) {
      const hops = guide(x, y, z);
      if (hops === Infinity || (this.hops >= 0 && hops > this.hops)) return;
      // One that starts where it does not fit takes the first way off that ground.
      open.key += (hops < 0 ? MAX_HOPS : hops) * HOP_COST;
    }
    nodes.cost[node] = cost;
    nodes.parent[node] = parent;
    open.push(node);
  }
}
