import { doubled } from '../../base/doubled.ts';

/** The places that one search has met. Emptying it costs nothing, and nearby places sit near each other in memory. */
export class Nodes {
  count = 0;
  x = new Int32Array(1024);
  y = new Float32Array(1024);
  z = new Int32Array(1024);
  parent = new Int32Array(1024);
  cost = new Float64Array(1024);
  closed = new Uint8Array(1024);
  private cell = new Int32Array(1024);
  private next = new Int32Array(1024);
  /** Holds stale entries: one counts only if that node is in use and names this cell. */
  private readonly first: Int32Array;
  private readonly bits: number;
  private originX = 0;
  private originZ = 0;

  /** Cells wrap around a square of 2^bits columns. */
  constructor(bits: number) {
    this.bits = bits;
    this.first = new Int32Array(1 << (bits * 2));
  }

  /** Cells are counted from the start, so that every short search uses the same few, which stay in the cache. */
  clear(startX: number, startZ: number): void {
    this.count = 0;
    this.originX = startX;
    this.originZ = startZ;
  }

  /** The node of a place. A new one is open, with an infinite cost. */
  at(x: number, y: number, z: number): number {
    const mask = (1 << this.bits) - 1;
    const cell = (((z - this.originZ) & mask) << this.bits) | ((x - this.originX) & mask);
    const held = this.first[cell];
    const head = held < this.count && this.cell[held] === cell ? held : -1;
    for (let node = head; node >= 0; node = this.next[node]) {
      if (this.x[node] === x && this.z[node] === z && this.y[node] === y) return node;
    }
    if (this.count === this.x.length) this.grow();
    const node = this.count++;
    this.x[node] = x;
    this.y[node] = y;
    this.z[node] = z;
    this.cost[node] = Infinity;
    this.closed[node] = 0;
    this.cell[node] = cell;
    this.next[node] = head;
    this.first[cell] = node;
    return node;
  }

  private grow(): void {
    for (const column of ['x', 'z', 'parent', 'cell', 'next'] as const) this[column] = doubled(this[column]);
    this.y = doubled(this.y);
    this.cost = doubled(this.cost);
    this.closed = doubled(this.closed);
  }
}

/** A binary heap of nodes, lowest key first. */
export class OpenList {
  size = 0;
  /** The key of the node to be pushed: a field, because passing a fraction allocates. */
  key = 0.5;
  private keys = new Float64Array(1024);
  private nodes = new Int32Array(1024);

  push(node: number): void {
    if (this.size === this.keys.length) {
      this.keys = doubled(this.keys);
      this.nodes = doubled(this.nodes);
    }
    const { keys, nodes, key } = this;
    let at = this.size++;
    for (let parent = (at - 1) >> 1; at > 0 && keys[parent] > key; parent = (at - 1) >> 1) {
      keys[at] = keys[parent];
      nodes[at] = nodes[parent];
      at = parent;
    }
    keys[at] = key;
    nodes[at] = node;
  }

  pop(): number {
    const { keys, nodes } = this;
    const top = nodes[0];
    const size = --this.size;
    const key = keys[size];
    let at = 0;
    for (let child = 1; child < size; child = at * 2 + 1) {
      // Adding the comparison avoids a branch that cannot be predicted. Past the end lies the key being placed.
      child += +(keys[child + 1] < keys[child]);
      if (keys[child] >= key) break;
      keys[at] = keys[child];
      nodes[at] = nodes[child];
      at = child;
    }
    keys[at] = key;
    nodes[at] = nodes[size];
    return top;
  }
}
