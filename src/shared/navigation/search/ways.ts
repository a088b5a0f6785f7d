/** Which of the eight ways a jump tries, where the ground is as good as a flat grid. */

const WAY_BY_SIGNS = Int8Array.of(5, 6, 7, 4, -1, 0, 3, 2, 1);

/** The way of the last step of a jump, which takes its diagonal steps first. */
export function lastWay(dx: number, dz: number): number {
  const signX = Math.abs(dx) < Math.abs(dz) ? 0 : Math.sign(dx);
  const signZ = Math.abs(dz) < Math.abs(dx) ? 0 : Math.sign(dz);
  return WAY_BY_SIGNS[signZ * 3 + signX + 4];
}

/** Sets of ways are bits. */
const bit = (way: number): number => 1 << (way & 7);

/** Of the ways to open neighbours, those that cut no corner. */
function allowed(open: number): number {
  let ways = open;
  for (let way = 1; way < 8; way += 2) if (!(open & bit(way - 1) && open & bit(way + 1))) ways &= ~bit(way);
  return ways;
}

function onward(open: number, way: number): number {
  if (way & 1) return (bit(way - 1) | bit(way) | bit(way + 1)) & allowed(open);
  let ways = bit(way);
  for (const turn of [-1, 1]) {
    if (!(open & bit(way + 3 * turn))) ways |= bit(way + turn) | bit(way + 2 * turn);
  }
  return ways & allowed(open);
}

/** By the set of open neighbours: the steps that can be taken. */
export const ALLOWED = Uint8Array.from({ length: 256 }, (_, open) => allowed(open));

/**
 * By `way * 256 + open`: the steps worth taking after arriving by that way. Any other neighbour is reached as soon from
 * the column before, so a straight run turns only where a wall beside it ends.
 */
export const ONWARD = Uint8Array.from({ length: 8 * 256 }, (_, i) => onward(i & 255, i >> 8));
