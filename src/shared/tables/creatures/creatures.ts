import { type Located, Point } from '../../base/geometry.ts';
import type { Columns, Memory, Table } from '../../base/memory.ts';
import { NumberMap } from '../../base/number-map.ts';
import { LEG_WORDS } from '../../motion/leg-list.ts';
import type { Leg } from '../../motion/leg.ts';
import { Motion } from '../../motion/motion.ts';
import { Claim, ClaimGrid, isPlaced, PENDING, REFUSAL } from './claims.ts';
import { RouteEnd, ScriptWalk, Search, Travel } from './codes.ts';
import { type Creature, cursorOver, RECORD_WORDS, type RecordViews } from './record.ts';

/**
 * What is read of creatures that are not thinking. Commit writes all of these, and a creature's own job those marked
 * `job`. One marked `derived` follows from the rest, and is neither saved nor hashed.
 */
const HOT = {
  wakeTick: [Float64Array, 'job'],
  /** The row, plus one, of the player that it is fighting. It wakes when that player changes course. */
  chases: [Int32Array, 'derived'],
  /** Its `Tag` bits, by which searches pick creatures out. */
  tags: [Int32Array, 'derived'],
  /** Its row of `effectLists`, or 0. */
  effects: [Int32Array, 'derived'],
  template: [Uint16Array],
  state: [Uint8Array],
  /** The tick of each second on which it looks around. */
  watchPhase: [Uint8Array],
  traits: [Uint8Array],
  /** See `claims.ts`. */
  claim: [Uint8Array],
  /** The `Change` bits that players have yet to be told of. */
  changes: [Uint8Array, 'derived'],
} as const;

type HotTypes = { [Name in keyof typeof HOT]: (typeof HOT)[Name][0] };
const HOT_TYPES = Object.fromEntries(Object.entries(HOT).map(([name, [type]]) => [name, type])) as HotTypes;

/** `width` numbers for each slot. Moving a creature, the undo log, the hash and snapshots all go by the list of these. */
export interface SlotColumn {
  name: string;
  values: Table<Columns>[string];
  width: number;
  mark?: 'job' | 'derived' | undefined;
}

/** Gives notice of each change of leg. Unless told otherwise, the creature claims a place to rest at the end. */
class WatchedMotion extends Motion {
  private readonly creatures: Creatures;

  constructor(memory: Memory, maxSlots: number, creatures: Creatures) {
    super(memory, maxSlots);
    this.creatures = creatures;
  }

  override startLeg(slot: number, leg: Leg, claim: number = Claim.rest): void {
    this.creatures.views.watcher?.(slot);
    super.startLeg(slot, leg);
    if (claim !== SAME_CLAIM) this.creatures.claim(slot, claim);
  }
}

/** For a leg that ends where the last one did. */
export const SAME_CLAIM = -1;

/** Every creature, by slot. A slot is only where it is stored, and may change in any commit. */
export class Creatures {
  readonly hot: Table<HotTypes>;
  readonly motion: WatchedMotion;
  readonly claims: ClaimGrid;
  /** Slots that may hold a pending claim. */
  readonly claimants: number[] = [];
  readonly records: Table<{ words: Int32ArrayConstructor }>;
  /** Spell cooldowns and script memory, for the creatures that have any. */
  readonly extras: Table<{ values: Float64ArrayConstructor }>;
  /** Laid out as `effect-lists.ts` says. */
  readonly effectLists: Table<{ units: Int32ArrayConstructor }>;
  readonly slotById: NumberMap;
  columns: SlotColumn[] = [];
  jobColumns: SlotColumn['values'][] = [];
  /** The `watchPhase` and `changes` columns, four slots to a word. */
  watchPhaseWords: Int32Array = new Int32Array(0);
  changeWords: Int32Array = new Int32Array(0);
  /** The cells of legs, two slots to a word. */
  cellWords: Int32Array = new Int32Array(0);
  readonly views: RecordViews & { i64: BigInt64Array };
  private readonly watchers = new Set<(slot: number) => void>();
  private readonly memory: Memory;

  constructor(memory: Memory, maxSlots: number, maxCreatures: number) {
    this.memory = memory;
    this.hot = memory.table('hot', HOT_TYPES, maxSlots);
    this.records = memory.table('records', { words: Int32Array }, maxSlots * RECORD_WORDS);
    this.extras = memory.table('extras', { values: Float64Array }, Infinity);
    this.effectLists = memory.table('effectLists', { units: Int32Array }, Infinity);
    this.slotById = new NumberMap(memory, 'ids', maxCreatures);
    // A spread would give each world's object a hidden class of its own, which slows every read of a record.
    this.views = Object.assign(viewsOf(this.records.words), { watcher: null });
    this.motion = new WatchedMotion(memory, maxSlots, this);
    this.claims = new ClaimGrid(memory, maxSlots);
  }

