import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { checkRectangle, coordinate, distance, durationMs, name, position } from './fields.ts';
import { overridesSchema } from './templates.ts';

/** Zod's arrays have room for seventeen numbers, and a world may keep a hundred thousand points. */
const trim = <Tuple extends number[]>(numbers: Tuple): Tuple => numbers.slice() as Tuple;
const corner = z.tuple([coordinate, coordinate]).overwrite(trim);
const waypoint = z.union([
  position,
  z.strictObject({
    /** Where to walk to: `[x, y, z]` in blocks, at the feet. */
    at: position,
    /** How long to wait there, in milliseconds. Default 0. */
    waitMs: durationMs.default(0),
  }),
]);

export const spawnPointSchema = z
  .strictObject({
    /** A name that nothing else placed has. */
    name,
    /** The name of its creatures' template. */
    template: name,
    /** Its centre: `[x, y, z]` in blocks, at the feet. Give this, or `min` and `max`. */
    at: position.overwrite(trim).optional(),
    /** The low corner of its rectangle, `[x, z]` in blocks. Give this and `max`, or `at`. */
    min: corner.optional(),
    /** The high corner of its rectangle, `[x, z]` in blocks. Give this and `min`, or `at`. */
    max: corner.optional(),
    /** How many creatures it keeps. Default 1. */
    count: z.int().min(0).max(100_000_000).default(1),
    /** How far from `at` they appear, in blocks. Default 0. */
    radius: distance.default(0),
    /** The creatures of all points with this name fight and reset as one. Default none. */
    encounter: name.optional(),
    /** A key of the `spawnPools` option, whose `max` it shares with other points. Default none. */
    spawnPool: name.optional(),
    /** Fields that its creatures have in place of their template's. Default none. */
    with: overridesSchema.optional(),
    /** The loop that the `patrol` script walks, each `[x, y, z]` or `{ at, waitMs }`. Default none. */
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
export const placedRuleSchema = z.strictObject({
  /** A name that nothing else placed has. */
  name,
  /** The id of its rule. */
  rule: name,
  /** Where it is: `[x, y, z]` in blocks. */
  at: position,
});

export type PlacedRule = z.output<typeof placedRuleSchema>;
