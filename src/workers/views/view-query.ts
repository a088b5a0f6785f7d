import { Point } from '../../shared/base/geometry.ts';
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import { PAGE_BITS, PAGE_SLOTS } from '../../shared/tables/creatures/pages.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import * as portrait from '../../shared/tables/views/replicated-state.ts';
import * as strip from '../../shared/tables/views/strips.ts';
import type { Views } from '../../shared/tables/views/views.ts';

const { WIDE, ID, X, Z, WORDS, CHANGED_TICK, HALVES, Y, STATE } = portrait;
const { STRIP_BITS, STRIPS, MASK_WORDS, PAGE_MASKS } = strip;
const PARKED = State.parked;

/** Works out one player's view at a time, from the portraits. Each thread has its own. */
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
  /** A bit for each slot that `review` has kept, until `search` has passed over it. */
  private kept = new Int32Array(0);
  /** The slots in the box around the player that `search` has to measure. */
  private candidates = new Int32Array(0);
  private readonly state: SharedState;
  private readonly views: Views;
  private readonly sink = new Int32Array(1);

  constructor(state: SharedState, views: Views) {
    this.state = state;
    this.views = views;
  }

  begin(row: number): void {
    const { x, y, z } = this.state.players.table;
    const words = this.views.portraits.marks.rows;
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
    const { portraits, leaveRadius } = this.views;
    const { f64, i32, i16 } = portraits;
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
        const dy = i16[slot * HALVES + Y] - y;
        const dz = f64[slot * WIDE + Z] - z;
        if (dx * dx + dy * dy + dz * dz <= limit && i16[slot * HALVES + STATE] !== PARKED) {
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
    const { reach, enterRadius, strips, portraits } = this.views;
    const { before } = strips.masks;
    const { drawn } = portraits.pages;
    const { kept, eye } = this;
    const columnX = Math.floor(eye.x) | 0;
    const columnZ = Math.floor(eye.z) | 0;
    const near = (Math.ceil(enterRadius) | 0) + 1;
    const fromX = firstStrip(columnX, near);
    const toX = endStrip(columnX, near);
    const fromZ = firstStrip(columnZ, near) + STRIPS * MASK_WORDS;
    const toZ = endStrip(columnZ, near) + STRIPS * MASK_WORDS;
    // A range that wraps around is all but what lies between its ends.
    const flipX = toX <= fromX ? -1 : 0;
    const flipZ = toZ <= fromZ ? -1 : 0;
    const found = pages.collect(columnX - reach, columnZ - reach, columnX + reach, columnZ + reach);
    if (this.candidates.length < found * PAGE_SLOTS) this.candidates = new Int32Array(found * PAGE_SLOTS * 2);
    const { candidates } = this;
    let count = 0;
    for (let i = 0; i < found; i++) {
      const page = pages.found[i];
      let at = page * PAGE_MASKS;
      for (let word = page << (PAGE_BITS - 5), rest = drawn[page]; rest > 0; word++, at++, rest -= 32) {
        const inBox = (before[at + fromX] ^ before[at + toX] ^ flipX) & (before[at + fromZ] ^ before[at + toZ] ^ flipZ);
        for (let bits = inBox & ~kept[word] & (rest < 32 ? ~(-1 << rest) : -1); bits !== 0;) {
          const bit = 31 - Math.clz32(bits);
          bits ^= 1 << bit;
          candidates[count++] = (word << 5) | bit;
        }
        kept[word] = 0;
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
    const { portraits, enterRadius } = this.views;
    const { f64, i16 } = portraits;
    const { x, y, z } = this.eye;
    for (let i = 0; i < count; i++) {
      const slot = this.candidates[i];
      const dx = f64[slot * WIDE + X] - x;
      const dy = i16[slot * HALVES + Y] - y;
      const dz = f64[slot * WIDE + Z] - z;
      if (dx * dx + dy * dy + dz * dz > enterRadius * enterRadius || i16[slot * HALVES + STATE] === PARKED) continue;
      this.entered[this.enteredCount++] = f64[slot * WIDE + ID];
    }
  }

  /** The slot that a member has moved to, or -1 if it has gone, or is now far from every player. */
  private follow(members: Float64Array, at: number): number {
    const slot = this.state.creatures.slotById.get(members[at]);
    return slot >= 0 && (slot & (PAGE_SLOTS - 1)) < this.views.portraits.pages.drawn[slot >> PAGE_BITS] ? slot : -1;
  }

  /** Touching the portraits together lets their cache misses overlap. */
  private prefetch(members: Float64Array, from: number, to: number): void {
    const { i32 } = this.views.portraits;
    let sum = 0;
    for (let i = from + 1; i < to; i += 2) sum ^= i32[(members[i] | 0) * WORDS];
    this.sink[0] = sum;
  }

  private expect(members: number): void {
    if (this.left.length >= members) return;
    this.left = new Float64Array(members * 2);
    this.changed = new Int32Array(members * 2);
  }
}

/** Where, among a page's masks for one axis, the strips within `reach` of a column begin. */
function firstStrip(column: number, reach: number): number {
  return (((column - reach) >> STRIP_BITS) & (STRIPS - 1)) * MASK_WORDS;
}

/** Where they end. For a range that covers every strip, that is where it began. */
function endStrip(column: number, reach: number): number {
  const end = Math.min(((column + reach) >> STRIP_BITS) + 1, ((column - reach) >> STRIP_BITS) + STRIPS);
  return (end & (STRIPS - 1)) * MASK_WORDS;
}
