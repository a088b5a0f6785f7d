/**
 * Keeps a worker from being ended while it is in native code. If that happens in libsql, which `process.exit` is enough
 * to bring about, it aborts the whole process.
 */
import { setTimeout as sleep } from 'node:timers/promises';

const INSIDE = 0;
const BARRED = 1;
/** The longest that the process's exit is put off for one worker. */
const EXIT_WAIT_MS = 5000;

const open = new Set<Latch>();

function barAll(): void {
  for (const { cells } of open) Atomics.store(cells, BARRED, 1);
  for (const { cells } of open) Atomics.wait(cells, INSIDE, 1, EXIT_WAIT_MS);
}

/** The side of the thread that owns the worker. */
export class Latch {
  /** For the worker to give to `latched`. */
  readonly cells = new Int32Array(new SharedArrayBuffer(8));

  constructor() {
    if (open.size === 0) process.on('exit', barAll);
    open.add(this);
  }

  /** Resolves when the worker may be ended. */
  async bar(): Promise<void> {
    Atomics.store(this.cells, BARRED, 1);
    while (open.has(this) && Atomics.load(this.cells, INSIDE) === 1) await sleep(5);
  }

  /** Call it when the worker has exited. */
  discard(): void {
    if (open.delete(this) && open.size === 0) process.off('exit', barAll);
  }
}

/** The worker's side: runs native code, unless the worker is about to be ended. */
export function latched<Result>(cells: Int32Array, native: () => Result): Result {
  Atomics.store(cells, INSIDE, 1);
  try {
    if (Atomics.load(cells, BARRED) === 1) throw new Error('its worker is being ended');
    return native();
  } finally {
    Atomics.store(cells, INSIDE, 0);
    Atomics.notify(cells, INSIDE);
  }
}
