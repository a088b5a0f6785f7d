import { Point } from '../../base/geometry.ts';
import { ARRIVED, type Leg, MAX_LEG_RISE } from '../../motion/leg.ts';
import { type Body, Line } from '../types.ts';
import { clampTo, Heights, heightsIn } from './heights.ts';
import { DEEP_FLUID, LAYERED, NO_FLOOR } from './layout.ts';
import type { Terrain } from './terrain.ts';
import { traceLine } from './trace-line.ts';
import { step } from './walk.ts';

const HAIR = 1e-4;

const next = new Point();
const line = new Line(0);
const heights = new Heights();

/** `tried` is the last line that was traced for this creature on this tick, if there was one. */
export function traceLeg(terrain: Terrain, leg: Leg, body: Body, most: number, tried: Line): number {
  return liesAlong(leg, tried) ? copySteps(leg, most, tried) : stepThrough(terrain, leg, body, most);
}

/** Whether the leg keeps to the columns that the line did, and enters no more than one on a tick but at its corners. */
function liesAlong(leg: Leg, { stepCount, fromX, fromZ, alongX, alongZ, share, clearance }: Line): boolean {
  if (stepCount < 0 || fromX !== leg.fromX || fromZ !== leg.fromZ) return false;
  const dx = leg.toX - fromX;
  const dz = leg.toZ - fromZ;
  const part = (dx * alongX + dz * alongZ) / (alongX * alongX + alongZ * alongZ);
  const isWhole = dx === alongX && dz === alongZ && share === 1;
  // Rounding could put a line that hugs an edge on either side of it.
  const isAskew = Math.abs(dx) > HAIR === (alongX !== 0) && Math.abs(dz) > HAIR === (alongZ !== 0);
  const isOnLine = isWhole || (part > 0 && part < share - HAIR && Math.abs(dx * alongZ - dz * alongX) < HAIR * HAIR);
  return isOnLine && isAskew && (dx * dx + dz * dz) * leg.rate * leg.rate < clearance * clearance;
}

function copySteps(leg: Leg, most: number, { steps, stepCount }: Line): number {
  let firstY = leg.fromY;
  for (let at = 0; at < stepCount * 3; at += 3) {
    const from = steps[at + 1] === 0 ? leg.fromX : leg.fromZ;
    const to = steps[at + 1] === 0 ? leg.toX : leg.toZ;
    let ticks = Math.max(1, Math.min(most + 1, Math.floor((steps[at] - from) / (to - from) / leg.rate))) | 0;
    for (; ticks <= most; ticks++) {
      const share = ticks * leg.rate;
      if ((share >= ARRIVED ? to : from + (to - from) * share) >= steps[at] === to > from) break;
    }
    if (ticks > most) break;
    if (ticks === 1) firstY = steps[at + 2];
    if (Math.abs(steps[at + 2] - firstY) > MAX_LEG_RISE || !addStep(leg, ticks, steps[at + 2])) return ticks - 1;
  }
  return most;
}

/** Returns false if the leg has no room for another. */
function addStep(leg: Leg, ticks: number, floor: number): boolean {
  if (leg.firstStep !== leg.secondStep) return false;
  if (leg.firstStep === 0) {
    leg.firstStep = ticks;
    leg.midY = floor;
  }
  leg.secondStep = ticks;
  leg.endY = floor;
  return true;
}

function stepThrough(terrain: Terrain, leg: Leg, body: Body, most: number): number {
  const { ground } = terrain.surface;
  const { fromX, fromZ, toX, toZ, rate } = leg;
  const dx = leg.toX - fromX;
  const dz = leg.toZ - fromZ;
  let x = Math.floor(fromX) | 0;
  let z = Math.floor(fromZ) | 0;
  let y = leg.fromY;
  let firstY = y;
  let column = terrain.columnAt(x, z);
  for (let ticks = 1; ticks <= most; ticks++) {
    // As `positionAfter` has it, to the last bit.
    const share = ticks * rate;
    const nextX = Math.floor(share >= ARRIVED ? toX : fromX + dx * share) | 0;
    const nextZ = Math.floor(share >= ARRIVED ? toZ : fromZ + dz * share) | 0;
    if (nextX === x && nextZ === z) continue;
    const entered = terrain.columnAt(nextX, nextZ);
    const isBeside = Math.abs(nextX - x) + Math.abs(nextZ - z) === 1;
    let floor = isBeside ? step(terrain, column, y, entered, body) : walkSeveral(leg, ticks, y, terrain, body);
    const span = ground[entered] === LAYERED && floor !== NO_FLOOR ? terrain.spanBelow(entered, floor) : -1;
    const swims = span >= 0 && terrain.spans.depth[span] >= DEEP_FLUID;
    if (swims) {
      heightsIn(terrain, span, body, heights);
      floor = clampTo(heights, y);
    }
    if (floor !== y) {
      if (ticks === 1) firstY = floor;
      if (floor === NO_FLOOR || Math.abs(floor - firstY) > MAX_LEG_RISE || !addStep(leg, ticks, floor))
        return ticks - 1;
      y = floor;
    }
    if (swims) return ticks;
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
