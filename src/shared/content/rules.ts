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

export interface Entry {
  role: string;
  weight: number;
  flock: Flock;
  blockSet: string | null;
  fluidTag: string | null;
  realtimeRespawnSeconds: number | null;
  afterGameSeconds: number | null;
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
  /** Inclusive, over phases 0 to 4. */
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
}

export interface WorldRule extends Habitat {
  /** Five factors, one for each moon phase. */
  moonWeights: readonly number[];
  /** When its idle creatures go. Every range given must hold. */
  despawn: TimeWindow | null;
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
  vacantGameSeconds: number;
  overrideSuppressors: boolean;
  /** The id of a suppression rule that exists, or null. */
  suppression: string | null;
}

export interface MarkerRule {
  id: string;
  conditions: readonly string[];
  entries: readonly Entry[];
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
  groups: readonly string[];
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
  /** For each block set that an entry names: patterns with `*`. An unknown set has its own name as its one pattern. */
  blockSets: ReadonlyMap<string, BlockSet>;
}

export interface BlockSet {
  include: readonly string[];
  exclude: readonly string[];
}
