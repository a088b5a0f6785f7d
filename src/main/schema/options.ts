import { z } from 'zod';
import { LIMITS } from '../../shared/limits.ts';
import type { CreditFunction } from '../events.ts';
import { WorkerPool } from '../threads/shared-pool.ts';
import { directorSchema } from './director.ts';
import { day, distance, experience, hour, name } from './fields.ts';
import { placedRuleSchema, spawnPointSchema } from './placed.ts';
import { spellSchema, templateSchema } from './templates.ts';
import { terrainSchema } from './terrain.ts';

// The rule loader checks what these hold, so that inline rules and rule files are read alike.
const inlineRules = z.record(name, z.unknown()).default({});
const patterns = z.record(name, z.array(name)).default({});
const count = (fallback: number, most: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(most).default(fallback);

/** The long form of the `store` option. */
export const storeSchema = z.strictObject({
  url: z.string().min(1),
  world: name.default('default'),
  writeEveryMs: count(80, 1e9),
  closeTimeoutMs: count(20_000, 1e9),
  maxHeldInputs: count(100_000, 16_000_000),
  maxUnwrittenPlayers: count(200_000, 8_000_000),
});

export const optionsSchema = z.strictObject({
  seed: z.union([z.string(), z.number()]).default('teeming'),
  tickRate: z.number().min(1).max(1000).default(20),
  threads: z.union([z.literal('auto'), z.int().min(0).max(LIMITS.threads)]).default('auto'),
  regionSize: z.int().min(1).default(4),
  assets: z.union([z.string().min(1), z.array(z.string().min(1))]).default([]),
  rules: z
    .strictObject({ beacons: inlineRules, world: inlineRules, markers: inlineRules, suppression: inlineRules })
    .prefault({}),
  clock: z
    .strictObject({
      hour: hour.default(12),
      day: day.default(0),
      daySeconds: z.number().min(0.001).max(1e9).default(2880),
      frozen: z.boolean().default(false),
    })
    .prefault({}),
  terrain: terrainSchema.optional(),
  templates: z.record(name, templateSchema).default({}),
  spells: z.record(name, spellSchema).default({}),
  scripts: z.array(z.union([z.string().min(1), z.instanceof(URL)])).default([]),
  checkDeterminism: z.boolean().default(false),
  sleepDistance: distance.optional(),
  levels: z
    .array(experience.min(1))
    .max(100_000)
    .default(() => Array.from({ length: 99 }, (_, i) => 100 * (i + 1))),
  credit: z
    .union([
      z.enum(['lastHit', 'firstHit', 'mostDamage', 'shared']),
      z.custom<CreditFunction>((value) => typeof value === 'function'),
    ])
    .default('lastHit'),
  spawnPoints: z.array(spawnPointSchema).default([]),
  markers: z.array(placedRuleSchema).default([]),
  beacons: z.array(placedRuleSchema).default([]),
  suppressors: z.array(placedRuleSchema).default([]),
  dialect: z.enum(['docs', 'game']).default('docs'),
  blockSets: patterns,
  groups: patterns,
  flocks: inlineRules,
  worldSpawns: z
    .strictObject({
      perChunk: z.number().min(0).max(LIMITS.spawnCap).default(2),
      minPlayerDistance: distance.default(24),
      everySeconds: z.number().positive().max(1e6).default(5),
      nearPlayers: z
        .strictObject({ distance, cap: z.int().min(0).max(LIMITS.spawnCap), despawnDistance: distance })
        .refine((near) => near.despawnDistance >= near.distance, {
          path: ['despawnDistance'],
          message: 'must be at least distance, or creatures would go as soon as they came',
        })
        .optional(),
    })
    .prefault({}),
  autoBeacons: z.boolean().default(true),
  director: directorSchema.optional(),
  store: z.union([z.string().min(1), storeSchema]).optional(),
  restore: z.union([z.string().min(1), z.instanceof(Uint8Array<ArrayBufferLike>)]).optional(),
  viewRadius: distance.optional(),
  pool: z.instanceof(WorkerPool).optional(),
  limits: z
    .strictObject({
      creatures: count(2_000_000, 8_000_000),
      players: count(100_000, 1_000_000),
      chunks: count(100_000, 1_000_000),
      sources: count(2_000_000, 8_000_000),
      inputsPerTick: count(1_000_000, 16_000_000),
      pathNodesPerTick: count(131_072, 1e9),
      scriptTimeoutMs: count(2000, 1e9),
      jobTimeoutMs: count(30_000, 1e9),
    })
    .prefault({}),
});

/** What `createWorld` takes. */
export type WorldOptions = z.input<typeof optionsSchema>;
/** The same, with every default filled in. */
export type Options = z.output<typeof optionsSchema>;
