/** Legs as numbers: in memory and snapshots, and on their way from a job to the main thread. */
import type { Leg } from './leg.ts';

/** A leg fills one cache line. Each field's index is in units of its own size. */
export const LEG_WORDS = 16;
const FROM_X = 0;
const FROM_Z = 1;
const TO_X = 2;
const TO_Z = 3;
const RATE = 4;
const START_TICK = 5;
const FROM_Y = 12;
const END_Y = 13;
const STEPS = 14;
const YAW_AND_RISE = 15;
/** `midY` is kept as its height above `endY`, in these parts of a block. */
const RISE_PARTS = 256;

export class LegList {
  readonly words: Int32Array;
  private readonly f64: Float64Array;
  private readonly f32: Float32Array;

  constructor(words: Int32Array) {
    const { buffer, byteOffset, length } = words;
    this.words = words;
    this.f64 = new Float64Array(buffer, byteOffset, length / 2);
    this.f32 = new Float32Array(buffer, byteOffset, length);
  }

  read(slot: number, into: Leg): Leg {
    const { f64, f32, words } = this;
    const wide = slot << 3;
    const at = slot << 4;
    const steps = words[at + STEPS];
    into.fromX = f64[wide + FROM_X];
    into.fromZ = f64[wide + FROM_Z];
    into.toX = f64[wide + TO_X];
    into.toZ = f64[wide + TO_Z];
    into.rate = f64[wide + RATE];
    into.startTick = f64[wide + START_TICK];
    into.fromY = f32[at + FROM_Y];
    into.endY = f32[at + END_Y];
    into.midY = into.endY + (words[at + YAW_AND_RISE] >> 16) / RISE_PARTS;
    into.yaw = (words[at + YAW_AND_RISE] << 16) >> 16;
    into.ticks = steps & 255;
    into.firstStep = (steps >> 8) & 255;
    into.secondStep = steps >> 16;
    return into;
  }

  write(slot: number, leg: Leg): void {
    const { f64, f32, words } = this;
    const wide = slot << 3;
    const at = slot << 4;
    f64[wide + FROM_X] = leg.fromX;
    f64[wide + FROM_Z] = leg.fromZ;
    f64[wide + TO_X] = leg.toX;
    f64[wide + TO_Z] = leg.toZ;
    f64[wide + RATE] = leg.rate;
    f64[wide + START_TICK] = leg.startTick;
    f32[at + FROM_Y] = leg.fromY;
    f32[at + END_Y] = leg.endY;
    words[at + STEPS] = leg.ticks | (leg.firstStep << 8) | (leg.secondStep << 16);
    words[at + YAW_AND_RISE] = (leg.yaw & 0xffff) | (((leg.midY - leg.endY) * RISE_PARTS) << 16);
  }
}

/** How many numbers a leg takes on its way from a job to the main thread. */
export const PACKED_LEG = 11;

export function packLeg(leg: Leg, into: Float64Array, at: number): void {
  into[at] = leg.fromX;
  into[at + 1] = leg.fromY;
  into[at + 2] = leg.fromZ;
  into[at + 3] = leg.toX;
  into[at + 4] = leg.toZ;
  into[at + 5] = leg.rate;
  into[at + 6] = leg.startTick;
  into[at + 7] = leg.midY;
  into[at + 8] = leg.endY;
  into[at + 9] = leg.ticks | (leg.firstStep << 8) | (leg.secondStep << 16);
  into[at + 10] = leg.yaw;
}

export function unpackLeg(from: Float64Array, at: number, leg: Leg): Leg {
  const steps = from[at + 9] | 0;
  leg.fromX = from[at];
  leg.fromY = from[at + 1];
  leg.fromZ = from[at + 2];
  leg.toX = from[at + 3];
  leg.toZ = from[at + 4];
  leg.rate = from[at + 5];
  leg.startTick = from[at + 6];
  leg.midY = from[at + 7];
  leg.endY = from[at + 8];
  leg.ticks = steps & 255;
  leg.firstStep = (steps >> 8) & 255;
  leg.secondStep = steps >> 16;
  leg.yaw = from[at + 10] | 0;
  return leg;
}
