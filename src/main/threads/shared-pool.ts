import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { LIMITS } from '../../shared/base/limits.ts';
import { checkArgument } from '../content/schema/check-input.ts';
import { Workers } from './workers.ts';

const optionsSchema = z.strictObject({
  threads: z.union([z.literal('auto'), z.int().min(1).max(LIMITS.threads)]).default('auto'),
});

/** Worker threads that several worlds share, through their `pool` option. `createPool` makes one. */
export class WorkerPool {
  readonly #workers: Workers;

  /** @internal */
  constructor(threads: number) {
    this.#workers = new Workers(threads);
  }

  /** @internal */
  get workers(): Workers {
    return this.#workers;
  }

  /** How many workers it has. Each starts when a world first needs it. */
  get threads(): number {
    return this.#workers.size;
  }

  /** Ends every worker. Close the worlds first: one that is still open can tick no more. */
  close(): Promise<void> {
    return this.#workers.close();
  }
}

/** Makes a pool of `threads` workers: by default, one for each core. An idle pool never keeps the process alive. */
export function createPool(options: { threads?: number | 'auto' } = {}): WorkerPool {
  const { threads } = checkArgument(optionsSchema, options, 'options');
  return new WorkerPool(threads === 'auto' ? Math.min(availableParallelism(), LIMITS.threads) : threads);
}
