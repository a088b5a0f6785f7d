import { z } from 'zod';
import { keyOf, type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { type Fields, isFields, type Schema, shapeOf } from '../schema/introspect.ts';
import { parseOrReport, reportUnknownKey } from '../schema/issues.ts';
import { type Options, optionsSchema } from '../schema/options.ts';

/** Checks the options. A faulty one gives way to its default, so that the checks which follow can still run. */
export function readOptions(given: unknown, top: FieldLocation, report: ProblemList): Options {
  const place = top.source.file === null && !isFields(given) ? within(top, 'options') : top;
  return (readPart(optionsSchema, given, place, report) ?? readPart(optionsSchema, {}, top, report)) as Options;
}

function readPart(schema: Schema, given: unknown, place: FieldLocation, report: ProblemList): unknown {
  const shape = shapeOf(schema);
  // A refinement needs the whole value at once.
  if (isFields(given) && !shape.checks?.length) {
    if (shape.type === 'object') return readObject(shape, given, place, report);
    if (shape.type === 'record') return readRecord(shape, given, place, report);
  }
  const value = parseOrReport(schema, given, (...path) => within(place, ...path), report);
  const result = value === undefined ? z.safeParse(schema, undefined).data : value;
  return shape.type === 'record' && result ? Object.assign(Object.create(null), result) : result;
}

function readObject({ shape }: z.core.$ZodObjectDef, given: Fields, place: FieldLocation, report: ProblemList): Fields {
  for (const key of Object.keys(given)) {
    if (!Object.hasOwn(shape, key)) reportUnknownKey(place, key, Object.keys(shape), report);
  }
  const result: Fields = {};
  for (const [key, schema] of Object.entries(shape)) {
    const value = readPart(schema, given[key], within(place, key), report);
    if (value !== undefined) result[key] = value;
  }
  return result;
}

/** With no prototype, so that `constructor` and `__proto__` are names like any other. zod would drop the second. */
function readRecord(shape: z.core.$ZodRecordDef, given: Fields, place: FieldLocation, report: ProblemList): Fields {
  const result = Object.create(null) as Fields;
  for (const [key, value] of Object.entries(given)) {
    parseOrReport(shape.keyType, key, () => keyOf(place, key), report);
    const entry = readPart(shape.valueType, value, within(place, key), report);
    result[key] = entry === undefined ? emptyOf(shape.valueType) : entry;
  }
  return result;
}

/** Stands in for a faulty entry, so that its name is still known. */
function emptyOf(schema: Schema): unknown {
  const { type } = shapeOf(schema);
  return type === 'array' ? [] : type === 'object' ? z.safeParse(schema, {}).data : undefined;
}
