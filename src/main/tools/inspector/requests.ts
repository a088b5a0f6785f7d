/** Reads and checks what a request asks for. It is JSON in the `q` parameter. */
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { checkArgument } from '../../content/schema/check-input.ts';
import { MAX_LEVEL, SPEEDS, SURFACE } from '../../queries/map/protocol.ts';
import { HttpError } from './guard.ts';

const within = (most: number): z.ZodNumber => z.number().min(-most).max(most);
/** A view may reach well past the edge of the world. */
const edge = within(1 << 24);
const cut = within(SURFACE).default(SURFACE);
const counter = z.int().min(0).default(0);

export const frameQuery = z
  .strictObject({
    minX: edge,
    minZ: edge,
    maxX: edge,
    maxZ: edge,
    cut,
    hidden: counter,
    line: counter,
    ownLine: counter,
    sample: counter,
    selected: z.union([z.int().min(1), z.string()]).optional(),
  })
  .refine(({ minX, minZ, maxX, maxZ }) => minX <= maxX && minZ <= maxZ, 'has a min that is past its max');

export const tileQuery = z.strictObject({
  level: z.int().min(0).max(MAX_LEVEL),
  x: within(1 << 20).int(),
  z: within(1 << 20).int(),
  cut,
});

export const groundQuery = z.strictObject({
  x: within(LIMITS.coordinate),
  z: within(LIMITS.coordinate),
  cut,
  filter: z.string().default(''),
});

export const findQuery = z.strictObject({ text: z.string().max(1000) });

export const controlQuery = z.strictObject({
  paused: z.boolean().optional(),
  step: z.literal(true).optional(),
  speed: z.literal(SPEEDS).optional(),
  seek: z.union([z.int().min(0), z.enum(['back', 'fault'])]).optional(),
});

export function queryOf<Type extends z.ZodType>(schema: Type, url: URL): z.output<Type> {
  try {
    return checkArgument(schema, JSON.parse(url.searchParams.get('q') ?? '{}'), 'q');
  } catch (error) {
    throw new HttpError(400, (error as Error).message);
  }
}
