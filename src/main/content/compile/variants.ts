/** A `with` makes a variant: one more compiled template, which has the name of the one that it varies. */
import { stringifyWithin } from '../../../shared/base/json.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import type { Overrides } from '../schema/templates.ts';

const MAX_DATA_VALUES = 1_000_000;

/** What the catalogue calls a template. A variant's is longer than any name, so the two cannot meet. */
export function templateKey({ name, overrides }: Pick<Template, 'name' | 'overrides'>): string {
  return overrides === undefined ? name : `[${JSON.stringify(name)},${overrides}]`.padEnd(LIMITS.nameLength + 1);
}

/** The schema has put the fields in its own order, so equal overrides give equal text. */
export function overridesJson(overrides: Overrides | undefined): string | undefined {
  const json = JSON.stringify(overrides ?? {});
  return json === '{}' ? undefined : json;
}

export function overridesOf({ overrides }: Pick<Template, 'overrides'>): Overrides {
  return overrides === undefined ? {} : (JSON.parse(overrides) as Overrides);
}

/** Nothing, for a template's `data` that JSON cannot hold. */
export function dataJson(data: unknown): string | undefined {
  try {
    return stringifyWithin(data, MAX_DATA_VALUES);
  } catch {
    return undefined;
  }
}
