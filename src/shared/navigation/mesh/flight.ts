/**
 * A flier's way along a line that is straight along the ground. It goes directly if it can; else over or under what is
 * in the way, at one height; else along the floor, as a walker would. Each call looks afresh from where it has got to.
 */
import { Point } from '../../base/geometry.ts';
import { Leg } from '../../motion/leg.ts';
import { type Body, Line, Stretch } from '../types.ts';
import { findRoom, isOpenAir, keepInRoom, room } from './air.ts';
import type { Layer } from './layer.ts';
import { traceLeg } from './trace-leg.ts';

/** The heights at which it tries to cross, above the higher end. Past the last, a search decides. */
const LIFTS = [0, 1, 2, 3, 4.5, 6, 9, 12];
/** A stretch is no longer than this where the next may find a better height. */
const SHORT_STRETCH = 4;
/** Along the floor, it looks at the height this often. */
const FLOOR_STEP = 0.25;
/** Feet this near to the floor are on it. */
const LANDED = 0.25;

const from = new Point();
const end = new Point();
/** Where the first straight part of the way ends. */
const next = new Point();
const over = new Point();
const walked = new Line(0);
const leg = new Leg();

export function traceFlight(layer: Layer, line: Line, body: Body): boolean {
  const hasEnd = findEnd(layer, line, body);
  if (hasEnd && findWay(layer, body)) {
    line.share = 1;
    line.y = end.y;
    return true;
  }
  // It can still go part of the way, at the height that it has.
  end.y = from.y;
  line.share = isOpenAir(layer.triangles, from, end, body) ? 0 : layer.triangles.share;
  return false;
}

export function nextFlight(layer: Layer, line: Line, body: Body): number {
  if (!findEnd(layer, line, body)) end.y = from.y;
  else if (keepsAltitude(layer, line, body)) return endAtNext(line);
  if (findWay(layer, body)) return endAtNext(line);
  if (end.x !== from.x || end.z !== from.z) return Stretch.barred;
  // This is as near as it gets to that height.
  moveAlong(next, 0);
  return endAtNext(line);
}

function endAtNext(line: Line): number {
  line.toX = next.x;
  line.y = next.y;
  line.toZ = next.z;
  return Stretch.straight;
}

/** Sets `from`, and `end` at the height nearest to the line's aim that there is room for. */
function findEnd({ triangles }: Layer, line: Line, body: Body): boolean {
  from.x = line.fromX;
  from.y = line.y;
  from.z = line.fromZ;
  end.x = line.toX;
  end.z = line.toZ;
  end.y = line.aimY === Infinity ? line.y : line.aimY;
  if (!findRoom(triangles, end, body)) {
    // The aim may be under a hill.
    over.x = end.x;
    over.y = Math.max(end.y, from.y) + LIFTS[LIFTS.length - 1];
    over.z = end.z;
    if (!findRoom(triangles, over, body)) return false;
  }
  keepInRoom(end);
  return true;
}

/** Puts a place this far along the line, at the height that it starts at. */
function moveAlong(at: Point, blocks: number): void {
  const dx = end.x - from.x;
  const dz = end.z - from.z;
  const share = blocks / Math.sqrt(dx * dx + dz * dz);
  const isShort = share < 0.75;
  at.x = isShort ? from.x + dx * share : end.x;
  at.y = from.y;
  at.z = isShort ? from.z + dz * share : end.z;
}

/** Whether a short stretch to a height within the line's altitudes leaves a direct way on. */
function keepsAltitude({ triangles }: Layer, line: Line, body: Body): boolean {
  if (line.minAltitude === -Infinity && line.maxAltitude === Infinity) return false;
  over.x = end.x;
  over.y = end.y;
  over.z = end.z;
  keepAltitude(line, over);
  moveAlong(next, SHORT_STRETCH);
  const isLast = next.x === end.x && next.z === end.z;
  if (isLast) next.y = over.y;
  else if (findRoom(triangles, next, body)) keepAltitude(line, next);
  if (isOpenAir(triangles, from, next, body) && (isLast || isOpenAir(triangles, next, over, body))) return true;
  // With something in the way, it still makes for that height.
  if (isOpenAir(triangles, end, over, body)) end.y = over.y;
  return false;
}

function keepAltitude({ minAltitude, maxAltitude }: Line, at: Point): void {
  at.y = Math.max(room.floor + minAltitude, Math.min(room.floor + maxAltitude, at.y));
  keepInRoom(at);
}

function findWay(layer: Layer, body: Body): boolean {
  next.x = end.x;
  next.y = end.y;
  next.z = end.z;
  if (isOpenAir(layer.triangles, from, end, body)) return true;
  if (end.x === from.x && end.z === from.z) return false;
  over.y = from.y;
  if (crossesLevel(layer, body)) return true;
  for (let i = 0; i < LIFTS.length; i++) {
    over.y = Math.fround(Math.max(from.y, end.y) + LIFTS[i]);
    if (over.y !== from.y && crossesLevel(layer, body)) return true;
  }
  return followsFloor(layer, body);
}

/** Whether it can go straight up to the height of `over`, across, and straight down. */
function crossesLevel({ triangles }: Layer, body: Body): boolean {
  over.x = end.x;
  over.z = end.z;
  next.x = from.x;
  next.y = over.y;
  next.z = from.z;
  if (!isOpenAir(triangles, next, over, body) || !isOpenAir(triangles, over, end, body)) return false;
  if (over.y !== from.y && !isOpenAir(triangles, from, next, body)) return false;
  moveAlong(next, SHORT_STRETCH);
  next.y = over.y;
  if (over.y === from.y || isOpenAir(triangles, from, next, body)) return true;
  next.x = from.x;
  next.z = from.z;
  return true;
}

/** The polygon that a flier is over, or -1. It puts the place below it in `into`. */
export function polygonBelow(layer: Layer, at: Point, body: Body, into: Point): number {
  if (!findRoom(layer.triangles, at, body)) return -1;
  into.x = at.x;
  into.y = room.floor;
  into.z = at.z;
  return layer.under(into);
}

function followsFloor(layer: Layer, body: Body): boolean {
  const start = polygonBelow(layer, from, body, next);
  const last = polygonBelow(layer, end, body, over);
  if (start < 0 || last < 0) return false;
  walked.fromX = from.x;
  walked.fromZ = from.z;
  walked.toX = end.x;
  walked.toZ = end.z;
  const reached = layer.walk(start, walked, body);
  if (walked.share < 1 || layer.gapTo(reached, over) > LANDED) return false;
  next.y = Math.fround(next.y);
  if (from.y - next.y > LANDED) return true;
  const dx = end.x - from.x;
  const dz = end.z - from.z;
  const steps = Math.ceil(Math.sqrt(dx * dx + dz * dz) / FLOOR_STEP);
  leg.stand(from, 0);
  leg.toX = end.x;
  leg.toZ = end.z;
  leg.rate = 1 / steps;
  leg.ticks = traceLeg(layer, leg, body, Math.min(steps, SHORT_STRETCH / FLOOR_STEP) | 0);
  leg.positionAfter(leg.ticks, next);
  return leg.ticks > 0;
}
