import * as z from 'zod/mini';
import { metaEquals, metaValue, minimumEnemyDistance, notOccupied, outOfSight } from './conditions.ts';
import { unsigned } from './fields.ts';
import { canonical } from './plain-json.ts';
import { presets, rulesSchema, type DirectorRules, type PresetName } from './rules.ts';
import type { Condition } from './types.ts';

const presetName = z.enum(Object.keys(presets) as PresetName[]);

/** Rules as a file gives them: a preset's name, or rules that may name a `preset` to start from. */
export const rulesJsonSchema = z.union([presetName, z.extend(rulesSchema, { preset: z.optional(presetName) })]);

/** The rules that a checked JSON form stands for. Its weights add to the preset's. */
export function rulesFromJson(json: z.output<typeof rulesJsonSchema>): DirectorRules {
  if (typeof json === 'string') return presets[json];
  const { preset, ...changes } = canonical(json);
  const base = preset ? presets[preset] : {};
  return { ...base, ...changes, weights: { ...base.weights, ...changes.weights } };
}

/** One of the shipped conditions as a file gives it. */
export const conditionJsonSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('minimumEnemyDistance'), blocks: unsigned }),
  z.strictObject({ type: z.literal('outOfSight') }),
  z.strictObject({ type: z.literal('notOccupied'), blocks: unsigned }),
  z.strictObject({ type: z.literal('metaEquals'), key: z.string(), value: metaValue }),
]);

/** The condition that a checked JSON form stands for. */
export function conditionFromJson(json: z.output<typeof conditionJsonSchema>): Condition {
  switch (json.type) {
    case 'minimumEnemyDistance':
      return minimumEnemyDistance(json.blocks);
    case 'outOfSight':
      return outOfSight();
    case 'notOccupied':
      return notOccupied(json.blocks);
    case 'metaEquals':
      return metaEquals(json.key, json.value);
  }
}
