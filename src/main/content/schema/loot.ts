import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { exactlyOne, name, points } from './fields.ts';

const range = (bound: z.ZodInt): z.ZodTuple<[z.ZodInt, z.ZodInt], null> =>
  z.tuple([bound, bound]).refine(([min, max]) => min <= max, 'must be [min, max], with min no greater than max');
const times = z.int().min(0).max(LIMITS.lootRolls);

const drop = {
  /** The item's name, which the `loot` event gives back. Default none. */
  item: name.optional(),
  /** A key of the `lootTables` option, or a pack's drop list, all of whose lines are rolled. Default none. */
  table: name.optional(),
  /** How likely it is to drop, from 0 to 1. Default 1. */
  chance: z.number().min(0).max(1).default(1),
  /** How many of `item` drop, as `[min, max]`. Default `[1, 1]`. */
  count: range(points).default([1, 1]),
};

function checkCount({ item, count }: { item?: string | undefined; count: number[] }, context: z.RefinementCtx): void {
  if (item !== undefined || (count[0] === 1 && count[1] === 1)) return;
  context.addIssue({ code: 'custom', path: ['count'], message: 'goes with item' });
}

const choiceSchema = z
  .strictObject({
    /** How often it is picked, against the others' weights. With no `item` or `table`, nothing drops. Default 1. */
    weight: z.number().positive().max(LIMITS.weight).default(1),
    ...drop,
  })
  .refine(({ item, table }) => item === undefined || table === undefined, {
    path: ['table'],
    message: 'cannot be given with item',
  })
  .superRefine(checkCount);

const lineSchema = z
  .strictObject({
    ...drop,
    /** Choices, of which each roll picks one. Give this, `item` or `table`. */
    oneOf: z.array(choiceSchema).min(1).max(LIMITS.entriesPerRule).optional(),
    /** How many times the line is rolled: a number, or `[min, max]`. Default 1. */
    rolls: z.union([times, range(times)]).optional(),
  })
  .superRefine(exactlyOne('item', 'table', 'oneOf'))
  .superRefine(checkCount);

export const lootSchema = z.array(lineSchema).max(LIMITS.entriesPerRule);
