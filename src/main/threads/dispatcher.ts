/** Gets one world's jobs run on workers, its own or a shared pool's, whatever happens to a worker meanwhile. */
import { usableCores } from './cores.ts';
import { messageOf } from '../../shared/base/text.ts';
import { type TaskBuffers, TaskStatus } from '../../shared/jobs/jobs.ts';
import type { WorkerResult, WorkerSetup } from '../../shared/jobs/protocol.ts';
import { checkRoomForWorld } from './capacity.ts';
import type { JobSource, UserCodeFailure } from './job-source.ts';
import { type Hang, startWatchdog } from './watchdog.ts';
import { POOL_CLOSED, Workers } from './workers.ts';

/** A job is given up after this many failures, and all jobs after this many rounds in a row that get nothing done. */
const MAX_JOB_FAILURES = 3;
const MAX_EMPTY_ROUNDS = 5;

/** The status of a task that takes no jobs. */
const NO_STATUS = new Int32Array(16);

/** Where worlds outnumber workers, a world is split between workers only in shares of this many rows. */
const ROWS_PER_TASK = 1000;
/** How many workers can run beside the main thread. With one core, one starts all the same. */
const SPARE_CORES = Math.max(1, usableCores() - 1);
let worlds = 0;
let openWorlds = 0;

export interface Outcome {
  /** What each task that came back said. */
  results: WorkerResult[];
  /** If there are any, some jobs have not been run. */
  failures: UserCodeFailure[];
}

export class JobDispatcher {
  /** The task buffers in use: a set for each worker that the world may have at once. */
  readonly taskBuffers: readonly TaskBuffers[];
  /** Jobs taken by each worker. A replacement carries on its predecessor's count. */
  readonly jobsPerWorker: number[] = [];
  jobsRerun = 0;
  /** The lost workers that this world has logged. In a shared pool, each is logged by one world only. */
  lossesSeen = 0;
  lastFault: { tick: number; message: string } | null = null;
  private readonly world = ++worlds;
  private readonly source: JobSource;
  private readonly workers: Workers;
  private readonly firstWorker: number;
  private readonly lossesBefore: number;
  /** How to end each task that has a worker. */
  private readonly running = new Map<TaskBuffers, (message: string) => void>();
  private failures: UserCodeFailure[] = [];
  private round: Promise<unknown> | undefined;
  private closing: Promise<void> | undefined;

  constructor(source: JobSource) {
    checkRoomForWorld(openWorlds);
    openWorlds++;
    const { taskBuffers } = source.state;
    this.source = source;
    this.workers = source.workers ?? (source.threads === 0 ? new Workers(1) : Workers.automatic(taskBuffers.length));
    this.firstWorker = this.workers.join();
    this.taskBuffers = taskBuffers.slice(0, this.workers.size);
    this.lossesBefore = this.workers.losses;
  }

  get workersReplaced(): number {
    return this.workers.losses - this.lossesBefore;
  }

  checkOpen(): void {
    if (this.closing) throw new Error('The world is closed');
    if (this.workers.isClosed) throw new Error(POOL_CLOSED);
  }

  /** Resolves when every worker that it uses is up and set up. */
  async ready(setup: WorkerSetup): Promise<void> {
    while (this.jobsPerWorker.length < this.workers.size) this.jobsPerWorker.push(0);
    for (let tries = 1; ; tries++) {
      const failed = (await this.runRound(setup, this.buffersFor(0), false)).find(
        (outcome) => outcome.status === 'rejected',
      );
      if (!failed) return;
      if (tries === MAX_JOB_FAILURES) throw failure('No worker could be made to run', failed.reason);
    }
  }

  /** Runs every job on the board, unless users' code makes that impossible. A core is left free until `mainWork` ends. */
  async run(setup: WorkerSetup, rows: number, mainWork?: Promise<unknown>): Promise<Outcome> {
    const { state } = this.source;
    const attempts = new Map<number, number>();
    const results: WorkerResult[] = [];
    const failures: UserCodeFailure[] = (this.failures = []);
    for (let left = state.jobs.unfinished(), emptyRounds = 0; left > 0 && failures.length === 0;) {
      const taskBuffers = this.buffersFor(rows);
      state.jobs.offer(taskBuffers.length);
      const outcomes = await this.runRound(setup, taskBuffers, true, mainWork);
      state.refresh();
      const before = left;
      left = state.jobs.unfinished();
      emptyRounds = left < before ? 0 : emptyRounds + 1;
      let fatal: Error | undefined;
      for (const [index, outcome] of outcomes.entries()) {
        if (outcome.status === 'fulfilled') {
          results.push(outcome.value);
          continue;
        }
        const { status } = taskBuffers[index];
        const userCode = status[TaskStatus.userCode];
        const job = taskBuffers[index].endJob(state.jobs);
        status[TaskStatus.userCode] = 0;
        if (job >= 0) {
          attempts.set(job, (attempts.get(job) ?? 0) + 1);
          this.jobsRerun++;
        }
        // One death proves nothing: a worker may be killed from outside at any instruction.
        if (job >= 0 ? attempts.get(job)! < MAX_JOB_FAILURES : emptyRounds < MAX_EMPTY_ROUNDS) continue;
        if (userCode === 0) {
          const what = job >= 0 ? `A job failed ${MAX_JOB_FAILURES} times` : 'No worker could be made to run';
          fatal = failure(what, outcome.reason);
        } else {
          const message = `The ${this.source.nameOf(userCode)} ended its worker: ${messageOf(outcome.reason)}`;
          failures.push({ userCode, hook: status[TaskStatus.hook], message });
        }
      }
      if (fatal && failures.length === 0) throw fatal;
    }
    return { results, failures };
  }

