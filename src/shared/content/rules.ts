/** Spawn rules as the loader leaves them: validated, inherited, defaults filled in and the dialect applied. */

export type Range = readonly [min: number, max: number];

export type Dialect = 'docs' | 'game';

/** A span of time, in seconds of real time (ticks ÷ tickRate) or of game time. */
export interface Wait {
  clock: 'real' | 'game';
  seconds: Range;
}

export interface Flock {
  minSize: number;
  /** `weights[i]` is the weight of size `minSize + i`. A lone creature is `{ minSize: 1, weights: [1] }`. */
  weights: readonly number[];
}

export const MOVEMENT_MODES = ['Walk', 'Wade', 'UnderwaterWalk', 'Dive', 'Fly'] as const;
export type MovementMode = (typeof MOVEMENT_MODES)[number];

/** What every entry of `NPCs` has, even one that spawns nothing. */
export interface Chance {
  weight: number;
  realtimeRespawnSeconds: number | null;
  afterGameSeconds: number | null;
}

export interface Entry extends Chance {
  role: string;
  flock: Flock;
  /** A key of `blockSets`. */
  blockSet: string | null;
  fluidTag: string | null;
  /** Whether it spawns in that fluid, and not just near it. */
  inFluid: boolean;
  /** Where it spawns, each with a weight above 0. With none, its role decides. */
  modes: readonly { mode: MovementMode; weight: number }[];
}

export interface LightRange {
  /** The key in `LightRanges`, for messages. */
  key: string;
  /** `brightest` is the larger of block light and sunlight; `sun` is sky light scaled by the hour. */
  reads: 'block' | 'sky' | 'sun' | 'brightest';
  /** Inclusive, in levels of 0 to 15. */
  levels: Range;
}

export interface TimeWindow {
  /** Includes its start and not its end, and wraps past midnight when the start is the larger. */
  hours: Range | null;
  /** Inclusive, over phases 0 to 4, and wraps likewise. */
  moonPhases: Range | null;
}

/** What beacon and world rules both ask of a place and a time. */
export interface Habitat extends TimeWindow {
  id: string;
  environments: readonly string[];
  light: readonly LightRange[];
  /** The names of the user's spawn conditions, all of which must allow a spot. */
  conditions: readonly string[];
  entries: readonly Entry[];
  /** When its idle creatures go. Every range given must hold. */
  despawn: TimeWindow | null;
}

export interface WorldRule extends Habitat {
  /** Five factors, one for each moon phase. */
  moonWeights: readonly number[];
}

export interface BeaconRule extends Habitat {
  beaconRadius: number;
  spawnRadius: number;
  yRange: Range;
  minPlayerDistance: number;
  targetPlayerDistance: number;
  maxSpawned: number;
  concurrentSpawns: Range;
  wait: Wait;
  firstWait: Wait;
  idleDespawnSeconds: number | null;
  /** It is vacant while no player is within this. */
  vacancyRadius: number;
  /** Null if its creatures stay however long it is vacant. */
  vacantGameSeconds: number | null;
  overrideSuppressors: boolean;
  /** The id of a suppression rule that exists, or null. */
  suppression: string | null;
}

export interface MarkerRule {
  id: string;
  conditions: readonly string[];
  entries: readonly Entry[];
  /** Its chances of nothing. */
  blanks: readonly Chance[];
  exclusionRadius: number;
  /** What holds it back from within `exclusionRadius`: a player, or another marker that has a creature. */
  excludedBy: 'players' | 'markers';
  /** Whether `afterGameSeconds` delays an entry's first spawn, as well as its respawns. */
  delaysFirstSpawn: boolean;
  realtimeRespawn: boolean;
  maxDropHeight: number;
  deactivationDistance: number;
  manual: boolean;
}

export interface SuppressionRule {
  id: string;
  radius: number;
  /** `chunks`: every chunk that the radius touches, from that far below to that far above. */
  covers: 'sphere' | 'chunks';
  /** Null if it blocks every role. */
  groups: readonly string[] | null;
  suppressMarkers: boolean;
}

/** Everything that packs and inline options say about spawning. Each list is sorted by id, by code unit. */
export interface SpawnRules {
  beacons: readonly BeaconRule[];
  world: readonly WorldRule[];
  markers: readonly MarkerRule[];
  suppression: readonly SuppressionRule[];
  /** For each template, and each role that a rule names: every group it is in, sorted. */
  groupsByRole: ReadonlyMap<string, readonly string[]>;
  /** For each block set that an entry names: patterns with `*`. */
  blockSets: ReadonlyMap<string, BlockSet>;
}

export interface BlockSet {
  name: string;
  /** Whether the game also finds blocks for it by what terrain here does not have. */
  isPartial?: boolean;
  /** Whether neither a pack nor the game defines it. */
  isUndefined?: boolean;
  include: readonly string[];
  exclude: readonly string[];
}
