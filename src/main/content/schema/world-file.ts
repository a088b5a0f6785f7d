import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { inputSchema } from './inputs.ts';
import { optionsSchema } from './options.ts';

const tick = z.int().min(1).describe('The tick that takes this input. The first is 1.');
const [first, ...others] = inputSchema.options.map((input) => (input as z.ZodObject).safeExtend({ tick }));

/** What a world file holds beside the options. */
export const runSchema = z.object({
  ticks: z.int().min(0).optional().describe('How many ticks to run.'),
  bots: z.int().min(0).max(LIMITS.bots).default(0).describe('How many pretend players to add.'),
  inputs: z
    .array(z.discriminatedUnion('type', [first, ...others]))
    .default([])
    .describe('Inputs to send, each with its tick.'),
});

export const worldFileSchema = optionsSchema
  .omit({ pool: true, logger: true, damage: true })
  .safeExtend(runSchema.shape);
