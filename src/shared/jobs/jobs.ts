import type { Memory, Table } from '../base/memory.ts';
import { IntentStream } from './intents.ts';
import type { UndoLog } from './undo-log.ts';

/** What a job runs over: pages of creatures, or rows of another table. */
export const JobKind = {
  creatures: 0,
  markers: 1,
  beacons: 2,
  chunks: 3,
  players: 4,
  shown: 5,
  views: 6,
  changes: 7,
  feeds: 8,
} as const;

export const MAX_JOB_PAGES = 32;

/** Enough jobs for each thread that none is left with a long one at the end. */
const JOBS_PER_THREAD = 16;

/** How many of these rows one job should take. */
export function jobSize(rows: number, threads: number, most: number): number {
  if (threads === 0) return most;
  return Math.max(1, Math.min(most, Math.ceil(rows / (threads * JOBS_PER_THREAD))));
}

/** What a job counts as it goes, for `stats`. */
const WORK = { paths: Int32Array, pathNodes: Int32Array, longPathNodes: Int32Array };
export type Work = Record<keyof typeof WORK, number>;

const JOB_TABLE = {
  kind: Int32Array,
  from: Int32Array,
  to: Int32Array,
  done: Int32Array,
  /** 1 if it called users' code, and so must be run again if some of that is stopped. */
  calledUserCode: Int32Array,
  /** Where its intents are. */
  taskIndex: Int32Array,
  intentsFrom: Int32Array,
  intentsTo: Int32Array,
  ...WORK,
};

const COUNT = 0;
const NEXT = 1;
const TASK_COUNT = 2;
const HALTED = 3;

/** The jobs of one phase. Workers race on a counter for them. */
export class JobBoard {
  readonly table: Table<typeof JOB_TABLE>;
  private readonly memory: Memory;

  constructor(memory: Memory) {
    this.memory = memory;
    this.table = memory.table('jobs', JOB_TABLE, 1 << 20);
  }

  get count(): number {
    return this.table.header[COUNT];
  }

  clear(): void {
    this.table.header[COUNT] = 0;
  }

  /** Offers every job that is not done, to this many tasks. */
  offer(taskCount: number): void {
    this.table.header[TASK_COUNT] = taskCount;
    this.table.header[HALTED] = 0;
    Atomics.store(this.table.header, NEXT, taskCount);
  }

  /** No job is started until the next `offer`. */
  halt(): void {
    Atomics.store(this.table.header, HALTED, 1);
    Atomics.store(this.table.header, NEXT, this.count);
  }

  /** Undoes every job that called users' code, finished or not, so that it is run again. No task may be running. */
  undoUserCode(tasks: readonly TaskBuffers[]): void {
    for (const buffers of tasks) {
      buffers.endJob(this);
      buffers.undoLog.undoKept();
    }
    const { done, calledUserCode } = this.table;
    for (let job = 0; job < this.count; job++) if (calledUserCode[job] === 1) done[job] = 0;
  }

  post(kind: number, rows: number, rowsPerJob: number): void {
    if (rows === 0) return;
    const { table } = this;
    this.memory.reserve(table, this.count + Math.ceil(rows / rowsPerJob));
    for (let from = 0; from < rows; from += rowsPerJob) {
      const job = table.header[COUNT]++;
      table.kind[job] = kind;
      table.from[job] = from;
      table.to[job] = Math.min(rows, from + rowsPerJob);
      table.done[job] = 0;
    }
  }

  /** Each task has its first job set aside, in turn, so that every worker takes part however little there is to do. */
  first(taskIndex: number, tick: number): number {
    if (Atomics.load(this.table.header, HALTED) === 1) return -1;
    const job = (taskIndex + tick) % this.table.header[TASK_COUNT];
    return job < this.count && !this.isDone(job) ? job : this.claim();
  }

  /** A job that nobody else will take, or -1. */
  claim(): number {
    for (;;) {
      const job = Atomics.add(this.table.header, NEXT, 1);
      if (job >= this.count) return -1;
      if (!this.isDone(job)) return job;
    }
  }

  unfinished(): number {
    let count = 0;
    for (let job = 0; job < this.count; job++) count += 1 - this.table.done[job];
    return count;
  }

  isDone(job: number): boolean {
    return Atomics.load(this.table.done, job) === 1;
  }

  /** Until its last store, nothing that the job did counts. */
  finish(job: number, buffers: TaskBuffers, intentsFrom: number, work: Work, calledUserCode: boolean): void {
    const { table } = this;
    table.calledUserCode[job] = +calledUserCode;
    table.taskIndex[job] = buffers.index;
    table.intentsFrom[job] = intentsFrom;
    table.intentsTo[job] = buffers.intents.end;
    table.paths[job] = work.paths;
    table.pathNodes[job] = work.pathNodes;
    table.longPathNodes[job] = work.longPathNodes;
    buffers.status[TaskStatus.intentsEnd] = buffers.intents.end;
    Atomics.store(table.done, job, 1);
  }
}

export const TaskStatus = {
  /** The job under way, plus one. */
  job: 0,
  /** The end of the intents of its finished jobs. */
  intentsEnd: 1,
  /** The user's script or condition that is running, plus one; or the module that is loading, plus one, negated. */
  userCode: 2,
  /** Goes up with each job and each call of a user's code, so that the watchdog can tell slow from stuck. */
  heartbeat: 3,
  /** Which of `HOOKS` that script is in. */
  hook: 4,
} as const;

/** The memory that one task works in. It belongs to the task, not the thread, so it outlives a worker that dies. */
export class TaskBuffers {
  readonly index: number;
  readonly status: Int32Array;
  readonly intents: IntentStream;
  readonly undoLog: UndoLog;

  constructor(memory: Memory, index: number, undoLog: UndoLog) {
    this.index = index;
    this.status = memory.table(`task${index}`, {}, 0).header;
    this.intents = new IntentStream(memory, `task${index}.intents`);
    this.undoLog = undoLog;
  }

  /** Call before each phase. */
  clear(): void {
    this.status.fill(0);
    this.undoLog.clear();
  }

  /**
   * Deals with the undo log of the last job begun here. Returns that job if it was unfinished and has been undone, or
   * -1. It can itself be cut short and done again.
   */
  endJob(jobs: JobBoard): number {
    const job = this.status[TaskStatus.job] - 1;
    if (job < 0) return -1;
    const isDone = jobs.isDone(job);
    if (!isDone) this.undoLog.undo();
    else if (jobs.table.calledUserCode[job] === 1) this.undoLog.keep();
    else this.undoLog.drop();
    this.status[TaskStatus.job] = 0;
    return isDone ? -1 : job;
  }
}
