/**
 * The yardstick: about the least that a roaming creature can cost. One thread, flat arrays, a height map, waiting and
 * walking, and a look for players on one tick in sixteen. It has no walls, paths, fights, rules or commit.
 */
import { timeCalls } from '../measure.js';
import { noise } from '../random.js';

const REGION_BITS = 7;
const CELL_BITS = 4;
const SIGHT = 10;
const PACE = 0.1;

const shared = (Type, length) => new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));

// At the top of the module, where the engine can treat each array as a constant.
const count = JSON.parse(process.argv[2]).creatures;
const chunksWide = Math.ceil(Math.sqrt(count * 32) / 32) + 2;
const width = chunksWide * 32;
const cellsWide = width >> CELL_BITS;
const somewhere = (i, salt) => [0, 1].map((axis) => 32 + noise(i, salt, axis) * (width - 64));
const heights = shared(Uint16Array, width * width).map((_, i) => 64 + noise(i >> 6) * 4);

const [xs, zs] = [shared(Float64Array, count), shared(Float64Array, count)];
const [ys, paceX, paceZ, homeX, homeZ, seenX, seenZ] = Array.from({ length: 7 }, () => shared(Float32Array, count));
const [dueTicks, keys] = [shared(Int32Array, count), shared(Int32Array, count)];
const isWalking = shared(Uint8Array, count);
const regionOf = ([x, z]) => (z >> REGION_BITS) * width + (x >> REGION_BITS);
const homes = Array.from({ length: count }, (_, i) => somewhere(i, 1)).sort((a, b) => regionOf(a) - regionOf(b));
for (const [i, [x, z]] of homes.splice(0).entries()) {
  [xs[i], zs[i], homeX[i], homeZ[i]] = [x, z, x, z];
  dueTicks[i] = noise(i, 2) * 100;
  keys[i] = noise(i, 3) * 0x100_0000;
}

const players = Math.ceil(count / 100);
const [playerX, playerZ] = [shared(Float32Array, players), shared(Float32Array, players)];
const [cellHeads, links] = [shared(Int32Array, cellsWide * cellsWide), shared(Int32Array, players)];
for (let p = 0; p < players; p++) {
  [playerX[p], playerZ[p]] = somewhere(p, 4);
  const cell = (playerZ[p] >> CELL_BITS) * cellsWide + (playerX[p] >> CELL_BITS);
  links[p] = cellHeads[cell];
  cellHeads[cell] = p + 1;
}

let tick = 0;
let sightings = 0;
let moving = 0;

function look(x, z) {
  let seen = 0;
  for (let row = (z - SIGHT) >> CELL_BITS; row <= (z + SIGHT) >> CELL_BITS; row++) {
    for (let cell = (x - SIGHT) >> CELL_BITS; cell <= (x + SIGHT) >> CELL_BITS; cell++) {
      for (let link = cellHeads[row * cellsWide + cell]; link !== 0; link = links[link - 1]) {
        const dx = playerX[link - 1] - x;
        const dz = playerZ[link - 1] - z;
        if (dx * dx + dz * dz < SIGHT * SIGHT) seen++;
      }
    }
  }
  sightings += seen;
}

function decide(i, now) {
  if (isWalking[i] === 1) {
    isWalking[i] = 0;
    dueTicks[i] = now + 40 + noise(keys[i], now) * 80;
    return;
  }
  const dx = homeX[i] - 8 + noise(keys[i], now, 1) * 16 - xs[i];
  const dz = homeZ[i] - 8 + noise(keys[i], now, 2) * 16 - zs[i];
  const steps = (Math.sqrt(dx * dx + dz * dz) + 0.001) / PACE;
  paceX[i] = dx / steps;
  paceZ[i] = dz / steps;
  isWalking[i] = 1;
  dueTicks[i] = now + 1 + steps;
}

function sweep(first, end, now) {
  let walked = 0;
  for (let i = first; i < end; i++) {
    if (dueTicks[i] <= now) decide(i, now);
    if (((keys[i] ^ now) & 15) === 0) look(xs[i], zs[i]);
    if (isWalking[i] === 0) continue;
    const x = xs[i] + paceX[i];
    const z = zs[i] + paceZ[i];
    if ((x | 0) !== (xs[i] | 0) || (z | 0) !== (zs[i] | 0)) {
      ys[i] = heights[(((z >> 5) * chunksWide + (x >> 5)) << 10) | ((z & 31) << 5) | (x & 31)];
    }
    seenX[i] = xs[i] = x;
    seenZ[i] = zs[i] = z;
    walked++;
  }
  return walked;
}

export function step() {
  moving = 0;
  for (let first = 0; first < count; first += 256) moving += sweep(first, Math.min(count, first + 256), tick);
  tick++;
}

export async function measure({ brief }) {
  for (let i = 0; i < (brief ? 5 : 200); i++) step();
  return {
    ...(await timeCalls(brief ? 20 : 600, step)),
    creatures: count,
    threads: 0,
    moving: moving / count,
    sightings,
  };
}
