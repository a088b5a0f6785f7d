import type { Located } from '../../base/geometry.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { traceLine } from '../terrain/walk.ts';
import { type Body, CORNER_CLEARANCE, Line, type Route } from '../types.ts';
import type { Nodes } from './nodes.ts';
import type { PathSearch } from './search.ts';

/** How many nodes ahead a short cut is looked for. It bounds the cost of smoothing a long path. */
const LOOK_AHEAD = 32;

/** Nodes, goal first. */
const path = new Int32Array(LIMITS.pathNodes + 1);
const line = new Line(CORNER_CLEARANCE);

/** Turns the path that a search has found into as few straight lines as it can, and puts them in `route`. */
export function smooth(terrain: Terrain, { nodes, end }: PathSearch, route: Route, from: Located, body: Body): void {
  const { x, y, z } = nodes;
  let anchor = -1;
  for (let node = end; node >= 0; node = nodes.parent[node]) path[++anchor] = node;
  line.fromX = from.x;
  line.fromZ = from.z;
  route.length = 0;
  // The next node can always be walked to, and so can the end of any straight run of them.
  let reached = Math.max(0, anchor - 1);
  while (reached > 0) {
    const turn = endOfRun(nodes, reached);
    line.toX = x[path[turn]] + 0.5;
    line.toZ = z[path[turn]] + 0.5;
    line.y = y[path[anchor]];
    if (anchor - turn > LOOK_AHEAD || !traceLine(terrain, line, body) || line.y !== y[path[turn]]) {
      anchor = reached;
      route.x[route.length] = line.fromX = x[path[anchor]] + 0.5;
      route.z[route.length++] = line.fromZ = z[path[anchor]] + 0.5;
    }
    reached = turn;
  }
  route.x[route.length] = x[end] + 0.5;
  route.z[route.length++] = z[end] + 0.5;
}

function endOfRun({ x, z }: Nodes, from: number): number {
  const dx = x[path[from - 1]] - x[path[from]];
  const dz = z[path[from - 1]] - z[path[from]];
  let at = from - 1;
  while (at > 0 && x[path[at - 1]] - x[path[at]] === dx && z[path[at - 1]] - z[path[at]] === dz) at--;
  return at;
}
