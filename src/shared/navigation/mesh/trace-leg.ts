/** A leg on a mesh goes evenly from one height to another, and ends before that takes it too far from the floor. */
import { Point } from '../../base/geometry.ts';
import { ARRIVED, type Leg, MAX_LEG_RISE } from '../../motion/leg.ts';
import { type Body, Line } from '../types.ts';
import { crossed, type Layer } from './layer.ts';

/** How far feet may be from the floor. */
const TOLERANCE = 0.2;
/** On a link, a tick's step may be between these shares of the creature's pace. */
const SHORTEST_STEP = 0.5;
const LONGEST_STEP = 1.25;

const at = new Point();
const target = new Point();
const line = new Line(0);

/** The slopes, in blocks a tick, that keep a leg near every floor that it has met so far. */
const fit = { least: 0.5, most: 0.5, firstY: 0.5 };

export function traceLeg(layer: Layer, leg: Leg, body: Body, most: number): number {
  at.x = line.fromX = leg.fromX;
  at.y = leg.fromY;
  at.z = line.fromZ = leg.fromZ;
  target.x = leg.toX;
  target.z = leg.toZ;
  const link = layer.links.passing(at, target);
  if (link >= 0 && (layer.links.isOpen(link) || layer.linkHolding(at) >= 0)) return followLink(layer, link, leg, most);
  const start = layer.holding(at);
  if (start < 0) return 0;
  moveTo(leg, most);
  line.toX = at.x;
  line.toZ = at.z;
  layer.walk(start, line, body);
  // In ticks; the last may be a short one.
  const whole = Math.min(most, 1 / leg.rate);
  const ticks = line.share === 1 ? most : Math.max(0, Math.ceil(line.share * whole - 1e-6) - 1) | 0;
  if (isLevel(layer, leg)) return ticks;
  let lasts = 0;
  for (let tick = 1, i = 0; tick <= ticks; tick++) {
    while (i < crossed.count - 1 && crossed.shares[i] * whole < Math.min(tick, whole)) i++;
    moveTo(leg, tick);
    layer.toFloor(crossed.polygons[i], at);
    if (canEnd(leg, tick)) lasts = tick;
    if (!canPass(leg, tick)) break;
  }
  return lasts;
}

function isLevel({ columns: { low, high } }: Layer, { fromY }: Leg): boolean {
  for (let i = 0; i < crossed.count; i++)
    if (low[crossed.polygons[i]] !== fromY || high[crossed.polygons[i]] !== fromY) return false;
  return true;
}

/** As `positionAfter` has it, to the last bit. */
function moveTo({ fromX, fromZ, toX, toZ, rate }: Leg, ticks: number): void {
  const share = ticks * rate;
  at.x = share >= ARRIVED ? toX : fromX + (toX - fromX) * share;
  at.z = share >= ARRIVED ? toZ : fromZ + (toZ - fromZ) * share;
}

/** Makes the leg end at `at`, on this tick, if it may. It always may on the first. */
function canEnd(leg: Leg, tick: number): boolean {
  if (tick === 1) {
    fit.least = -Infinity;
    fit.most = Infinity;
    fit.firstY = at.y;
  }
  const slope = (at.y - leg.fromY) / tick;
  if (slope < fit.least || slope > fit.most || Math.abs(at.y - fit.firstY) > MAX_LEG_RISE - TOLERANCE) return false;
  leg.midY = leg.endY = at.y;
  return true;
}

function canPass(leg: Leg, tick: number): boolean {
  fit.least = Math.max(fit.least, (at.y - TOLERANCE - leg.fromY) / tick);
  fit.most = Math.min(fit.most, (at.y + TOLERANCE - leg.fromY) / tick);
  return fit.least <= fit.most;
}

/** Slows the leg where the link is steep, so that a climb takes as long as a walk of that length. */
function followLink(layer: Layer, link: number, leg: Leg, most: number): number {
  const end = layer.links.endAt(link, target);
  const dx = leg.toX - leg.fromX;
  const dz = leg.toZ - leg.fromZ;
  const length = Math.sqrt(dx * dx + dz * dz);
  // The last step of a way is cut short, and says nothing of its pace.
  const pace = leg.rate === 1 ? Math.max(length, TOLERANCE) : leg.rate * length;
  for (let tries = 0; tries < 24; tries++) {
    moveAlong(layer, end, leg, 1);
    if (Math.abs(at.y - leg.fromY) <= pace) break;
    leg.rate *= 0.75;
  }
  let lasts = 0;
  for (let tick = 1, y = leg.fromY; tick <= most; tick++, y = at.y) {
    moveAlong(layer, end, leg, tick);
    const step = Math.max(Math.abs(at.y - y), leg.rate * length) / pace;
    if (tick > 1 && (step < SHORTEST_STEP || step > LONGEST_STEP)) break;
    if (canEnd(leg, tick)) lasts = tick;
    if (!canPass(leg, tick)) break;
  }
  return lasts;
}

function moveAlong(layer: Layer, end: number, leg: Leg, tick: number): void {
  moveTo(leg, tick);
  if (tick * leg.rate >= ARRIVED) layer.toFloor(layer.links.polygons[end], at);
  else at.y = layer.links.heightAt(end >> 1, at);
}
