/** Gets a tick's jobs run, inline or on workers, whichever the options ask for or is faster. */
import { setImmediate } from 'node:timers/promises';
import { messageOf } from '../../shared/base/text.ts';
import type { TaskResult } from '../../shared/jobs/protocol.ts';
import { JobDispatcher } from './dispatcher.ts';
import type { JobSource, UserCodeFailure } from './job-source.ts';

/** `'auto'` hands over to workers when a tick's jobs cost more than the first, and comes back below the second. */
const WORKERS_ABOVE_MS = 3.2;
const INLINE_BELOW_MS = 2.5;
/** Smaller worlds stay inline whatever the clock says, which early on is mostly the compiler warming up. */
const MIN_ROWS_FOR_WORKERS = 2000;

interface RunOptions {
  /** Must keep the code that failed from running. Every job that called users' code is then run again. */
  stopUserCode?: (failure: UserCodeFailure) => void;
  /** What the main thread does beside these jobs. */
  mainWork?: Promise<unknown>;
}

export class Pool {
  readonly dispatcher: JobDispatcher;
  jobsInline = 0;
  private readonly source: JobSource;
  private mode: 'inline' | 'starting' | 'workers' = 'inline';
  private isClosed = false;
  private readonly adapts: boolean;
  /** A running mean of what a tick's jobs would cost on one thread. */
  private costMs = 0;
  /** The last publish phase, which is counted with the next think as one tick. */
  private readonly published = { busyMs: 0, rows: 0 };

  constructor(source: JobSource) {
    // Only a worker can be stopped, so users' code runs on them unless the host says otherwise.
    const { threads, workers, hasUserCode } = source;
    this.source = source;
    this.dispatcher = new JobDispatcher(source);
    // One worker is no faster than none, unless it frees the main thread for other worlds.
    this.adapts =
      threads === 'auto' && !hasUserCode && (this.dispatcher.taskBuffers.length > 1 || workers !== undefined);
    if (threads === 'auto' ? hasUserCode : threads > 0) this.mode = 'workers';
  }

  /** How many threads the next think will use; 0 for inline. */
  get threads(): number {
    return this.mode === 'workers' ? this.dispatcher.taskBuffers.length : 0;
  }

  /** Throws if no more jobs can be run, as when a shared pool has been closed. */
  checkOpen(): void {
    this.dispatcher.checkOpen();
  }

  /** Resolves when every worker that will be used is up and set up. */
  async ready(): Promise<void> {
    this.checkOpen();
    if (this.mode !== 'inline') await this.dispatcher.ready(this.source.setup());
  }

  /**
   * Runs every job on the board. `rows` is a measure of how much there is. Inline, it has finished when it returns, and
   * gives no promise.
   */
  run(rows: number, phase: 'think' | 'publish', options: RunOptions = {}): Promise<void> | undefined {
    if (this.mode === 'workers') return this.runOnWorkers(rows, options).then((ms) => this.count(phase, ms, rows));
    this.dispatcher.taskBuffers[0].clear();
    // A host that only ever awaits ticks would otherwise never hear that the workers are up.
    const isStarting = this.mode === 'starting';
    this.count(phase, this.runInline(), rows);
    return isStarting ? setImmediate() : undefined;
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.dispatcher.close();
  }

  private count(phase: 'think' | 'publish', busyMs: number, rows: number): void {
    const { published } = this;
    if (phase === 'think' && this.adapts) this.adapt(busyMs + published.busyMs, rows + published.rows);
    published.busyMs = phase === 'publish' ? busyMs : 0;
    published.rows = phase === 'publish' ? rows : 0;
  }

  private runInline(): number {
    const { source } = this;
    const { version } = source.setup();
    const start = performance.now();
    source.state.jobs.offer(1);
    this.jobsInline += checked(source.runInline({ world: 0, version, taskIndex: 0, moment: source.moment })).jobs;
    return performance.now() - start;
  }

  private async runOnWorkers(rows: number, { stopUserCode, mainWork }: RunOptions): Promise<number> {
    const { source, dispatcher } = this;
    this.checkOpen();
    for (const buffers of dispatcher.taskBuffers) buffers.clear();
    for (;;) {
      const { results, failures } = await dispatcher.run(source.setup(), rows, mainWork);
      const busyMs = results.reduce((sum, result) => sum + checked(result).busyMs, 0);
      if (failures.length === 0) return busyMs;
      // These jobs call no user's code, so it was a new worker's import that failed.
      if (!stopUserCode) {
        source.logger.warn('inline', `Views were made on the main thread in this tick: ${failures[0].message}`);
        return this.runInline();
      }
      for (const failure of failures) stopUserCode(failure);
      source.state.jobs.undoUserCode(dispatcher.taskBuffers);
    }
  }

  /** Workers start in the background, so that no tick waits for them. */
  private adapt(busyMs: number, rows: number): void {
    this.costMs += (Math.min(busyMs, WORKERS_ABOVE_MS * 4) - this.costMs) / 32;
    if (this.mode === 'workers' && this.costMs < INLINE_BELOW_MS) this.mode = 'inline';
    if (this.mode !== 'inline' || this.costMs < WORKERS_ABOVE_MS || rows < MIN_ROWS_FOR_WORKERS) return;
    this.mode = 'starting';
    this.ready().then(
      () => (this.mode = 'workers'),
      (err: unknown) => {
        if (this.isClosed) return;
        this.source.logger.warn('inline', `The world stays on the main thread. ${messageOf(err)}`, { err });
      },
    );
  }
}

function checked<Result extends TaskResult>(result: Result): Result {
  if (result.unstable === null) return result;
  throw new Error(
    `"${result.unstable}" is not deterministic: run twice on the same tick, it did two different things. ` +
      'Use random() and memory, not Math.random, the clock or variables of its own.',
  );
}
