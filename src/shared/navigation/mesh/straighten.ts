/** The shortest line through the polygons that a search has found, by the funnel algorithm. */
import { Point } from '../../base/geometry.ts';
import { type Body, Line } from '../types.ts';
import type { Layer } from './layer.ts';
import { nodes, type PolygonSearch } from './search.ts';

/** The places to turn at, with both ends. `isFixed` marks the ends of links, which no short cut may leave out. */
export const corners = { count: 0, x: [0.5], z: [0.5], polygon: [0], isFixed: [false] };

/** The edges to pass between, from one fixed place to the next, each with the polygon beyond it. */
const gates = { count: 0, leftX: [0.5], leftZ: [0.5], rightX: [0.5], rightZ: [0.5], polygon: [0] };
const path = [0];
const at = new Point();
const line = new Line(0);

/** Fills `corners`, which keep `margin` from the ends of the edges that they lie on. */
export function straighten(layer: Layer, search: PolygonSearch, body: Body, margin: number): void {
  let length = 0;
  for (let node = search.end; node >= 0; node = nodes.parent[node]) path[length++] = node;
  corners.count = gates.count = 0;
  addCorner(search.from, nodes.polygon[0], true);
  for (let i = length - 2; i >= 0; i--) {
    const entry = nodes.entry[path[i]];
    const before = nodes.polygon[path[i + 1]];
    if (entry >= 0) addGate(layer, before, entry, margin);
    else {
      if (before >= 0) pullTo(layer.links.placeOf(~entry ^ 1, at), before);
      addCorner(layer.links.placeOf(~entry, at), nodes.polygon[path[i]], true);
    }
  }
  pullTo(search.to, nodes.polygon[search.end]);
  cutCorners(layer, body);
}

function addCorner({ x, z }: Point, polygon: number, isFixed: boolean): void {
  const corner = corners.count++;
  corners.x[corner] = x;
  corners.z[corner] = z;
  corners.polygon[corner] = polygon;
  corners.isFixed[corner] = isFixed;
}

function addGate(layer: Layer, polygon: number, edge: number, margin: number): void {
  const { x, z, across } = layer.columns;
  const next = layer.nextEdge(polygon, edge);
  const dx = x[next] - x[edge];
  const dz = z[next] - z[edge];
  const share = Math.min(0.4, margin / Math.sqrt(dx * dx + dz * dz));
  const gate = gates.count++;
  gates.rightX[gate] = x[edge] + dx * share;
  gates.rightZ[gate] = z[edge] + dz * share;
  gates.leftX[gate] = x[next] - dx * share;
  gates.leftZ[gate] = z[next] - dz * share;
  gates.polygon[gate] = across[edge];
}

const turn = new Point();

/** Adds the corners from the last one, through the gates, to a place. */
function pullTo(end: Point, polygon: number): void {
  const { leftX, leftZ, rightX, rightZ } = gates;
  const last = gates.count;
  leftX[last] = rightX[last] = end.x;
  leftZ[last] = rightZ[last] = end.z;
  gates.polygon[last] = polygon;
  turn.x = corners.x[corners.count - 1];
  turn.z = corners.z[corners.count - 1];
  for (let gate = 1, left = 0, right = 0; gate <= last; gate++) {
    const leftDx = leftX[left] - turn.x;
    const leftDz = leftZ[left] - turn.z;
    const rightDx = rightX[right] - turn.x;
    const rightDz = rightZ[right] - turn.z;
    // A funnel that starts on its first gate opens a half turn, and says nothing.
    const isFlat = left === right && Math.abs(rightDx * leftDz - rightDz * leftDx) < 1e-9;
    if (isFlat && rightDx * leftDx + rightDz * leftDz <= 0) {
      left = right = gate;
      continue;
    }
    const toLeftX = leftX[gate] - turn.x;
    const toLeftZ = leftZ[gate] - turn.z;
    const toRightX = rightX[gate] - turn.x;
    const toRightZ = rightZ[gate] - turn.z;
    const narrowsRight = rightDx * toRightZ - rightDz * toRightX >= 0;
    const narrowsLeft = leftDx * toLeftZ - leftDz * toLeftX <= 0;
    const turnsLeft = narrowsRight && leftDx * toRightZ - leftDz * toRightX > 0;
    const turnsRight = narrowsLeft && rightDx * toLeftZ - rightDz * toLeftX < 0;
    if (!turnsLeft && !turnsRight) {
      if (narrowsRight) right = gate;
      if (narrowsLeft) left = gate;
      continue;
    }
    const passed = turnsLeft ? left : right;
    turn.x = turnsLeft ? leftX[passed] : rightX[passed];
    turn.z = turnsLeft ? leftZ[passed] : rightZ[passed];
    addCorner(turn, gates.polygon[passed], false);
    left = right = gate = passed + 1;
  }
  addCorner(end, polygon, true);
  gates.count = 0;
}

/** Several edges meet at a wall's corner, and others at points in the open, so most turns can be left out. */
function cutCorners(layer: Layer, body: Body): void {
  const { x, z, polygon, isFixed, count } = corners;
  corners.count = 1;
  for (let i = 1; i < count; i++) {
    if (!isFixed[i]) {
      line.fromX = x[corners.count - 1];
      line.fromZ = z[corners.count - 1];
      at.x = line.toX = x[i + 1];
      at.z = line.toZ = z[i + 1];
      const reached = layer.walk(polygon[corners.count - 1], line, body);
      if (line.share === 1 && isSameFloor(layer, reached, polygon[i + 1])) continue;
    }
    at.x = x[i];
    at.z = z[i];
    addCorner(at, polygon[i], isFixed[i]);
  }
}

/** A corner lies on an edge, so a walk to it may end on either side. */
function isSameFloor({ columns: { firstEdge, across } }: Layer, reached: number, wanted: number): boolean {
  for (let edge = firstEdge[reached]; edge < firstEdge[reached + 1]; edge++) if (across[edge] === wanted) return true;
  return reached === wanted;
}
