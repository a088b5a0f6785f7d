import { type Located, Point } from '../../base/geometry.ts';
import type { Columns, Memory, Table } from '../../base/memory.ts';
import { NumberMap } from '../../base/number-map.ts';
import { Motion } from '../../motion/motion.ts';
import { RouteEnd, ScriptWalk, Search, Travel } from './codes.ts';
import { type Creature, cursorOver, RECORD_WORDS, type RecordViews } from './record.ts';

/** What every tick reads of every creature, and who writes it besides commit. */
const HOT = {
  wakeTick: [Float64Array, 'job'],
  template: [Uint16Array],
  state: [Uint8Array],
  /** The tick of each second on which it looks around. */
  watchPhase: [Uint8Array],
  traits: [Uint8Array],
} as const;

type HotTypes = { [Name in keyof typeof HOT]: (typeof HOT)[Name][0] };
const HOT_TYPES = Object.fromEntries(Object.entries(HOT).map(([name, [type]]) => [name, type])) as HotTypes;

/** A number for each slot. Moving a creature, the undo log, the hash and snapshots all go by the list of these. */
export interface SlotColumn {
  name: string;
  values: Table<Columns>[string];
  isWrittenByJob: boolean;
}

/** Every creature, by slot. A slot is only where it is stored, and may change in any commit. */
export class Creatures {
  readonly hot: Table<HotTypes>;
  readonly motion: Motion;
  readonly records: Table<{ words: Int32ArrayConstructor }>;
  /** Spell cooldowns and script memory, for the creatures that have any. */
  readonly extras: Table<{ values: Float64ArrayConstructor }>;
  readonly slotById: NumberMap;
  columns: SlotColumn[] = [];
  jobColumns: SlotColumn['values'][] = [];
  /** The `watchPhase` column, four slots to a word. */
  watchPhaseWords: Int32Array = new Int32Array(0);
  private readonly memory: Memory;
  readonly views: RecordViews & { i64: BigInt64Array };

  constructor(memory: Memory, maxSlots: number, maxCreatures: number) {
    this.memory = memory;
    this.motion = new Motion(memory, maxSlots);
    this.hot = memory.table('hot', HOT_TYPES, maxSlots);
    this.records = memory.table('records', { words: Int32Array }, maxSlots * RECORD_WORDS);
    this.extras = memory.table('extras', { values: Float64Array }, Infinity);
    this.slotById = new NumberMap(memory, 'ids', maxCreatures);
    this.views = viewsOf(this.records.words);
  }

  /** Call after the tables have grown, or another thread has swapped the frames. */
  refresh(): void {
    if (this.views.i32 !== this.records.words) Object.assign(this.views, viewsOf(this.records.words));
    const { buffer, byteOffset, length } = this.hot.watchPhase;
    if (this.watchPhaseWords.length !== length / 4)
      this.watchPhaseWords = new Int32Array(buffer, byteOffset, length / 4);
    this.motion.refresh();
    const { now, steps } = this.motion;
    this.columns = [
      ...(['x', 'z', 'y', 'yaw'] as const).map((name) => ({ name, values: now[name], isWrittenByJob: false })),
      ...(['stepX', 'stepZ'] as const).map((name) => ({ name, values: steps[name], isWrittenByJob: true })),
      ...Object.entries(HOT).map(([name, [, writer]]) => ({
        name,
        values: this.hot[name as keyof HotTypes],
        isWrittenByJob: writer === 'job',
      })),
    ];
    this.jobColumns = this.columns.filter(({ isWrittenByJob }) => isWrittenByJob).map(({ values }) => values);
  }

  reserve(slots: number): void {
    if (slots <= this.hot.rows && slots * RECORD_WORDS <= this.records.rows) return;
    this.memory.reserve(this.hot, slots);
    this.memory.reserve(this.records, slots * RECORD_WORDS);
    this.motion.reserve(this.hot.rows);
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
    return this.motion.positionAt(slot, new Point());
  }

  copy(from: number, to: number): void {
    for (const { values } of this.columns) values[to] = values[from];
    this.records.words.copyWithin(to * RECORD_WORDS, from * RECORD_WORDS, (from + 1) * RECORD_WORDS);
  }

  markDirty(slot: number): void {
    this.motion.stepping.bits[slot >> 5] |= 1 << slot;
  }

  /** Stops a creature, and drops its goal, route and any search that it has asked for. */
  abandonTravel(creature: Creature): void {
    this.motion.stop(creature.slot);
    creature.travel = Travel.resting;
    creature.routeEnd = RouteEnd.stop;
    creature.corner0 = 0;
    creature.search = Search.none;
    creature.legTick = 0;
    creature.scriptWalk = ScriptWalk.none;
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
