import { z } from 'zod';
import { LIMITS } from '../../shared/limits.ts';
import { checkRectangle, coordinate, distance, durationMs, name, position } from './fields.ts';

const corner = z.tuple([coordinate, coordinate]);
const waypoint = z.union([position, z.strictObject({ at: position, waitMs: durationMs.default(0) })]);

export const spawnPointSchema = z
  .strictObject({
    name,
    template: name,
    at: position.optional(),
    min: corner.optional(),
    max: corner.optional(),
    count: z.int().min(0).max(100_000_000).default(1),
    radius: distance.default(0),
    waypoints: z.array(waypoint).max(LIMITS.waypoints).optional(),
  })
  .superRefine((point, context) => {
    const complain = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    checkRectangle(point, context);
    if (point.at) {
      if (point.min || point.max) complain(point.min ? 'min' : 'max', 'cannot be given with at');
    } else if (!point.min && !point.max) complain('at', 'is required, unless min and max are given');
    else if (!point.min || !point.max) complain(point.min ? 'max' : 'min', 'is required for a rectangle');
    else if (point.radius > 0) complain('radius', 'goes with at, not with min and max');
  });

/** One of the `spawnPoints` option. */
export type SpawnPoint = z.input<typeof spawnPointSchema>;
/** The same, with its defaults filled in. */
export type SpawnPointOptions = z.output<typeof spawnPointSchema>;

/** A marker, beacon or suppressor: a rule put at a place. */
export const placedRuleSchema = z.strictObject({ name, rule: name, at: position });

export type PlacedRule = z.output<typeof placedRuleSchema>;
