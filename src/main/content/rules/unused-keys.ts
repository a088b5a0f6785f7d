import { quote } from '../../../shared/base/text.ts';
import { type FieldLocation, keyOf, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { childOf, isFields, type Schema, shapeFor } from '../schema/introspect.ts';
import { isUnused } from '../schema/rule-fields.ts';

/** Notes each key of the game's that a file sets, and that changes nothing here. */
export function noteUnusedKeys(schema: Schema, value: unknown, place: FieldLocation, report: ProblemList): void {
  const children = Array.isArray(value) ? value.entries() : isFields(value) ? Object.entries(value) : [];
  const shape = shapeFor(schema, value);
  for (const [key, child] of children) {
    const childSchema = childOf(shape, key);
    if (!childSchema || child === undefined) continue;
    if (isUnused(childSchema)) {
      report.note(keyOf(place, key), 'unused-key', `${quote(String(key))} is for the game, and has no effect here`);
    } else if (typeof child === 'object') noteUnusedKeys(childSchema, child, within(place, key), report);
  }
}
