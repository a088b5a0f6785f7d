/** Attackers spread round their target by each holding some of 32 bearings. Commit hands them out. */

export const BEARINGS = 32;
/** The least room that a creature takes up, across, in blocks. */
const MIN_WIDTH = 0.8;

// Turning by a fixed step takes only exact operations, where `Math.sin` would not.
const STEP_SINE = 0.19509032201612825;
const STEP_COSINE = 0.9807852804032304;

export const BEARING_X = new Float64Array(BEARINGS);
export const BEARING_Z = new Float64Array(BEARINGS).fill(1);
for (let i = 1; i < BEARINGS; i++) {
  BEARING_X[i] = BEARING_X[i - 1] * STEP_COSINE + BEARING_Z[i - 1] * STEP_SINE;
  BEARING_Z[i] = BEARING_Z[i - 1] * STEP_COSINE - BEARING_X[i - 1] * STEP_SINE;
}

/** Attack positions are at this share of an attacker's reach. */
export const RING_SHARE = 0.85;

/** The free run of bearings nearest to `bearing` that is wide enough, or else the widest there is. */
export function findAttackPosition(
  taken: number,
  bearing: number,
  radius: number,
  reach: number,
): [position: number, mask: number] {
  const turn = Math.max(MIN_WIDTH, radius * 2) / (2 * Math.PI * reach * RING_SHARE);
  for (let width = Math.min(BEARINGS / 2, Math.ceil(turn * BEARINGS)); width > 0 && taken !== -1; width >>= 1) {
    const run = (1 << width) - 1;
    for (let i = 0; i < BEARINGS; i++) {
      const position = (bearing + (i & 1 ? (i + 1) >> 1 : -(i >> 1))) & (BEARINGS - 1);
      const shift = (position - (width >> 1)) & (BEARINGS - 1);
      const mask = (run << shift) | (shift === 0 ? 0 : run >>> (BEARINGS - shift));
      if ((taken & mask) === 0) return [position, mask];
    }
  }
  return [bearing, 0];
}
