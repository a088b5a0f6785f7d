import { z } from 'zod';
import { setOwn } from './introspect.ts';
import { MAX_INPUT_SIZE, VALUE_SIZE } from './size.ts';

class NotJson extends Error {
  readonly path: PropertyKey[] = [];
}

/** Of a deep fault's path, a message shows this much. */
const PATH_SHOWN = 8;

/** Reads each field once, so that what was checked is what is kept, whatever a getter or a proxy does later. */
function copyJson(whole: unknown, maxDepth: number): unknown {
  let room = MAX_INPUT_SIZE;
  function field(holder: object, key: string | number, depth: number): unknown {
    try {
      if (typeof key === 'string') room -= key.length;
      return copy((holder as Record<string, unknown>)[key], depth + 1);
    } catch (error) {
      if (error instanceof NotJson && depth < PATH_SHOWN) error.path.unshift(key);
      throw error;
    }
  }
  function copy(value: unknown, depth: number): unknown {
    room -= VALUE_SIZE + (typeof value === 'string' ? value.length : 0);
    if (room < 0) throw new NotJson('is too large');
    if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
      return value;
    const isList = Array.isArray(value);
    if (!isList && !z.core.util.isPlainObject(value)) throw new NotJson('must be plain JSON data');
    if (depth >= maxDepth) throw new NotJson(`must not hold itself, or be nested more than ${maxDepth} deep`);
    if (isList) {
      const list: unknown[] = [];
      for (let i = 0; i < value.length; i++) list.push(field(value, i, depth));
      return list;
    }
    const fields = {};
    for (const key of Object.keys(value)) setOwn(fields, key, field(value, key, depth));
    return fields;
  }
  return copy(whole, 0);
}

/** Plain JSON data, checked and copied. */
export function jsonOf<Value>(maxDepth: number): z.ZodType<Value, Value> {
  return z.custom<Value>().transform((value, context) => {
    try {
      return copyJson(value, maxDepth) as Value;
    } catch (error) {
      if (!(error instanceof NotJson)) throw error;
      context.addIssue({ code: 'custom', path: error.path, message: error.message });
      return z.NEVER;
    }
  });
}
