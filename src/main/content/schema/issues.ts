/** Turns zod's issues into problems that say what was given, what is wanted and what to do. */
import { z } from 'zod';
import { counted, either, quote, show } from '../../../shared/base/text.ts';
import { type FieldLocation, type FieldPath, keyOf } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import {
  branchFor,
  discriminatorOf,
  follow,
  isFields,
  type Schema,
  shapeFor,
  shapeOf,
  tagsOf,
  wanted,
  wordsOf,
} from './introspect.ts';

type Issue = z.core.$ZodIssue;
type Wording = [code: string, message: string, fix: string | null];

/** What was parsed, and where any path inside it was written. */
interface Parsed {
  schema: Schema;
  value: unknown;
  placeOf: (...path: FieldPath) => FieldLocation;
}

/** Parses a value, or reports every fault in it and gives undefined. */
export function parseOrReport<Type extends Schema>(
  schema: Type,
  value: unknown,
  placeOf: Parsed['placeOf'],
  report: ProblemList,
): z.output<Type> | undefined {
  const result = z.safeParse(schema, value);
  if (result.success) return result.data;
  for (const issue of result.error.issues) reportIssue(issue, issue.path, { schema, value, placeOf }, report);
  return undefined;
}

export function reportUnknownKey(place: FieldLocation, key: string, known: string[], report: ProblemList): void {
  const fix = didYouMean(key, known) ?? `The keys here are ${known.join(', ')}.`;
  report.error(keyOf(place, key), 'unknown-key', `unknown key ${quote(key)}`, fix);
}

function reportIssue(issue: Issue, path: FieldPath, parsed: Parsed, report: ProblemList): void {
  const { schema, value } = follow(parsed.schema, parsed.value, path);
  const place = parsed.placeOf(...path);
  if (issue.code === 'unrecognized_keys' && schema && isFields(value)) {
    const shape = shapeFor(schema, value);
    const known = shape.type === 'object' ? Object.keys(shape.shape) : [];
    for (const key of issue.keys) reportUnknownKey(place, key, known, report);
    return;
  }
  if (issue.code === 'invalid_union') {
    const holder = follow(parsed.schema, parsed.value, path.slice(0, -1)).schema;
    const outer = holder && shapeOf(holder);
    if (outer?.type === 'union' && path.length > 0 && discriminatorOf(outer) === path.at(-1)) {
      report.error(place, ...unknownTag(value, tagsOf(outer, String(path.at(-1)))));
      return;
    }
    const shape = schema && shapeOf(schema);
    const inner = shape?.type === 'union' ? issue.errors[branchFor(shape, value)] : undefined;
    if (inner) {
      for (const each of inner) reportIssue(each, [...path, ...each.path], parsed, report);
      return;
    }
  }
  report.error(place, ...word(issue, schema, value));
}

function unknownTag(value: unknown, tags: string[]): Wording {
  const all = `Use ${either(tags)}.`;
  if (value === undefined) return ['missing', 'is required', all];
  if (typeof value !== 'string') return ['wrong-type', `must be text, not ${show(value)}`, all];
  return ['bad-value', `unknown type ${quote(value)}`, didYouMean(value, tags) ?? all];
}

function word(issue: Issue, schema: Schema | undefined, value: unknown): Wording {
  if (issue.code === 'custom') {
    const { code = 'bad-value', fix = null } = (issue.params ?? {}) as { code?: string; fix?: string };
    return [code, issue.message, fix];
  }
  if (!schema) return ['bad-value', issue.message, null];
  if (value === undefined) return ['missing', 'is required', `Add it, as ${wanted(schema)}.`];
  const shape = shapeFor(schema, value);
  if ((issue.code === 'too_big' || issue.code === 'too_small') && shape.type !== 'tuple') {
    // zod also measures text given for a list, and the reverse; the wrong type is then the one thing to say.
    if (shape.type === (Array.isArray(value) ? 'array' : typeof value)) return outOfRange(issue, value);
  } else if (issue.code === 'invalid_format') return ['bad-value', issue.message, null];
  const code = issue.code === 'invalid_value' ? 'bad-value' : 'wrong-type';
  return [code, `must be ${wanted(schema)}, not ${show(value)}`, typeFix(schema, value)];
}

function outOfRange(issue: z.core.$ZodIssueTooBig | z.core.$ZodIssueTooSmall, value: unknown): Wording {
  const over = issue.code === 'too_big';
  const bound = Number(over ? issue.maximum : issue.minimum);
  if (typeof value === 'number') {
    if (issue.inclusive === false) {
      const relation = over ? 'below' : 'above';
      return ['out-of-range', `must be ${relation} ${bound}, not ${value}`, `Use a number ${relation} ${bound}.`];
    }
    const fix = `Use ${bound} or ${over ? 'less' : 'more'}.`;
    return ['out-of-range', `must be at ${over ? 'most' : 'least'} ${bound}, not ${value}`, fix];
  }
  const { length } = value as string | unknown[];
  if (length === 0) return ['out-of-range', 'must not be empty', 'Fill it in.'];
  const size = counted(bound, typeof value === 'string' ? 'character' : 'item');
  return [
    'out-of-range',
    `must have at ${over ? 'most' : 'least'} ${size}, not ${length}`,
    over ? 'Shorten it.' : null,
  ];
}

function typeFix(schema: Schema, value: unknown): string {
  const shape = shapeOf(schema);
  const fits = (other: unknown): boolean => z.safeParse(schema, other).success;
  if (typeof value === 'string') {
    if (/^(true|false)$/i.test(value) && fits(true)) return `Write ${value.toLowerCase()}, without quotes.`;
    const guess = didYouMean(value, wordsOf(shape));
    if (guess) return guess;
    if (value.trim() !== '' && fits(Number(value))) return `Write ${Number(value)}, without quotes.`;
    if (shape.type === 'number' && /\d,\d/.test(value)) return 'Write the number with no comma; decimals take a point.';
  }
  if (typeof value === 'number' && shape.type === 'number' && fits(Math.round(value))) return 'Round it.';
  if (typeof value === 'number' && fits(String(value))) return 'Put it in quotes.';
  if (shape.type === 'array' && fits([value])) return 'Put it in square brackets.';
  if (shape.type === 'tuple' && typeof value !== 'object' && fits([value, value])) {
    return `For exactly that, write [${show(value)}, ${show(value)}].`;
  }
  return value === null && fits(undefined) ? 'Leave it out to get the default.' : `Replace it with ${wanted(schema)}.`;
}
