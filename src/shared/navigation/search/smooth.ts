import type { Located } from '../../base/geometry.ts';
import { floatsIn } from '../terrain/heights.ts';
import { HEIGHT_PARTS, LAYERED } from '../terrain/layout.ts';
import { heightOver } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { traceLine } from '../terrain/trace-line.ts';
import { type Body, CORNER_CLEARANCE, Line, type Route } from '../types.ts';
import type { Trail } from './trail.ts';

/** How many columns ahead a short cut is looked for. It bounds the cost of smoothing a long path. */
const LOOK_AHEAD = 32;
/** A longer straight line would not fit in a creature's record of a corner. */
const MAX_RUN = 8192;

const line = new Line(CORNER_CLEARANCE);

/** Turns a trail into as few straight lines as it can, and puts them in `route`, or as many as that has room for. */
export function smooth(terrain: Terrain, trail: Trail, route: Route, from: Located, body: Body): void {
  const { x, z } = trail;
  let anchor = trail.length - 1;
  let anchorY = from.y;
  line.fromX = from.x;
  line.fromZ = from.z;
  route.length = 0;
  route.hasHeights = false;
  for (let i = 0; i < trail.length && !route.hasHeights; i++) route.hasHeights = floatsAt(terrain, trail, i, body);
  // The next column can always be walked to, and so can the end of any straight run of them.
  let reached = Math.max(0, anchor - 1);
  while (reached > 0 && route.length < route.x.length - 1) {
    const turn = endOfRun(terrain, trail, reached, route.hasHeights);
    line.toX = x[turn] + 0.5;
    line.toZ = z[turn] + 0.5;
    line.y = anchorY;
    line.aimY = heightAt(terrain, trail, turn, body, route);
    if (anchor - turn > LOOK_AHEAD || !traceLine(terrain, line, body) || line.y !== line.aimY) {
      anchor = reached;
      route.x[route.length] = line.fromX = x[anchor] + 0.5;
      route.y[route.length] = anchorY = heightAt(terrain, trail, anchor, body, route);
      route.z[route.length++] = line.fromZ = z[anchor] + 0.5;
    }
    reached = turn;
  }
  route.x[route.length] = x[reached] + 0.5;
  route.y[route.length] = heightAt(terrain, trail, reached, body, route);
  route.z[route.length++] = z[reached] + 0.5;
  route.isPartial ||= reached > 0;
}

function floatsAt(terrain: Terrain, { x, y, z }: Trail, i: number, body: Body): boolean {
  const column = terrain.columnAt(x[i], z[i]);
  if (body.isWalker && terrain.surface.ground[column] !== LAYERED) return false;
  return floatsIn(terrain, terrain.spanBelow(column, y[i]), body);
}

/** A swimmer or a flier keeps as near as it can to the height of its goal, as a creature's record will hold that. */
function heightAt(terrain: Terrain, { x, y, z }: Trail, i: number, body: Body, { goal, hasHeights }: Route): number {
  if (!hasHeights) return y[i];
  return Math.round(heightOver(terrain, terrain.columnAt(x[i], z[i]), y[i], body, goal) * HEIGHT_PARTS) / HEIGHT_PARTS;
}

/** For one that floats, a run ends on a column with storeys, since the height that it aims for picks one. */
function endOfRun(terrain: Terrain, { x, z }: Trail, from: number, floats: boolean): number {
  const dx = x[from - 1] - x[from];
  const dz = z[from - 1] - z[from];
  let at = from - 1;
  while (at > 0 && from - at < MAX_RUN && x[at - 1] - x[at] === dx && z[at - 1] - z[at] === dz) {
    if (floats && terrain.spanAbove(terrain.lowestSpan(terrain.columnAt(x[at], z[at]))) >= 0) break;
    at--;
  }
  return at;
}
