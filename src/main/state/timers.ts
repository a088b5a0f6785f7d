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
  size = 0;
  /** Told of each timer that is set. */
  onSet: ((timer: T) => void) | null = null;
  // A small heap for each tick: in one heap of them all, every step of a sift is a cache miss.
  private readonly byDue = new Map<number, TinyQueue<T>>();
  private readonly dues = new TinyQueue<number>();

  /** In no particular order. */
  list(): T[] {
    const timers: T[] = [];
    for (const { data } of this.byDue.values()) for (const timer of data) timers.push(timer);
    return timers;
  }

  set(timer: T): void {
    const queue = this.byDue.get(timer.due);
    if (queue) queue.push(timer);
    else {
      this.byDue.set(timer.due, new TinyQueue([timer], byIdAndKind));
      this.dues.push(timer.due);
    }
    this.size++;
    this.onSet?.(timer);
  }

  /** In the order that they would fire. */
  takeAll(): T[] {
    const timers: T[] = [];
    for (let timer; (timer = this.takeDue(Infinity));) timers.push(timer);
    return timers;
  }

  takeDue(now: number): T | undefined {
    const due = this.dues.peek();
    if (due === undefined || due > now) return undefined;
    const queue = this.byDue.get(due)!;
    if (queue.length === 1) this.byDue.delete(this.dues.pop()!);
    this.size--;
    return queue.pop();
  }
}

const byIdAndKind = (a: Timer, b: Timer): number => a.id - b.id || a.kind - b.kind;
