import { z } from 'zod';
import { LIMITS } from '../../shared/limits.ts';
import { distance, durationMs, experience, name, points } from './fields.ts';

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
  groups: z.array(name).default([]),
  loot: z.array(lootSchema).max(LIMITS.entriesPerRule).default([]),
  data: z.unknown().optional(),
});

export type TemplateOptions = z.output<typeof templateSchema>;
