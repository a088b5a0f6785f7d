/** A whole role file, for editors. The loader checks each of these keys by itself, as it comes to it. */
import { z } from 'zod';
import { name } from '../src/main/content/schema/fields.ts';
import {
  amount,
  CONTROLLER_KEYS,
  controllerType,
  expression,
  ROLE_KEYS,
  roleType,
} from '../src/main/content/schema/roles.ts';

const computed = z.strictObject({ Compute: expression });

function computable(keys: Record<string, z.ZodType>): Record<string, z.ZodType> {
  return Object.fromEntries(
    Object.entries(keys).map(([key, schema]) => [
      key,
      z.union([schema, computed]).optional().describe(schema.description!),
    ]),
  );
}

const damage = z.union([amount, computed]);
const interaction = z.looseObject({
  DamageCalculator: z
    .looseObject({ BaseDamage: z.union([damage, z.record(z.string(), damage)]).optional() })
    .optional(),
});
const interactionVars = z
  .record(
    z.string(),
    z.union([z.string(), z.looseObject({ Interactions: z.array(z.union([z.string(), interaction])).optional() })]),
  )
  .optional()
  .describe('The BaseDamage of Melee_Damage, or else of the first attack, becomes attackDamage.');

export const roleFileSchema = z.looseObject({
  Type: roleType,
  Reference: name.optional().describe('For a Variant: the role that it is made from.'),
  Parameters: z
    .record(z.string(), z.union([z.looseObject({ Value: z.unknown().nonoptional() }), z.string()]))
    .optional()
    .describe('Named values, which Compute reads and a Variant may modify.'),
  Modify: z
    .looseObject({ ...computable(ROLE_KEYS), _InteractionVars: interactionVars })
    .optional()
    .describe("For a Variant: new values for its base's parameters."),
  ...computable(ROLE_KEYS),
  InteractionVars: interactionVars,
  MotionControllerList: z
    .array(z.looseObject({ Type: controllerType.optional(), ...computable(CONTROLLER_KEYS) }))
    .optional()
    .describe('How it gets about. Becomes moves, speeds and heights.'),
});
