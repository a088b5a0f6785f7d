import type { Located } from '../../base/geometry.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { traceLine } from '../terrain/walk.ts';
import { type Body, CORNER_CLEARANCE, Line, type Route } from '../types.ts';
import type { Trail } from './trail.ts';

/** How many columns ahead a short cut is looked for. It bounds the cost of smoothing a long path. */
const LOOK_AHEAD = 32;
/** A longer straight line would not fit in a creature's record of a corner. */
const MAX_RUN = 8192;

const line = new Line(CORNER_CLEARANCE);

/** Turns a trail into as few straight lines as it can, and puts them in `route`, or as many as that has room for. */
export function smooth(terrain: Terrain, trail: Trail, route: Route, from: Located, body: Body): void {
  const { x, y, z } = trail;
  let anchor = trail.length - 1;
  line.fromX = from.x;
  line.fromZ = from.z;
  route.length = 0;
  // The next column can always be walked to, and so can the end of any straight run of them.
  let reached = Math.max(0, anchor - 1);
  while (reached > 0 && route.length < route.x.length - 1) {
    const turn = endOfRun(trail, reached);
    line.toX = x[turn] + 0.5;
    line.toZ = z[turn] + 0.5;
    line.y = y[anchor];
    if (anchor - turn > LOOK_AHEAD || !traceLine(terrain, line, body) || line.y !== y[turn]) {
      anchor = reached;
      route.x[route.length] = line.fromX = x[anchor] + 0.5;
      route.z[route.length++] = line.fromZ = z[anchor] + 0.5;
    }
    reached = turn;
  }
  route.x[route.length] = x[reached] + 0.5;
  route.z[route.length++] = z[reached] + 0.5;
  route.isPartial ||= reached > 0;
}

function endOfRun({ x, z }: Trail, from: number): number {
  const dx = x[from - 1] - x[from];
  const dz = z[from - 1] - z[from];
  let at = from - 1;
  while (at > 0 && from - at < MAX_RUN && x[at - 1] - x[at] === dx && z[at - 1] - z[at] === dz) at--;
  return at;
}
