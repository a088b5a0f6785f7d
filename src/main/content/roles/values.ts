/** Finds values in role files. A role is mostly behaviour trees, so only what is asked for is checked. */
import type { z } from 'zod';
import { quote } from '../../../shared/base/text.ts';
import { type FieldLocation, keyOf, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import { isFields, type Schema } from '../schema/introspect.ts';
import { parseOrReport } from '../schema/issues.ts';
import { tidy } from '../schema/tidy.ts';

/** A value, and where it was written. */
export interface Value {
  value: unknown;
  place: FieldLocation;
  /** Finds the parameters that its expressions name. */
  scope?: ((name: string) => Value | undefined) | undefined;
}

const spellings = new WeakMap<object, Map<string, string>>();

export const fold = (key: string): string => key.trim().toLowerCase();

/** The value of a key, in any letter case. Null counts as absent. */
export function fieldOf(holder: Value | undefined, key: string): Value | undefined {
  if (!isFields(holder?.value)) return undefined;
  const fields = holder.value;
  if (!spellings.has(fields)) spellings.set(fields, new Map(Object.keys(fields).map((each) => [fold(each), each])));
  const written = Object.hasOwn(fields, key) ? key : spellings.get(fields)!.get(fold(key));
  if (written === undefined || fields[written] === null) return undefined;
  return { value: fields[written], place: within(holder.place, written), scope: holder.scope };
}

/** Without comments. */
export function keysOf(holder: Value | undefined): string[] {
  return isFields(holder?.value) ? Object.keys(holder.value).filter((key) => !key.startsWith('$')) : [];
}

export function itemsOf(list: Value | undefined): Value[] {
  if (!Array.isArray(list?.value)) return [];
  return list.value.map((value: unknown, index) => ({ value, place: within(list.place, index), scope: list.scope }));
}

/** The value as the schema takes it, or undefined if it is absent or has been reported. */
export function checked<Type extends Schema>(
  schema: Type,
  given: Value | undefined,
  report: ProblemList,
): z.output<Type> | undefined {
  if (!given) return undefined;
  const { value, place } = given;
  const tidied = tidy(schema, value, place, {
    report,
    isComment: (key) => key.startsWith('$'),
    nullIsAbsent: true,
    nullIsDefault: true,
    onUnknownKey: (holder, key, known) =>
      report.warn(keyOf(holder, key), 'unknown-key', `unknown key ${quote(key)} is ignored`, didYouMean(key, known)),
  });
  return parseOrReport(schema, tidied, (...path) => within(place, ...path), report);
}
