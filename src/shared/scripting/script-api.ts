/** What users' own scripts and spawn conditions are written against. */
import type { Position } from '../base/geometry.ts';
import type { CreatureState } from '../tables/creatures/states.ts';

/** A position that is only read. */
export type Place = Readonly<Position>;

/** A creature as another creature's script sees it. */
export interface Neighbour {
  id: number;
  template: string;
  at: Position;
  health: number;
  maxHealth: number;
  state: Exclude<CreatureState, 'parked' | 'dead'>;
  distance: number;
}

/** A living player as a script sees one. */
export interface NearbyPlayer {
  key: string;
  at: Position;
  distance: number;
  /** False for one who is protected, or whom the host has hidden. */
  targetable: boolean;
  level: number;
  /** Both are null if the host keeps the player's health. */
  health: number | null;
  maxHealth: number | null;
  groups: string[];
}

/** A hit that a creature has taken. */
export interface Hit {
  /** A player's key or a creature's id; null if the host named nobody, or the player has left. */
  by: string | number | null;
  damage: number;
}

/** A blow that a creature has dealt. */
export interface Attack {
  /** A player's key or a creature's id. */
  target: string | number;
  damage: number;
  /** Null for melee. */
  spell: string | null;
}

export interface ThreatEntry {
  /** A player's key or a creature's id. */
  by: string | number;
  threat: number;
}

export interface SummonOptions {
  /** Where it appears, or as near as has room. By default, where its summoner is. */
  at?: Place;
  /** It goes after this many milliseconds without a fight. By default there is no such limit. */
  idleDespawnMs?: number;
  /** Whether it outlasts its summoner's reset, death or removal. Default false; one made in `onDeath` always does. */
  stays?: boolean;
  /** Whether killing it gives XP and loot. Default false, but true in the `onDeath` of one that gave them itself. */
  rewards?: boolean;
}

/** The hooks that the main thread asks for by name. */
export type CalledHook = 'onMessage' | 'onEngage' | 'onReset' | 'onAttack';

/** The world as one creature's script sees it, during one call. Keep nothing between calls, except in `memory`. */
export interface ScriptContext<Memory = Record<string, number>> {
  readonly id: number;
  readonly template: string;
  readonly at: Position;
  readonly home: Position;
  readonly health: number;
  readonly maxHealth: number;
  readonly state: Exclude<CreatureState, 'parked' | 'returning'>;
  /** A player's key or a creature's id. */
  readonly target: string | number | null;
  readonly targetAt: Position | null;
  /** The spell that it is in the middle of casting. */
  readonly casting: string | null;
  /** This creature's own numbers, as the script declared them. They are hashed and saved with the world. */
  readonly memory: Memory;
  /** Its template's `data`, as JSON holds it, and frozen. */
  readonly data: unknown;
  /** Its template's `stats`, and over them those that the host has set. */
  readonly stats: Record<string, number>;
  /** Those whom it is fighting, highest threat first. */
  readonly threat: ThreatEntry[];
  readonly tick: number;
  readonly tickRate: number;
  readonly hour: number;
  readonly day: number;
  readonly moonPhase: number;

  /** From 0 up to 1; a function of the seed, the tick, the creature and how many it has drawn on this tick. */
  readonly random: () => number;
  /** A value that the host has sent with the `publish` input. */
  readonly published: (key: string) => unknown;
  /** Other living creatures, nearest first. */
  readonly neighbours: (radius: number) => Neighbour[];
  /** Living players, nearest first. */
  readonly players: (radius: number) => NearbyPlayer[];
  /** The floor that this creature could stand on in a column, near its own height; null if there is none. */
  readonly floorAt: (x: number, z: number) => number | null;
  /** Whether it could see a player who stood there. */
  readonly canSee: (at: Place) => boolean;

