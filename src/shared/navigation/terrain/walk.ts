/** Which steps a body can take from a place. A search names a place by its column and the floor of its span. */
import { LIMITS } from '../../base/limits.ts';
import type { Body } from '../types.ts';
import { aim, canCross, spanAcross, spanBeside } from './crossing.ts';
import { floatsIn, Heights, heightsIn } from './heights.ts';
import { LAYERED, NO_FLOOR, WAY_X, WAY_Z } from './layout.ts';
import type { Terrain } from './terrain.ts';

/**
 * The floor that a body over floor `y` of column `from` comes to in the column beside it, or `NO_FLOOR`. Where a swimmer
 * or a flier has a choice, this is the highest; `stepsFrom` gives them all.
 */
export function step(terrain: Terrain, from: number, y: number, to: number, body: Body): number {
  const { ground } = terrain.surface;
  const floor = ground[to];
  if (!body.isPlain || floor === LAYERED || ground[from] === LAYERED) return stepBySpans(terrain, from, y, to, body);
  return floor - y <= body.stepHeight && y - floor <= body.dropHeight ? floor : NO_FLOOR;
}

function stepBySpans(terrain: Terrain, from: number, y: number, to: number, body: Body): number {
  const a = terrain.spanBelow(from, y);
  aim.y = Infinity;
  const b = a < 0 ? -1 : spanBeside(terrain, from, a, to, body);
  return b < 0 ? NO_FLOOR : terrain.spans.floor[b];
}

/** Whether `stepsFrom` has this straight step. */
export function hasStep(terrain: Terrain, from: number, y: number, to: number, toY: number, body: Body): boolean {
  const a = terrain.spanBelow(from, y);
  if (a < 0 || !floatsIn(terrain, a, body)) return step(terrain, from, y, to, body) === toY;
  const b = terrain.spanBelow(to, toY);
  return b >= 0 && canCross(terrain, from, a, to, b, body);
}

/** A step from x, z to any of its eight neighbours. A diagonal one cuts no corner: both ways round must agree. */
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
  return stepAcross(terrain, from, y, terrain.columnAt(toX, z), terrain.columnAt(x, toZ), to, body);
}

function stepAcross(terrain: Terrain, from: number, y: number, a: number, b: number, to: number, body: Body): number {
  const { ground } = terrain.surface;
  if (body.isPlain && ground[from] !== LAYERED && ground[a] !== LAYERED && ground[b] !== LAYERED) {
    if (step(terrain, from, y, a, body) === NO_FLOOR || step(terrain, from, y, b, body) === NO_FLOOR) return NO_FLOOR;
    const floor = step(terrain, a, ground[a], to, body);
    return floor === step(terrain, b, ground[b], to, body) ? floor : NO_FLOOR;
  }
  const own = terrain.spanBelow(from, y);
  if (own < 0) return NO_FLOOR;
  // Among storeys, the height that a swimmer or a flier aims for would decide which way round it went.
  const floats = floatsIn(terrain, own, body);
  if (floats && (hasStoreys(terrain, a, body) || hasStoreys(terrain, b, body) || hasStoreys(terrain, to, body)))
    return NO_FLOOR;
  aim.y = Infinity;
  const span = spanAcross(terrain, from, own, a, b, to, body);
  return span < 0 ? NO_FLOOR : terrain.spans.floor[span];
}

const MAX_STEPS = 4 * LIMITS.spansPerColumn + 4;

/** The straight steps come first. A walker on dry ground has at most one each way. */
export class Steps {
  count = 0;
  readonly way = new Int8Array(MAX_STEPS);
  readonly floor = new Float32Array(MAX_STEPS);
  /** How far a flier goes up and down to get over what the step crosses, in whole blocks; 0 for others. */
  readonly climb = new Int32Array(MAX_STEPS);
}

const steps = new Steps();
const heights = new Heights();
const columns = new Int32Array(8);

/** Every step that a body over floor `y` can take. The answer lasts until the next call. */
export function stepsFrom(terrain: Terrain, x: number, y: number, z: number, body: Body): Steps {
  const from = terrain.columnAt(x, z);
  const own = body.isWalker && terrain.surface.ground[from] !== LAYERED ? -1 : terrain.spanBelow(from, y);
  const floats = own >= 0 && floatsIn(terrain, own, body);
  let open = 0;
  steps.count = 0;
  const isInside = ((x + 1) & 31) > 1 && ((z + 1) & 31) > 1;
  for (let way = 0; way < 8; way++)
    columns[way] = isInside ? from + WAY_X[way] + (WAY_Z[way] << 5) : terrain.columnAt(x + WAY_X[way], z + WAY_Z[way]);
  if (body.isPlain && stepsOnLevel(terrain, from, y)) return steps;
  for (let way = 0; way < 8; way += 2) {
    const before = steps.count;
    if (!floats) addStep(way, step(terrain, from, y, columns[way], body));
    for (let span = floats ? terrain.lowestSpan(columns[way]) : -1; span >= 0; span = terrain.spanAbove(span)) {
      if (canCross(terrain, from, own, columns[way], span, body)) addStep(way, terrain.spans.floor[span]);
    }
    if (steps.count > before) open |= 1 << way;
  }
  for (let way = 1; way < 8; way += 2) {
    if (((open >> (way - 1)) & (open >> ((way + 1) & 7)) & 1) === 0) continue;
    addStep(way, stepAcross(terrain, from, y, columns[way - 1], columns[(way + 1) & 7], columns[way], body));
  }
  for (let i = 0; body.flies && i < steps.count; i++) {
    let top = Math.max(y, steps.floor[i]);
    // A diagonal clears the columns on both sides.
    for (let side = 0; (steps.way[i] & 1) === 1 && side < i; side++) {
      const turn = (steps.way[side] - steps.way[i]) & 7;
      if (turn === 1 || turn === 7) top = Math.max(top, steps.floor[side]);
    }
    steps.climb[i] = 2 * top - y - steps.floor[i];
  }
  return steps;
}

/** The usual case, in which each neighbour is solid or as high as `from`. Returns false, and adds none, in any other. */
function stepsOnLevel({ surface: { ground } }: Terrain, from: number, y: number): boolean {
  let open = 0;
  let solid = 0;
  for (let way = 0; way < 8; way++) {
    open |= +(ground[columns[way]] === y) << way;
    solid |= +(ground[columns[way]] === NO_FLOOR) << way;
  }
  if (ground[from] !== y || (open | solid) !== 255) return false;
  open &= 0x55 | ((open << 1) & ((open >> 1) | (open << 7)));
  for (let way = 0; way < 8; way += 2) if ((open >> way) & 1) addStep(way, y);
  for (let way = 1; way < 8; way += 2) if ((open >> way) & 1) addStep(way, y);
  return true;
}

function addStep(way: number, floor: number): void {
  if (floor === NO_FLOOR) return;
  steps.way[steps.count] = way;
  steps.floor[steps.count] = floor;
  steps.climb[steps.count++] = 0;
}

function hasStoreys(terrain: Terrain, column: number, body: Body): boolean {
  let count = 0;
  for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span)) {
    if (heightsIn(terrain, span, body, heights)) count++;
  }
  return count > 1;
}
