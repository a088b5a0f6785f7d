/**
 * A creature's record: what is read only when it thinks. These fields sit side by side, since a creature that wakes
 * needs many of them and its neighbours in memory need none. Accessors, the undo log and the hash all follow from the
 * tables here. Fields marked `storage` are row numbers, which say nothing of meaning; the hash looks up what they name.
 */

type FieldType = 'f64' | 'f32' | 'i32' | 'u8';
type Field = readonly [type: FieldType, storage?: 'storage'];

/** Written by commit, and read by whatever thinks in a fight. */
const FIGHT = {
  id: ['f64'],
  /** Where its leash is tied. */
  anchorX: ['f64'],
  anchorZ: ['f64'],
  target: ['f64', 'storage'],
  nextAttackTick: ['f64'],
  slowedUntilTick: ['f64'],
  /** The targeted player's `life` when it was chosen. */
  targetLife: ['i32', 'storage'],
  health: ['i32'],
  /** Its number among its target's attackers, from 0, which gives it its place in a pack. */
  attackRank: ['i32'],
  anchorY: ['f32'],
} as const satisfies Record<string, Field>;

/** Written by the creature's own job, and so saved in the undo log first. Nobody else reads these. */
const PRIVATE = {
  goalX: ['f64'],
  goalZ: ['f64'],
  /** When what it is doing, a walk or a wait, next needs attention. */
  dueTick: ['f64'],
  goalY: ['f32'],
  travel: ['u8'],
  search: ['u8'],
  routeEnd: ['u8'],
  searchTier: ['u8'],
  /** The end of the straight leg that it is walking. */
  wayX: ['f64'],
  wayZ: ['f64'],
  /** See `stuck.ts`. */
  stuckSinceTick: ['f64'],
  scriptTick: ['f64'],
  /** The next corners, each an offset in columns from the one before; 0 ends the list. */
  corner0: ['i32'],
  corner1: ['i32'],
  corner2: ['i32'],
  corner3: ['i32'],
  waypoint: ['i32', 'storage'],
  /** The height that it swims or flies to its way point at. See `Line.aimY`. */
  wayY: ['f32'],
  pending: ['u8'],
  /** The built-in script that runs it in peace, or `NO_ROUTINE`. */
  routine: ['u8'],
  scriptWalk: ['u8'],
  /** See `leash.ts`. */
  leashSlack: ['u8'],
} as const satisfies Record<string, Field>;

/** Written by commit, and seldom read. */
const LIFE = {
  homeX: ['f64'],
  homeZ: ['f64'],
  /** When it last spawned, was hit, began to return or got home. */
  sinceTick: ['f64'],
  /** Its flock's leader, which may be itself; 0 if it has no flock. */
  leader: ['f64'],
  castEndsTick: ['f64'],
  /** The creature that it is healing. */
  castOn: ['f64'],
  stunnedUntilTick: ['f64'],
  speedFactor: ['f64'],
  source: ['i32', 'storage'],
  /** The world rule that made it, plus one. */
  worldRule: ['i32', 'storage'],
  /** The row, plus one, and `serial` of the player who owns it or whose cap it counts against. */
  linkedPlayer: ['i32', 'storage'],
  linkedSerial: ['i32', 'storage'],
  /** Where its spell cooldowns and script memory start. */
  extras: ['i32', 'storage'],
  /** The first hit that its script has yet to hear of, plus one. */
  firstHit: ['i32', 'storage'],
  attackerCount: ['i32'],
  homeY: ['f32'],
  /** The state that it was parked in. */
  parkedState: ['u8'],
  /** One more than the index, among its template's spells, of the one being cast. */
  casting: ['u8'],
} as const satisfies Record<string, Field>;

export const NO_ROUTINE = 255;
const CACHE_LINE = 64;

export type RecordField = keyof typeof FIGHT | keyof typeof PRIVATE | keyof typeof LIFE;