  /**
   * Calls `watcher` with a slot before this thread can change its record or its leg, and at times when it only reads
   * them. Returns the function that stops that.
   */
  watch(watcher: (slot: number) => void): () => void {
    const update = (): void => {
      const all = [...this.watchers];
      this.views.watcher = all.length > 1 ? (slot) => all.forEach((each) => each(slot)) : (all[0] ?? null);
    };
    this.watchers.add(watcher);
    update();
    return () => {
      if (this.watchers.delete(watcher)) update();
    };
  }

  reserve(slots: number): void {
    if (slots <= this.hot.rows) return;
    this.memory.reserve(this.hot, slots);
    this.memory.reserve(this.records, this.hot.rows * RECORD_WORDS);
    this.motion.reserve(this.hot.rows);
    this.claims.reserve(this.hot.rows);
    this.refresh();
  }

  /** Call after the tables have grown, on this thread or another. They grow together. */
  refresh(): void {
    const { hot, motion } = this;
    motion.refresh();
    if (this.watchPhaseWords.length * 4 === hot.rows) return;
    Object.assign(this.views, viewsOf(this.records.words));
    this.watchPhaseWords = wordsOf(hot.watchPhase);
    this.changeWords = wordsOf(hot.changes);
    this.cellWords = wordsOf(motion.cells.cell);
    this.columns = [
      { name: 'legs', values: motion.legs.words, width: LEG_WORDS },
      { name: 'cell', values: motion.cells.cell, width: 1, mark: 'derived' },
      ...Object.entries(HOT).map(([name, [, mark]]) => ({ name, values: hot[name as keyof HotTypes], width: 1, mark })),
    ];
    this.jobColumns = this.columns.filter(({ mark }) => mark === 'job').map(({ values }) => values);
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
    this.views.watcher?.(to);
    for (const { values, width } of this.columns) {
      for (let i = 0; i < width; i++) values[to * width + i] = values[from * width + i];
    }
    this.records.words.copyWithin(to * RECORD_WORDS, from * RECORD_WORDS, (from + 1) * RECORD_WORDS);
    this.claims.move(from, to);
    if ((this.hot.claim[to] & PENDING) !== 0) this.claimants.push(to);
    this.hot.claim[from] = Claim.none;
  }

  /** Gives up a creature's claim, and asks for another at the end of its leg. */
  claim(slot: number, kind: number): void {
    const { claim } = this.hot;
    const before = claim[slot];
    const isPending = (before & PENDING) !== 0;
    if (!isPlaced(kind) && !isPlaced(before) && !isPending) {
      claim[slot] = kind;
      return;
    }
    claim[slot] = (isPlaced(kind) ? before & -REFUSAL : 0) | PENDING | kind;
    if (!isPending) this.claimants.push(slot);
  }

  markDirty(slot: number, change: number): void {
    this.hot.changes[slot] |= change;
  }
}

/** Drops a creature's goal, its route and any search that it has asked for. It is the caller who stops it. */
export function dropRoute(creature: Creature): void {
  creature.travel = Travel.resting;
  creature.routeEnd = RouteEnd.stop;
  creature.corner0 = 0;
  creature.search = Search.none;
  creature.dueTick = 0;
  creature.scriptWalk = ScriptWalk.none;
}

const wordsOf = ({ buffer, byteOffset, byteLength }: Uint8Array | Uint16Array): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength / 4);

function viewsOf(i32: Int32Array): Omit<Creatures['views'], 'watcher'> {
  const { buffer, byteOffset, length } = i32;
  return {
    f64: new Float64Array(buffer, byteOffset, length / 2),
    i64: new BigInt64Array(buffer, byteOffset, length / 2),
    f32: new Float32Array(buffer, byteOffset, length),
    i32,
    u8: new Uint8Array(buffer, byteOffset, length * 4),
  };
}

/** Makes it plan its way afresh, if it has a goal. */
export function voidRoute(creature: Creature): void {
  if (creature.travel === Travel.resting) return;
  creature.travel = Travel.planning;
  creature.routeEnd = RouteEnd.stop;
  creature.dueTick = 0;
}
