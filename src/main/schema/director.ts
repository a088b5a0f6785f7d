import { z } from 'zod';
import { conditionFromJson, conditionJsonSchema, rulesJsonSchema } from '../../shared/director/json-forms.ts';
import { conditionSchema } from '../../shared/director/setup.ts';
import { siteSchemaOf } from '../../shared/director/site.ts';
import type { Condition, DirectorOptions } from '../../shared/director/types.ts';
import { position } from './fields.ts';

export const siteSchema = siteSchemaOf(position);

function callback<Name extends keyof DirectorOptions>(): z.ZodOptional<
  z.ZodCustom<DirectorOptions[Name], DirectorOptions[Name]>
> {
  return z.custom<DirectorOptions[Name]>((value) => typeof value === 'function', 'must be a function').optional();
}

/** A condition of the user's own is kept as it is, since it may be an instance of a class. */
const condition = z.union([
  z.custom<Condition>((value) => z.safeParse(conditionSchema, value).success),
  z.pipe(conditionJsonSchema, z.transform(conditionFromJson)),
]);

export const directorSchema = z.strictObject({
  rules: z.optional(rulesJsonSchema),
  sites: z.array(siteSchema).default([]),
  conditions: z.array(condition).default([]),
  enemies: callback<'enemies'>(),
  friends: callback<'friends'>(),
  occupants: callback<'occupants'>(),
  canSee: callback<'canSee'>(),
});
