import { Workers } from './workers.ts';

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
