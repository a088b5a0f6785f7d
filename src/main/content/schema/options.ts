import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import type { Logger } from '../../logging/logger.ts';
import { WorkerPool } from '../../threads/shared-pool.ts';
import { directorSchema } from './director.ts';
import { type DamageFunction, effectSchema } from './effects.ts';
import { callback, day, distance, experience, hour, name } from './fields.ts';
import { lootSchema } from './loot.ts';
import { placedRuleSchema, spawnPointSchema } from './placed.ts';
import { spellSchema, templateSchema } from './templates.ts';
import { terrainSchema } from './terrain.ts';

// The rule loader checks what these hold, so that inline rules and rule files are read alike.
const inlineRules = z.record(name, z.unknown()).default({});
const patterns = z.record(name, z.array(name)).default({});
const count = (fallback: number, most: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(most).default(fallback);

const isLogger = (value: unknown): boolean =>
  ['info', 'warn', 'error'].every((level) => typeof Object(value)[level] === 'function');

/** The long form of the `store` option. */
export const storeSchema = z.strictObject({
  /** A SQLite path or a `postgres://` URL. */
  url: z.string().min(1),
  /** This world's name among those that share the database. Default `'default'`. */
  world: name.default('default'),
  /** How long a change may wait to be written, in milliseconds. Default 80. */
  writeEveryMs: count(80, 1e9),
  /** How long `close()` goes on trying to write, in milliseconds. Default 20,000. */
  closeTimeoutMs: count(20_000, 1e9),
  /** How many inputs may wait for players' rows. Default 100,000. */
  maxHeldInputs: count(100_000, 16_000_000),
  /** How many players' progress may wait to be written. Default 200,000. */
  maxUnwrittenPlayers: count(200_000, 8_000_000),
});

export const optionsSchema = z.strictObject({
  /** Decides every random draw. Default `'teeming'`. */
  seed: z.union([z.string(), z.number()]).default('teeming'),
  /** Ticks in a second, from 1 to 1,000. Default 20. */
  tickRate: z.number().min(1).max(1000).default(20),
  /**
   * How many workers to use; 0 is inline. The default, `'auto'`, uses them once they pay, and always with
   * `scripts`.
   */
  threads: z.union([z.literal('auto'), z.int().min(0).max(LIMITS.threads)]).default('auto'),
  /** Chunks along a region's side. It affects speed only. Default 4. */
  regionSize: z.int().min(1).default(4),
  /** A pack of rule files, as a folder, a zip or a jar, or a list of packs. Default none. */
  assets: z.union([z.string().min(1), z.array(z.string().min(1))]).default([]),
  /** Spawn rules given inline, each as its file would hold it. Default none. */
  rules: z
    .strictObject({
      /** Beacon rules, by id. Default none. */
      beacons: inlineRules,
      /** World spawn rules, by id. Default none. */
      world: inlineRules,
      /** Marker rules, by id. Default none. */
      markers: inlineRules,
      /** Suppression rules, by id. Default none. */
      suppression: inlineRules,
    })
    .prefault({}),
  /** Game time. By default it starts at noon on day 0. */
  clock: z
    .strictObject({
      /** The hour to start at, from 0 to 24. Default 12. */
      hour: hour.default(12),
      /** The day to start on. The moon phase is the day modulo 5. Default 0. */
      day: day.default(0),
      /** The length of a game day, in real seconds. Default 2,880. */
      daySeconds: z.number().min(0.001).max(1e9).default(2880),
      /** Holds the hour and the day. Game-time timers still run. Default false. */
      frozen: z.boolean().default(false),
    })
    .prefault({}),
  /** The ground to start with. By default no chunk is loaded. */
  terrain: terrainSchema.optional(),
  /** Kinds of creature, by name. Default none. */
  templates: z.record(name, templateSchema).default({}),
  /** Spells, by the id that `spellIds` names. Default none. */
  spells: z.record(name, spellSchema).default({}),
  /** Lists of loot, by the name that a line's `table` gives. Default none. */
  lootTables: z.record(name, lootSchema).default({}),
  /** Effects, by name. Default none. */
  effects: z.record(name, effectSchema).default({}),
  /** Decides the amount, threat and tag of every blow. By default a blow lands as it was dealt. */
  damage: callback<DamageFunction>().optional(),
  /** Paths or URLs of modules that export creature scripts and spawn conditions. Default none. */
  scripts: z.array(z.union([z.string().min(1), z.instanceof(URL)])).default([]),
  /** Runs scripts twice, and stops the world if the two runs differ. Default false. */
  checkDeterminism: z.boolean().default(false),
  /** A creature at peace sleeps with no living player within this many blocks. By default none does. */
  sleepDistance: distance.optional(),
  /** Whether a creature refuses hits while it has no way to any attacker. A template may differ. Default true. */
  evades: z.boolean().default(true),
  /**
   * The share of its full health, from 0 to 1, that a creature at peace regains in a second, from 10 s after its last
   * damage. A template may differ. Default 0.02.
   */
  regenPerSecond: z.number().min(0).max(1).default(0.02),
  /** `levels[i]` is the XP needed to leave level i + 1. By default 100 × level, up to level 100. */
  levels: z
    .array(experience.min(1))
    .max(100_000)
    .default(() => Array.from({ length: 99 }, (_, i) => 100 * (i + 1))),
  /** Who gets the XP of a kill, or a function that shares it out. Default `'lastHit'`. */
  credit: z
    .union([
      z.enum(['lastHit', 'firstHit', 'mostDamage', 'shared']),
      z.custom<CreditFunction>((value) => typeof value === 'function'),
    ])
    .default('lastHit'),
  /** Places that each keep some creatures of one template. Default none. */
  spawnPoints: z.array(spawnPointSchema).default([]),
  /** Limits that spawn points share, by the name that their `spawnPool` gives. Default none. */
  spawnPools: z
    .record(
      name,
      z.strictObject({
        /** The most creatures among its points, alive or waiting to respawn. Default 1. */
        max: z.int().min(0).max(100_000_000).default(1),
      }),
    )
    .default({}),
  /** Marker rules put at places. Default none. */
  markers: z.array(placedRuleSchema).default([]),
  /** Beacon rules put at places. Default none. */
  beacons: z.array(placedRuleSchema).default([]),
  /** Suppression rules put at places. Default none. */
  suppressors: z.array(placedRuleSchema).default([]),
  /**
   * Whether rules are read as their documentation says, or as the game does. Default `'auto'`: `'game'` for each pack
   * that is made for the game, and `'docs'` for the rest.
   */
  dialect: z.enum(['auto', 'docs', 'game']).default('auto'),
  /** Patterns of block names, by the name that `SpawnBlockSet` gives. Default none. */
  blockSets: patterns,
  /** Patterns of template names, by the name of the group. Default none. */
  groups: patterns,
  /** Flocks, by the name that a rule's `Flock` gives. Default none. */
  flocks: inlineRules,
  /** How world rules fill chunks. Each field has a default. */
  worldSpawns: z
    .strictObject({
      /** Living creatures to a chunk. A fraction is the share of chunks that hold one more. Default 2. */
      perChunk: z.number().min(0).max(LIMITS.spawnCap).default(2),
      /** The least distance from every living player, in blocks. Default 24. */
      minPlayerDistance: distance.default(24),
      /** The time between a chunk's tries, in seconds. Default 5. */
      everySeconds: z.number().positive().max(1e6).default(5),
      /** Spawns only round players. By default every loaded chunk is filled. */
      nearPlayers: z
        .strictObject({
          /** How near a player a spot must be, in blocks. */
          distance,
          /** The most such creatures for one player. */
          cap: z.int().min(0).max(LIMITS.spawnCap),
          /** How far from its player a creature passes to another or is removed, in blocks. */
          despawnDistance: distance,
        })
        .refine((near) => near.despawnDistance >= near.distance, {
          path: ['despawnDistance'],
          message: 'must be at least distance, or creatures would go as soon as they came',
        })
        .optional(),
    })
    .prefault({}),
  /** Makes a beacon where a player stands in one of its rule's `Environments`. Default true. */
  autoBeacons: z.boolean().default(true),
  /** Brings dead players back. By default the host does, with `revive`. */
  director: directorSchema.optional(),
  /** A SQLite path or a `postgres://` URL, for templates, players and timers. Default none. */
  store: z.union([z.string().min(1), storeSchema]).optional(),
  /** A snapshot to go on from, as a path or as bytes. By default the world is new. */
  restore: z.union([z.string().min(1), z.instanceof(Uint8Array<ArrayBufferLike>)]).optional(),
  /** How far each player sees, in blocks. By default there are no feeds or views. */
  viewRadius: distance.optional(),
  /** Workers to share with other worlds, from `createPool`. By default the world has its own. */
  pool: z.instanceof(WorkerPool).optional(),
  /** What the log and the metrics call this world. By default its `store.world`, or `'default'`. */
  name: name.optional(),
  /** Is told of all that the world recovers from: a pino logger, or the console. By default that goes to stderr. */
  logger: z.custom<Logger>(isLogger, 'must have info, warn and error methods, as pino and the console do').optional(),
  /** Bounds on what the world holds and does. Each field has a default. */
  limits: z
    .strictObject({
      /** The most creatures, corpses included. Default 2,000,000. */
      creatures: count(2_000_000, 8_000_000),
      /** The most players. Default 100,000. */
      players: count(100_000, 1_000_000),
      /** The most loaded chunks. Default 100,000. */
      chunks: count(100_000, 1_000_000),
      /** The most spawn points, markers, beacons and suppressors together. Default 2,000,000. */
      sources: count(2_000_000, 8_000_000),
      /** The most inputs for one tick, moves included. Default 1,000,000. */
      inputsPerTick: count(1_000_000, 16_000_000),
      /** Nodes that queued path searches share in one tick. Default 131,072. */
      pathNodesPerTick: count(131_072, 1e9),
      /** How long one turn of a script may take on a worker, in milliseconds. Default 2,000. */
      scriptTimeoutMs: count(2000, 1e9),
      /** How long a worker may make no progress outside scripts, in milliseconds. Default 30,000. */
      jobTimeoutMs: count(30_000, 1e9),
    })
    .prefault({}),
});

/** What `createWorld` takes. */
export type WorldOptions = z.input<typeof optionsSchema>;
/** The same, with every default filled in. */
export type Options = z.output<typeof optionsSchema>;

/** Shares out the XP of a kill. Commit calls it, on the main thread; it must be a pure function. */
export type CreditFunction = (kill: {
  creature: number;
  template: string;
  experience: number;
  /** A player's key or a creature's id. */
  by: string | number | null;
  damageBy: { by: string | number; damage: number }[];
}) => { player: string; experience: number }[];
