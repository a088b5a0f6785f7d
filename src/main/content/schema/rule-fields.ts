/** The pieces that rule files are made of. */
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import { DURATION_PATTERN, durationFix, parseDuration } from './duration.ts';
import { hour, name } from './fields.ts';

const MOST_SECONDS = LIMITS.durationMs / 1000;

function complain(context: z.RefinementCtx, code: string, message: string, fix: string, key?: string): void {
  context.addIssue({ code: 'custom', message, params: { code, fix }, path: key === undefined ? [] : [key] });
}

export const weight = z.number().min(0).max(LIMITS.weight);
export const seconds = z.number().min(0).max(MOST_SECONDS);
export const names = z.array(name).max(LIMITS.namesPerList);
export const parent = name.optional().describe('The id of another file of this kind, whose fields this one inherits.');

export const duration = z
  .string()
  .superRefine((text, context) => {
    const length = parseDuration(text);
    if (length === undefined) {
      complain(context, 'bad-duration', `${quote(text)} is not an ISO 8601 duration`, durationFix(text));
    } else if (length > MOST_SECONDS) {
      complain(context, 'limit', `${quote(text)} is longer than ${MOST_SECONDS / 86_400} days`, 'Shorten it.');
    }
  })
  .meta({ pattern: DURATION_PATTERN, examples: ['PT30S', 'PT20M', 'P1D'] });

/** The seconds in a number of seconds or a duration. NaN for text that is not one. */
export function secondsOf(value: number | string): number {
  return typeof value === 'number' ? value : (parseDuration(value) ?? NaN);
}

/** `[min, max]`, in order. */
export function range<Bound extends z.ZodType<number | string>>(bound: Bound): z.ZodTuple<[Bound, Bound], null> {
  return z.tuple([bound, bound]).superRefine((pair, context) => {
    const [min, max] = pair as [number | string, number | string];
    if (secondsOf(min) > secondsOf(max)) {
      const fix = `Write [${JSON.stringify(max)}, ${JSON.stringify(min)}].`;
      complain(context, 'reversed-range', `is reversed: ${min} is more than ${max}`, fix);
    }
  });
}

export const moonPhase = z.int().min(0);

export const timeFields = {
  DayTimeRange: z
    .tuple([hour, hour])
    .optional()
    .describe('Hours of the day, from the first up to but not including the second. [19, 5] wraps past midnight.'),
  MoonPhaseRange: z
    .tuple([moonPhase, moonPhase])
    .optional()
    .describe('Moon phases, inclusive. The phase is the day modulo 5. In the game dialect, [4, 0] wraps.'),
};

export const ignored = z.unknown().optional().describe('A key of the game. Accepted, and has no effect here.');
export const model = z.string().optional().describe("The game's model for the spawner. It has no effect here.");

export function isUnused(field: z.core.$ZodType): boolean {
  return field === ignored || field === model;
}

/** Keys of the game's that mean nothing here, unless a schema says more of one. */
export const gameFields = {
  Tags: ignored,
  Debug: ignored,
  NPCSpawnState: ignored,
  NPCSpawnSubState: ignored,
  TargetSlot: ignored,
  MovementModes: ignored,
  EnableSafeSpawning: ignored,
  ScaleDayTimeRange: ignored,
  MaxSpawnsScalingCurve: ignored,
  ConcurrentSpawnsScalingCurve: ignored,
};

const flockSize = z.int().min(1).max(LIMITS.flockSize);

export const flockFields = {
  Type: z.enum(['Weighted', 'Range', 'Default']).optional().describe('"Weighted" goes with MinSize and SizeWeights.'),
  Size: range(flockSize).optional().describe('The fewest and most members. Each size is equally likely.'),
  MinSize: flockSize.default(1).describe('The size that the first of SizeWeights is for.'),
  SizeWeights: z.array(weight).max(LIMITS.flockSize).optional().describe('The weight of each size, from MinSize up.'),
  MaxGrowSize: ignored,
  BlockedRoles: ignored,
};

export type FlockFile = z.output<z.ZodObject<typeof flockFields>>;

export function isWeighted(flock: FlockFile): boolean {
  return flock.Type ? flock.Type === 'Weighted' : !flock.Size && flock.SizeWeights !== undefined;
}

export function checkFlock(flock: FlockFile, context: z.RefinementCtx): void {
  const weights = flock.SizeWeights;
  if (!isWeighted(flock)) {
    const fix = 'Add "Size": [min, max], or use "Type": "Weighted" with SizeWeights.';
    if (!flock.Size) complain(context, 'missing', 'is required', fix, 'Size');
  } else if (!weights) {
    complain(context, 'missing', 'is required', 'Add a weight for each size, from MinSize up.', 'SizeWeights');
  } else if (!weights.some((each) => each > 0)) {
    complain(context, 'bad-value', 'gives no size a chance', 'Make at least one weight above 0.', 'SizeWeights');
  } else if (flock.MinSize + weights.length - 1 > LIMITS.flockSize) {
    complain(context, 'limit', `reaches a flock of more than ${LIMITS.flockSize}`, 'Shorten it.', 'SizeWeights');
  }
}
