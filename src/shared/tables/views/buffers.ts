import type { Memory, Table } from '../../base/memory.ts';

/** Where each number of a creature is in a packed view. */
export const ViewField = {
  id: 0,
  x: 1,
  y: 2,
  z: 3,
  yaw: 4,
  velocityX: 5,
  velocityZ: 6,
  health: 7,
  state: 8,
  template: 9,
} as const;

/** How many numbers a creature takes in a packed view. */
export const VIEW_STRIDE = 10;

/** By player's row: where its view is, in the streams of one task. */
const INDEX = {
  /** Written by the main thread: the player's row in the last tick's buffers, or -1. */
  rowBefore: Int32Array,
  /** Written by the main thread: 1 if it has joined since then, so that it is told of everything afresh. */
  isNew: Int32Array,
  taskIndex: Int32Array,
  membersFrom: Int32Array,
  membersTo: Int32Array,
  changedFrom: Int32Array,
  enteredFrom: Int32Array,
  leftFrom: Int32Array,
  leftTo: Int32Array,
};

/** It grows as it fills. The first number of its header is the end of what finished jobs have written. */
export type Stream = Table<{ values: Float64ArrayConstructor }>;

/** Every view, as of one tick. Publish writes one set of these, while it and the host read the last. */
export class ViewBuffers {
  readonly index: Table<typeof INDEX>;
  /** For each task: an id and a slot for each creature in a view, by id. */
  readonly members: Stream[];
  /** For each task: what the host reads. */
  readonly news: Stream[];

  constructor(memory: Memory, name: string, taskCount: number, maxPlayers: number) {
    const streams = (kind: string): Stream[] =>
      Array.from({ length: taskCount }, (_, buffers) =>
        memory.table(`${name}.${kind}${buffers}`, { values: Float64Array }, Infinity),
      );
    this.index = memory.table(name, INDEX, maxPlayers);
    this.members = streams('members');
    this.news = streams('news');
  }

  clear(): void {
    for (const stream of this.members) stream.header[0] = 0;
    for (const stream of this.news) stream.header[0] = 0;
  }
}
