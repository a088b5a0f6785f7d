/**
 * The yardstick for `served`: about the least that it can cost to keep creatures on legs and tell players of them, on
 * one thread. Roamers rest and walk, checking each leg against a height map. Up to twelve chase each player, and choose
 * a new leg every seven ticks. A player is given 16 bytes for each leg begun within two cells of its own, and every
 * creature of a cell that comes into view. There are no path searches, sight, threat, rules or commit.
 */
import { timeCalls } from '../measure.js';
import { noise } from '../random.js';
import type { Result, Settings } from '../settings.ts';

const CELL_BITS = 4;
const CELLS_SEEN = 2;
const BORDER = 128;
const WALL = 255;
const [ROAM_PACE, CHASE_PACE, PLAYER_PACE] = [0.1, 0.25, 0.2];
const [ROAM_SPAN, NOTICE_RANGE, REACH] = [16, 14, 3];
const [CHASE_TICKS, ATTACK_TICKS, LOOK_TICKS, SIDE_TICKS] = [7, 45, 20, 80];
const MAX_CHASERS = 12;
const NONE = -1;
const MESSAGE_WORDS = 4;

// A creature fills one cache line. These are offsets into it: first the fractions, and then the whole numbers.
const STRIDE = 16;
const [FROM_X, FROM_Z, PACE_X, PACE_Z, DEN_X, DEN_Z] = [0, 1, 2, 3, 4, 5];
const [SETS_OFF, ARRIVES, PREY, STRIKES, FILED_IN, AFTER, BEFORE] = [6, 7, 8, 9, 10, 11, 12];

// At the top of the module, where the engine can treat each array as a constant.
const count = (JSON.parse(process.argv[2]) as Settings).creatures;
const playerCount = Math.ceil(count / 100);
const chunksWide = Math.ceil(Math.sqrt(count * 32) / 32) + (2 * BORDER) / 32;
const side = chunksWide * 32;
const cellsWide = side >> CELL_BITS;

const ground = new Uint16Array(side * side);
const floats = new Float32Array(new SharedArrayBuffer(count * STRIDE * 4));
const ints = new Int32Array(floats.buffer);
const dueTicks = new Int32Array(count);
const residents = new Int32Array(cellsWide ** 2).fill(NONE);
const [playerX, playerZ] = [new Float64Array(playerCount), new Float64Array(playerCount)];
const [toldX, toldZ] = [new Int32Array(playerCount), new Int32Array(playerCount)];
const chasers = new Uint8Array(playerCount);
/** This tick's new legs. Each is a message, and then a link to the one before it in the same cell. */
const news = new Int32Array(count * (MESSAGE_WORDS + 1));
const latestNews = new Int32Array(cellsWide ** 2);
const newsTicks = new Int32Array(cellsWide ** 2).fill(NONE);
const sent = new Int32Array(playerCount * 2048);
const totals = { tick: 0, newsEnd: 0, legs: 0, attacks: 0, words: 0 };

const cellOf = (x: number, z: number): number => (z >> CELL_BITS) * cellsWide + (x >> CELL_BITS);

function isWall(x: number, z: number): boolean {
  const chunk = (z >> 5) * chunksWide + (x >> 5);
  return ground[chunk * 1024 + (z & 31) * 32 + (x & 31)] === WALL;
}

function ticksWalked(base: number, tick: number): number {
  return Math.max(0, Math.min(tick, ints[base + ARRIVES]) - ints[base + SETS_OFF]);
}

function file(base: number, cell: number): void {
  const head = residents[cell];
  ints[base + FILED_IN] = cell;
  ints[base + BEFORE] = NONE;
  ints[base + AFTER] = head;
  if (head !== NONE) ints[head + BEFORE] = base;
  residents[cell] = base;
}

function unfile(base: number): void {
  const before = ints[base + BEFORE];
  const after = ints[base + AFTER];
  if (before === NONE) residents[ints[base + FILED_IN]] = after;
  else ints[before + AFTER] = after;
  if (after !== NONE) ints[after + BEFORE] = before;
}

const pair = (high: number, low: number): number => (high << 16) | (low & 0xffff);

