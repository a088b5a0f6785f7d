import { z } from 'zod';
import { MAX_JSON_DEPTH } from '../../../shared/base/json.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { LAVA } from '../../../shared/navigation/navigation.ts';
import { effectList, effectNames, statsSchema } from './effects.ts';
import { distance, durationMs, experience, name, points } from './fields.ts';
import { jsonOf } from './json.ts';
import { lootSchema } from './loot.ts';

const speed = z.number().min(0).max(LIMITS.speed);
const blocks = z.number().min(0).max(LIMITS.height);

export const templateSchema = z.strictObject({
  /** XP for killing it. Default 20. */
  experience: experience.default(20),
  /** From its death to its replacement, in milliseconds. Default 180,000. */
  respawnTimerMs: durationMs.default(180_000),
  /** From its death to the removal of its corpse, in milliseconds. Default 120,000. */
  bodyRemoveTimerMs: durationMs.default(120_000),
  /** Its full health, in whole points. Default 100. */
  health: points.min(1).default(100),
  /** How it gets about: any of `'walk'`, `'swim'` and `'fly'`. Default `['walk', 'swim']`. */
  moves: z
    .array(z.enum(['walk', 'swim', 'fly']))
    .min(1)
    .max(3)
    .default(['walk', 'swim']),
  /** `[min, max]`: how high above the ground a flier keeps at peace, in blocks. Default `[1, 4]`, or `[0, 0]` if it also walks. */
  flyHeight: z
    .tuple([blocks, blocks])
    .refine(([min, max]) => min <= max, 'must be [min, max], with min no greater than max')
    .optional(),
  /** The narrowest gap that it passes, in blocks. Default 1. */
  width: z.number().positive().max(LIMITS.bodyWidth).default(1),
  /** The fluid tags and floor blocks that it never enters by choice. Default `['Lava']`. */
  avoids: z.array(name).max(LIMITS.avoids).default([LAVA.name]),
  /** Its speed at peace, in blocks a second. Default 2. */
  speedWalk: speed.default(2),
  /** Its speed in a chase or when it flees, in blocks a second. Default 5. */
  speedRun: speed.default(5),
  /** Its speed in deep fluid, in blocks a second. With 0 it keeps out. Default 1.5. */
  speedSwim: speed.default(1.5),
  /** How far from home it idles, in blocks. With 0 it stands still. Default 8. */
  roamRadius: distance.default(8),
  /** The headroom that it needs, in blocks. Default 2. */
  height: blocks.positive().default(2),
  /** The highest step that it climbs, in blocks. Default 1. */
  stepHeight: blocks.default(1),
  /** The deepest drop that it takes, in blocks. Default 3. */
  dropHeight: blocks.default(3),
  /** `idle`, `patrol`, `rangeDetector`, `combat`, or the name of a script of your own. Default `'idle'`. */
  script: name.default('idle'),
  /** How far it looks for enemies, in blocks. Default 0, or 10 for `rangeDetector` and for `hostileTo`. */
  detectionRange: distance.optional(),
  /** Its leash: how far from home it fights, in blocks. Default 40. */
  maxChaseDistance: distance.default(40),
  /** The reach of its melee attack, in blocks. Default 1.5. */
  attackRange: distance.default(1.5),
  /** The damage of its melee attack, in whole points. Default 10. */
  attackDamage: points.default(10),
  /** The time between its melee attacks, in milliseconds. Default 2,250. */
  attackIntervalMs: durationMs.default(2250),
  /** Keys of the `spells` option, in order of preference. Default none. */
  spellIds: z.array(name).max(LIMITS.spellsPerTemplate).default([]),
  /** The effect, or effects, that its melee attack applies. Default none. */
  attackApplies: effectNames.default([]),
  /** The effects that never start on it. `control` may be one. Default none. */
  immuneTo: effectList.default([]),
  /** How far it stays from its target, in blocks, while it can strike from there. Default 0. */
  keepDistance: distance.default(0),
  /** Named numbers, for the `damage` function and for scripts. Default none. */
  stats: statsSchema.default({}),
  /** What it does when it is hit. Default `'fight'`. */
  whenHit: z.enum(['fight', 'flee', 'ignore']).default('fight'),
  /** The share of its health, from 0 to 1, below which it runs. Default 0. */
  fleeBelow: z.number().min(0).max(1).default(0),
  /** How far its call for help carries, in blocks. Default 0. */
  helpRange: distance.default(0),
  /** Its size in blocks, which adds to its reach and its attackers', and spaces it from others. Default 0. */
  radius: z.number().min(0).max(LIMITS.bodyRadius).default(0),
  /** The groups that it is in. Default none. */
  groups: z.array(name).default([]),
  /** The groups, of creatures or players, that it attacks within `detectionRange`. Default none. */
  hostileTo: z.array(name).default([]),
  /** The groups, of creatures or players, that it never starts a fight with. Default none. */
  friendlyTo: z.array(name).default([]),
  /** Whether it refuses hits while it has no way to any attacker. By default, as the world's `evades`. */
  evades: z.boolean().optional(),
  /** The share of its full health, from 0 to 1, that it regains in a second at peace. By default, the world's. */
  regenPerSecond: z.number().min(0).max(1).optional(),
  /** False makes a guard, which starts fights only with `hostileTo`. Default true. */
  attacksPlayers: z.boolean().default(true),
  /** What it may drop. Each line is rolled once for each death. Default none. */
  loot: lootSchema.default([]),
  /** Your own data, which comes back on `spawned` and from `world.creature`, and which its script reads. Default none. */
  data: z.unknown().optional(),
});

