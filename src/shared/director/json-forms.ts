import * as z from 'zod/mini';
import { metaEquals, metaValue, minimumEnemyDistance, notOccupied, outOfSight } from './conditions.ts';
import { unsigned } from './fields.ts';
import { canonical } from './plain-json.ts';
import { presets, rulesSchema, type DirectorRules, type PresetName } from './rules.ts';
import type { Condition } from './types.ts';

const presetName = z.enum(Object.keys(presets) as PresetName[]);

/** Rules as a file gives them: a preset's name, or rules that may name a `preset` to start from. */
export const rulesJsonSchema = z.union([
  presetName,
  z.extend(rulesSchema, {
    /** The preset that the other fields change. Default none. */
    preset: z.optional(presetName),
  }),
]);

/** The rules that a checked JSON form stands for. Its weights add to the preset's. */
export function rulesFromJson(json: z.output<typeof rulesJsonSchema>): DirectorRules {
  if (typeof json === 'string') return presets[json];
  const { preset, ...changes } = canonical(json);
  const base = preset ? presets[preset] : {};
  return { ...base, ...changes, weights: { ...base.weights, ...changes.weights } };
}

/** One of the shipped conditions as a file gives it. */
export const conditionJsonSchema = z.discriminatedUnion('type', [
  z.strictObject({
    /** Refuses a spot with an enemy nearer than `blocks`. */
    type: z.literal('minimumEnemyDistance'),
    /** The least distance, in blocks. */
    blocks: unsigned,
  }),
  z.strictObject({
    /** Refuses a spot that any enemy can see. */
    type: z.literal('outOfSight'),
  }),
  z.strictObject({
    /** Refuses a spot with an occupant within `blocks`. */
    type: z.literal('notOccupied'),
    /** The distance, in blocks, the edge included. */
    blocks: unsigned,
  }),
  z.strictObject({
    /** Refuses a spot unless its site's `meta[key]` is `value`. */
    type: z.literal('metaEquals'),
    /** The field of `meta`. */
    key: z.string(),
    /** What it must be. */
    value: metaValue,
  }),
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