function writeLeg(base: number, into: Int32Array, at: number): void {
  into[at] = base / STRIDE;
  into[at + 1] = pair(floats[base + FROM_X] * 256, floats[base + FROM_Z] * 256);
  into[at + 2] = pair(floats[base + PACE_X] * 4096, floats[base + PACE_Z] * 4096);
  into[at + 3] = pair(ints[base + SETS_OFF], ints[base + ARRIVES]);
}

function announce(base: number, cell: number, tick: number): void {
  if (ints[base + FILED_IN] !== cell) {
    unfile(base);
    file(base, cell);
  }
  const at = totals.newsEnd;
  writeLeg(base, news, at);
  news[at + MESSAGE_WORDS] = newsTicks[cell] === tick ? latestNews[cell] : NONE;
  latestNews[cell] = at;
  newsTicks[cell] = tick;
  totals.newsEnd += MESSAGE_WORDS + 1;
  totals.legs++;
}

function startLeg(creature: number, tick: number): void {
  const base = creature * STRIDE;
  const walked = ticksWalked(base, tick);
  const x = floats[base + FROM_X] + floats[base + PACE_X] * walked;
  const z = floats[base + FROM_Z] + floats[base + PACE_Z] * walked;
  const prey = ints[base + PREY];
  let towardsX = -x;
  let towardsZ = -z;
  if (prey === NONE) {
    towardsX += floats[base + DEN_X] + (noise(creature, tick, 1) - 0.5) * ROAM_SPAN;
    towardsZ += floats[base + DEN_Z] + (noise(creature, tick, 2) - 0.5) * ROAM_SPAN;
  } else {
    towardsX += playerX[prey] + (creature % 4) - 1.5;
    towardsZ += playerZ[prey] + ((creature >> 2) % 4) - 1.5;
  }
  const length = Math.sqrt(towardsX * towardsX + towardsZ * towardsZ) + 0.001;
  towardsX /= length;
  towardsZ /= length;
  let open = 0;
  while (open < length && !isWall((x + towardsX * open) | 0, (z + towardsZ * open) | 0)) open += 0.5;

  const pace = prey === NONE ? ROAM_PACE : CHASE_PACE;
  floats[base + FROM_X] = x;
  floats[base + FROM_Z] = z;
  floats[base + PACE_X] = towardsX * pace;
  floats[base + PACE_Z] = towardsZ * pace;
  if (prey === NONE) {
    const setsOff = tick + 40 + ((noise(creature, tick, 3) * 80) | 0);
    ints[base + SETS_OFF] = setsOff;
    dueTicks[creature] = ints[base + ARRIVES] = setsOff + ((Math.min(open, length) / pace) | 0);
  } else {
    // With no search to take it round a wall, a chaser goes through.
    ints[base + SETS_OFF] = tick;
    ints[base + ARRIVES] = tick + ((length / pace) | 0);
    dueTicks[creature] = tick + CHASE_TICKS;
    if (length < REACH && tick >= ints[base + STRIKES]) {
      ints[base + STRIKES] = tick + ATTACK_TICKS;
      totals.attacks++;
    }
  }
  announce(base, cellOf(x, z), tick);
}

function attract(player: number, tick: number): void {
  const middle = cellOf(playerX[player], playerZ[player]);
  for (let i = 0; i < 9; i++) {
    const cell = middle + (((i / 3) | 0) - 1) * cellsWide + (i % 3) - 1;
    for (let base = residents[cell]; base !== NONE; base = ints[base + AFTER]) {
      const walked = ticksWalked(base, tick);
      const offX = floats[base + FROM_X] + floats[base + PACE_X] * walked - playerX[player];
      const offZ = floats[base + FROM_Z] + floats[base + PACE_Z] * walked - playerZ[player];
      const isNear = offX * offX + offZ * offZ <= NOTICE_RANGE * NOTICE_RANGE;
      if (isNear && ints[base + PREY] === NONE && chasers[player] < MAX_CHASERS) {
        ints[base + PREY] = player;
        chasers[player]++;
        dueTicks[base / STRIDE] = tick + ((noise(base) * CHASE_TICKS) | 0);
      }
    }
  }
}

