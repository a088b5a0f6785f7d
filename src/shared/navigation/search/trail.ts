import { doubled } from '../../base/doubled.ts';
import { WAY_X, WAY_Z } from '../terrain/layout.ts';
import type { Position } from '../../base/geometry.ts';
import { onlyFloor } from './jump-grid.ts';
import type { Nodes } from './nodes.ts';
import type { Tiles } from './tiles.ts';
import { lastWay } from './ways.ts';

/** Every column of a way that a search has found, from its end back to its start. */
export class Trail {
  length = 0;
  x = new Int32Array(1024);
  y = new Float32Array(1024);
  z = new Int32Array(1024);

  /** Walks back from a node, filling in the columns that were jumped over. */
  trace(nodes: Nodes, end: number, { terrain, body }: Tiles): this {
    this.length = 0;
    for (let node = end; ; node = nodes.parent[node]) {
      const parent = nodes.parent[node];
      let x = nodes.x[node];
      let z = nodes.z[node];
      this.add(x, nodes.y[node], z);
      if (parent < 0) return this;
      for (;;) {
        const way = lastWay(x - nodes.x[parent], z - nodes.z[parent]);
        x -= WAY_X[way];
        z -= WAY_Z[way];
        if (x === nodes.x[parent] && z === nodes.z[parent]) break;
        this.add(x, onlyFloor(terrain, terrain.columnAt(x, z), body), z);
      }
    }
  }

  /** The middles of the columns, from the start on. */
  points(): Position[] {
    const points: Position[] = [];
    for (let i = this.length - 1; i >= 0; i--) points.push([this.x[i] + 0.5, this.y[i], this.z[i] + 0.5]);
    return points;
  }

  private add(x: number, y: number, z: number): void {
    if (this.length === this.x.length) [this.x, this.y, this.z] = [doubled(this.x), doubled(this.y), doubled(this.z)];
    this.x[this.length] = x;
    this.y[this.length] = y;
    this.z[this.length++] = z;
  }
}
