import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';

export const name = z.string().min(1).max(LIMITS.nameLength);
export const coordinate = z.number().min(-LIMITS.coordinate).max(LIMITS.coordinate);
export const position = z.tuple([coordinate, coordinate, coordinate]);
export const distance = z.number().min(0).max(LIMITS.radius);
export const durationMs = z.number().min(0).max(LIMITS.durationMs);
export const points = z.int().min(0).max(LIMITS.health);
export const experience = z.int().min(0);
export const hour = z.number().min(0).max(24);
export const day = z.int().min(0).max(1e9);

export type { Position } from '../../../shared/base/geometry.ts';

/** Reports a rectangle that holds no ground. */
export function checkRectangle(area: { min?: number[]; max?: number[] }, context: z.RefinementCtx): void {
  const { min, max } = area;
  if (min && max && (max[0] <= min[0] || max[1] <= min[1])) {
    context.addIssue({ code: 'custom', path: ['max'], message: 'must be greater than min in both x and z' });
  }
}

/** Reports an object that does not have just one of these keys. */
export function exactlyOne(...keys: string[]): (input: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (input, context) => {
    const given = keys.filter((key) => input[key] !== undefined);
    if (given.length === 1) return;
    context.addIssue({
      code: 'custom',
      path: [given[1] ?? keys[0]],
      message: `give exactly one of ${keys.join(', ')}`,
    });
  };
}

export const callback = <Type>(): z.ZodCustom<Type, Type> =>
  z.custom<Type>((value) => typeof value === 'function', 'must be a function');
