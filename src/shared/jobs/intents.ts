import { prefetched } from '../base/prefetch.ts';
import type { Located } from '../base/geometry.ts';
import type { Memory, Table } from '../base/memory.ts';
import { LEG_WORDS, PACKED_LEG, packLeg, unpackLeg } from '../motion/leg-list.ts';
import { Leg } from '../motion/leg.ts';
import { Change } from '../tables/creatures/codes.ts';
import type { Creatures } from '../tables/creatures/creatures.ts';

/** What a job may ask of commit, and the phase of commit that takes it. */
const PHASE_OF = {
  // Changes of state. `who` is a creature's id and `slot` its slot.
  /** `value` is the target. */
  aggro: 'states',
  /** A script names its target by key, in `data`, or by id, in `value`. */
  attackByName: 'states',
  loseTarget: 'states',
  /** No path leads to its target or, if `value` is 1, a root keeps it from taking one. */
  cannotReach: 'states',
  /** `value` indexes `RETURN_REASONS`. */
  return: 'states',
  /** `value` is 1 if it found no way, and must be put there. */
  arriveHome: 'states',
  sleep: 'states',
  /** Also after a script has handed over, which may turn idling into a patrol. */
  wake: 'states',
  /** `value` is the row of the player whose cap it should now count against. */
  changeCapPlayer: 'states',
  /** `data` is the JSON of a `ScriptMessage`. `who` is 0 for a spawn condition. */
  report: 'states',
  // Paths.
  longSearch: 'routes',
  /** `data` holds the corners that did not fit in its record, and `value` is the `RouteEnd` after them. */
  storeRoute: 'routes',
  moreRoute: 'routes',
  // Attacks and heals.
  /** `detail` is the target. */
  melee: 'attacks',
  /** `value` is the spell, and `detail` the target or the creature to heal. */
  startCast: 'attacks',
  finishCast: 'attacks',
  cancelCast: 'attacks',
  // What a script changes at once. These follow the attacks, which name spells by their place in the old template.
  teleport: 'changes',
  /** `value` is the template, and `detail` 1 if it was fighting. */
  become: 'changes',
  /** `data` is the JSON of `[effect, target]`, and `detail` 1 if it was already dead. */
  apply: 'changes',
  /** A pet has no way to its owner. */
  recall: 'changes',
  /** `value` indexes `LEAVE_REASONS`. */
  despawn: 'despawns',
  /** `value` is the template, and `detail` how many idle ticks it lasts, or -1. `data` is its `SummonFlag` bits. */
  summon: 'summons',
  // Sources. `who` is a row, and `slot` a rule. A spawn's `value` is the entry, and `detail` its place in its flock.
  markerActivity: 'activity',
  beaconActivity: 'activity',
  beaconExpired: 'activity',
  /** Its rule's `Despawn` holds. */
  beaconDespawn: 'activity',
  markerSpawn: 'markers',
  /** `value` is the gate. */
  markerRefused: 'markers',
  /** It drew a chance of nothing. `value` indexes its rule's `blanks`. */
  markerBlank: 'markers',
  beaconSpawn: 'beacons',
  /** `value` is 1 if the round was held, and 0 if it found no spot. */
  beaconRound: 'beacons',
  worldSpawn: 'worldRules',
  /** `who` is the player's row. */
  raiseBeacon: 'autoBeacons',
  /** For `stats`. `who` indexes `RULE_KINDS`, and `value` is the gate. */
  refusal: 'refusals',
  /** A creature that others are attacking has set off or stopped. */
  alertAttackers: 'storage',
  /** A creature has strayed from its region. */
  updateRegion: 'storage',
} as const;

type Name = keyof typeof PHASE_OF;
export type Phase = (typeof PHASE_OF)[Name];
/** The kinds that one phase takes. */
export type KindIn<P extends Phase> = { [N in Name]: (typeof PHASE_OF)[N] extends P ? N : never }[Name];

export const INTENT_NAMES = Object.keys(PHASE_OF) as Name[];
export const IntentKind = Object.fromEntries(INTENT_NAMES.map((name, kind) => [name, kind])) as Record<Name, number>;
export const PHASES = [...new Set(Object.values(PHASE_OF))];
const PHASE_INDEX = INTENT_NAMES.map((name) => PHASES.indexOf(PHASE_OF[name]));

/** What a user's code has to tell the host, or did wrong. */
export type ScriptMessage =
  | { type: 'custom'; name: string; data: unknown }
  | { type: 'fault'; name: string; hook: string; message: string; stack: string[] };

export const RETURN_REASONS = ['leash', 'targetLost', 'unreachable'] as const;
export const LEAVE_REASONS = ['time', 'far', 'idle', 'fault', 'script'] as const;
/** `atDeath` is for one made in `onDeath`, and `inFight` by one that is fighting. */
export const SummonFlag = { stays: 1, rewards: 2, noRewards: 4, atDeath: 8, inFight: 16 } as const;
export const RULE_KINDS = ['beacons', 'world', 'markers'] as const;