  /** Sets off, finding a path if need be. `onUpdate` is not called until the walk is over. */
  readonly walkTo: (at: Place, options?: { run?: boolean }) => void;
  /** `onUpdate` is not called again for this long, which may be Infinity, unless a fight begins or ends. */
  readonly wait: (durationMs: number) => void;
  /** Starts a fight, or changes target. The built-in combat script does the chasing and the melee. */
  readonly attack: (target: string | number) => void;
  /** Casts at its target, or heals itself. False if the spell is on cooldown or out of range, or another is under way. */
  readonly cast: (spell: string) => boolean;
  /** The new creature joins its summoner's fight, and goes when that resets, dies or is removed. */
  readonly summon: (template: string, options?: SummonOptions) => void;
  /** Puts it at the nearest place to `at` that has room, and ends its walk. Its home and its fight stay. */
  readonly teleport: (at: Place) => void;
  /** Gives it another template, with the same share of full health. A change made in a fight ends with a reset. */
  readonly become: (template: string) => void;
  /** Starts one of the `effects` option's on a player or a creature, at any distance; by default on itself. */
  readonly apply: (effect: string, target?: string | number) => void;
  /** Removes it, with no corpse and no reward. Its source replaces it as after a death. */
  readonly despawn: () => void;
  /** Lets a built-in script move it whenever it is not fighting. The hooks go on being called; null takes over again. */
  readonly handOver: (script: 'idle' | 'patrol' | 'rangeDetector' | 'combat' | null) => void;
  /** Sends the host a `custom` event. `data` goes as JSON. */
  readonly emit: (name: string, data?: unknown) => void;
}

export interface CreatureScript<Memory = Record<string, number>> {
  /** What templates call it. The default is the name it is exported under. */
  name?: string;
  /** Each creature's own numbers, and what they start as. */
  memory?: Memory;
  /** Spells that only `cast` casts, on top of the template's `spellIds`. */
  spells?: readonly string[];
  onSpawn?(creature: ScriptContext<Memory>): void;
  /** On every tick that it is not waiting, walking, returning, stunned or asleep. */
  onUpdate?(creature: ScriptContext<Memory>): void;
  /** For each hit that it survives, when it next thinks. */
  onHit?(creature: ScriptContext<Memory>, hit: Hit): void;
  /** When a `walkTo` ends; `reached` is false if there was no way. Not for a walk that a fight or an action cut short. */
  onArrive?(creature: ScriptContext<Memory>, reached: boolean): void;
  /** For each `tell` input, when it next thinks. `data` is null if there was none. */
  onMessage?(creature: ScriptContext<Memory>, name: string, data: unknown): void;
  /** When it has gone from peace into a fight, or into flight, with this first target. */
  onEngage?(creature: ScriptContext<Memory>, target: string | number): void;
  /** When it is home again after a fight. Its summons have gone by then. */
  onReset?(creature: ScriptContext<Memory>): void;
  /** For each blow that it has dealt, when it next thinks. */
  onAttack?(creature: ScriptContext<Memory>, attack: Attack): void;
  /** Before it attacks what it has seen. Returning false declines. It cannot walk, wait, cast or hand over here. */
  onNotice?(creature: ScriptContext<Memory>, target: string | number): boolean | void;
  /** Once. Only `summon`, `apply` and `emit` have any effect here. */
  onDeath?(creature: ScriptContext<Memory>): void;
}

/** A spot that a rule wants to spawn on. */
export interface SpawnPlace {
  at: Position;
  environment: string | null;
  block: string;
  skyLight: number;
  blockLight: number;
  tick: number;
  hour: number;
  day: number;
  moonPhase: number;
  readonly published: (key: string) => unknown;
}

export interface SpawnCondition {
  /** What a rule's `Conditions` call it. The default is the name it is exported under. */
  name?: string;
  allows(place: SpawnPlace): boolean;
}

/** Marks an export as a creature script, and types its hooks from its `memory`. */
export function defineScript<Memory extends Record<string, number>>(
  script: CreatureScript<Memory>,
): CreatureScript<Memory> {
  return Object.defineProperty(script, Symbol.for('teeming.kind'), { value: 'script' });
}

/** Marks an export as a spawn condition. */
export function defineCondition(condition: SpawnCondition): SpawnCondition {
  return Object.defineProperty(condition, Symbol.for('teeming.kind'), { value: 'condition' });
}
