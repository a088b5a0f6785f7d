/** Looks inside zod schemas, so that messages and leniency follow from the schemas and are not written twice. */
import type { z } from 'zod';
import { either } from '../../../shared/base/text.ts';
import type { FieldPath } from '../problems/location.ts';

export type Schema = z.core.$ZodType;
export type Shape = z.core.$ZodTypes['_zod']['def'];
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Sets a key as data, even `__proto__`. */
export function setOwn(fields: Fields, key: string, value: unknown): void {
  if (key !== '__proto__') fields[key] = value;
  else Object.defineProperty(fields, key, { value, enumerable: true, writable: true, configurable: true });
}

/** What a schema takes, seen through defaults, optionals and transforms. */
export function shapeOf(schema: Schema): Shape {
  const shape = (schema as z.core.$ZodTypes)._zod.def;
  if ('innerType' in shape) return shapeOf(shape.innerType);
  return shape.type === 'pipe' ? shapeOf(shape.in) : shape;
}

/** The same, and through a union to the branch that `value` was meant for, if one stands out. */
export function shapeFor(schema: Schema, value: unknown): Shape {
  const shape = shapeOf(schema);
  if (shape.type !== 'union') return shape;
  const branch = shape.options[branchFor(shape, value)];
  return branch ? shapeFor(branch, value) : shape;
}

/** The index of that branch, or -1. */
export function branchFor(union: z.core.$ZodUnionDef, value: unknown): number {
  const tag = discriminatorOf(union);
  if (tag === undefined) return union.options.findIndex((option) => isOfKind(shapeOf(option), value));
  if (!isFields(value)) return -1;
  // Files may spell the key, and its value, in another case.
  const given = value[tag] ?? value[Object.keys(value).find((key) => key.toLowerCase() === tag.toLowerCase()) ?? tag];
  if (typeof given !== 'string') return -1;
  return tagsOf(union, tag).findIndex((known) => known.toLowerCase() === given.trim().toLowerCase());
}

export function discriminatorOf(union: z.core.$ZodUnionDef): string | undefined {
  return (union as Partial<z.core.$ZodDiscriminatedUnionDef>).discriminator;
}

/** Each branch's value of the discriminator. */
export function tagsOf(union: z.core.$ZodUnionDef, tag: string): string[] {
  return union.options.map((option) => wordsOf(shapeOf(childOf(shapeOf(option), tag)!))[0]);
}

/** The fixed words that a literal or an enum allows, or a union of them. */
export function wordsOf(shape: Shape): string[] {
  if (shape.type === 'union') return shape.options.flatMap((option) => wordsOf(shapeOf(option)));
  if (shape.type === 'enum') return Object.values(shape.entries).map(String);
  return shape.type === 'literal' ? shape.values.map(String) : [];
}

function isOfKind(shape: Shape, value: unknown): boolean {
  if (shape.type === 'array' || shape.type === 'tuple') return Array.isArray(value);
  if (shape.type === 'object' || shape.type === 'record') return isFields(value);
  return shape.type === typeof value;
}

export function childOf(shape: Shape, key: PropertyKey): Schema | undefined {
  if (shape.type === 'object') return Object.hasOwn(shape.shape, key) ? shape.shape[key as string] : undefined;
  if (shape.type === 'record') return shape.valueType;
  if (shape.type === 'array') return shape.element;
  return shape.type === 'tuple' ? shape.items[key as number] : undefined;
}

/** The schema and the value that a path leads to. */
export function follow(root: Schema, rootValue: unknown, path: FieldPath): { schema?: Schema; value: unknown } {
  let schema: Schema | undefined = root;
  let value = rootValue;
  for (const key of path) {
    schema = schema && childOf(shapeFor(schema, value), key);
    value = (value as Record<PropertyKey, unknown> | null | undefined)?.[key];
  }
  return { schema, value };
}

/** What a schema wants, in words: `a list of 3 numbers`. */
export function wanted(schema: Schema): string {
  const shape = shapeOf(schema);
  switch (shape.type) {
    case 'union':
      return either([...new Set(shape.options.map(wanted))]);
    case 'enum':
      return either(wordsOf(shape).map((word) => `"${word}"`));
    case 'literal':
      return either(shape.values.map((value) => JSON.stringify(value)));
    case 'tuple':
      return `a list of ${shape.items.length} ${shapeOf(shape.items[0]).type === 'number' ? 'numbers' : 'values'}`;
    case 'number':
      return 'format' in shape ? 'a whole number' : 'a number';
    case 'string':
      return 'text';
    case 'boolean':
      return 'true or false';
    case 'array':
      return 'a list';
    case 'custom':
      return 'a function';
    default:
      return 'an object';
  }
}
