/** The first round of publish: each creature that has changed is encoded once, whoever may be watching. */
import { prefetched } from '../../base/prefetch.ts';
import { Point } from '../../base/geometry.ts';
import { MAX_JOB_PAGES } from '../../jobs/jobs.ts';
import type { PublishScene, ReadableWorld } from '../../jobs/shared-state.ts';
import { LEG_WORDS } from '../../motion/leg-list.ts';
import { Leg } from '../../motion/leg.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../../tables/creatures/pages.ts';
import { RECORD_WORDS } from '../../tables/creatures/record.ts';
import { State } from '../../tables/creatures/states.ts';
import { writeCreature } from './encode.ts';
import { ChangeEntry, Filed, Y_BIAS } from '../../tables/views/feeds.ts';
import { ByteWriter } from '../../wire/writer.ts';

const out = new ByteWriter();
const leg = new Leg();
const point = new Point();
const dirty = new Int32Array(MAX_JOB_PAGES * PAGE_SLOTS);
/** Few enough to be in the cache still when their turn comes. */
const PREFETCHED = 32;

/** Puts a creature's midpoint, rounded, at `into[at]`. One that is parked is nowhere. */
export function writeMidpoint(
  { state: { creatures } }: ReadableWorld,
  slot: number,
  into: Int32Array,
  at: number,
): void {
  creatures.motion.legOf(slot, leg).midpoint(point);
  into[at + Filed.x] = Math.floor(point.x + 0.5);
  into[at + Filed.y] = creatures.hot.state[slot] === State.parked ? 0 : Math.floor(point.y + 0.5) + Y_BIAS;
  into[at + Filed.z] = Math.floor(point.z + 0.5);
}

/** Starts an entry at the end of `to`, and returns where. Write its place and its record, and then call `endEntry`. */
export function beginEntry(to: ByteWriter, slot: number, player: number, next: number): number {
  const at = to.end >> 2;
  to.expect(ChangeEntry.words * 4);
  to.words[at + ChangeEntry.slot] = slot;
  to.words[at + ChangeEntry.player] = player;
  to.words[at + ChangeEntry.next] = next;
  to.end += ChangeEntry.words * 4;
  return at;
}

export function endEntry(to: ByteWriter, at: number): void {
  to.words[at + ChangeEntry.length] = to.end - (at + ChangeEntry.words) * 4;
  to.end = (to.end + 3) & ~3;
}

export const entryAfter = (words: Int32Array, at: number): number =>
  at + ChangeEntry.words + ((words[at + ChangeEntry.length] + 3) >> 2);

export function encodeChanges(scene: PublishScene, fromPage: number, toPage: number): void {
  const { creatures, views } = scene.state;
  const { filed, changes } = views!.feeds;
  const creature = creatures.at(0);
  const stamp = creatures.motion.tick | 0;
  const count = listDirty(scene, fromPage, toPage);
  out.end = 0;
  for (let i = 0; i < count; i++) {
    if (i % PREFETCHED === 0) prefetchCreatures(scene, dirty, i, Math.min(count, i + PREFETCHED));
    const slot = dirty[i];
    const { words } = filed;
    const row = slot * Filed.words;
    // The old midpoint is put aside only once, so that the job can be run again.
    if (words[row + Filed.stamp] !== stamp) {
      for (let axis = 0; axis < 3; axis++) words[row + Filed.oldX + axis] = words[row + axis];
      words[row + Filed.stamp] = stamp;
    }
    writeMidpoint(scene, slot, words, row);
    const at = beginEntry(out, slot, -1, -1);
    for (let word = 0; word < Filed.stamp; word++) out.words[at + word] = words[row + word];
    writeCreature(out, scene, creature.select(slot), creatures.hot.changes[slot]);
    endEntry(out, at);
  }
  changes.put(scene.jobNumber, scene.taskIndex, out);
}

function listDirty({ state: { creatures, pages } }: ReadableWorld, fromPage: number, toPage: number): number {
  const { changeWords } = creatures;
  const { changes } = creatures.hot;
  let count = 0;
  for (let page = fromPage; page < toPage; page++) {
    const end = (page << PAGE_BITS) + pages.table.count[page];
    for (let first = page << PAGE_BITS; first < end; first += 4) {
      if (changeWords[first >> 2] === 0) continue;
      for (let slot = first; slot < first + 4; slot++) {
        dirty[count] = slot;
        count += +(changes[slot] !== 0) & +(slot < end);
      }
    }
  }
  return count;
}

/** Touching them together lets their cache misses overlap. */
export function prefetchCreatures(
  { state: { creatures, views } }: ReadableWorld,
  slots: Int32Array,
  from: number,
  to: number,
): void {
  const records = creatures.records.words;
  const legs = creatures.motion.legs.words;
  const filed = views!.feeds.filed.words;
  const { state, template } = creatures.hot;
  let sum = 0;
  for (let i = from; i < to; i++) {
    const slot = slots[i];
    sum ^=
      records[slot * RECORD_WORDS] ^ legs[slot * LEG_WORDS] ^ filed[slot * Filed.words] ^ state[slot] ^ template[slot];
  }
  prefetched(sum);
}
