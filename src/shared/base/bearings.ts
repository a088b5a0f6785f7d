/** Directions along the ground, evenly spaced, from +z towards +x. */
import { HALF_TURN, type Point, yawOf } from './geometry.ts';

export const BEARINGS = 32;

// Turning by a fixed step takes only exact operations, where `Math.sin` would not.
const BEARING_SINE = 0.19509032201612825;
const BEARING_COSINE = 0.9807852804032304;

export const BEARING_X = new Float64Array(BEARINGS);
export const BEARING_Z = new Float64Array(BEARINGS).fill(1);
for (let i = 1; i < BEARINGS; i++) {
  BEARING_X[i] = BEARING_X[i - 1] * BEARING_COSINE + BEARING_Z[i - 1] * BEARING_SINE;
  BEARING_Z[i] = BEARING_Z[i - 1] * BEARING_COSINE - BEARING_X[i - 1] * BEARING_SINE;
}

/** The nearest to a heading that is not zero. */
export const bearingOf = (heading: Point): number =>
  Math.round((yawOf(heading) * BEARINGS) / (2 * HALF_TURN)) & (BEARINGS - 1);

/** 0, 1, -1, 2, -2 and so on: to each side in turn. */
export const zigzag = (i: number): number => (i & 1 ? (i + 1) >> 1 : -(i >> 1));
