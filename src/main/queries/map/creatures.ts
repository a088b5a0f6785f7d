/** The creatures in view: each one if they are few enough, and otherwise their density. */
import { HALF_TURN } from '../../../shared/base/geometry.ts';
import { PAGE_BITS } from '../../../shared/tables/creatures/pages.ts';
import { STATE_NAMES } from '../../../shared/tables/creatures/states.ts';
import { targetPosition } from '../../state/actors.ts';
import type { Sim } from '../../state/sim.ts';
import { describeCreature } from '../creatures.ts';
import {
  type Arrays,
  clip,
  type FRAME_ARRAYS,
  type FrameHead,
  type FrameQuery,
  OTHER_FLOOR,
  STATES,
} from './protocol.ts';
import { isOnShow } from './tiles.ts';

export const MAX_DOTS = 10_000;
/** Density is estimated from no more than this many creatures. */
const MAX_SAMPLES = 100_000;
/** A few creatures are sought among no more than this many, which only a huge region or a hidden state comes near. */
const MAX_SCANNED = 2_000_000;
/** Along the longer side of the view. */
const MAX_CELLS = 192;
const MAX_AIMS = 500;

const STATE_INDEX = STATE_NAMES.map((name) => STATES.indexOf(name));

export interface MapCreatures extends Pick<FrameHead, 'origin' | 'grid' | 'templates'> {
  arrays: Arrays<typeof FRAME_ARRAYS>;
}

export function readCreatures(sim: Sim, query: FrameQuery): MapCreatures {
  const { pages } = sim.state;
  const { minX, minZ, maxX, maxZ } = query;
  const pageCount = pages.collect(Math.floor(minX), Math.floor(minZ), Math.floor(maxX), Math.floor(maxZ));
  const found = pages.found.subarray(0, pageCount);
  const candidates = found.reduce((sum, page) => sum + pages.table.count[page], 0);
  // An odd stride does not fall in step with creatures that were spawned in pairs.
  const stride = Math.ceil(candidates / MAX_SAMPLES) | 1;
  const sampled = slotsInView(sim, query, found, stride, MAX_SAMPLES);
  if (sampled.length * stride <= MAX_DOTS && candidates <= MAX_SCANNED) {
    const all = stride === 1 ? sampled : slotsInView(sim, query, found, 1, MAX_DOTS + 1);
    if (all.length <= MAX_DOTS) return dots(sim, query, all);
  }
  return density(sim, query, sampled, stride);
}

function slotsInView(sim: Sim, query: FrameQuery, pages: Int32Array, stride: number, most: number): Int32Array {
  const { minX, minZ, maxX, maxZ, hidden } = query;
  const { creatures } = sim.state;
  const { state } = creatures.hot;
  const { count } = sim.state.pages.table;
  const isShown = Uint8Array.from(STATE_INDEX, (index) => ~(hidden >> index) & 1);
  const slots = new Int32Array(Math.min(most, pages.length << PAGE_BITS));
  let length = 0;
  let skip = 0;
  for (let i = 0; i < pages.length && length < most; i++) {
    const end = (pages[i] << PAGE_BITS) + count[pages[i]];
    let slot = (pages[i] << PAGE_BITS) + skip;
    for (; slot < end && length < most; slot += stride) {
      if (isShown[state[slot]] === 0) continue;
      const { x, z } = creatures.position(slot);
      if (x >= minX && x <= maxX && z >= minZ && z <= maxZ) slots[length++] = slot;
    }
    skip = slot - end;
  }
  return slots.subarray(0, length);
}

function blankArrays(count: number, cells: number): MapCreatures['arrays'] {
  return {
    id: new Float64Array(count),
    x: new Float32Array(count),
    z: new Float32Array(count),
    aims: new Float32Array(0),
    density: new Float32Array(cells),
    yaw: new Int16Array(count),
    template: new Uint16Array(count),
    state: new Uint8Array(count),
    health: new Uint8Array(count),
  };
}

function dots(sim: Sim, { minX, minZ, cut }: FrameQuery, slots: Int32Array): MapCreatures {
  const { creatures } = sim.state;
  const arrays = blankArrays(slots.length, 0);
  const templates: MapCreatures['templates'] = {};
  const aims: number[] = [];
  const creature = creatures.at(0);
  slots.forEach((slot, i) => {
    const { id, template, at, yaw, state, health, maxHealth, target } = describeCreature(sim, creature.select(slot));
    arrays.id[i] = id;
    arrays.x[i] = at[0] - minX;
    arrays.z[i] = at[2] - minZ;
    arrays.yaw[i] = Math.round((yaw * HALF_TURN) / Math.PI);
    arrays.template[i] = creatures.hot.template[slot];
    arrays.state[i] = STATES.indexOf(state) + (isOnShow(sim, ...at, cut) ? 0 : OTHER_FLOOR);
    arrays.health[i] = Math.min(255, (255 * health) / maxHealth);
    templates[arrays.template[i]] ??= clip(template);
    if (target === null || aims.length >= MAX_AIMS * 4) return;
    const to = targetPosition(sim, creature.target);
    aims.push(arrays.x[i], arrays.z[i], to.x - minX, to.z - minZ);
  });
  return { origin: [minX, minZ], grid: null, templates, arrays: { ...arrays, aims: Float32Array.from(aims) } };
}

function density(sim: Sim, { minX, minZ, maxX, maxZ }: FrameQuery, slots: Int32Array, weight: number): MapCreatures {
  // Cells lie on a grid of the world's own, so that they do not shimmer as the view moves.
  let cell = 1;
  while (cell * MAX_CELLS < Math.max(maxX - minX, maxZ - minZ)) cell *= 2;
  const [left, top] = [Math.floor(minX / cell), Math.floor(minZ / cell)];
  const [columns, rows] = [Math.floor(maxX / cell) - left + 1, Math.floor(maxZ / cell) - top + 1];
  const arrays = blankArrays(0, columns * rows);
  for (const slot of slots) {
    const { x, z } = sim.state.creatures.position(slot);
    arrays.density[(Math.floor(z / cell) - top) * columns + Math.floor(x / cell) - left] += weight;
  }
  return { origin: [left * cell, top * cell], grid: { cell, columns, rows }, templates: {}, arrays };
}
