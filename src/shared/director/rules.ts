import * as z from 'zod/mini';
import { signed, unsigned } from './fields.ts';
import { canonical } from './plain-json.ts';

const MODES = ['random', 'safest', 'furthest', 'roundRobin', 'nearestFriend', 'first'] as const;

/** What each fact about a spot adds to its score in `safest`. */
export interface Weights {
  /** Per step of the site's priority. Default 100. */
  readonly priority: number;
  /** Per block to the nearest enemy. Default 1. */
  readonly enemyDistance: number;
  /** If an enemy can see it. Default -500. */
  readonly seen: number;
  /** If the site was chosen in the last `cooldownSeconds`. Default -250. */
  readonly recentlyUsed: number;
  /** Per occupant within `occupantRadius`. Default -400. */
  readonly occupants: number;
}

/** How a director chooses, and how long its timers run. */
export interface DirectorRules {
  /** How a site is picked. Default `'random'`. */
  readonly mode?: (typeof MODES)[number];
  /** What each fact about a spot adds to its score in `safest`. Each has a default. */
  readonly weights?: Partial<Weights>;
  /** From a death to the respawn, in seconds. Default 3. */
  readonly respawnSeconds?: number | 'never';
  /** Holds each respawn until a multiple of this many seconds. Default 0: no waves. */
  readonly waveSeconds?: number;
  /** How long a respawn protects, in seconds. Default 0. */
  readonly protectionSeconds?: number;
  /** Moving more blocks than this from the spawn ends protection. By default moving does not. */
  readonly protectionRadius?: number;
  /** How long a site counts as recently used, in seconds. Default 2. */
  readonly cooldownSeconds?: number;
  /** How near an occupant must be to count against a score, in blocks. Default 1. */
  readonly occupantRadius?: number;
}

const weight = z.optional(signed);

/** The schema of the rules. It fills in no defaults, so that its output can be laid over a preset. */
export const rulesSchema = z.strictObject({
  /** How a site is picked. Default `'random'`. */
  mode: z.optional(z.enum(MODES)),
  /** What each fact about a spot adds to its score in `safest`. Each has a default. */
  weights: z.optional(
    z.strictObject({
      /** Per step of the site's priority. Default 100. */
      priority: weight,
      /** Per block to the nearest enemy. Default 1. */
      enemyDistance: weight,
      /** If an enemy can see it. Default -500. */
      seen: weight,
      /** If the site was chosen in the last `cooldownSeconds`. Default -250. */
      recentlyUsed: weight,
      /** Per occupant within `occupantRadius`. Default -400. */
      occupants: weight,
    }),
  ),
  /** From a death to the respawn, in seconds. Default 3. */
  respawnSeconds: z.optional(z.union([unsigned, z.literal('never')], "must be a number of seconds, or 'never'")),
  /** Holds each respawn until a multiple of this many seconds. Default 0: no waves. */
  waveSeconds: z.optional(unsigned),
  /** How long a respawn protects, in seconds. Default 0. */
  protectionSeconds: z.optional(unsigned),
  /** Moving more blocks than this from the spawn ends protection. By default moving does not. */
  protectionRadius: z.optional(unsigned),
  /** How long a site counts as recently used, in seconds. Default 2. */
  cooldownSeconds: z.optional(unsigned),
  /** How near an occupant must be to count against a score, in blocks. Default 1. */
  occupantRadius: z.optional(unsigned),
});

/** The name of one of the `presets`. */
export type PresetName = 'deathmatch' | 'teamDeathmatch' | 'elimination' | 'objective' | 'singleStart';

/** Rules for common game modes. Spread one to change it: `{ ...presets.objective, waveSeconds: 20 }`. */
export const presets: Readonly<Record<PresetName, DirectorRules>> = canonical({
  deathmatch: { mode: 'random', respawnSeconds: 3, protectionSeconds: 0 },
  teamDeathmatch: { mode: 'safest', weights: { enemyDistance: 2 }, respawnSeconds: 5, protectionSeconds: 2 },
  elimination: { mode: 'safest', respawnSeconds: 'never', protectionSeconds: 0 },
  objective: { mode: 'nearestFriend', respawnSeconds: 2, waveSeconds: 10, protectionSeconds: 3 },
  singleStart: { mode: 'first', respawnSeconds: 0, protectionSeconds: 0 },
});

/** The rules with their defaults filled in and their durations in ticks. */
export interface CompiledRules {
  readonly mode: (typeof MODES)[number];
  readonly weights: Weights;
  /** Undefined for never. */
  readonly respawnTicks: number | undefined;
  readonly waveTicks: number;
  readonly protectionTicks: number;
  readonly protectionRadius: number;
  readonly cooldownTicks: number;
  /** How long a choice counts as an occupant. */
  readonly occupancyTicks: number;
  readonly occupantRadius: number;
}

/** Fills in the defaults of checked rules, and rounds their durations up to ticks. */
export function compileRules(rules: DirectorRules, tickRate: number): CompiledRules {
  // 0.07 × 100 is a hair over 7 in floating point, which must not round up to 8.
  const ticks = (seconds: number): number => Math.ceil(seconds * tickRate * (1 - 4 * Number.EPSILON));
  const { weights = {}, respawnSeconds = 3 } = rules;
  return {
    mode: rules.mode ?? 'random',
    weights: {
      priority: weights.priority ?? 100,
      enemyDistance: weights.enemyDistance ?? 1,
      seen: weights.seen ?? -500,
      recentlyUsed: weights.recentlyUsed ?? -250,
      occupants: weights.occupants ?? -400,
    },
    respawnTicks: respawnSeconds === 'never' ? undefined : ticks(respawnSeconds),
    waveTicks: ticks(rules.waveSeconds ?? 0),
    protectionTicks: ticks(rules.protectionSeconds ?? 0),
    protectionRadius: rules.protectionRadius ?? Infinity,
    cooldownTicks: ticks(rules.cooldownSeconds ?? 2),
    occupancyTicks: ticks(1),
    occupantRadius: rules.occupantRadius ?? 1,
  };
}
