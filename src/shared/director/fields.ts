import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { LIMITS } from '../base/limits.ts';

/** Bounds coordinates, distances, weights and seconds, so that no square or score overflows. */
export const MAGNITUDE = 1e9;

export const name = z.string().check(z.minLength(1), z.maxLength(LIMITS.nameLength));
export const signed = z.number().check(z.gte(-MAGNITUDE), z.lte(MAGNITUDE));
export const unsigned = z.number().check(z.gte(0), z.lte(MAGNITUDE));
export const tickNumber = z.int().check(z.gte(0));
export const point = z.readonly(z.array(signed).check(z.minLength(2), z.maxLength(3)));

/** Throws the error that every bad argument gets: the field, then what is wrong with it. */
export function reject(field: string, problem: string): never {
  throw new TypeError(`${field}: ${problem}`);
}

/** A promise would count as true, and its rejection would end the process, so an async callback is refused. */
export function refusePromise<Answer>(answer: Answer, callback: string): Answer {
  if (!(answer instanceof Promise)) return answer;
  answer.catch(() => {});
  return reject(`${callback}()`, 'must not be async');
}

/** Checks `value`, and throws one error that names every bad field under `label`. */
export function parse<Schema extends z.ZodMiniType>(schema: Schema, value: unknown, label: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // Messages are passed per call, because zod's global locale belongs to the host.
  const issues = schema.safeParse(value, { error: english().localeError }).error?.issues ?? [];
  const lines = issues.map(({ path, message }) => {
    const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
    return `${label}${steps.join('')}: ${message}`;
  });
  throw new TypeError(lines.join('\n'));
}

/** Checks a tick without the cost of a schema, for the calls that are made on every one. */
export function checkTick(tick: number, field = 'tick'): void {
  if (!Number.isSafeInteger(tick) || tick < 0) reject(field, 'must be a whole number, 0 or more');
}

/** Checks a key without the cost of a schema. */
export function checkKey(key: string): void {
  if (typeof key !== 'string' || key === '' || key.length > LIMITS.nameLength) {
    reject('key', `must be a string of 1 to ${LIMITS.nameLength} characters`);
  }
}