/** A template's fields, with their defaults filled in. */
export type TemplateOptions = z.output<typeof templateSchema>;
export type Overrides = Partial<TemplateOptions>;

/** Any of a template's fields. Its `data` is plain JSON, since snapshots and recordings hold it. */
export const overridesSchema = z.strictObject({
  ...Object.fromEntries(
    Object.entries(templateSchema.shape).map(([key, field]) => [
      key,
      field instanceof z.ZodDefault ? z.optional(field.unwrap()) : field,
    ]),
  ),
  /** Your own data, in place of the template's: plain JSON, at most 1,000 deep. By default, the template's. */
  data: jsonOf<unknown>(MAX_JSON_DEPTH).optional(),
}) as z.ZodType<Overrides, Template>;

export const spellSchema = z
  .strictObject({
    /** The damage that it deals, in whole points. Give this, `heal` or `applies`. */
    damage: points.optional(),
    /** The health that it restores, in whole points. Give this, `damage` or `applies`. */
    heal: points.optional(),
    /** How far it reaches, in blocks. Default 10. */
    range: distance.default(10),
    /** From its landing until it can be cast again, in milliseconds. Default 5,000. */
    cooldownMs: durationMs.default(5000),
    /** How long the caster stands still before it lands, in milliseconds. Default 0. */
    castMs: durationMs.default(0),
    /** The effect, or effects, that it applies to each that it reaches. Default none. */
    applies: effectNames.default([]),
    /** It reaches every enemy, or for a heal every ally, within this many blocks of its target. Default 0. */
    radius: z.number().min(0).max(LIMITS.spellRadius).default(0),
    /** How long the ground within `radius` goes on doing the same, in milliseconds. Default 0. */
    lingerMs: durationMs.default(0),
    /** The time between the pulses of that ground, in milliseconds. Default 1,000. */
    everyMs: durationMs.positive().default(1000),
  })
  .superRefine(({ damage, heal, applies, radius, lingerMs }, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (damage !== undefined && heal !== undefined) refuse('heal', 'give exactly one of damage, heal');
    if ((damage ?? heal) === undefined && applies.length === 0)
      refuse('damage', 'give exactly one of damage, heal, or give applies');
    if (lingerMs > 0 && radius === 0) refuse('lingerMs', 'needs a radius');
  });

/** One of the `templates` option. */
export type Template = z.input<typeof templateSchema>;
/** One of the `spells` option. */
export type Spell = z.input<typeof spellSchema>;

export const DEFAULT_TEMPLATE: Readonly<TemplateOptions> = templateSchema.parse({});
