/** Every kind of file in a pack: the rules, and the groups, flocks and block sets that they name. */
import { z } from 'zod';
import type { Dialect } from '../../../shared/content/rules.ts';
import { checkFlock, flockFields, gameFields, ignored, names, parent } from './rule-fields.ts';
import { beaconSchema, DOCS_RULE_SCHEMAS, markerSchema, suppressionSchema, worldSchema } from './rules.ts';

const common = { Parent: parent, Tags: gameFields.Tags };
const patterns = names.default([]);

export const ASSET_SCHEMAS = {
  beacons: beaconSchema,
  world: worldSchema,
  markers: markerSchema,
  suppression: suppressionSchema,
  groups: z.strictObject({
    ...common,
    IncludeRoles: patterns,
    ExcludeRoles: patterns,
    IncludeGroups: patterns,
    ExcludeGroups: patterns,
  }),
  flocks: z.strictObject({ ...common, ...flockFields }).superRefine(checkFlock),
  blockSets: z.strictObject({
    ...common,
    IncludeAll: z.boolean().default(false),
    IncludeBlockTypes: patterns,
    ExcludeBlockTypes: patterns,
    IncludeBlockGroups: patterns,
    ExcludeBlockGroups: patterns,
    IncludeHitboxTypes: ignored,
    ExcludeHitboxTypes: ignored,
    IncludeCategories: ignored,
    ExcludeCategories: ignored,
  }),
};

export type AssetKind = keyof typeof ASSET_SCHEMAS;
export type AssetFile<Kind extends AssetKind> = z.output<(typeof ASSET_SCHEMAS)[Kind]>;

const DOCS_SCHEMAS = { ...ASSET_SCHEMAS, ...DOCS_RULE_SCHEMAS };

export function schemaOf(kind: AssetKind, dialect: Dialect): z.ZodType {
  return (dialect === 'game' ? ASSET_SCHEMAS : DOCS_SCHEMAS)[kind];
}

export const ASSET_KINDS = Object.keys(ASSET_SCHEMAS) as AssetKind[];
export const RULE_KINDS = ['beacons', 'world', 'markers', 'suppression'] as const;

/** What messages call each kind. */
export const NOUNS: Record<AssetKind, string> = {
  beacons: 'beacon rule',
  world: 'world rule',
  markers: 'marker rule',
  suppression: 'suppression rule',
  groups: 'group',
  flocks: 'flock',
  blockSets: 'block set',
};

/** A table with one value for each kind. */
export function perKind<Value>(make: (kind: AssetKind) => Value): Record<AssetKind, Value> {
  return Object.fromEntries(ASSET_KINDS.map((kind) => [kind, make(kind)])) as Record<AssetKind, Value>;
}
