/** The creatures in view: each one if they are few enough, and otherwise their density. */
import { Point } from '../../../shared/base/geometry.ts';
import { Leg } from '../../../shared/motion/leg.ts';
import { healthOf } from '../../../shared/tables/creatures/health.ts';
import { liveTargetOf, targetPosition } from '../../state/actors.ts';
import type { Sim } from '../../state/sim.ts';
import { effectsOf } from '../../systems/creatures/effect-lists.ts';
import { Census, STATE_INDEX } from './census.ts';
import { effectMarks } from './effects.ts';
import { floorsOf } from './floors.ts';
import { type Arrays, clip, type FRAME_ARRAYS, type FrameHead, type FrameQuery, MAX_DETAILED } from './protocol.ts';

export const MAX_DOTS = 10_000;
/** The density takes in whole squares at the view's edge, so it may count this many times too many. */
const OVERCOUNT = 2;
const MAX_AIMS = 500;

export interface MapCreatures extends Pick<FrameHead, 'origin' | 'grid' | 'templates'> {
  arrays: Arrays<typeof FRAME_ARRAYS>;
}

export function readCreatures(sim: Sim, query: FrameQuery): MapCreatures {
  const census = new Census(sim, query);
  const { left, top, columns, rows } = census;
  const { density, total } = census.density();
  const isClose = Math.min(columns, rows) <= 4;
  const slots = isClose || total <= MAX_DOTS * OVERCOUNT ? census.slots(MAX_DOTS) : null;
  if (slots) return dots(sim, query, slots);
  const cell = 1 << census.squareBits;
  const arrays = { ...blankArrays(0), density };
  return { origin: [left * cell, top * cell], grid: { cell, columns, rows }, templates: {}, arrays };
}

function blankArrays(count: number): MapCreatures['arrays'] {
  const detailed = count > MAX_DETAILED ? 0 : count;
  return {
    id: new Float64Array(count),
    x: new Float32Array(count),
    z: new Float32Array(count),
    legX: new Float32Array(detailed),
    legZ: new Float32Array(detailed),
    aims: new Float32Array(0),
    density: new Float32Array(0),
    yaw: new Int16Array(detailed),
    template: new Uint16Array(count),
    state: new Uint8Array(count),
    marks: new Uint8Array(count),
    health: new Uint8Array(detailed),
  };
}

function dots(sim: Sim, { minX, minZ, cut }: FrameQuery, slots: Int32Array): MapCreatures {
  const { creatures } = sim.state;
  const { motion, hot } = creatures;
  const arrays = blankArrays(slots.length);
  const templates: MapCreatures['templates'] = {};
  const floors = floorsOf(sim);
  const aims: number[] = [];
  const [creature, leg, at, end] = [creatures.at(0), new Leg(), new Point(), new Point()];
  for (let i = 0; i < slots.length; i++) {
    const slot = slots[i];
    const template = sim.content.templates[hot.template[slot]];
    motion.legOf(slot, leg).positionAt(motion.tick, at);
    arrays.id[i] = creature.select(slot).id;
    arrays.x[i] = at.x - minX;
    arrays.z[i] = at.z - minZ;
    arrays.template[i] = hot.template[slot];
    arrays.state[i] = STATE_INDEX[hot.state[slot]];
    arrays.marks[i] = floors.footingAt(at, cut);
    templates[hot.template[slot]] ??= clip(template.name);
    if (creature.target !== 0 && aims.length < MAX_AIMS * 4 && liveTargetOf(sim, creature) !== null) {
      const to = targetPosition(sim, creature.target);
      aims.push(arrays.x[i], arrays.z[i], to.x - minX, to.z - minZ);
    }
    if (slots.length > MAX_DETAILED) continue;
    leg.positionAfter(leg.ticks, end);
    arrays.legX[i] = end.x - at.x;
    arrays.legZ[i] = end.z - at.z;
    arrays.yaw[i] = leg.yaw;
    arrays.health[i] = Math.min(255, (255 * healthOf(sim, creature)) / template.health);
    arrays.marks[i] |= effectMarks(effectsOf(sim, creature));
  }
  return { origin: [minX, minZ], grid: null, templates, arrays: { ...arrays, aims: Float32Array.from(aims) } };
}
