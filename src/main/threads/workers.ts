import { usableCores } from './cores.ts';
import { WorkerHandle } from './worker-handle.ts';

export const POOL_CLOSED = 'The pool that this world runs on is closed';

/** Worlds that name no pool have workers of their own until they have this many in all. Later ones share those. */
const MAX_UNSHARED_WORKERS = Math.max(32, usableCores());
/** How many later tasks may pass one that waits for its own worker. */
const MAX_OVERTAKES = 256;

interface Waiter {
  preferred: number;
  overtakes: number;
  take(worker: WorkerHandle): void;
}

/** The sets that worlds without a `pool` option are using. */
const automatic = new Set<Workers>();

/** A fixed number of worker threads, lent out one task at a time. */
export class Workers {
  isClosed = false;
  /** How many open worlds use it. */
  worlds = 0;
  private joins = 0;
  private readonly handles: WorkerHandle[];
  private readonly free: WorkerHandle[];
  private readonly waiting: Waiter[] = [];

  constructor(size: number) {
    this.handles = Array.from({ length: size }, (_, index) => new WorkerHandle(index));
    this.free = [...this.handles];
  }

  /** At least `size` workers for a world that names no pool. They end when the last world leaves them. */
  static automatic(size: number): Workers {
    const sets = [...automatic];
    const isFull = sets.reduce((sum, set) => sum + set.size, size) > MAX_UNSHARED_WORKERS;
    const [leastUsed] = sets.filter((set) => isFull && set.size >= size).sort((a, b) => a.worlds - b.worlds);
    const workers = (leastUsed as Workers | undefined) ?? new Workers(size);
    automatic.add(workers);
    return workers;
  }

  get size(): number {
    return this.handles.length;
  }

  get losses(): number {
    return this.handles.reduce((sum, { losses }) => sum + losses, 0);
  }

  /** Counts a new world, and returns the worker that it should prefer. */
  join(): number {
    this.worlds++;
    return this.joins++ % this.size;
  }

  /** Has every worker drop what it holds of a world that has no task left. */
  async leave(world: number): Promise<void> {
    if (--this.worlds === 0 && automatic.delete(this)) return this.close();
    for (const handle of this.handles) handle.forget(world);
  }

  /** Gives `use` a worker to itself as soon as one is free: if possible the preferred one, which knows the world. */
  async lend<Result>(preferred: number, use: (worker: WorkerHandle) => Promise<Result>): Promise<Result> {
    const at = this.free.findIndex(({ index }) => index === preferred);
    const worker =
      this.free.splice(Math.max(0, at), 1)[0] ??
      (await new Promise((take) => this.waiting.push({ preferred, overtakes: 0, take })));
    try {
      if (this.isClosed) throw new Error(POOL_CLOSED);
      return await use(worker);
    } finally {
      this.release(worker);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.handles.map((handle) => handle.close()));
  }

  /** Keeping each world to its own workers spares every other worker a copy of its rules and scratch. */
  private release(worker: WorkerHandle): void {
    const { waiting } = this;
    if (waiting.length === 0) return void this.free.push(worker);
    const own = waiting.findIndex(({ preferred }) => preferred === worker.index);
    const next = own > 0 && waiting[0].overtakes++ < MAX_OVERTAKES ? waiting.splice(own, 1)[0] : waiting.shift()!;
    next.take(worker);
  }
}
