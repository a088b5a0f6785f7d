import { Nodes, OpenList } from '../search/nodes.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { stepsAround, STRAIGHT_FIRST, WAY_X, WAY_Z } from '../terrain/walk.ts';
import { Outcome, PLAYER_BODY } from '../types.ts';
import { onlyFloor, ROUGH, type Tile } from './tile.ts';
import { Tiles } from './tiles.ts';
import { ALLOWED, lastWay, ONWARD } from './ways.ts';

/** Just over 1, so that of equally short paths the search follows one instead of trying them all. */
const GREED = 1 + 1e-9;
/** A jump pauses after about this many columns, so that on open land it does not run to the end of the world. */
const MAX_JUMP = 96;

/** A column and a floor in it. */
export type Cell = readonly [x: number, y: number, z: number];

const octile = (dx: number, dz: number): number => Math.max(dx, dz) + (Math.SQRT2 - 1) * Math.min(dx, dz);

/**
 * Jump point search (Harabor and Grastien) over spans. Where the ground is as good as a flat grid, it makes nodes only
 * where a shortest path may turn. On rough ground it is plain A*. From a node's parent, the way is diagonal and then
 * straight.
 */
export class JumpSearch {
  readonly nodes = new Nodes(9);
  readonly tiles: Tiles;
  /** The nodes that it has expanded, and the one that it is at. */
  expanded = 0;
  node = 0;
  private readonly terrain: Terrain;
  private readonly open = new OpenList();
  private goal = 0;
  private goalX = 0;
  private goalZ = 0;
  private maxJump = 0;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    this.tiles = new Tiles(terrain);
  }

  begin(from: Cell, to: Cell): void {
    const { nodes, open } = this;
    nodes.count = open.size = this.expanded = 0;
    this.goal = nodes.at(to[0], to[1], to[2]);
    this.goalX = to[0];
    this.goalZ = to[2];
    const start = nodes.at(from[0], from[1], from[2]);
    nodes.cost[start] = 0;
    nodes.parent[start] = -1;
    open.push(start);
  }

  /** Carries on until it has an answer or has expanded `maxNodes` in all. */
  advance(maxNodes: number): number {
    const { nodes, open } = this;
    while (open.size > 0) {
      if (this.expanded >= maxNodes) return Outcome.outOfNodes;
      this.node = open.pop();
      if (this.node === this.goal) return Outcome.found;
      if (nodes.closed[this.node] === 1) continue;
      nodes.closed[this.node] = 1;
      this.expanded++;
      this.expand();
    }
    return Outcome.noWay;
  }

  private expand(): void {
    const { nodes, node } = this;
    const x = nodes.x[node];
    const z = nodes.z[node];
    const tile = this.tiles.at(x, z);
    const cell = tile.cells[((z & 31) << 5) | (x & 31)];
    if (cell === ROUGH) return this.stepAround(x, nodes.y[node], z);
    const parent = nodes.parent[node];
    const ways = parent < 0 ? ALLOWED[cell] : ONWARD[(lastWay(x - nodes.x[parent], z - nodes.z[parent]) << 8) | cell];
    // A short search stays near its ends.
    const known = (nodes.cost[node] | 0) + Math.abs(x - this.goalX) + Math.abs(z - this.goalZ);
    this.maxJump = Math.min(MAX_JUMP, known);
    for (let way = 0; way < 8; way += 2) {
      if (ways & (1 << way)) this.runStraight(tile, x, z, way);
      if (ways & (2 << way)) this.runDiagonally(tile, x, z, way + 1);
    }
  }

  /** For both runs, the first step is known to be allowed. */
  private runDiagonally(tile: Tile, x: number, z: number, way: number): void {
    const next = (way + 1) & 7;
    for (let length = 1; ; length++) {
      const toX = x + WAY_X[way];
      const toZ = z + WAY_Z[way];
      if (((toX ^ x) | (toZ ^ z)) >> 5 !== 0) tile = this.tiles.at(toX, toZ);
      x = toX;
      z = toZ;
      const cell = tile.cells[((z & 31) << 5) | (x & 31)];
      if (cell === ROUGH || length >= this.maxJump || (x === this.goalX && z === this.goalZ)) return this.land(x, z);
      if (cell & (1 << (way - 1))) this.runStraight(tile, x, z, way - 1);
      if (cell & (1 << next)) this.runStraight(tile, x, z, next);
      if (!(ALLOWED[cell] & (1 << way))) return;
    }
  }

  private runStraight(tile: Tile, x: number, z: number, way: number): void {
    const dx = WAY_X[way];
    const dz = WAY_Z[way];
    const line = (way << 4) | ((dx === 0 ? x : z) & 31);
    // Columns of this tile that lie behind the run, with the one that it starts from.
    const passed = (((dx === 0 ? z : x) ^ (way < 4 ? 0 : 31)) & 31) + 1;
    let stops = passed === 32 ? 0 : tile.stops[line] << passed;
    let length = stops === 0 ? 32 - passed : 0;
    while (stops === 0 && length < this.maxJump) {
      tile = this.tiles.at(x + dx * (length + 1), z + dz * (length + 1));
      stops = tile.stops[line];
      if (stops === 0) length += 32;
    }
    if (stops !== 0) length += Math.clz32(stops) + 1;
    if (dx === 0 ? x === this.goalX : z === this.goalZ) {
      const toGoal = (this.goalX - x) * dx + (this.goalZ - z) * dz;
      if (toGoal > 0 && toGoal <= length) return this.land(this.goalX, this.goalZ);
    }
    x += dx * length;
    z += dz * length;
    const cell = tile.cells[((z & 31) << 5) | (x & 31)];
    if (cell === ROUGH || ONWARD[(way << 8) | cell] !== 0) this.land(x, z);
  }

  private land(x: number, z: number): void {
    this.offer(x, onlyFloor(this.terrain, this.terrain.columnAt(x, z)), z);
  }

  private stepAround(x: number, y: number, z: number): void {
    const floors = stepsAround(this.terrain, x, y, z, PLAYER_BODY);
    for (let i = 0; i < 8; i++) {
      const way = STRAIGHT_FIRST[i];
      if (floors[way] !== NO_FLOOR) this.offer(x + WAY_X[way], floors[way], z + WAY_Z[way]);
    }
  }

  private offer(x: number, y: number, z: number): void {
    const { nodes, node: parent } = this;
    const node = nodes.at(x, y, z);
    if (nodes.closed[node] === 1) return;
    const cost = nodes.cost[parent] + octile(Math.abs(x - nodes.x[parent]), Math.abs(z - nodes.z[parent]));
    if (cost >= nodes.cost[node]) return;
    nodes.cost[node] = cost;
    nodes.parent[node] = parent;
    this.open.key = cost + GREED * octile(Math.abs(x - this.goalX), Math.abs(z - this.goalZ));
    this.open.push(node);
  }
}
