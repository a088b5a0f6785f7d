import { entryAfter } from './changes.ts';
import { ChangeEntry, type Feeds, Filed, type JobOutputs } from '../../tables/views/feeds.ts';

/** A row is the first six words of an entry, then where the entry is, then its stream and its `Role`. */
export const ROW_WORDS = 8;
export const ROW_ENTRY = 6;
export const ROW_SOURCE = 7;

/** Which of its midpoints a row is filed under. A change that crosses cells has a row for each. */
export const Role = { new: 1, old: 2, bits: 2 } as const;

/** One tick's changes, sorted by the cell that they are in. Each thread makes its own, so that none waits for another. */
export class ChangeGrid {
  rows = new Int32Array(0);
  /** Where each cell's rows start. Cells wrap around after `1 << sideBits`. */
  starts = new Int32Array(0);
  cellBits = 0;
  sideBits = 0;

  fill({ changes, radius }: Feeds): void {
    let words = 0;
    for (let job = 0; job < changes.count; job++) words += changes.jobs.to[job] - changes.jobs.from[job];
    const most = Math.ceil(words / ChangeEntry.words);
    this.cellBits = 31 - Math.clz32(radius);
    this.sideBits = (33 - Math.clz32(most)) >> 1;
    const cells = 1 << (this.sideBits * 2);
    if (this.starts.length < cells + 2) this.starts = new Int32Array(cells + 2);
    if (this.rows.length < most * 2 * ROW_WORDS) this.rows = new Int32Array(most * 3 * ROW_WORDS);
    const { starts } = this;
    starts.fill(0, 0, cells + 2);
    this.sort(changes, false);
    for (let cell = 2; cell < cells + 2; cell++) starts[cell] += starts[cell - 1];
    this.sort(changes, true);
  }

  cellAt(x: number, z: number): number {
    const mask = (1 << this.sideBits) - 1;
    return (((z >> this.cellBits) & mask) << this.sideBits) | ((x >> this.cellBits) & mask);
  }

  /** A counting sort, in two passes. */
  private sort({ jobs, streams, count }: JobOutputs, places: boolean): void {
    for (let job = 0; job < count; job++) {
      const task = jobs.task[job];
      const { words } = streams[task];
      for (let at = jobs.from[job]; at < jobs.to[job]; at = entryAfter(words, at)) {
        const cell = words[at + Filed.y] === 0 ? -1 : this.cellAt(words[at + Filed.x], words[at + Filed.z]);
        const oldCell = words[at + Filed.oldY] === 0 ? -1 : this.cellAt(words[at + Filed.oldX], words[at + Filed.oldZ]);
        const source = task << Role.bits;
        if (cell >= 0) this.add(cell, words, at, source | Role.new | (cell === oldCell ? Role.old : 0), places);
        if (oldCell >= 0 && oldCell !== cell) this.add(oldCell, words, at, source | Role.old, places);
      }
    }
  }

  private add(cell: number, words: Int32Array, at: number, source: number, places: boolean): void {
    const { rows, starts } = this;
    if (!places) {
      starts[cell + 2] += ROW_WORDS;
      return;
    }
    const row = starts[cell + 1];
    starts[cell + 1] = row + ROW_WORDS;
    for (let word = 0; word < ROW_ENTRY; word++) rows[row + word] = words[at + word];
    rows[row + ROW_ENTRY] = at;
    rows[row + ROW_SOURCE] = source;
  }
}
