import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { conditionFromJson, conditionJsonSchema, rulesJsonSchema } from '../../../shared/director/json-forms.ts';
import { conditionSchema } from '../../../shared/director/setup.ts';
import { type Site, siteSchemaOf } from '../../../shared/director/site.ts';
import type { Condition, DirectorOptions } from '../../../shared/director/types.ts';
import { callback, position } from './fields.ts';
import { isFields } from './introspect.ts';
import { jsonOf } from './json.ts';

const meta = jsonOf<Site['meta']>(LIMITS.nesting)
  .refine(isFields, 'must be an object of plain JSON data')
  .meta({ type: 'object' });

export const siteSchema = siteSchemaOf(position, meta);

/**
 * A condition of the user's own is kept as it is, since it may be an instance of a class. This branch also words the
 * faults of a JSON one, because a union whose branches all fail outright names no field.
 */
const ownCondition = z.custom<Condition>().superRefine((value, context) => {
  const isJson = isFields(value) && 'type' in value && !('allows' in value || 'bonus' in value);
  for (const { path, message } of z.safeParse(isJson ? conditionJsonSchema : conditionSchema, value).error?.issues ??
    []) {
    context.addIssue({ code: 'custom', path, message });
  }
});

const condition = z.union([z.pipe(conditionJsonSchema, z.transform(conditionFromJson)), ownCondition]);

export const directorSchema = z.strictObject({
  /** Rules, a preset's name, or rules with a `preset` to start from. Default `'deathmatch'`. */
  rules: z.optional(rulesJsonSchema),
  /** Where players may come back, in 3D. Default none. */
  sites: z.array(siteSchema).default([]),
  /** Vetoes and preferences, as objects or in their JSON form. Default none. */
  conditions: z.array(condition).default([]),
  /** Gives enemies' positions. By default, living players of other teams, and hostile creatures. */
  enemies: callback<DirectorOptions['enemies']>().optional(),
  /** Gives friends' positions. By default, the team's living players. */
  friends: callback<DirectorOptions['friends']>().optional(),
  /** Gives the positions that take up room. By default, all living players. */
  occupants: callback<DirectorOptions['occupants']>().optional(),
  /** Whether an enemy at `from` sees the spot at `to`. By default, the terrain's line of sight. */
  canSee: callback<DirectorOptions['canSee']>().optional(),
});
