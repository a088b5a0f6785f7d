/** What a creature can be doing. Only commit changes it. `workers/run/think.ts` has each state's handler. */

export type CreatureState = 'idle' | 'patrol' | 'combat' | 'returning' | 'fleeing' | 'asleep' | 'parked' | 'dead';

/** Awake, and at peace. */
const CALM = 1;
const FIGHTING = 2;
const SLEEPING = 4;
/** It neither moves nor decides until commit changes its state. */
const STILL = 8;
/** It is alive and stands in the world, so that others can meet it. */
const PRESENT = 16;

interface StateRow {
  /** What users call it. */
  name: CreatureState;
  flags: number;
  /** The reason that a hit, heal, taunt or push is refused. */
  immunity?: 'returning' | 'parked' | 'dead';
}

/** Snapshots hold a state as its place in this table, so a new one goes last. */
const TABLE = {
  idle: { name: 'idle', flags: PRESENT | CALM },
  patrol: { name: 'patrol', flags: PRESENT | CALM },
  combat: { name: 'combat', flags: PRESENT | FIGHTING },
  fleeing: { name: 'fleeing', flags: PRESENT | FIGHTING },
  returning: { name: 'returning', flags: PRESENT, immunity: 'returning' },
  /** No player is within `sleepDistance`. */
  asleep: { name: 'asleep', flags: PRESENT | STILL | SLEEPING },
  /** Its marker is not active. */
  dormant: { name: 'asleep', flags: PRESENT | STILL | SLEEPING },
  parked: { name: 'parked', flags: STILL, immunity: 'parked' },
  dead: { name: 'dead', flags: STILL, immunity: 'dead' },
} satisfies Record<string, StateRow>;

export type StateKey = keyof typeof TABLE;
export const STATE_KEYS = Object.keys(TABLE) as StateKey[];
export const State = Object.fromEntries(STATE_KEYS.map((key, code) => [key, code])) as Record<StateKey, number>;

const ROWS: StateRow[] = Object.values(TABLE);
const FLAGS = Uint8Array.from(ROWS, ({ flags }) => flags);

export const STATE_NAMES: readonly CreatureState[] = ROWS.map(({ name }) => name);

export const isCalm = (state: number): boolean => (FLAGS[state] & CALM) !== 0;
export const isFighting = (state: number): boolean => (FLAGS[state] & FIGHTING) !== 0;
export const isSleeping = (state: number): boolean => (FLAGS[state] & SLEEPING) !== 0;
export const isAtPeace = (state: number): boolean => (FLAGS[state] & (CALM | SLEEPING)) !== 0;
export const isStill = (state: number): boolean => (FLAGS[state] & STILL) !== 0;
export const isPresent = (state: number): boolean => (FLAGS[state] & PRESENT) !== 0;
export const immunityIn = (state: number): StateRow['immunity'] => ROWS[state].immunity;
export const isAttackable = (state: number): boolean => immunityIn(state) === undefined;
