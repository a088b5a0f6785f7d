import { prefetched } from '../../base/prefetch.ts';
import type { Body, Line } from '../types.ts';
import { LAYERED, NO_FLOOR } from './layout.ts';
import type { Terrain } from './terrain.ts';
import { traceSpans } from './trace-spans.ts';
import { step, stepTo } from './walk.ts';

/** Each line of columns along x is a cache line. Touching them together lets their misses overlap. */
function prefetchGround(terrain: Terrain, x: number, z: number, endZ: number): void {
  const { ground } = terrain.surface;
  const column = terrain.columnAt(x, z);
  const last = Math.max(0, Math.min(31, (z & 31) + endZ - z)) - (z & 31);
  let sum = 0;
  for (let line = Math.min(0, last); line <= Math.max(0, last); line++) sum ^= ground[column + (line << 5)];
  prefetched(sum);
}

/** It reads only `ground`, until it meets a column or a body for which that is not enough. */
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
  let y = ground[column];
  if (y !== line.y || y === NO_FLOOR || !body.isPlain) return traceSpans(terrain, line, body);
  let stepCount = 0;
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
      if (ground[next] === LAYERED || ground[a] === LAYERED || ground[b] === LAYERED)
        return traceSpans(terrain, line, body);
      const floor = diagonal ? stepTo(terrain, x, y, z, nextX, nextZ, body) : step(terrain, column, y, next, body);
      if (floor === NO_FLOOR) {
        share = alongX ? crossX : crossZ;
        isClear = false;
        break;
      }
      if (diagonal) stepCount = -1;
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
