import { z } from 'zod';
import { checkArgument } from '../../content/schema/check-input.ts';
import type { InspectorOptions } from '../../world/api.ts';
import { isLoopback } from './guard.ts';

const optionsSchema = z
  .strictObject({
    port: z.int().min(0).max(65_535).default(0),
    host: z.string().min(1).max(255).default('127.0.0.1'),
    token: z
      .string()
      .refine((token) => /^[!-~]{1,256}$/.test(token), 'must be 1 to 256 ASCII characters, with no spaces')
      .optional(),
    paused: z.boolean().default(false),
  })
  .refine(({ host, token }) => token !== undefined || isLoopback(host), {
    path: ['host'],
    message: 'needs a token, since it is not a loopback address',
  });

export type InspectorSettings = z.output<typeof optionsSchema>;

export function checkOptions(options: InspectorOptions = {}): InspectorSettings {
  return checkArgument(optionsSchema, options, 'options');
}
