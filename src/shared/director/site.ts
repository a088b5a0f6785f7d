import * as z from 'zod/mini';
import { name, point, signed, unsigned } from './fields.ts';
import type { Point } from './geometry.ts';
import { isJson, isRecord, type Json } from './plain-json.ts';

/** A place where something may enter the world. It has exactly one of `at`, `box` and `sphere`. */
export interface Site {
  /** A name that no other site has. */
  readonly id: string;
  /** One position, in blocks. Give this, `box` or `sphere`. */
  readonly at?: Point;
  /** A box to sample. Give this, `at` or `sphere`. */
  readonly box?: {
    /** The low corner, in blocks. */
    readonly min: Point;
    /** The high corner, in blocks. */
    readonly max: Point;
  };
  /** A sphere to sample, or a disc in 2D. Give this, `at` or `box`. */
  readonly sphere?: {
    /** Its centre, in blocks. */
    readonly center: Point;
    /** Its radius, in blocks. */
    readonly radius: number;
  };
  /** Only requests that name this team, or one of these, may use the site. By default anyone may. */
  readonly team?: string | readonly string[];
  /** Only requests that name this class, or one of these, may use the site. By default anyone may. */
  readonly class?: string | readonly string[];
  /** The facing, handed back untouched. Default 0. */
  readonly yaw?: number;
  /** Higher wins ties, and scores more in `safest`. Default 0. */
  readonly priority?: number;
  /** Your own JSON data, for conditions to read. Default none. */
  readonly meta?: { readonly [key: string]: Json };
  /** Whether it can be chosen. Default true. */
  readonly enabled?: boolean;
}

const names = z.union([name, z.array(name).check(z.minLength(1))], 'must be a name, or a list of one or more');

// z.record would drop a key named __proto__.
const plainMeta = z.unknown().check(
  z.refine((value) => isRecord(value) && isJson(value), 'must be an object of plain JSON data'),
  z.meta({ type: 'object' }),
) as z.ZodMiniType<Site['meta'], Site['meta']>;

function checkShape(site: Site, context: z.core.$RefinementCtx): void {
  const complain = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message });
  const shapes = (['at', 'box', 'sphere'] as const).filter((shape) => site[shape]);
  if (shapes.length === 0) complain(['at'], 'is required, unless box or sphere is given');
  if (shapes.length > 1) complain([shapes[1]], `cannot be given with ${shapes[0]}`);
  if (!site.box) return;
  const { min, max } = site.box;
  if (min.length !== max.length) complain(['box', 'max'], 'must have as many coordinates as min');
  else if (min.some((low, axis) => low > max[axis])) complain(['box', 'max'], 'must not be below min on any axis');
}

/** The schema of a site whose positions match `position`. A world passes its own, which is 3D and bounded, and a `meta` that copies. */
export function siteSchemaOf(
  position: z.core.$ZodType<Point, Point>,
  meta: z.core.$ZodType<Site['meta'], Site['meta']> = plainMeta,
): z.ZodMiniType<Site, Site> {
  return z
    .strictObject({
      id: name,
      at: z.optional(position),
      box: z.optional(z.strictObject({ min: position, max: position })),
      sphere: z.optional(z.strictObject({ center: position, radius: unsigned })),
      team: z.optional(names),
      class: z.optional(names),
      yaw: z.optional(signed),
      priority: z.optional(signed),
      meta: z.optional(meta),
      enabled: z.optional(z.boolean()),
    })
    .check(z.superRefine(checkShape));
}

/** The schema of a site in 2D or 3D. */
export const siteSchema = siteSchemaOf(point);