export interface Intent extends Located {
  kind: number;
  who: number;
  slot: number;
  value: number;
  detail: number;
  data: Float64Array | null;
}

const [KIND, WHO, SLOT, VALUE, DETAIL, X, Y, Z, DATA_LENGTH, HEAD] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

/** In place of a kind: what follows is a slot, a claim and a leg. There are too many of these to make an object of each. */
const NEW_LEG = -1;
const NEW_LEG_LENGTH = 3 + PACKED_LEG;
const PREFETCHED = 32;
const readLeg = new Leg();

/** The intents of one task. It grows as they come, so none is ever dropped. */
export class IntentStream {
  /** Where the next one goes. */
  end = 0;
  private last = 0;
  private readonly memory: Memory;
  private readonly table: Table<{ words: Float64ArrayConstructor }>;

  constructor(memory: Memory, name: string) {
    this.memory = memory;
    this.table = memory.table(name, { words: Float64Array }, Infinity);
  }

  add(kind: number, who: number, slot: number, value = 0, detail = 0): this {
    const at = this.end;
    if (at + HEAD > this.table.rows) this.memory.reserve(this.table, at + 4096);
    const { words } = this.table;
    words[at + KIND] = kind;
    words[at + WHO] = who;
    words[at + SLOT] = slot;
    words[at + VALUE] = value;
    words[at + DETAIL] = detail;
    words[at + X] = words[at + Y] = words[at + Z] = words[at + DATA_LENGTH] = 0;
    this.last = at;
    this.end = at + HEAD;
    return this;
  }

  addLeg(slot: number, leg: Leg, claim: number): void {
    const at = this.end;
    if (at + NEW_LEG_LENGTH > this.table.rows) this.memory.reserve(this.table, at + 4096);
    const { words } = this.table;
    words[at] = NEW_LEG;
    words[at + 1] = slot;
    words[at + 2] = claim;
    packLeg(leg, words, at + 3);
    this.end = at + NEW_LEG_LENGTH;
  }

  /** Gives the last intent a place. */
  at(place: Located): this {
    const { words } = this.table;
    words[this.last + X] = place.x;
    words[this.last + Y] = place.y;
    words[this.last + Z] = place.z;
    return this;
  }

  /** Adds a number to the last intent's data. */
  push(value: number): void {
    if (this.end === this.table.rows) this.memory.reserve(this.table, this.end + 4096);
    this.table.words[this.end++] = value;
    this.table.words[this.last + DATA_LENGTH]++;
  }

  text(text: string): void {
    for (let i = 0; i < text.length; i++) this.push(text.charCodeAt(i));
  }

  words(from: number, to: number): Float64Array {
    return this.table.words.subarray(from, to);
  }

  /** Appends each intent between two positions to the list for its phase, and starts the legs. */
  read(from: number, to: number, groups: Intent[][], creatures: Creatures): void {
    const { words } = this.table;
    for (let at = from, ahead = from; at < to;) {
      if (at === ahead) ahead = this.prefetch(at, to, creatures);
      if (words[at] === NEW_LEG) {
        const slot = words[at + 1] | 0;
        creatures.motion.startLeg(slot, unpackLeg(words, at + 3, readLeg), words[at + 2] | 0);
        creatures.markDirty(slot, Change.leg);
        at += NEW_LEG_LENGTH;
        continue;
      }
      const end = at + HEAD + words[at + DATA_LENGTH];
      const kind = words[at + KIND] | 0;
      groups[PHASE_INDEX[kind]].push({
        kind,
        who: words[at + WHO],
        slot: words[at + SLOT] | 0,
        value: words[at + VALUE],
        detail: words[at + DETAIL],
        x: words[at + X],
        y: words[at + Y],
        z: words[at + Z],
        data: end > at + HEAD ? words.subarray(at + HEAD, end) : null,
      });
      at = end | 0;
    }
  }

  /** Touches what the next few legs will change, so that the cache misses overlap. Returns where it got to. */
  private prefetch(from: number, to: number, { motion, hot }: Creatures): number {
    const { words } = this.table;
    const legs = motion.legs.words;
    let at = from;
    let sum = 0;
    for (let left = PREFETCHED; left > 0 && at < to; left--) {
      if (words[at] !== NEW_LEG) {
        at = (at + HEAD + words[at + DATA_LENGTH]) | 0;
        continue;
      }
      const slot = words[at + 1] | 0;
      sum ^= legs[slot * LEG_WORDS] ^ motion.cells.cell[slot] ^ hot.claim[slot] ^ hot.changes[slot];
      at += NEW_LEG_LENGTH;
    }
    prefetched(sum);
    return at;
  }
}

export function textOf(intent: Intent): string {
  return Array.from(intent.data ?? [], (unit) => String.fromCharCode(unit)).join('');
}
