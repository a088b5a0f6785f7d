/** Most straight lines are barred by one tree or rock, and a single turn beside it costs a tenth of a search. */
import type { Located } from '../../base/geometry.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { traceLine } from '../terrain/trace-line.ts';
import { type Body, CORNER_CLEARANCE, Line, type Route } from '../types.ts';
import { holdsColumn } from './fence.ts';

/** How far from the middle of the obstacle it turns, in blocks. */
const BERTH = 1.3;
/** A longer line seldom has only one obstacle. */
const MAX_LENGTH = 24;

const line = new Line(CORNER_CLEARANCE);

/** Puts in `route` a way with one turn, over open ground, and returns whether there is one. */
export function dodge(terrain: Terrain, route: Route, from: Located, body: Body): boolean {
  const { goal } = route;
  const dx = goal.x - from.x;
  const dz = goal.z - from.z;
  const length = Math.sqrt(dx * dx + dz * dz);
  if (!body.isPlain || length > MAX_LENGTH) return false;
  start(from);
  line.toX = goal.x;
  line.toZ = goal.z;
  if (traceLine(terrain, line, body) || line.stepCount < 0) return false;
  const inside = line.share + 0.01 / length;
  const x = Math.floor(from.x + dx * inside) + 0.5;
  const z = Math.floor(from.z + dz * inside) + 0.5;
  // First on the side of its middle that the line passes.
  let side = ((x - from.x) * dz > (z - from.z) * dx ? -BERTH : BERTH) / length;
  for (let tries = 0; tries < 2; tries++, side = -side) {
    if (turnsAt(terrain, route, from, body, Math.floor(x + dz * side) | 0, Math.floor(z - dx * side) | 0)) return true;
  }
  return false;
}

function turnsAt(terrain: Terrain, route: Route, from: Located, body: Body, x: number, z: number): boolean {
  start(from);
  line.toX = x + 0.5;
  line.toZ = z + 0.5;
  if (!holdsColumn(route.fence, x, z) || !isOpen(terrain, body)) return false;
  line.fromX = route.x[0] = line.toX;
  line.fromZ = route.z[0] = line.toZ;
  line.toX = route.goal.x;
  line.toZ = route.goal.z;
  if (!isOpen(terrain, body) || line.y !== route.goal.floor) return false;
  route.length = 1;
  route.hasHeights = false;
  route.endsOnGoal = true;
  return true;
}

const isOpen = (terrain: Terrain, body: Body): boolean => traceLine(terrain, line, body) && line.stepCount >= 0;

function start(from: Located): void {
  line.fromX = from.x;
  line.fromZ = from.z;
  line.y = from.y;
}
