import type { Creatures } from './creatures/creatures.ts';
import { IntentStream } from './intents.ts';
import { Journal } from './journal.ts';
import type { Memory, Table } from './memory.ts';

/** What a job runs over: pages of creatures, or rows of another table. */
export const JobKind = { creatures: 0, markers: 1, beacons: 2, chunks: 3, players: 4, portraits: 5, views: 6 } as const;

export const MAX_JOB_PAGES = 32;

/** Enough jobs for each thread that none is left with a long one at the end. */
const JOBS_PER_THREAD = 16;

/** How many of these rows one job should take. */
export function jobSize(rows: number, threads: number, most: number): number {
  return Math.max(1, Math.min(most, Math.ceil(rows / (Math.max(1, threads) * JOBS_PER_THREAD))));
}

/** What a job counts as it goes, for `stats`. */
export const WORK = { paths: Int32Array, pathNodes: Int32Array, longPathNodes: Int32Array };
export type Work = Record<keyof typeof WORK, number>;

const JOB_TABLE = {
  kind: Int32Array,
  from: Int32Array,
  to: Int32Array,
  done: Int32Array,
  /** Where its intents are. */
  lane: Int32Array,
  intentsFrom: Int32Array,
  intentsTo: Int32Array,
  ...WORK,
};

const COUNT = 0;
const NEXT = 1;
const LANES = 2;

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

  /** Offers every job that is not done, to this many lanes. */
  offer(lanes: number): void {
    this.table.header[LANES] = lanes;
    Atomics.store(this.table.header, NEXT, lanes);
  }

  post(kind: number, rows: number, rowsPerJob: number): void {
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

  /** Each lane has its first job set aside, in turn, so that every worker takes part however little there is to do. */
  first(lane: number, tick: number): number {
    const job = (lane + tick) % this.table.header[LANES];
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
  finish(job: number, lane: Lane, intentsFrom: number, work: Work): void {
    const { table } = this;
    table.lane[job] = lane.index;
    table.intentsFrom[job] = intentsFrom;
    table.intentsTo[job] = lane.intents.end;
    table.paths[job] = work.paths;
    table.pathNodes[job] = work.pathNodes;
    table.longPathNodes[job] = work.longPathNodes;
    lane.status[LaneStatus.intentsEnd] = lane.intents.end;
    Atomics.store(table.done, job, 1);
  }
}

export const LaneStatus = {
  /** The job under way, plus one. */
  job: 0,
  /** The end of the intents of its finished jobs. */
  intentsEnd: 1,
  /** The user's script or condition that is running, plus one. */
  userCode: 2,
  /** Goes up with each job and each call of a user's code, so that the watchdog can tell slow from stuck. */
  beats: 3,
} as const;

/** The memory that one task works in. It belongs to the task, not the thread, so it outlives a worker that dies. */
export class Lane {
  readonly index: number;
  readonly status: Int32Array;
  readonly intents: IntentStream;
  readonly journal: Journal;

  constructor(memory: Memory, index: number, creatures: Creatures) {
    this.index = index;
    this.status = memory.table(`lane${index}`, {}, 0).header;
    this.intents = new IntentStream(memory, `lane${index}.intents`);
    this.journal = new Journal(memory, `lane${index}.journal`, creatures);
  }
}
