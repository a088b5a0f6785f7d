import * as z from 'zod/mini';
import { name, parse, reject, tickNumber } from './fields.ts';
import { compileRules, rulesSchema, type CompiledRules } from './rules.ts';
import type { Condition, DirectorOptions } from './types.ts';

const callback = z.optional(z.unknown().check(z.refine((value) => typeof value === 'function', 'must be a function')));

/** The schema of a condition. It only checks: keep the original, which may be an instance of a class. */
export const conditionSchema = z
  .object({
    name,
    needs: z.optional(z.array(z.enum(['enemies', 'friends', 'canSee']))),
    allows: callback,
    bonus: callback,
  })
  .check(z.refine((condition) => condition.allows ?? condition.bonus, 'must have allows, bonus or both'));

const optionsSchema = z.strictObject({
  seed: z._default(z.union([z.string(), z.number()], 'must be a string or a number'), 'teeming'),
  tickRate: z._default(z.number().check(z.gt(0), z.lte(100_000)), 20),
  rules: z._default(rulesSchema, {}),
  // The site list checks these, as it does those that come later.
  sites: z.optional(z.unknown()),
  conditions: z.optional(z.array(conditionSchema)),
  enemies: callback,
  friends: callback,
  occupants: callback,
  canSee: callback,
  settle: callback,
});

/** The schema of a request. */
export const requestSchema = z.strictObject({
  key: name,
  tick: tickNumber,
  team: z.optional(name),
  class: z.optional(name),
});

/** All of a director that never changes. */
export interface Setup {
  readonly seed: string;
  readonly rules: CompiledRules;
  readonly host: Pick<DirectorOptions, 'enemies' | 'friends' | 'occupants' | 'canSee' | 'settle'>;
  /** Conditions that veto without a line of sight. */
  readonly cheapVetoes: readonly Condition[];
  /** Conditions that veto with one, and are put off for as long as possible. */
  readonly sightVetoes: readonly Condition[];
  readonly bonuses: readonly Condition[];
  readonly bonusNeedsSight: boolean;
}

const needsSight = (condition: Condition): boolean => condition.needs?.includes('canSee') ?? false;

/** Checks a director's options, and sorts its conditions by what they cost. */
export function setUp(options: DirectorOptions): Setup {
  const { seed, tickRate, rules } = parse(optionsSchema, options, 'options');
  const { conditions = [], enemies, friends, occupants, canSee, settle } = options;
  conditions.forEach((condition, index) => {
    const needs = [...(condition.needs ?? []), ...(needsSight(condition) ? (['enemies'] as const) : [])];
    const missing = needs.find((need) => !options[need]);
    if (missing) reject(`options.conditions[${index}]`, `${condition.name} needs the ${missing} option`);
  });
  const vetoes = conditions.filter((condition) => condition.allows !== undefined);
  const bonuses = conditions.filter((condition) => condition.bonus !== undefined);
  return {
    seed: String(seed),
    rules: compileRules(rules, tickRate),
    host: { enemies, friends, occupants, canSee, settle },
    cheapVetoes: vetoes.filter((condition) => !needsSight(condition)),
    sightVetoes: vetoes.filter(needsSight),
    bonuses,
    bonusNeedsSight: bonuses.some(needsSight),
  };
}
