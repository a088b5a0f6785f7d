import { Point } from '../../base/geometry.ts';
import { ARRIVED, type Leg, MAX_LEG_RISE } from '../../motion/leg.ts';
import { type Body, Line } from '../types.ts';
import { LAYERED, NO_FLOOR } from './layout.ts';
import type { Terrain } from './terrain.ts';
import { step, traceLine } from './walk.ts';

const next = new Point();
const line = new Line(0);

export function traceLeg(terrain: Terrain, leg: Leg, body: Body, most: number): number {
  const { ground } = terrain.surface;
  const { fromX, fromZ, rate } = leg;
  const dx = leg.toX - fromX;
  const dz = leg.toZ - fromZ;
  let x = Math.floor(fromX) | 0;
  let z = Math.floor(fromZ) | 0;
  let y = leg.fromY | 0;
  let firstY = y;
  let column = terrain.columnAt(x, z);
  const swims = terrain.isDeep(column, y);
  for (let ticks = 1; ticks <= most; ticks++) {
    // As `positionAfter` has it, to the last bit.
    const share = ticks * rate;
    const nextX = Math.floor(share >= ARRIVED ? leg.toX : fromX + dx * share) | 0;
    const nextZ = Math.floor(share >= ARRIVED ? leg.toZ : fromZ + dz * share) | 0;
    if (nextX === x && nextZ === z) continue;
    const entered = terrain.columnAt(nextX, nextZ);
    const isBeside = Math.abs(nextX - x) + Math.abs(nextZ - z) === 1;
    const floor = isBeside ? step(terrain, column, y, entered, body) : walkSeveral(leg, ticks, y, terrain, body);
    if (floor !== y) {
      if (ticks === 1) firstY = floor;
      const isFull = leg.firstStep !== leg.secondStep;
      if (floor === NO_FLOOR || isFull || Math.abs(floor - firstY) > MAX_LEG_RISE) return ticks - 1;
      if (leg.firstStep === 0) {
        leg.firstStep = ticks;
        leg.midY = floor;
      }
      leg.secondStep = ticks;
      leg.endY = y = floor;
    }
    if ((swims || ground[entered] === LAYERED) && terrain.isDeep(entered, y) !== swims) return ticks;
    x = nextX;
    z = nextZ;
    column = entered;
  }
  return most;
}

/** The floor after one tick's step that crosses more than one edge, or `NO_FLOOR`. */
function walkSeveral(leg: Leg, ticks: number, y: number, terrain: Terrain, body: Body): number {
  leg.positionAfter(ticks - 1, next);
  line.fromX = next.x;
  line.fromZ = next.z;
  leg.positionAfter(ticks, next);
  line.toX = next.x;
  line.toZ = next.z;
  line.y = y;
  return traceLine(terrain, line, body) ? line.y : NO_FLOOR;
}
