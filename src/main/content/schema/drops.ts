/** A file under `Server/Drops`. */
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { name, points } from './fields.ts';
import { gameFields, parent, weight } from './rule-fields.ts';

export type Container = { Weight: number } & (
  | { Type: 'Single'; Item: { ItemId?: string | undefined; QuantityMin: number; QuantityMax?: number | undefined } }
  | { Type: 'Choice'; Containers: Container[]; RollsMin: number; RollsMax?: number | undefined }
  | { Type: 'Multiple'; Containers: Container[]; MinCount: number; MaxCount?: number | undefined }
  | { Type: 'Droplist'; DroplistId: string }
  | { Type: 'Empty' }
);

export const CONTAINER_TYPES: Container['Type'][] = ['Single', 'Choice', 'Multiple', 'Droplist', 'Empty'];

const times = z.int().min(0).max(LIMITS.lootRolls);
const Weight = weight.default(100).describe('In a Choice, its share of the picks. In a Multiple, its percent chance.');

function inOrder(min: string, max: string): (fields: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (fields, context) => {
    const [low, high] = [fields[min], fields[max] ?? Infinity] as number[];
    if (low <= high) return;
    const params = { code: 'reversed-range', fix: `Make ${min} no more than ${max}.` };
    context.addIssue({ code: 'custom', path: [max], message: `is ${high}, and ${min} is ${low}`, params });
  };
}

const item = z
  .strictObject({
    ItemId: name.optional().describe('The name that the loot event gives. Without one, nothing drops.'),
    QuantityMin: points.default(1).describe('The fewest that drop.'),
    QuantityMax: points.optional().describe('The most that drop. By default 1, or QuantityMin if that is more.'),
    Metadata: gameFields.Tags,
  })
  .superRefine(inOrder('QuantityMin', 'QuantityMax'));

const children = (): z.ZodType<Container[]> => z.array(container).max(LIMITS.entriesPerRule).default([]);

const container: z.ZodType<Container> = z
  .discriminatedUnion('Type', [
    z.strictObject({ Type: z.literal('Single'), Weight, Item: item }).describe('Drops one kind of item.'),
    z
      .strictObject({
        Type: z.literal('Choice'),
        Weight,
        get Containers() {
          return children();
        },
        RollsMin: times.default(1).describe('The fewest picks.'),
        RollsMax: times.optional().describe('The most picks. By default 1, or RollsMin if that is more.'),
      })
      .superRefine(inOrder('RollsMin', 'RollsMax'))
      .describe('Picks one of its containers by weight.'),
    z
      .strictObject({
        Type: z.literal('Multiple'),
        Weight,
        get Containers() {
          return children();
        },
        MinCount: times.default(1).describe('The fewest rounds.'),
        MaxCount: times.optional().describe('The most rounds. By default 1, or MinCount if that is more.'),
      })
      .superRefine(inOrder('MinCount', 'MaxCount'))
      .describe('Gives each of its containers its chance, in each round.'),
    z.strictObject({ Type: z.literal('Droplist'), Weight, DroplistId: name }).describe('Rolls another drop list.'),
    z.strictObject({ Type: z.literal('Empty'), Weight }).describe('Drops nothing.'),
  ])
  .describe('What drops.');

export const dropListSchema = z.strictObject({
  Parent: parent,
  Tags: gameFields.Tags,
  Container: container.optional(),
});
