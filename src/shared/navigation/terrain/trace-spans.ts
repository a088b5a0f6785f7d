/** Straight lines for any body over any ground. `traceLine` answers sooner for a plain walker on open land. */
import { type Body, type Line, Stretch } from '../types.ts';
import { aim, crossing, gap, spanAcross, spanBeside } from './crossing.ts';
import { clampTo, floatsIn, Heights, heightsIn, isAvoided } from './heights.ts';
import type { Terrain } from './terrain.ts';
import { narrowToWidth } from './width.ts';

/** A flier takes a straight line over what is no higher than this above both its ends. Past that, a search decides. */
const MAX_CLIMB = 12;
/** A stretch that bends at an edge ends this far from it, so that it is plain which column the body is in. */
const EDGE_GAP = 1 / 1024;
/** How far along a line `nextStretch` looks, in blocks. */
const HORIZON = 32;

/** The spans that a line passes through, one at a time. */
class SpanWalk {
  column = 0;
  span = 0;
  /** The line's length along the ground, and the distances to the last edge: two at a corner, else the same. */
  length = 0.5;
  edge = 0.5;
  farEdge = 0.5;
  /** Two edges that are this near along the line are crossed as a corner. */
  clearance = 0.5;
  private x = 0;
  private z = 0;
  private endX = 0;
  private endZ = 0;
  private strideX = 0.5;
  private strideZ = 0.5;
  private crossX = 0.5;
  private crossZ = 0.5;

  /** Returns false if the line starts in rock. */
  begin(terrain: Terrain, line: Line, body: Body): boolean {
    const { fromX, fromZ } = line;
    const dx = line.toX - fromX;
    const dz = line.toZ - fromZ;
    this.x = Math.floor(fromX) | 0;
    this.z = Math.floor(fromZ) | 0;
    this.endX = Math.floor(line.toX) | 0;
    this.endZ = Math.floor(line.toZ) | 0;
    this.length = Math.sqrt(dx * dx + dz * dz);
    this.strideX = this.length / Math.abs(dx);
    this.strideZ = this.length / Math.abs(dz);
    this.crossX = (dx > 0 ? this.x + 1 - fromX : fromX - this.x) * this.strideX;
    this.crossZ = (dz > 0 ? this.z + 1 - fromZ : fromZ - this.z) * this.strideZ;
    this.column = terrain.columnAt(this.x, this.z);
    this.span = terrain.spanAt(this.column, line);
    aim.y = line.aimY === Infinity && !body.isWalker ? line.y : line.aimY;
    return this.span >= 0;
  }

  get isAtEnd(): boolean {
    return this.x === this.endX && this.z === this.endZ;
  }

  /** Returns false, and stays, if the next edge is barred. */
  next(terrain: Terrain, body: Body): boolean {
    const { x, z, endX, endZ, crossX, crossZ, column } = this;
    const diagonal = x !== endX && z !== endZ && Math.abs(crossX - crossZ) <= this.clearance;
    const alongX = z === endZ || (x !== endX && crossX < crossZ);
    const nextX = diagonal || alongX ? x + Math.sign(endX - x) : x;
    const nextZ = diagonal || !alongX ? z + Math.sign(endZ - z) : z;
    const to = terrain.columnAt(nextX, nextZ);
    this.edge = alongX ? crossX : crossZ;
    this.farEdge = diagonal ? Math.max(crossX, crossZ) : this.edge;
    const span = diagonal
      ? spanAcross(terrain, column, this.span, terrain.columnAt(nextX, z), terrain.columnAt(x, nextZ), to, body)
      : spanBeside(terrain, column, this.span, to, body);
    if (span < 0) return false;
    if (nextX !== x) this.crossX += this.strideX;
    if (nextZ !== z) this.crossZ += this.strideZ;
    this.x = nextX;
    this.z = nextZ;
    this.column = to;
    this.span = span;
    return true;
  }
}

const walk = new SpanWalk();
const heights = new Heights();

/** Puts the heights that the body may have in the span that the walk has come to in `heights`. */
function readHeights(terrain: Terrain, body: Body): void {
  heightsIn(terrain, walk.span, body, heights);
  if (body.width > 1 && !body.isWalker) narrowToWidth(terrain, walk.column, body, heights, aim);
}

