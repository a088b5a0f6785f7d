import TinyQueue from 'tinyqueue';

export interface Timer {
  due: number;
  /** A creature's id, or 0. */
  id: number;
  /** Orders the timers of one creature that fall on one tick. */
  kind: number;
}

/** Timers, by due tick and then id. One that has been overtaken by events is left in, and ignored when it fires. */
export class Timers<T extends Timer> {
  private readonly queue = new TinyQueue<T>([], (a, b) => a.due - b.due || a.id - b.id || a.kind - b.kind);

  /** In no particular order. */
  get all(): readonly T[] {
    return this.queue.data;
  }

  set(timer: T): void {
    this.queue.push(timer);
  }

  takeDue(now: number): T | undefined {
    return (this.queue.peek()?.due ?? Infinity) <= now ? this.queue.pop() : undefined;
  }
}
