/** JSON Schemas for editors, made from the schemas that the loader itself uses. */
import { z } from 'zod';
import { ASSET_SCHEMAS, NOUNS, RULE_KINDS } from '../src/main/content/schema/assets.ts';
import { dropListSchema } from '../src/main/content/schema/drops.ts';
import { name } from '../src/main/content/schema/fields.ts';
import type { Fields } from '../src/main/content/schema/introspect.ts';
import { attitudeGroupSchema } from '../src/main/content/schema/roles.ts';
import { flockFields } from '../src/main/content/schema/rule-fields.ts';
import { worldFileSchema } from '../src/main/content/schema/world-file.ts';
import { roleFileSchema } from './role-schema.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const RULE_SCHEMAS = new Set<z.core.$ZodType>(RULE_KINDS.map((kind) => ASSET_SCHEMAS[kind]));
const COMMENT_KEYS = { '^\\$': {} };

/** The options take inline rules unchecked and hand them to the rule loader. An editor wants them spelt out. */
const editedWorldFile = worldFileSchema.extend({
  rules: z
    .strictObject(Object.fromEntries(RULE_KINDS.map((kind) => [kind, z.record(name, ASSET_SCHEMAS[kind]).optional()])))
    .optional(),
  flocks: z.record(name, z.union([ASSET_SCHEMAS.flocks, flockFields.Size.unwrap()])).optional(),
});

/** Each schema by the name of its file. */
export function jsonSchemas(): Record<string, Fields> {
  const rules = RULE_KINDS.map((kind) => [
    `${NOUNS[kind].replace(' ', '-')}.json`,
    toJsonSchema(ASSET_SCHEMAS[kind], `Teeming ${NOUNS[kind]}`),
  ]);
  return {
    ...Object.fromEntries(rules),
    'role.json': toJsonSchema(roleFileSchema, 'Teeming role'),
    'attitude-group.json': toJsonSchema(attitudeGroupSchema, 'Teeming attitude group'),
    'drop-list.json': toJsonSchema(dropListSchema, 'Teeming drop list'),
    'world-file.json': toJsonSchema(editedWorldFile, 'Teeming world file'),
  };
}

function toJsonSchema(schema: z.ZodType, title: string): Fields {
  // Draft 7 is the newest that every editor supports in full.
  const generated = z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => adjust(jsonSchema, RULE_SCHEMAS.has(zodSchema)),
  });
  return { $schema: generated.$schema, title, ...generated };
}

function adjust(schema: JsonSchema, isRule: boolean): void {
  if (schema.type === 'object') schema.patternProperties = COMMENT_KEYS;
  // A function, which no file can hold, comes out as "anything".
  if (schema.anyOf) schema.anyOf = schema.anyOf.filter((branch) => Object.keys(branch).length > 0);
  if (Array.isArray(schema.items)) schema.minItems = schema.maxItems = schema.items.length;
  if (isRule) {
    schema.if = { required: ['Parent'] };
    schema.else = { required: schema.required };
    delete schema.required;
  }
}
