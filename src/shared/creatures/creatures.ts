import type { Located } from '../geometry.ts';
import type { Memory, Table } from '../memory.ts';
import { NumberMap } from '../number-map.ts';
import { Errand, RouteEnd, Search, Travel } from './codes.ts';
import { type Creature, cursorOver, RECORD_WORDS, type RecordViews } from './record.ts';

/** What others may see of a creature's movement. Think reads one frame and writes the other. */
const FRAME = { x: Float64Array, z: Float64Array, y: Int16Array, yaw: Int16Array };

/** What every tick reads of every creature. Its own job writes the first three; commit writes any. */
const HOT = {
  stepX: Float64Array,
  stepZ: Float64Array,
  wakeTick: Float64Array,
  template: Uint16Array,
  state: Uint8Array,
  /** The tick of each second on which it looks around. */
  watchPhase: Uint8Array,
  traits: Uint8Array,
};

export const FRAME_COLUMNS = Object.keys(FRAME) as (keyof typeof FRAME)[];
export const HOT_COLUMNS = Object.keys(HOT) as (keyof typeof HOT)[];

export type Frame = Table<typeof FRAME>;

const CURRENT_FRAME = 0;

/** Every creature, by slot. A slot is only where it is stored, and may change in any commit. */
export class Creatures {
  readonly hot: Table<typeof HOT>;
  readonly records: Table<{ words: Int32ArrayConstructor }>;
  /** Spell cooldowns and script memory, for the creatures that have any. */
  readonly extras: Table<{ values: Float64ArrayConstructor }>;
  /**
   * A bit for each slot that may have a step to take, or whose two frames may differ. The rest need no stepping. A bit
   * that is set for nothing costs one wasted step, and changes no result.
   */
  readonly stirring: Table<{ bits: Int32ArrayConstructor }>;
  readonly slotById: NumberMap;
  /** The frame that intake left, and the one that think is writing. */
  now: Frame;
  next: Frame;
  /** The `watchPhase` column, four slots to a word. */
  watchPhaseWords: Int32Array = new Int32Array(0);
  private readonly frames: [Frame, Frame];
  readonly views: RecordViews & { i64: BigInt64Array };

  constructor(memory: Memory, maxSlots: number, maxCreatures: number) {
    this.frames = [memory.table('frame0', FRAME, maxSlots), memory.table('frame1', FRAME, maxSlots)];
    [this.now, this.next] = this.frames;
    this.hot = memory.table('hot', HOT, maxSlots);
    this.records = memory.table('records', { words: Int32Array }, maxSlots * RECORD_WORDS);
    this.extras = memory.table('extras', { values: Float64Array }, Infinity);
    this.stirring = memory.table('stirring', { bits: Int32Array }, maxSlots / 32);
    this.slotById = new NumberMap(memory, 'ids', maxCreatures);
    this.views = viewsOf(this.records.words);
  }

  /** Call after the tables have grown, or another thread has swapped the frames. */
  refresh(): void {
    if (this.views.i32 !== this.records.words) Object.assign(this.views, viewsOf(this.records.words));
    const { buffer, byteOffset, length } = this.hot.watchPhase;
    if (this.watchPhaseWords.length !== length / 4)
      this.watchPhaseWords = new Int32Array(buffer, byteOffset, length / 4);
    const current = this.hot.header[CURRENT_FRAME];
    this.now = this.frames[current];
    this.next = this.frames[1 - current];
  }

  swapFrames(): void {
    this.hot.header[CURRENT_FRAME] ^= 1;
    this.refresh();
  }

  at(slot: number): Creature {
    return cursorOver(this.views).select(slot);
  }

  byId(id: number): Creature | undefined {
    const slot = this.slotById.get(id);
    return slot < 0 ? undefined : this.at(slot);
  }

  position(slot: number): Located {
    const { x, y, z } = this.now;
    return { x: x[slot], y: y[slot], z: z[slot] };
  }

  copy(from: number, to: number): void {
    const { now, hot } = this;
    for (const name of FRAME_COLUMNS) now[name][to] = now[name][from];
    for (const name of HOT_COLUMNS) hot[name][to] = hot[name][from];
    this.records.words.copyWithin(to * RECORD_WORDS, from * RECORD_WORDS, (from + 1) * RECORD_WORDS);
  }

  stir(slot: number): void {
    this.stirring.bits[slot >> 5] |= 1 << slot;
  }

  halt(slot: number): void {
    this.hot.stepX[slot] = 0;
    this.hot.stepZ[slot] = 0;
  }

  /** Stops a creature, and drops its goal, route and any search that it has asked for. */
  abandonTravel(creature: Creature): void {
    this.halt(creature.slot);
    creature.travel = Travel.resting;
    creature.routeEnd = RouteEnd.stop;
    creature.corner0 = 0;
    creature.search = Search.none;
    creature.legTick = 0;
    creature.errand = Errand.none;
  }
}

function viewsOf(i32: Int32Array): Creatures['views'] {
  const { buffer, byteOffset, length } = i32;
  return {
    f64: new Float64Array(buffer, byteOffset, length / 2),
    i64: new BigInt64Array(buffer, byteOffset, length / 2),
    i32,
    i16: new Int16Array(buffer, byteOffset, length * 2),
    u8: new Uint8Array(buffer, byteOffset, length * 4),
  };
}