/** Writes a player's message from `start`, and returns where it ends. */
function serve(player: number, tick: number, start: number): number {
  const hereX = playerX[player] >> CELL_BITS;
  const hereZ = playerZ[player] >> CELL_BITS;
  const knownX = toldX[player];
  const knownZ = toldZ[player];
  let end = start;
  for (let row = hereZ - CELLS_SEEN; row <= hereZ + CELLS_SEEN; row++) {
    const isNewRow = Math.abs(row - knownZ) > CELLS_SEEN;
    for (let column = hereX - CELLS_SEEN; column <= hereX + CELLS_SEEN; column++) {
      const cell = row * cellsWide + column;
      if (isNewRow || Math.abs(column - knownX) > CELLS_SEEN) {
        for (let base = residents[cell]; base !== NONE; base = ints[base + AFTER]) {
          writeLeg(base, sent, end);
          end += MESSAGE_WORDS;
        }
      } else if (newsTicks[cell] === tick) {
        for (let item = latestNews[cell]; item !== NONE; item = news[item + MESSAGE_WORDS]) {
          for (let word = 0; word < MESSAGE_WORDS; word++) sent[end + word] = news[item + word];
          end += MESSAGE_WORDS;
        }
      }
    }
  }
  toldX[player] = hereX;
  toldZ[player] = hereZ;
  return end;
}

/** Each player walks round a square. */
function movePlayers(tick: number): void {
  for (let player = 0; player < playerCount; player++) {
    const edge = (((tick + player * 7) / SIDE_TICKS) | 0) % 4;
    (edge % 2 === 0 ? playerX : playerZ)[player] += edge < 2 ? PLAYER_PACE : -PLAYER_PACE;
    if ((tick + player) % LOOK_TICKS === 0) attract(player, tick);
  }
}

/** A batch at a time, so that the engine compiles this as a function and not in the middle of one long loop. */
function wakeBatch(first: number, tick: number): void {
  const end = Math.min(count, first + 4096);
  for (let creature = first; creature < end; creature++) if (dueTicks[creature] <= tick) startLeg(creature, tick);
}

export function step(): void {
  const tick = totals.tick++;
  totals.newsEnd = 0;
  movePlayers(tick);
  for (let first = 0; first < count; first += 4096) wakeBatch(first, tick);
  let end = 0;
  for (let player = 0; player < playerCount; player++) end = serve(player, tick, end);
  totals.words += end;
}

/** Random places, with neighbours next to each other in memory as they are in a world's regions. */
function spread(length: number, salt: number): { x: number; z: number }[] {
  const along = (i: number, axis: number): number => BORDER + noise(i, salt, axis) * (side - 2 * BORDER);
  const places = Array.from({ length }, (_, i) => ({ x: along(i, 0), z: along(i, 1) }));
  return places.sort((a, b) => (a.z >> 7) - (b.z >> 7) || (a.x >> 7) - (b.x >> 7));
}

export function populate(): void {
  for (let i = 0; i < ground.length; i += 4) ground.fill(noise(i, 4) < 0.05 ? WALL : 64, i, i + 4);
  for (const [creature, { x, z }] of spread(count, 5).entries()) {
    const base = creature * STRIDE;
    floats.set([x, z, 0, 0, x, z], base);
    ints[base + PREY] = NONE;
    dueTicks[creature] = noise(creature, 6) * 100;
    file(base, cellOf(x, z));
  }
  for (const [player, { x, z }] of spread(playerCount, 7).entries()) [playerX[player], playerZ[player]] = [x, z];
}

export async function measure({ brief }: Settings): Promise<Result & Record<string, number | string>> {
  const [warmUp, ticks] = brief ? [20, 20] : [300, 200];
  populate();
  for (let i = 0; i < warmUp; i++) step();
  totals.legs = totals.attacks = totals.words = 0;
  return {
    ...(await timeCalls(ticks, step)),
    creatures: count,
    threads: 0,
    inCombat: chasers.reduce((sum, some) => sum + some, 0) / count,
    attacks: totals.attacks,
    legsPerTick: totals.legs / ticks,
    feedBytes: (totals.words * 4 * 20) / ticks / playerCount,
  };
}
