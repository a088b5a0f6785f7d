/** Brings what a person typed in a file to the one spelling that a schema takes. */
import { z } from 'zod';
import { quote } from '../../../shared/base/text.ts';
import { keyOf, type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { name } from './fields.ts';
import {
  childOf,
  type Fields,
  isFields,
  type Schema,
  setOwn,
  type Shape,
  shapeFor,
  shapeOf,
  wordsOf,
} from './introspect.ts';

export interface Leniency {
  report: ProblemList;
  isComment: (key: string) => boolean;
  /** Whether null clears a field that has no default. */
  nullIsAbsent: boolean;
  /** Whether null also stands for a field's default, as the game's editor writes it. */
  nullIsDefault?: boolean;
  /** Hears of each unknown key, which is then dropped. Without it they stay, for the schema to refuse. */
  onUnknownKey?: (holder: FieldLocation, key: string, known: string[]) => void;
}

const NUMBER = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;
const spellings = new WeakMap<object, Map<string, string>>();

/** Copies a value, with keys and fixed words in the schema's letter case, numbers unquoted and comments dropped. */
export function tidy(schema: Schema, value: unknown, place: FieldLocation, leniency: Leniency): unknown {
  if (typeof value === 'string') return tidyText(schema, value);
  const shape = shapeFor(schema, value);
  const tidyChild = (key: PropertyKey, child: unknown): unknown => {
    const childSchema = childOf(shape, key);
    const plain = !childSchema || typeof child === 'number';
    return plain ? child : tidy(childSchema, child, within(place, key), leniency);
  };
  if (Array.isArray(value) && (shape.type === 'array' || shape.type === 'tuple')) {
    return value.map((item, index) => tidyChild(index, item));
  }
  if (!isFields(value) || (shape.type !== 'object' && shape.type !== 'record')) return value;
  const result: Fields = {};
  for (const written of Object.keys(value)) {
    if (leniency.isComment(written)) continue;
    const key = shape.type === 'object' ? respell(shape, value, written, result, place, leniency) : written.normalize();
    if (key === undefined) continue;
    const child = value[written];
    const field = childOf(shape, key);
    const mayBeNull = field instanceof z.ZodDefault ? leniency.nullIsDefault : field instanceof z.ZodOptional;
    const cleared = child === null && leniency.nullIsAbsent && mayBeNull;
    setOwn(result, key, cleared ? undefined : tidyChild(key, child));
  }
  return result;
}

/** The schema's spelling of a key, or undefined to drop it. Of two spellings, the schema's own wins, else the last. */
function respell(
  { shape }: z.core.$ZodObjectDef,
  given: Fields,
  written: string,
  result: Fields,
  place: FieldLocation,
  { report, onUnknownKey }: Leniency,
): string | undefined {
  if (Object.hasOwn(shape, written)) return written;
  if (!spellings.has(shape)) spellings.set(shape, new Map(Object.keys(shape).map((key) => [key.toLowerCase(), key])));
  const key = spellings.get(shape)!.get(written.trim().toLowerCase());
  if (key === undefined) {
    onUnknownKey?.(place, written, Object.keys(shape));
    return onUnknownKey ? undefined : written;
  }
  if (Object.hasOwn(given, key) || Object.hasOwn(result, key)) {
    const message = `${quote(key)} is given twice, in different letter case, and only one counts`;
    report.warn(keyOf(place, written), 'duplicate-key', message, 'Remove one of them.');
  }
  return Object.hasOwn(given, key) ? undefined : key;
}

function tidyText(schema: Schema, text: string): unknown {
  const shape = shapeOf(schema);
  // An accent can be stored in two ways that look alike. Paths stay exactly as written.
  if (shapeFor(schema, text) === shapeOf(name)) return text.normalize();
  if (shape.type === 'string') return text;
  // A seed or a player's key may be digits, and is still text.
  if (takesNumbers(shape) && NUMBER.test(text) && !z.safeParse(schema, text).success) return Number(text);
  return wordsOf(shape).find((word) => word.toLowerCase() === text.trim().toLowerCase()) ?? text;
}

function takesNumbers(shape: Shape): boolean {
  return shape.type === 'union' ? shape.options.map(shapeOf).some(takesNumbers) : shape.type === 'number';
}
