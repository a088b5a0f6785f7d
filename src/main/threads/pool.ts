/** Gets a tick's jobs run, inline or on workers, whichever the options ask for or is faster. */
import { setImmediate } from 'node:timers/promises';
import type { WorkerSetup, TaskResult } from '../../shared/protocol.ts';
import { Runner } from '../../workers/runner.ts';
import type { Sim } from '../sim.ts';
import { JobDispatcher } from './dispatcher.ts';

/** `'auto'` hands over to workers when a tick's jobs cost more than the first, and comes back below the second. */
const WORKERS_ABOVE_MS = 1.4;
const INLINE_BELOW_MS = 1.1;
/** Smaller worlds stay inline whatever the clock says, which early on is mostly the compiler warming up. */
const MIN_ROWS_FOR_WORKERS = 2000;

export class Pool {
  readonly dispatcher: JobDispatcher;
  jobsInline = 0;
  private readonly sim: Sim;
  private setup: WorkerSetup;
  private runner: Runner | null = null;
  private mode: 'inline' | 'starting' | 'workers' = 'inline';
  private readonly adapts: boolean;
  /** A running mean of what a tick's jobs would cost on one thread. */
  private costMs = 0;
  /** The last publish phase, which is counted with the next think as one tick. */
  private published = { busyMs: 0, rows: 0 };

  constructor(sim: Sim) {
    const { threads, pool } = sim.options;
    // Only a worker can be stopped, so users' code runs on them unless the host says otherwise.
    const hasUserCode = sim.loaded.scriptUrls.length > 0;
    this.sim = sim;
    this.setup = this.makeSetup(0);
    this.dispatcher = new JobDispatcher(sim);
    // One worker is no faster than none, unless it frees the main thread for other worlds.
    this.adapts = threads === 'auto' && !hasUserCode && (this.dispatcher.lanes.length > 1 || pool !== undefined);
    if (threads === 'auto' ? hasUserCode : threads > 0) this.mode = 'workers';
  }

  /** How many threads the next think will use; 0 for inline. */
  get threads(): number {
    return this.mode === 'workers' ? this.dispatcher.lanes.length : 0;
  }

  /** Throws if no more jobs can be run, as when a shared pool has been closed. */
  checkOpen(): void {
    this.dispatcher.checkOpen();
  }

  /** Resolves when every worker that will be used is up and set up. */
  async ready(): Promise<void> {
    this.checkOpen();
    if (this.mode !== 'inline') await this.dispatcher.ready(this.setup);
  }

  /** Runs every job on the board. `rows` is a measure of how much there is. */
  async run(rows: number, phase: 'think' | 'publish' = 'think'): Promise<void> {
    this.checkOpen();
    const { sim } = this;
    const { content, terrainNames } = this.setup;
    const namesAreStale = terrainNames.length !== sim.terrain.names.list.length && sim.loaded.scriptUrls.length > 0;
    if (content !== sim.content || namesAreStale) this.setup = this.makeSetup(this.setup.version + 1);
    for (const { status } of sim.state.lanes) status.fill(0);
    const busyMs = this.mode === 'workers' ? await this.runOnWorkers(rows) : this.runInline();
    // A host that only ever awaits ticks would otherwise never hear that the workers are up.
    if (this.mode === 'starting') await setImmediate();
    if (phase === 'publish') this.published = { busyMs, rows };
    else if (this.adapts) {
      this.adapt(busyMs + this.published.busyMs, rows + this.published.rows);
      this.published = { busyMs: 0, rows: 0 };
    }
  }

  close(): Promise<void> {
    return this.dispatcher.close();
  }

  private makeSetup(version: number): WorkerSetup {
    const { state, content, terrain, loaded } = this.sim;
    const { shape, memory } = state;
    const { checkDeterminism } = loaded.options;
    const terrainNames = [...terrain.names.list];
    return {
      version,
      shape,
      buffers: memory.buffers,
      content,
      terrainNames,
      scriptUrls: loaded.scriptUrls,
      checkDeterminism,
    };
  }

  private runInline(): number {
    const { state, moment, loaded } = this.sim;
    const { version } = this.setup;
    if (this.runner?.version !== version) this.runner = new Runner(state, this.setup, loaded.code);
    const start = performance.now();
    state.jobs.offer(1);
    this.jobsInline += checked(this.runner.run({ world: 0, version, lane: 0, moment })).jobs;
    return performance.now() - start;
  }

  private async runOnWorkers(rows: number): Promise<number> {
    return (await this.dispatcher.run(this.setup, rows)).reduce((sum, result) => sum + checked(result).busyMs, 0);
  }

  /** Workers start in the background, so that no tick waits for them. */
  private adapt(busyMs: number, rows: number): void {
    this.costMs += (Math.min(busyMs, WORKERS_ABOVE_MS * 4) - this.costMs) / 32;
    if (this.mode === 'workers' && this.costMs < INLINE_BELOW_MS) this.mode = 'inline';
    if (this.mode !== 'inline' || this.costMs < WORKERS_ABOVE_MS || rows < MIN_ROWS_FOR_WORKERS) return;
    this.mode = 'starting';
    // If they cannot start, it stays inline for good.
    this.ready().then(
      () => (this.mode = 'workers'),
      () => {},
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
