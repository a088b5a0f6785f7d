/** A number from 0 up to 1 that depends only on its arguments, so that every run does the same work. */
export function noise(a, b = 0, c = 0) {
  let h = Math.imul(a, 0x27d4eb2f) ^ Math.imul(b + 0x165667b1, 0x9e3779b1) ^ Math.imul(c + 0x3c6ef372, 0x7feb352d);
  h = Math.imul(h ^ (h >>> 16), 0x21f0aaad);
  h = Math.imul(h ^ (h >>> 15), 0x735a2d97);
  return ((h ^ (h >>> 15)) >>> 2) / 0x4000_0000;
}
