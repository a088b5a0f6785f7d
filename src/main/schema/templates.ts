import { z } from 'zod';
import { LIMITS } from '../../shared/limits.ts';
import { distance, durationMs, exactlyOne, experience, name, points } from './fields.ts';

const speed = z.number().min(0).max(LIMITS.speed);
const blocks = z.number().min(0).max(LIMITS.height);

const lootSchema = z.strictObject({
  item: name,
  chance: z.number().min(0).max(1).default(1),
  count: z
    .tuple([points, points])
    .refine(([min, max]) => min <= max, { message: 'must be [min, max], with min no greater than max' })
    .default([1, 1]),
});

export const templateSchema = z.strictObject({
  experience: experience.default(20),
  respawnTimerMs: durationMs.default(180_000),
  bodyRemoveTimerMs: durationMs.default(120_000),
  health: points.min(1).default(100),
  speedWalk: speed.default(2),
  speedRun: speed.default(5),
  speedSwim: speed.default(1.5),
  roamRadius: distance.default(8),
  height: blocks.positive().default(2),
  stepHeight: blocks.default(1),
  dropHeight: blocks.default(3),
  script: name.default('idle'),
  detectionRange: distance.optional(),
  maxChaseDistance: distance.default(40),
  attackRange: distance.default(1.5),
  attackDamage: points.default(10),
  attackIntervalMs: durationMs.default(2250),
  spellIds: z.array(name).max(LIMITS.spellsPerTemplate).default([]),
  whenHit: z.enum(['fight', 'flee', 'ignore']).default('fight'),
  fleeBelow: z.number().min(0).max(1).default(0),
  helpRange: distance.default(0),
  radius: z.number().min(0).max(LIMITS.bodyRadius).default(0),
  groups: z.array(name).default([]),
  hostileTo: z.array(name).default([]),
  attacksPlayers: z.boolean().default(true),
  loot: z.array(lootSchema).max(LIMITS.entriesPerRule).default([]),
  data: z.unknown().optional(),
});

export const spellSchema = z
  .strictObject({
    damage: points.optional(),
    heal: points.optional(),
    range: distance.default(10),
    cooldownMs: durationMs.default(5000),
    castMs: durationMs.default(0),
  })
  .superRefine(exactlyOne('damage', 'heal'));

/** One of the `templates` option. */
export type Template = z.input<typeof templateSchema>;
/** One of the `spells` option. */
export type Spell = z.input<typeof spellSchema>;
