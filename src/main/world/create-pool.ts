import { z } from 'zod';
import { LIMITS } from '../../shared/base/limits.ts';
import { checkArgument } from '../content/schema/check-input.ts';
import { usableCores } from '../threads/cores.ts';
import { WorkerPool } from '../threads/shared-pool.ts';

const optionsSchema = z.strictObject({
  threads: z.union([z.literal('auto'), z.int().min(1).max(LIMITS.threads)]).default('auto'),
});

/** Makes a pool of `threads` workers: by default, one for each core. An idle pool never keeps the process alive. */
export function createPool(options: { threads?: number | 'auto' } = {}): WorkerPool {
  const { threads } = checkArgument(optionsSchema, options, 'options');
  return new WorkerPool(threads === 'auto' ? Math.min(usableCores(), LIMITS.threads) : threads);
}
