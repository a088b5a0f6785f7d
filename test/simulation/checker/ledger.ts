/**
 * What the checker has worked out so far. Nothing in this folder imports code from the runtime, only its types: the
 * rules here are written from the docs, so that a mistake has to be made twice to go unseen.
 */
import type { WorldEvent, WorldOptions } from '../../../dist/index.js';

export type EventOf<Type> = WorldEvent & { type: Type };
export type Actor = string | number;
export type Place = readonly number[];
/** The simulation gives every field that the checker reads, so it need not know the defaults. */
export type Template = Required<NonNullable<WorldOptions['templates']>[string]> & {
  /** As they were when the template was last loaded. */
  spells: NonNullable<WorldOptions['spells']>;
};

export class Violation extends Error {}

export function demand(holds: unknown, rule: string): asserts holds {
  if (!holds) throw new Violation(rule);
}

export interface Source {
  name: string;
  kind: 'point' | 'marker' | 'beacon' | 'suppressor' | 'host';
  at: Place;
  /** A spawn point's template, or the id of a rule. */
  uses: string;
  pool?: string | undefined;
  /** When each of its respawns falls due, on the timer clock. */
  dues: number[];
  /** The ticks since which a spawn point has owed each creature that is due. */
  owed: number[];
  /** A marker's wait after its present creatures, and the tick on which they came. */
  respawnTicks: number;
  filledTick: number;
  /** The number of the input that has triggered a marker in this tick. */
  trigger: number | null;
}

export interface Player {
  key: string;
  at: Place;
  level: number;
  experience: number;
  health: number | null;
  maxHealth: number | null;
  alive: boolean;
  protectedUntil: number;
  respawnTick: number | null;
}

export interface Creature {
  id: number;
  template: string;
  kind: string;
  source: Source | null;
  /** The chunk that a world rule made it for. */
  chunk: string | null;
  owner: string | null;
  /** Whether it is a pet that has been told to stay. */
  stays: boolean;
  /** Whether its death gives rewards; null if that depends on its being a pet. */
  pays: boolean | null;
  health: number;
  /** When it last took damage, and whether a long enough rest has come between the entries of `damageBy`. */
  woundedTick: number;
  hasRested: boolean;
  isReturning: boolean;
  isParked: boolean;
  wasPushed?: boolean;
  hasFailed: boolean;
  /** Null while it lives. */
  corpse: { due: number; notBefore: number } | null;
  target: Actor | null;
  /** `player` is who bore that key at the last hit. */
  damageBy: Map<Actor, { damage: number; player: Player | undefined }>;
  /** When it may next use each spell, or with null its melee attack. */
  readyTick: Map<string | null, number>;
  cast: EventOf<'castStarted'> | null;
}

export class Ledger {
  options: WorldOptions;
  tick = 0;
  skippedTicks = 0;
  lastId = 0;
  /** The last tick on which a limit was said to hold something back. */
  limitTick = -1;
  phase: 'intake' | 'commit' = 'intake';
  readonly creatures = new Map<number, Creature>();
  readonly players = new Map<string, Player>();
  /** When each player last left. */
  readonly leftTick = new Map<string, number>();
  readonly sources = new Map<string, Source>();
  /** Those that a reload has removed stay, for the creatures that have them. */
  readonly templates = new Map<string, Template>();
  readonly chunks = new Set<string>();
  /** Rectangles in which the ground may no longer be open. */
  readonly disturbed: { min: Place; max: Place }[] = [];
  /** Where living players stood when this tick's spawn rules looked. */
  watchers: Place[] = [];
  /** This tick's events, and how many have been accounted for. */
  events: readonly WorldEvent[] = [];
  read = 0;

  constructor(options: WorldOptions) {
    this.options = options;
  }

  get timerTick() {
    return this.tick + this.skippedTicks;
  }

  get next(): WorldEvent | undefined {
    return this.events[this.read];
  }

  limit(name: keyof NonNullable<WorldOptions['limits']>) {
    return this.options.limits?.[name] ?? Infinity;
  }

  ticksOf(ms: number) {
    return Math.ceil((ms * this.options.tickRate!) / 1000);
  }

  templateOf({ template }: Creature) {
    return this.templates.get(template)!;
  }

  living(test: (creature: Creature) => boolean) {
    return [...this.creatures.values()].filter((creature) => !creature.corpse && test(creature));
  }

  /** The next event must be this one. */
  take<Type extends WorldEvent['type']>(rule: string, type: Type, fields: Partial<EventOf<Type>>) {
    const event = this.next as Record<string, unknown> | undefined;
    const fits = Object.entries({ type, ...fields }).every(
      ([key, value]) => JSON.stringify(event?.[key]) === JSON.stringify(value),
    );
    this.read++;
    demand(fits, `${rule}: expected ${JSON.stringify({ type, ...fields })}`);
    return event as unknown as EventOf<Type>;
  }
}

export const chunkOf = ([x, , z]: Place) => `${Math.floor(x / 32)},${Math.floor(z / 32)}`;
export const gap = (a: Place, b: Place) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
