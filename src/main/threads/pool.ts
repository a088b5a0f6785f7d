/** Gets a tick's jobs run, inline or on workers, whatever happens to a worker meanwhile. */
import { type Lane, LaneStatus } from '../../shared/jobs.ts';
import type { Briefing, TaskResult, WorkerResult } from '../../shared/protocol.ts';
import type { UserExport } from '../../shared/user-code.ts';
import { Runner } from '../../workers/runner.ts';
import type { Sim } from '../sim.ts';
import { watch } from './watchdog.ts';
import { Workers } from './workers.ts';

/** A job that fails this many times stops the world, as do this many rounds in a row in which nothing gets done. */
const MAX_JOB_FAILURES = 3;
const MAX_EMPTY_ROUNDS = 5;

/** `'auto'` hands over to workers when thinking costs more than the first, and comes back below the second. */
const WORKERS_ABOVE_MS = 0.6;
const INLINE_BELOW_MS = 0.35;
/** Smaller worlds stay inline whatever the clock says, which early on is mostly the compiler warming up. */
const MIN_ROWS_FOR_WORKERS = 2000;

export class Pool {
  /** Jobs taken by each worker. A replacement carries on its predecessor's count. */
  readonly jobsPerWorker: number[] = [];
  jobsInline = 0;
  jobsRerun = 0;
  private readonly sim: Sim;
  private readonly workers: Workers;
  private readonly threadIds: number[] = [];
  private briefing: Briefing;
  private runner: Runner | null = null;
  private mode: 'inline' | 'starting' | 'workers' = 'inline';
  private readonly adapts: boolean;
  /** A running mean of what thinking would cost on one thread. */
  private costMs = 0;

  constructor(sim: Sim) {
    const { threads } = sim.options;
    // Only a worker can be stopped, so users' code runs on them unless the host says otherwise.
    const hasUserCode = sim.loaded.scriptUrls.length > 0;
    this.sim = sim;
    this.briefing = this.brief(0);
    this.workers = new Workers(sim.state.lanes.length, { briefing: () => this.briefing });
    this.adapts = threads === 'auto' && !hasUserCode && sim.state.lanes.length > 1;
    if (threads === 'auto' ? hasUserCode : threads > 0) this.mode = 'workers';
  }

  /** How many threads the next think will use; 0 for inline. */
  get threads(): number {
    return this.mode === 'workers' ? this.sim.state.lanes.length : 0;
  }

  /** Resolves when every worker that will be used is up and briefed. */
  async ready(): Promise<void> {
    if (this.mode === 'inline') return;
    const task = { version: this.briefing.version, lane: -1, moment: this.sim.moment };
    for (const result of await Promise.all(this.sim.state.lanes.map(() => this.workers.run(task)))) this.count(result);
  }

  /** Runs every job on the board. `rows` is a measure of how much there is. */
  async run(rows: number): Promise<void> {
    const { sim } = this;
    const { content, terrainNames } = this.briefing;
    const namesAreStale = terrainNames.length !== sim.terrain.names.list.length && sim.loaded.scriptUrls.length > 0;
    if (content !== sim.content || namesAreStale) this.briefing = this.brief(this.briefing.version + 1);
    for (const { status } of sim.state.lanes) status.fill(0);
    const busyMs = this.mode === 'workers' ? await this.runOnWorkers() : this.runInline();
    if (this.adapts) this.adapt(busyMs, rows);
  }

  close(): Promise<void> {
    return this.workers.close();
  }

  private brief(version: number): Briefing {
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
    const { version } = this.briefing;
    if (this.runner?.version !== version) this.runner = new Runner(state, this.briefing, loaded.code);
    const start = performance.now();
    state.jobs.offer(1);
    this.jobsInline += checked(this.runner.run({ version, lane: 0, moment })).jobs;
    return performance.now() - start;
  }

  private async runOnWorkers(): Promise<number> {
    const { state } = this.sim;
    const failures = new Map<number, number>();
    let busyMs = 0;
    for (let left = state.jobs.count, emptyRounds = 0; left > 0;) {
      const outcomes = await this.runRound();
      state.refresh();
      let cause: unknown;
      for (const [lane, outcome] of outcomes.entries()) {
        if (outcome.status === 'fulfilled') {
          busyMs += this.count(checked(outcome.value)).busyMs;
          continue;
        }
        cause = outcome.reason;
        const culprit = this.userCodeIn(state.lanes[lane]);
        const job = this.undoUnfinished(state.lanes[lane]);
        if (job < 0) continue;
        failures.set(job, (failures.get(job) ?? 0) + 1);
        if (failures.get(job) === MAX_JOB_FAILURES)
          throw failure(`A job failed ${MAX_JOB_FAILURES} times${culprit ? `, in the ${culprit}` : ''}`, cause);
      }
      const before = left;
      left = state.jobs.unfinished();
      emptyRounds = left < before ? 0 : emptyRounds + 1;
      if (emptyRounds === MAX_EMPTY_ROUNDS) throw failure('No worker could be made to run', cause);
    }
    return busyMs;
  }

  /** One task for each worker. It settles only when none of them can write any more. */
  private async runRound(): Promise<PromiseSettledResult<WorkerResult>[]> {
    const { state, moment, loaded, options } = this.sim;
    const { version } = this.briefing;
    state.jobs.offer(state.lanes.length);
    const round = Promise.allSettled(
      state.lanes.map(({ index }) => this.workers.run({ version, lane: index, moment })),
    );
    if (loaded.scriptUrls.length === 0) return round;
    let stuck: string | undefined;
    const { scriptTimeoutMs } = options.limits;
    const stopWatching = watch(state.lanes, scriptTimeoutMs, (lane) => {
      stuck ??= `The ${this.userCodeIn(lane)} did not return within limits.scriptTimeoutMs (${scriptTimeoutMs} ms)`;
      void this.workers.close();
    });
    const outcomes = await round;
    stopWatching();
    if (stuck) throw new Error(stuck);
    return outcomes;
  }

  /** Names the script or condition that a lane is in, if any. */
  private userCodeIn({ status }: Pick<Lane, 'status'>): string | null {
    const found = this.sim.loaded.code.exports[status[LaneStatus.userCode] - 1] as UserExport | undefined;
    return found ? `${found.kind} "${found.name}"` : null;
  }

  /** Returns the job that the lane was in the middle of, or -1. */
  private undoUnfinished({ status, journal }: Lane): number {
    const job = status[LaneStatus.job] - 1;
    status[LaneStatus.job] = status[LaneStatus.userCode] = 0;
    if (job < 0 || this.sim.state.jobs.isDone(job)) return -1;
    journal.undo();
    this.jobsRerun++;
    return job;
  }

  private count(result: WorkerResult): WorkerResult {
    let seat = this.threadIds.indexOf(result.threadId);
    if (seat < 0) {
      const alive = this.workers.threadIds;
      seat = this.threadIds.findIndex((id) => !alive.includes(id));
      if (seat < 0) seat = this.threadIds.length;
      this.threadIds[seat] = result.threadId;
    }
    this.jobsPerWorker[seat] = (this.jobsPerWorker[seat] ?? 0) + result.jobs;
    return result;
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

function failure(what: string, cause: unknown): Error {
  return new Error(`${what}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
}
