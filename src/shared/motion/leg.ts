import type { Point } from '../base/geometry.ts';

/** After its first tick a leg is at most this long, and a walker's rises or falls at most `MAX_LEG_RISE`. */
export const MAX_LEG_LENGTH = 12;
export const MAX_LEG_RISE = 2;
export const MAX_LEG_TICKS = 255;
/** So a creature is always within this of its leg's midpoint along the ground, which is where searches file it. */
export const LEG_REACH = MAX_LEG_LENGTH / 2;

/** A share of a line this near to 1 is its end, whatever rounding has done. */
export const ARRIVED = 1 - 1e-7;

/**
 * A stretch of straight movement at one speed. A position is worked out from it when someone asks, so a creature costs
 * nothing while it walks. One that stands has a leg of no ticks.
 */
export class Leg {
  // Starting as fractions spares the engine a change of representation later.
  fromX = 0.5;
  fromY = 0.5;
  fromZ = 0.5;
  /** Where the line ends. The leg may end sooner. */
  toX = 0.5;
  toZ = 0.5;
  /** The share of the line that each tick covers. */
  rate = 0.5;
  /** It is at `from` when this tick ends, and moves for `ticks` more. */
  startTick = 0.5;
  ticks = 0;
  /**
   * A walker changes floor at once: to `midY` after `firstStep` ticks, and to `endY` after `secondStep`. With no
   * first step, the height goes evenly to `endY`.
   */
  firstStep = 0;
  secondStep = 0;
  midY = 0.5;
  endY = 0.5;
  yaw = 0;

  get endTick(): number {
    return this.startTick + this.ticks;
  }

  stand(at: Point, tick: number): void {
    this.fromX = this.toX = at.x;
    this.fromY = this.midY = this.endY = at.y;
    this.fromZ = this.toZ = at.z;
    this.startTick = tick;
    this.rate = this.ticks = this.firstStep = this.secondStep = 0;
  }

  /** Where it is when that tick ends. */
  positionAt(tick: number, into: Point): Point {
    return this.positionAfter(Math.max(0, Math.min(tick - this.startTick, this.ticks)) | 0, into);
  }

  positionAfter(ticks: number, into: Point): Point {
    const share = ticks * this.rate;
    into.x = share >= ARRIVED ? this.toX : this.fromX + (this.toX - this.fromX) * share;
    into.z = share >= ARRIVED ? this.toZ : this.fromZ + (this.toZ - this.fromZ) * share;
    // A height is rounded as a stored leg's are, so that stopping there does not change it.
    if (this.firstStep === 0)
      into.y = ticks === 0 ? this.fromY : Math.fround(this.fromY + ((this.endY - this.fromY) * ticks) / this.ticks);
    else into.y = ticks < this.firstStep ? this.fromY : ticks < this.secondStep ? this.midY : this.endY;
    return into;
  }

  /** Along the ground, in blocks a tick, on the tick after this one. */
  velocityAfter(tick: number, into: Point): Point {
    const rate = tick < this.startTick + this.ticks ? this.rate : 0;
    into.x = (this.toX - this.fromX) * rate;
    into.z = (this.toZ - this.fromZ) * rate;
    return into;
  }

  /** The middle of what is left after its first tick, which has passed by the time that anyone looks. */
  midpoint(into: Point): Point {
    const share = (this.rate * (Math.min(1, this.ticks) + this.ticks)) / 2;
    const { y } = this.positionAfter(Math.min(1, this.ticks), into);
    if (this.ticks <= 1) return into;
    into.x = this.fromX + (this.toX - this.fromX) * Math.min(1, share);
    into.z = this.fromZ + (this.toZ - this.fromZ) * Math.min(1, share);
    into.y = y;
    return into;
  }
}