export function traceSpans(terrain: Terrain, line: Line, body: Body): boolean {
  line.stepCount = -1;
  line.share = 0;
  walk.clearance = line.clearance;
  if (!walk.begin(terrain, line, body)) return false;
  const highest = body.flies ? Math.max(line.y, aim.y) + MAX_CLIMB : Infinity;
  let isClear = true;
  while (isClear && !walk.isAtEnd) {
    const { span, column } = walk;
    isClear = walk.next(terrain, body) && gap.low <= highest;
    if (isClear) continue;
    walk.span = span;
    walk.column = column;
  }
  readHeights(terrain, body);
  line.y = clampTo(heights, aim.y);
  // It began there. A plan, unlike a single tick's step, is worth making only if it leads off.
  if (line.clearance > 0 && isAvoided(terrain, walk.span, body)) return false;
  line.share = isClear ? 1 : walk.edge / walk.length;
  return isClear;
}

/** A place where a stretch may have to bend: the edge that limits its slope most, from below or from above. */
class Bend {
  slope = 0.5;
  distance = 0.5;
  y = 0.5;
}

const below = new Bend();
const above = new Bend();
const end = new Bend();

/**
 * The heights along a line are those of a string pulled tight through the gaps at its edges. This finds the first
 * straight piece of that string.
 */
export function nextStretch(terrain: Terrain, line: Line, body: Body): number {
  walk.clearance = EDGE_GAP * 4;
  if (!walk.begin(terrain, line, body)) return Stretch.barred;
  below.slope = -Infinity;
  above.slope = Infinity;
  while (!walk.isAtEnd) {
    const { span } = walk;
    if (!walk.next(terrain, body)) return Stretch.barred;
    keepAltitude(terrain, line, span, gap);
    if (crossing.isStep || !floatsIn(terrain, walk.span, body)) return approachStep(terrain, line, body);
    const distance = Math.max(walk.edge, EDGE_GAP * EDGE_GAP);
    const least = (gap.low - line.y) / distance;
    const most = (gap.high - line.y) / distance;
    if (most < below.slope) return endAt(line, below);
    if (least > above.slope) return endAt(line, above);
    // It must have risen before an edge, and may sink only after one. Under a ceiling it is the other way round.
    if (least >= below.slope) {
      below.slope = least;
      below.y = gap.low;
      below.distance = least > 0 ? walk.edge - EDGE_GAP : walk.farEdge + EDGE_GAP;
    }
    if (most <= above.slope) {
      above.slope = most;
      above.y = gap.high;
      above.distance = most < 0 ? walk.edge - EDGE_GAP : walk.farEdge + EDGE_GAP;
    }
    if (walk.edge < HORIZON) continue;
    end.distance = walk.farEdge + EDGE_GAP;
    end.y = clampTo(gap, line.y + ((aim.y - line.y) * walk.edge) / walk.length);
    return endAtNearest(line);
  }
  readHeights(terrain, body);
  keepAltitude(terrain, line, walk.span, heights);
  end.distance = walk.length;
  end.y = clampTo(heights, aim.y);
  return endAtNearest(line);
}

/** Narrows heights to the line's altitudes over this span and the walk's, as far as there is room. */
function keepAltitude({ spans }: Terrain, line: Line, span: number, room: Heights): void {
  const one = spans.floor[span] + spans.depth[span];
  const other = spans.floor[walk.span] + spans.depth[walk.span];
  room.low = clampTo(room, Math.max(one, other) + line.minAltitude);
  room.high = clampTo(room, Math.min(one, other) + line.maxAltitude);
}

/** It swims up to a bank, and takes the step from there. */
function approachStep(terrain: Terrain, line: Line, body: Body): number {
  end.y = clampTo(gap, line.y);
  end.distance = walk.edge - EDGE_GAP;
  if (end.distance > EDGE_GAP || end.y !== line.y) return endAtNearest(line);
  readHeights(terrain, body);
  end.y = clampTo(heights, end.y);
  end.distance = walk.farEdge + EDGE_GAP;
  endAt(line, end);
  return Stretch.step;
}

function endAtNearest(line: Line): number {
  const slope = (end.y - line.y) / Math.max(end.distance, EDGE_GAP * EDGE_GAP);
  return endAt(line, slope < below.slope ? below : slope > above.slope ? above : end);
}

function endAt(line: Line, { distance, y }: Bend): number {
  line.y = y;
  if (distance >= walk.length) return Stretch.straight;
  const share = Math.max(0, distance) / walk.length;
  line.toX = line.fromX + (line.toX - line.fromX) * share;
  line.toZ = line.fromZ + (line.toZ - line.fromZ) * share;
  return Stretch.straight;
}
