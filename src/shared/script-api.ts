/** What users' own scripts and spawn conditions are written against. */

type Position = [x: number, y: number, z: number];

/** A creature as another creature's script sees it. */
export interface Neighbour {
  id: number;
  template: string;
  at: Position;
  health: number;
  maxHealth: number;
  state: string;
  distance: number;
}

/** The world as one creature's script sees it, during one call. Do not keep it, or anything but numbers in `memory`. */
export interface ScriptContext<Memory = Record<string, number>> {
  readonly id: number;
  readonly template: string;
  readonly at: Position;
  readonly home: Position;
  readonly health: number;
  readonly maxHealth: number;
  readonly state: 'idle' | 'patrol' | 'combat' | 'fleeing' | 'dead';
  /** A player's key or a creature's id. */
  readonly target: string | number | null;
  readonly targetAt: Position | null;
  /** This creature's own numbers, as the script declared them. They are hashed and saved with the world. */
  readonly memory: Memory;
  readonly tick: number;
  readonly tickRate: number;
  readonly hour: number;

  /** From 0 up to 1; a function of the seed, the tick, the creature and how many it has drawn on this tick. */
  random(): number;
  /** A value that the host has sent with the `publish` input. */
  published(key: string): unknown;
  /** Other living creatures, nearest first. */
  neighbours(radius: number): Neighbour[];
  /** Living players, nearest first. */
  players(radius: number): { key: string; at: Position; distance: number; targetable: boolean }[];
  /** The floor that this creature could stand on in a column, near its own height; null if there is none. */
  floorAt(x: number, z: number): number | null;
  /** Whether it could see a player who stood there. */
  canSee(at: Position): boolean;

  /** Sets off, finding a path if need be. `onUpdate` is not called again until `onArrive` has been. */
  walkTo(at: Position, options?: { run?: boolean }): void;
  /** `onUpdate` is not called again for this long, unless a fight begins or ends. */
  wait(durationMs: number): void;
  /** Starts a fight, or changes target. The built-in combat script does the chasing and the melee. */
  attack(target: string | number): void;
  /** Casts at its target, or heals itself. False if the spell is on cooldown or out of range, or another is under way. */
  cast(spell: string): boolean;
  /** The new creature joins its summoner's fight. With `idleDespawnMs`, it goes after that long without one. */
  summon(template: string, options?: { at?: Position; idleDespawnMs?: number }): void;
  /** Lets a built-in script move it whenever it is not fighting. The hooks go on being called; null takes over again. */
  handOver(script: 'idle' | 'patrol' | 'rangeDetector' | 'combat' | null): void;
  /** Sends the host a `custom` event. `data` goes as JSON. */
  emit(name: string, data?: unknown): void;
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
  onHit?(creature: ScriptContext<Memory>, hit: { by: string | number | null; damage: number }): void;
  /** When a `walkTo` ends; `reached` is false if there was no way. */
  onArrive?(creature: ScriptContext<Memory>, reached: boolean): void;
  /** Once. Only `summon` and `emit` have any effect here. */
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
  published(key: string): unknown;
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
