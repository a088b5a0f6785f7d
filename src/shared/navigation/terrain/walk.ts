import type { Body, Line } from '../types.ts';
import { DEEP_FLUID, LAYERED, NO_FLOOR } from './layout.ts';
import type { Terrain } from './terrain.ts';

/** The floor that a body at `y` in column `from` comes to stand on in the column beside it, or `NO_FLOOR`. */
export function step(terrain: Terrain, from: number, y: number, to: number, body: Body): number {
  const ground = terrain.surface.ground[to];
  return ground === y ? y : stepUneven(terrain, from, y, to, body);
}

function stepUneven(terrain: Terrain, from: number, y: number, to: number, body: Body): number {
  const ground = terrain.surface.ground[to];
  if (ground === LAYERED) return stepIntoLayers(terrain, from, y, to, body);
  if (ground < y) return y - ground <= body.dropHeight ? ground : NO_FLOOR;
  return ground - y <= body.stepHeight && terrain.ceilingOver(from, y) >= ground + body.height ? ground : NO_FLOOR;
}

function stepIntoLayers(terrain: Terrain, from: number, y: number, to: number, body: Body): number {
  const span = terrain.spanBelow(to, y + body.stepHeight);
  const { floor, ceiling, depth } = terrain.spans;
  // A ledge that it cannot mount may have a way underneath.
  for (let at = span; at >= 0; at = at === terrain.lowestSpan(to) ? -1 : at - 1) {
    if (y - floor[at] > body.dropHeight) break;
    const head = Math.max(y, floor[at]) + body.height;
    if (ceiling[at] < head || (floor[at] > y && terrain.ceilingOver(from, y) < head)) continue;
    return body.swims || depth[at] < DEEP_FLUID ? floor[at] : NO_FLOOR;
  }
  return NO_FLOOR;
}

/** The eight ways in turn, from +x towards +z. The odd ones are diagonal. */
export const WAY_X = Int8Array.of(1, 1, 0, -1, -1, -1, 0, 1);
export const WAY_Z = Int8Array.of(0, 1, 1, 1, 0, -1, -1, -1);
export const STRAIGHT_FIRST = Int8Array.of(0, 2, 4, 6, 1, 3, 5, 7);

/** The diagonal rule. A step cuts no corner: going round by either side must work, and end on the same floor. */
function roundCorner(
  terrain: Terrain,
  a: number,
  floorA: number,
  b: number,
  floorB: number,
  to: number,
  body: Body,
): number {
  if (floorA === NO_FLOOR || floorB === NO_FLOOR) return NO_FLOOR;
  const floor = step(terrain, a, floorA, to, body);
  return floor === step(terrain, b, floorB, to, body) ? floor : NO_FLOOR;
}

/** A step from x, z to any of its eight neighbours. */
export function stepTo(
  terrain: Terrain,
  x: number,
  y: number,
  z: number,
  toX: number,
  toZ: number,
  body: Body,
): number {
  const from = terrain.columnAt(x, z);
  const to = terrain.columnAt(toX, toZ);
  if (toX === x || toZ === z) return step(terrain, from, y, to, body);
  const a = terrain.columnAt(toX, z);
  const b = terrain.columnAt(x, toZ);
  return roundCorner(terrain, a, step(terrain, from, y, a, body), b, step(terrain, from, y, b, body), to, body);
}

const columns = new Int32Array(8);
const floors = new Int32Array(8);

/** All eight steps, by way. The answer lasts until the next call. */
export function stepsAround(terrain: Terrain, x: number, y: number, z: number, body: Body): Int32Array {
  const from = terrain.columnAt(x, z);
  for (let way = 0; way < 8; way++) columns[way] = terrain.columnAt(x + WAY_X[way], z + WAY_Z[way]);
  for (let way = 0; way < 8; way += 2) floors[way] = step(terrain, from, y, columns[way], body);
  for (let a = 0; a < 8; a += 2) {
    const b = (a + 2) & 7;
    floors[a + 1] = roundCorner(terrain, columns[a], floors[a], columns[b], floors[b], columns[a + 1], body);
  }
  return floors;
}

const sink = new Int32Array(1);

/** Each line of columns along x is a cache line. Touching them together lets their misses overlap. */
function prefetchGround(terrain: Terrain, x: number, z: number, endZ: number): void {
  const { ground } = terrain.surface;
  const column = terrain.columnAt(x, z);
  const last = Math.max(0, Math.min(31, (z & 31) + endZ - z)) - (z & 31);
  let sum = 0;
  for (let line = Math.min(0, last); line <= Math.max(0, last); line++) sum ^= ground[column + (line << 5)];
  sink[0] = sum;
}

export function traceLine(terrain: Terrain, line: Line, body: Body): boolean {
  const { ground } = terrain.surface;
  const { fromX, fromZ, steps } = line;
  const dx = (line.alongX = line.toX - fromX);
  const dz = (line.alongZ = line.toZ - fromZ);
  let x = Math.floor(fromX) | 0;
  let z = Math.floor(fromZ) | 0;
  const endX = Math.floor(line.toX) | 0;
  const endZ = Math.floor(line.toZ) | 0;
  prefetchGround(terrain, x, z, endZ);
  const signX = dx > 0 ? 1 : -1;
  const signZ = dz > 0 ? 1 : -1;
  const strideX = 1 / Math.abs(dx);
  const strideZ = 1 / Math.abs(dz);
  let crossX = (dx > 0 ? x + 1 - fromX : fromX - x) * strideX;
  let crossZ = (dz > 0 ? z + 1 - fromZ : fromZ - z) * strideZ;
  const corner = line.clearance / Math.sqrt(dx * dx + dz * dz);
  let column = terrain.columnAt(x, z);
  let { y } = line;
  let stepCount = ground[column] === y ? 0 : -1;
  let share = 1;
  let isClear = true;
  while (x !== endX || z !== endZ) {
    const diagonal = x !== endX && z !== endZ && Math.abs(crossX - crossZ) <= corner;
    const alongX = z === endZ || (x !== endX && crossX < crossZ);
    const nextX = diagonal || alongX ? x + signX : x;
    const nextZ = diagonal || !alongX ? z + signZ : z;
    const isInChunk = ((nextX ^ x) | (nextZ ^ z)) >> 5 === 0;
    const next = isInChunk ? column + (nextX - x) + ((nextZ - z) << 5) : terrain.columnAt(nextX, nextZ);
    const a = !diagonal ? next : isInChunk ? column + signX : terrain.columnAt(nextX, z);
    const b = !diagonal ? next : isInChunk ? next - signX : terrain.columnAt(x, nextZ);
    if (ground[next] !== y || ground[a] !== y || ground[b] !== y) {
      const floor = diagonal ? stepTo(terrain, x, y, z, nextX, nextZ, body) : step(terrain, column, y, next, body);
      if (floor === NO_FLOOR) {
        share = alongX ? crossX : crossZ;
        isClear = false;
        break;
      }
      if (diagonal || ground[next] !== floor) stepCount = -1;
      else if (stepCount >= 0 && stepCount < 3) {
        steps[stepCount * 3] = alongX ? Math.max(x, nextX) : Math.max(z, nextZ);
        steps[stepCount * 3 + 1] = alongX ? 0 : 1;
        steps[stepCount++ * 3 + 2] = floor;
      }
      y = floor;
    }
    if (nextX !== x) crossX += strideX;
    if (nextZ !== z) crossZ += strideZ;
    x = nextX;
    z = nextZ;
    column = next;
  }
  line.y = y;
  line.share = share;
  line.stepCount = stepCount;
  return isClear;
}