const BYTES: Record<FieldType, number> = { f64: 8, f32: 4, i32: 4, u8: 1 };

export interface PlacedField {
  name: RecordField;
  type: FieldType;
  /** In units of its own size, from the start of the record. */
  index: number;
  meaningful: boolean;
}

export const FIELDS: PlacedField[] = [];
let endByte = 0;

function place(fields: Record<string, Field>): { firstWord: number; words: number } {
  const start = endByte;
  for (const [name, [type, storage]] of Object.entries(fields)) {
    const index = Math.ceil(endByte / BYTES[type]);
    FIELDS.push({ name: name as RecordField, type, index, meaningful: storage === undefined });
    endByte = (index + 1) * BYTES[type];
  }
  return { firstWord: start / 4, words: Math.ceil((endByte - start) / 8) * 2 };
}

place(FIGHT);
export const { firstWord: PRIVATE_FIRST_WORD, words: PRIVATE_WORDS } = place(PRIVATE);
// Smallest first, to fill the gap before the next eight bytes.
place(Object.fromEntries(Object.entries(LIFE).sort(([, [a]], [, [b]]) => BYTES[a] - BYTES[b])));

const RECORD_BYTES = Math.ceil(endByte / CACHE_LINE) * CACHE_LINE;
export const RECORD_WORDS = RECORD_BYTES / 4;

/** A cursor over the records: `select` a slot, then read and write its fields by name. */
export type Creature = Cursor & Record<RecordField, number>;

export interface RecordViews {
  f64: Float64Array;
  i32: Int32Array;
  f32: Float32Array;
  u8: Uint8Array;
  /** Told of each slot that a cursor is put on, which every write to a record follows. See `Creatures.watch`. */
  watcher: ((slot: number) => void) | null;
}

class Cursor {
  /** Shared by all cursors, and renewed in place when the records move, so that a cursor outlives a spawn. */
  readonly views: RecordViews;
  slot = 0;
  at64 = 0;
  at32 = 0;
  at8 = 0;

  constructor(views: RecordViews) {
    this.views = views;
  }

  select(slot: number): this {
    if (this.views.watcher !== null) this.views.watcher(slot);
    this.slot = slot;
    this.at64 = slot * (RECORD_BYTES / 8);
    this.at32 = slot * (RECORD_BYTES / 4);
    this.at8 = slot * RECORD_BYTES;
    return this;
  }
}

// One pair of functions for each type, so that each sees a single kind of array and compiles to a bare load or store.
const ACCESSORS: Record<FieldType, (index: number) => PropertyDescriptor & ThisType<Cursor>> = {
  f64: (index) => ({
    get(): number {
      return this.views.f64[this.at64 + index];
    },
    set(value: number): void {
      this.views.f64[this.at64 + index] = value;
    },
  }),
  i32: (index) => ({
    get(): number {
      return this.views.i32[this.at32 + index];
    },
    set(value: number): void {
      this.views.i32[this.at32 + index] = value;
    },
  }),
  f32: (index) => ({
    get(): number {
      return this.views.f32[this.at32 + index];
    },
    set(value: number): void {
      this.views.f32[this.at32 + index] = value;
    },
  }),
  u8: (index) => ({
    get(): number {
      return this.views.u8[this.at8 + index];
    },
    set(value: number): void {
      this.views.u8[this.at8 + index] = value;
    },
  }),
};

for (const { name, type, index } of FIELDS) Object.defineProperty(Cursor.prototype, name, ACCESSORS[type](index));

export function cursorOver(views: RecordViews): Creature {
  return new Cursor(views) as Creature;
}

/** For code that goes through every field, where looking each up by name would be slow. */
export function readField(creature: Creature, { type, index }: PlacedField): number {
  if (type === 'f64') return creature.views.f64[creature.at64 + index];
  if (type === 'i32') return creature.views.i32[creature.at32 + index];
  return type === 'f32' ? creature.views.f32[creature.at32 + index] : creature.views.u8[creature.at8 + index];
}
