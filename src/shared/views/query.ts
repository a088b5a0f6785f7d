import { prefetched } from '../base/prefetch.ts';
import { Point } from '../base/geometry.ts';
import type { SharedState } from '../jobs/shared-state.ts';
import { StripRange } from '../tables/views/strips.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../tables/creatures/pages.ts';
import { State } from '../tables/creatures/states.ts';
import { CHANGED_TICK, HALVES, ID, STATE, WIDE, WORDS, X, Y, Z } from '../tables/views/shown.ts';
import type { Views } from '../tables/views/views.ts';

/** Works out one player's view at a time, from what is shown. Each thread has its own. */
export class ViewQuery {
  readonly eye = new Point();
  /** Slots, by id. */
  changed = new Int32Array(0);
  changedCount = 0;
  /** Ids, in order. */
  entered = new Float64Array(0);
  enteredCount = 0;
  left = new Float64Array(0);
  leftCount = 0;
  /** A bit for each slot that `review` has kept, until `search` ends. */
  private kept = new Int32Array(0);
  private candidates = new Int32Array(0);
  private readonly alongX = new StripRange();
  private readonly alongZ = new StripRange();
  private readonly state: SharedState;
  private readonly views: Views;

  constructor(state: SharedState, views: Views) {
    this.state = state;
    this.views = views;
  }

  begin(row: number): void {
    const { x, y, z } = this.state.players.table;
    const words = this.views.shown.slots.rows >> 5;
    if (this.kept.length < words) this.kept = new Int32Array(words);
    this.eye.x = x[row];
    this.eye.y = y[row];
    this.eye.z = z[row];
    this.changedCount = this.enteredCount = this.leftCount = 0;
  }

  /** Copies the members that are still in view to `into`, from `start` on. Returns where they end. */
  review(members: Float64Array, from: number, to: number, into: Float64Array, start: number, stamp: number): number {
    this.expect((to - from) >> 1);
    this.prefetch(members, from, to);
    const { shown, leaveRadius } = this.views;
    const { f64, f32, i32, i16 } = shown;
    const { kept, changed, left } = this;
    const { x, y, z } = this.eye;
    const limit = leaveRadius * leaveRadius;
    let end = start;
    let changedCount = 0;
    for (let i = from; i < to; i += 2) {
      const id = members[i];
      let slot = members[i + 1] | 0;
      if (f64[slot * WIDE + ID] !== id) slot = this.follow(members, i);
      if (slot >= 0) {
        const dx = f64[slot * WIDE + X] - x;
        const dy = f32[slot * WORDS + Y] - y;
        const dz = f64[slot * WIDE + Z] - z;
        if (dx * dx + dy * dy + dz * dz <= limit && i16[slot * HALVES + STATE] !== State.parked) {
          into[end] = id;
          into[end + 1] = slot;
          end += 2;
          kept[slot >> 5] |= 1 << slot;
          // About half have changed, so a branch would be guessed wrong as often as not.
          changed[changedCount] = slot;
          changedCount += +(i32[slot * WORDS + CHANGED_TICK] === stamp);
          continue;
        }
      }
      left[this.leftCount++] = id;
    }
    this.changedCount = changedCount;
    return end;
  }

  /** Finds all that are within the radius, but for those that `review` kept. */
  search(): void {
    const { pages } = this.state;
    const { shown, enterRadius, reach } = this.views;
    const { strips } = shown;
    const { drawn } = shown.pages;
    const { kept, eye, alongX, alongZ } = this;
    const x = Math.floor(eye.x) | 0;
    const z = Math.floor(eye.z) | 0;
    alongX.set(Math.floor(eye.x - enterRadius) | 0, Math.floor(eye.x + enterRadius) | 0);
    alongZ.set(Math.floor(eye.z - enterRadius) | 0, Math.floor(eye.z + enterRadius) | 0);
    // As far as `reach`, so that it passes every page with a slot that was kept.
    const pageCount = pages.collect(x - reach, z - reach, x + reach, z + reach);
    if (this.candidates.length < pageCount * PAGE_SLOTS) this.candidates = new Int32Array(pageCount * PAGE_SLOTS * 2);
    const { candidates } = this;
    let count = 0;
    for (let i = 0; i < pageCount; i++) {
      const page = pages.found[i];
      for (let word = page << (PAGE_BITS - 5), left = drawn[page]; left > 0; word++, left -= 32) {
        let bits = strips.inBox(word, alongX, alongZ) & ~kept[word] & (left < 32 ? ~(-1 << left) : -1);
        kept[word] = 0;
        for (; bits !== 0; bits &= bits - 1) candidates[count++] = (word << 5) | (31 - Math.clz32(bits & -bits));
      }
    }
    this.admit(count);
    if (this.enteredCount > 1) this.entered.subarray(0, this.enteredCount).sort();
  }

  /** For a player who has left and joined again in one tick: those that it saw, and that have not entered again. */
  forget(members: Float64Array, from: number, to: number): void {
    this.expect((to - from) >> 1);
    const { entered, enteredCount } = this;
    for (let i = from, next = 0; i < to; i += 2) {
      while (next < enteredCount && entered[next] < members[i]) next++;
      if (next === enteredCount || entered[next] !== members[i]) this.left[this.leftCount++] = members[i];
    }
  }

  /** In a loop of its own, so that the cache misses overlap. */
  private admit(count: number): void {
    if (this.entered.length < count) this.entered = new Float64Array(count * 2);
    const { shown, enterRadius } = this.views;
    const { f64, f32, i16 } = shown;
    const { x, y, z } = this.eye;
    for (let i = 0; i < count; i++) {
      const slot = this.candidates[i];
      const dx = f64[slot * WIDE + X] - x;
      const dy = f32[slot * WORDS + Y] - y;
      const dz = f64[slot * WIDE + Z] - z;
      if (dx * dx + dy * dy + dz * dz > enterRadius * enterRadius || i16[slot * HALVES + STATE] === State.parked)
        continue;
      this.entered[this.enteredCount++] = f64[slot * WIDE + ID];
    }
  }

  /** The slot that a member has moved to, or -1 if it has gone, or is now far from every player. */
  private follow(members: Float64Array, at: number): number {
    const slot = this.state.creatures.slotById.get(members[at]);
    return slot >= 0 && (slot & (PAGE_SLOTS - 1)) < this.views.shown.pages.drawn[slot >> PAGE_BITS] ? slot : -1;
  }

  /** Touching them together lets their cache misses overlap. */
  private prefetch(members: Float64Array, from: number, to: number): void {
    const { i32 } = this.views.shown;
    let sum = 0;
    for (let i = from + 1; i < to; i += 2) sum ^= i32[(members[i] | 0) * WORDS];
    prefetched(sum);
  }

  private expect(members: number): void {
    if (this.left.length >= members) return;
    this.left = new Float64Array(members * 2);
    this.changed = new Int32Array(members * 2);
  }
}