  close(): Promise<void> {
    return (this.closing ??= this.leave());
  }

  private async leave(): Promise<void> {
    openWorlds--;
    // Workers that were being set up in the background would otherwise learn of the world after forgetting it.
    if (this.source.workers || this.workers.worlds > 1) await this.round;
    await this.workers.leave(this.world);
  }

  private buffersFor(rows: number): readonly TaskBuffers[] {
    const { worlds: sharing, size } = this.workers;
    return sharing > Math.max(size, 4)
      ? this.taskBuffers.slice(0, Math.max(1, Math.floor(rows / ROWS_PER_TASK)))
      : this.taskBuffers;
  }

  /** One task for each set of buffers. It settles only when none of their workers can write any more. */
  private async runRound(
    setup: WorkerSetup,
    taskBuffers: readonly TaskBuffers[],
    takesJobs: boolean,
    mainWork?: Promise<unknown>,
  ): Promise<PromiseSettledResult<WorkerResult>[]> {
    const round = Promise.allSettled(
      taskBuffers.map((buffers) => {
        const start = (): Promise<WorkerResult> => this.runTask(setup, buffers, takesJobs);
        // A worker on the main thread's core would push it aside, and the other cores would then wait for it.
        return mainWork && buffers.index >= SPARE_CORES ? mainWork.then(start, start) : start();
      }),
    );
    this.round = round;
    const outcomes = await round;
    if (outcomes.some(({ status }) => status === 'rejected')) this.checkOpen();
    return outcomes;
  }

  private runTask(setup: WorkerSetup, buffers: TaskBuffers, takesJobs: boolean): Promise<WorkerResult> {
    const { moment, timeouts, state } = this.source;
    const task = { world: this.world, version: setup.version, taskIndex: takesJobs ? buffers.index : -1, moment };
    return this.workers.lend((this.firstWorker + buffers.index) % this.workers.size, async (worker) => {
      this.checkOpen();
      for (const reason of worker.idleLosses.splice(0)) this.noteLoss(`An idle worker was replaced: ${reason}`);
      if (takesJobs && this.failures.length > 0) return { jobs: 0, unstable: null, busyMs: 0 };
      let hung: Error | undefined;
      const stop = (message: string): void => {
        hung = new Error(message);
        worker.stop();
      };
      const status = takesJobs ? buffers.status : NO_STATUS;
      const stopWatchdog = startWatchdog(status, timeouts, worker.isSetUpFor(task), (hang) =>
        stop(this.onHang(hang, buffers)),
      );
      this.running.set(buffers, stop);
      try {
        const result = await worker.run(task, setup, state.memory);
        this.jobsPerWorker[worker.index] += result.jobs;
        return result;
      } catch (error) {
        const err = hung ?? error;
        if (!this.workers.isClosed) {
          this.lastFault = { tick: moment.tick, message: messageOf(err) };
          this.noteLoss(`A worker failed and was replaced: ${messageOf(err)}`, err);
        }
        throw err;
      } finally {
        this.running.delete(buffers);
        stopWatchdog();
      }
    });
  }

  private noteLoss(message: string, err?: unknown): void {
    this.lossesSeen++;
    this.source.logger.warn('workerReplaced', message, { tick: this.source.moment.tick, err });
  }

  /** Every other task that is in the same code is ended too, and no job is begun, so that the tick waits only once. */
  private onHang({ userCode, afterMs }: Hang, { status }: TaskBuffers): string {
    if (userCode === 0) return `A worker made no progress within limits.jobTimeoutMs (${afterMs} ms)`;
    const late = userCode > 0 ? `return within limits.scriptTimeoutMs (${afterMs} ms)` : `load within ${afterMs} ms`;
    const message = `The ${this.source.nameOf(userCode)} did not ${late}`;
    this.failures.push({ userCode, hook: status[TaskStatus.hook], message });
    this.source.state.jobs.halt();
    for (const [buffers, stop] of this.running) if (buffers.status[TaskStatus.userCode] === userCode) stop(message);
    return message;
  }
}

function failure(what: string, cause: unknown): Error {
  return new Error(`${what}: ${messageOf(cause)}`, { cause });
}
