import { LIMITS } from '../base/limits.ts';
import { byCodeUnit } from '../base/order.ts';

/** What survives `JSON.stringify` unchanged. */
export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

/** Whether `value` is an object literal, and not an array or an instance of a class. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Whether `value` is JSON. The bound on depth also refuses cycles. */
export function isJson(value: unknown, depth = 0): boolean {
  if (depth > LIMITS.nesting) return false;
  if (Array.isArray(value)) return Array.from(value).every((item) => isJson(item, depth + 1));
  if (isRecord(value)) return Object.values(value).every((item) => isJson(item, depth + 1));
  return value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}

/** A deeply frozen copy with sorted keys, no undefined fields and no -0, so that equal data prints alike. */
export function canonical<Value>(value: Value): Value {
  if (Array.isArray(value)) return Object.freeze(value.map(canonical)) as Value;
  if (!isRecord(value)) return value === 0 ? (0 as Value) : value;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return Object.freeze(Object.fromEntries(keys.sort(byCodeUnit).map((key) => [key, canonical(value[key])]))) as Value;
}
