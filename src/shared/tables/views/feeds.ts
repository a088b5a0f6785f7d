/**
 * A feed holds the creatures whose leg's midpoint is within `radius` of its player's anchor. Midpoints change only with
 * legs, and an anchor only when its player has gone some way, so on most ticks a feed is just the changes near it.
 */
import type { Memory, Table } from '../../base/memory.ts';
import type { ByteWriter } from '../../wire/writer.ts';

/** The furthest that a creature can be from its midpoint, once that is rounded to whole blocks. */
const MIDPOINT_ERROR = 7.1;

/** Added to heights, so that the zeroes of fresh memory are far from every anchor. */
export const Y_BIAS = 1 << 24;

/** The height of an anchor that is far from every creature, and from those zeroes too. */
export const NO_ANCHOR = -Y_BIAS;

/** A creature's midpoint as feeds have it, the one before, and the tick on which it last changed at all. */
export const Filed = { x: 0, y: 1, z: 2, oldX: 3, oldY: 4, oldZ: 5, stamp: 6, words: 8 } as const;

/**
 * One change: the first six words of `Filed`; a slot, or -1; the row of a player who is told of it wherever it is, or
 * -1; the start of that player's next such change, or -1; and the length of the record, whose bytes follow.
 */
export const ChangeEntry = { slot: 6, player: 7, next: 8, length: 9, words: 10 } as const;

const SUBSCRIBERS = {
  /** 0 if nobody is reading this player's feed. */
  isRead: Uint8Array,
  /** The last tick on which it had something to say, or -1 if it must start afresh. */
  previousTick: Float64Array,
  x: Int32Array,
  y: Int32Array,
  z: Int32Array,
  oldX: Int32Array,
  oldY: Int32Array,
  oldZ: Int32Array,
  /** Where its own events start among the main thread's changes, or -1. */
  firstEvent: Int32Array,
  /** Not of this row: all rows, in an order that keeps neighbours together, which is the order that jobs take them in. */
  order: Int32Array,
  /** Written by its job: which that is, and where its message is in what the job wrote. */
  job: Int32Array,
  from: Int32Array,
  to: Int32Array,
};

const OUTPUTS = { task: Int32Array, from: Int32Array, to: Int32Array };
const END = 0;
const JOBS = 0;

/** What each job of a round has written. A job that is run again just writes again, further on. */
export class JobOutputs {
  readonly jobs: Table<typeof OUTPUTS>;
  readonly streams: Table<{ words: Int32ArrayConstructor }>[];
  private readonly memory: Memory;

  constructor(memory: Memory, name: string, tasks: number) {
    this.memory = memory;
    this.jobs = memory.table(name, OUTPUTS, 1 << 20);
    this.streams = Array.from({ length: tasks }, (_, i) =>
      memory.table(`${name}${i}`, { words: Int32Array }, Infinity),
    );
  }

  get count(): number {
    return this.jobs.header[JOBS];
  }

  clear(jobs: number): void {
    this.memory.reserve(this.jobs, jobs);
    this.jobs.header[JOBS] = jobs;
    for (const { header } of this.streams) header[END] = 0;
  }

  put(job: number, task: number, { words, end }: ByteWriter): void {
    const stream = this.streams[task];
    // V8 copies shared memory byte by byte, unless both ends start on a multiple of eight.
    const from = (stream.header[END] + 1) & ~1;
    const length = (end + 3) >> 2;
    this.memory.reserve(stream, from + length);
    stream.words.set(words.subarray(0, length), from);
    this.jobs.task[job] = task;
    this.jobs.from[job] = from;
    this.jobs.to[job] = stream.header[END] = from + length;
  }
}

export class Feeds {
  readonly radius: number;
  /** How far a player may go from its anchor. */
  readonly slack: number;
  readonly filed: Table<{ words: Int32ArrayConstructor }>;
  readonly subscribers: Table<typeof SUBSCRIBERS>;
  /** The last stream, and the last job, are the main thread's. */
  readonly changes: JobOutputs;
  readonly messages: JobOutputs;

  constructor(memory: Memory, viewRadius: number, tasks: number, maxSlots: number, maxPlayers: number) {
    // An anchor is rounded too, by up to 0.87. All together, nothing is held beyond twice the radius plus 16.
    this.slack = Math.max(0.87, viewRadius / 4);
    this.radius = viewRadius + this.slack + MIDPOINT_ERROR;
    this.filed = memory.table('feeds.filed', { words: Int32Array }, maxSlots * Filed.words);
    this.subscribers = memory.table('feeds.subscribers', SUBSCRIBERS, maxPlayers);
    this.changes = new JobOutputs(memory, 'feeds.changes', tasks + 1);
    this.messages = new JobOutputs(memory, 'feeds.messages', tasks);
  }
}
