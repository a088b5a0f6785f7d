import { z } from 'zod';
import { checkArgument } from '../schema/check-input.ts';
import { isLoopback } from './guard.ts';

export interface InspectorOptions {
  /** The port to listen on. By default, any free one. */
  port?: number;
  /** The address to listen on: `127.0.0.1` by default. Any that is not loopback needs a `token`. */
  host?: string;
  /** A secret that every request must carry. It is part of `url`. Default none. */
  token?: string;
  /** Holds the next tick until someone presses play or step. Default false. */
  paused?: boolean;
}

export interface Inspector {
  /** What to open in a browser. */
  readonly url: string;
  /** Stops serving, and lets a paused or slowed world go. Closing the world does this too. */
  close(): Promise<void>;
}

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

export type Settings = z.output<typeof optionsSchema>;

export function checkOptions(options: InspectorOptions = {}): Settings {
  return checkArgument(optionsSchema, options, 'options');
}
