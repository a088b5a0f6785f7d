import { byCodeUnit } from '../base/order.ts';

const NONE: readonly never[] = Object.freeze([]);

/** One timer for each key. Asking what is due costs one comparison while nothing is. */
export class Deadlines<Timer extends { readonly key: string; readonly tick: number }> {
  readonly #timers = new Map<string, Timer>();
  /** No timer is earlier than this. Deleting one leaves it too low, which costs one idle scan. */
  #earliest = Infinity;

  get(key: string): Timer | undefined {
    return this.#timers.get(key);
  }

  set(timer: Timer): void {
    this.#timers.set(timer.key, timer);
    this.#earliest = Math.min(this.#earliest, timer.tick);
  }

  delete(key: string): boolean {
    return this.#timers.delete(key);
  }

  /** Removes the timers of `tick` and before, and returns them by key. */
  takeDue(tick: number): readonly Timer[] {
    if (tick < this.#earliest) return NONE;
    const due: Timer[] = [];
    this.#earliest = Infinity;
    for (const timer of this.#timers.values()) {
      if (timer.tick <= tick) due.push(timer);
      else this.#earliest = Math.min(this.#earliest, timer.tick);
    }
    for (const { key } of due) this.#timers.delete(key);
    return due.sort((a, b) => byCodeUnit(a.key, b.key));
  }

  /** Every timer, by key. */
  sorted(): Timer[] {
    return [...this.#timers.values()].sort((a, b) => byCodeUnit(a.key, b.key));
  }
}
