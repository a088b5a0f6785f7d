/** Gets one world's jobs run on workers, its own or a shared pool's, whatever happens to a worker meanwhile. */
import { getHeapStatistics } from 'node:v8';
import { type Lane, LaneStatus } from '../../shared/jobs.ts';
import type { WorkerSetup, WorkerResult } from '../../shared/protocol.ts';
import type { UserExport } from '../../shared/user-code.ts';
import { messageOf } from '../problems/text.ts';
import type { Sim } from '../sim.ts';
import { type Hang, watch } from './watchdog.ts';
import { POOL_CLOSED, Workers } from './workers.ts';

/** A job that fails this many times stops the world, as do this many rounds in a row in which nothing gets done. */
const MAX_JOB_FAILURES = 3;
const MAX_EMPTY_ROUNDS = 5;

/** The status of a task that has no lane. */
const NO_STATUS = new Int32Array(16);

/** Where worlds outnumber workers, a world is split between workers only in shares of this many rows. */
const ROWS_PER_TASK = 1000;
/** The most worlds that one process may have open. */
const MAX_WORLDS = 10_000;
/** The share of the heap's limit past which no world is opened, since reaching the limit aborts the process. */
const MAX_HEAP_SHARE = 0.85;
/** The part of that limit that lasting objects cannot use. */
const YOUNG_HEAP_BYTES = 48 << 20;

let worlds = 0;
let openWorlds = 0;

function checkRoomForWorld(): void {
  if (openWorlds >= MAX_WORLDS) throw new RangeError(`A process may have ${MAX_WORLDS} worlds open. Close one first.`);
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used < (limit - YOUNG_HEAP_BYTES) * MAX_HEAP_SHARE) return;
  throw new RangeError('The heap is too full for another world. Close one, or raise --max-old-space-size.');
}

export class JobDispatcher {
  /** The lanes in use: one for each worker that the world may have at once. */
  readonly lanes: readonly Lane[];
  /** Jobs taken by each worker. A replacement carries on its predecessor's count. */
  readonly jobsPerWorker: number[] = [];
  jobsRerun = 0;
  lastFault: { tick: number; message: string } | null = null;
  private readonly world = ++worlds;
  private readonly sim: Sim;
  private readonly workers: Workers;
  private readonly firstWorker: number;
  private readonly lossesBefore: number;
  private round: Promise<unknown> | undefined;
  private closing: Promise<void> | undefined;

  constructor(sim: Sim) {
    checkRoomForWorld();
    openWorlds++;
    const { lanes } = sim.state;
    this.sim = sim;
    this.workers =
      sim.options.pool?.workers ?? (sim.options.threads === 0 ? new Workers(1) : Workers.automatic(lanes.length));
    this.firstWorker = this.workers.join();
    this.lanes = lanes.slice(0, this.workers.size);
    this.lossesBefore = this.workers.losses;
  }

  get workersReplaced(): number {
    return this.workers.losses - this.lossesBefore;
  }

  checkOpen(): void {
    if (this.closing) throw new Error('The world is closed');
    if (this.workers.isClosed) throw new Error(POOL_CLOSED);
  }

  /** Resolves when a worker for each lane is up and set up. */
  async ready(setup: WorkerSetup): Promise<void> {
    while (this.jobsPerWorker.length < this.workers.size) this.jobsPerWorker.push(0);
    for (let tries = 1; ; tries++) {
      const failed = (await this.runRound(setup, this.lanesFor(0), false)).find(
        (outcome) => outcome.status === 'rejected',
      );
      if (!failed) return;
      if (tries === MAX_JOB_FAILURES) throw failure('No worker could be made to run', failed.reason);
    }
  }

  /** Runs every job on the board, and returns what each task that came back said. */
  async run(setup: WorkerSetup, rows: number): Promise<WorkerResult[]> {
    const { state } = this.sim;
    const failures = new Map<number, number>();
    const results: WorkerResult[] = [];
    for (let left = state.jobs.count, emptyRounds = 0; left > 0;) {
      const lanes = this.lanesFor(rows);
      state.jobs.offer(lanes.length);
      const outcomes = await this.runRound(setup, lanes, true);
      state.refresh();
      let cause: unknown;
      for (const [index, outcome] of outcomes.entries()) {
        const lane = this.lanes[index];
        if (outcome.status === 'fulfilled') {
          results.push(outcome.value);
          continue;
        }
        cause = outcome.reason;
        const culprit = this.nameOf(lane.status[LaneStatus.userCode]);
        const job = this.undoUnfinished(lane);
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
    return results;
  }

  close(): Promise<void> {
    return (this.closing ??= this.leave());
  }

  private async leave(): Promise<void> {
    openWorlds--;
    // Workers that were being set up in the background would otherwise learn of the world after forgetting it.
    if (this.sim.options.pool || this.workers.worlds > 1) await this.round;
    await this.workers.leave(this.world);
  }

  private lanesFor(rows: number): readonly Lane[] {
    const { worlds: sharing, size } = this.workers;
    return sharing > Math.max(size, 4)
      ? this.lanes.slice(0, Math.max(1, Math.floor(rows / ROWS_PER_TASK)))
      : this.lanes;
  }

  /** One task for each lane. It settles only when none of their workers can write any more. */
  private async runRound(
    setup: WorkerSetup,
    lanes: readonly Lane[],
    takesJobs: boolean,
  ): Promise<PromiseSettledResult<WorkerResult>[]> {
    const round = Promise.allSettled(lanes.map((lane) => this.runTask(setup, lane, takesJobs)));
    this.round = round;
    const outcomes = await round;
    if (outcomes.some(({ status }) => status === 'rejected')) this.checkOpen();
    return outcomes;
  }

  private runTask(setup: WorkerSetup, { index, status }: Lane, takesJobs: boolean): Promise<WorkerResult> {
    const { moment, options } = this.sim;
    const task = { world: this.world, version: setup.version, lane: takesJobs ? index : -1, moment };
    return this.workers.lend((this.firstWorker + index) % this.workers.size, async (worker) => {
      this.checkOpen();
      let hung: Error | undefined;
      const stopWatching = watch(takesJobs ? status : NO_STATUS, options.limits, worker.isSetUpFor(task), (hang) => {
        hung = new Error(this.describe(hang));
        worker.stop();
      });
      try {
        const result = await worker.run(task, setup, this.sim.state.memory);
        this.jobsPerWorker[worker.index] += result.jobs;
        return result;
      } catch (error) {
        if (!this.workers.isClosed) this.lastFault = { tick: moment.tick, message: messageOf(hung ?? error) };
        throw hung ?? error;
      } finally {
        stopWatching();
      }
    });
  }

  private describe({ userCode, afterMs }: Hang): string {
    const name = this.nameOf(userCode);
    if (name) return `The ${name} did not return within limits.scriptTimeoutMs (${afterMs} ms)`;
    return `A worker made no progress within limits.jobTimeoutMs (${afterMs} ms)`;
  }

  /** Names the script or condition that a lane's status gives, if any. */
  private nameOf(userCode: number): string | null {
    const found = this.sim.loaded.code.exports[userCode - 1] as UserExport | undefined;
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
}

function failure(what: string, cause: unknown): Error {
  return new Error(`${what}: ${messageOf(cause)}`, { cause });
}
