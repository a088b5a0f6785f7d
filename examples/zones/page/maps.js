/** The two zones' ground. The server makes terrain of it, and the page draws it and walks on it. */
export const SIZE = 64;

const near = (x, z, cx, cz) => Math.hypot(x + 0.5 - cx, z + 0.5 - cz);

/** The same number from 0 to 1 for a tile, on every machine. */
export function speckle(x, z) {
  let bits = Math.imul(x + 101, 0x27d4eb2d) ^ Math.imul(z + 57, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

function meadowTile(x, z) {
  const fromEdge = Math.min(x, z, SIZE - 1 - x, SIZE - 1 - z);
  if (fromEdge < 2) return 'tree';
  if (near(x, z, 20, 32) < 4 || near(x, z, 40, 32) < 3 || (x >= 20 && x < 40 && (z === 31 || z === 32))) return 'path';
  if (near(x, z, 27, 42) < 4.5 || near(x, z, 32, 45) < 4) return 'water';
  const isClearing = LAIRS.meadow.some(([cx, cz]) => near(x, z, cx, cz) < 3);
  return !isClearing && speckle(x, z) < (fromEdge < 5 ? 0.35 : 0.035) ? 'tree' : 'grass';
}

const HALLS = [
  [8, 27, 19, 37],
  [19, 30, 46, 34],
  [24, 16, 38, 27],
  [29, 27, 33, 38],
  [24, 38, 38, 48],
  [43, 23, 59, 41],
];

function barrowTile(x, z) {
  const isPillar = (x === 47 || x === 54) && (z === 27 || z === 36);
  return !isPillar && HALLS.some(([x0, z0, x1, z1]) => x >= x0 && x < x1 && z >= z0 && z < z1) ? 'flag' : 'wall';
}

export const LAIRS = {
  meadow: [
    [26, 25],
    [14, 41],
    [36, 22],
    [47, 44],
    [50, 16],
  ],
  barrow: [
    [31, 21],
    [31, 43],
    [52, 32],
  ],
};

export const MAPS = {
  meadow: {
    title: 'Hare Meadow',
    tileAt: meadowTile,
    entrance: [20, 64, 32],
    gate: { at: [40, 32], to: 'barrow', arriveAt: [15, 64, 32] },
  },
  barrow: {
    title: 'The Barrow',
    tileAt: barrowTile,
    entrance: [15, 64, 32],
    gate: { at: [10.5, 32], to: 'meadow', arriveAt: [36, 64, 32] },
  },
};

export const GATE_RADIUS = 1.3;

export function isSolid({ tileAt }, x, z) {
  return x < 0 || z < 0 || x >= SIZE || z >= SIZE || ['tree', 'wall', 'water'].includes(tileAt(x, z));
}
