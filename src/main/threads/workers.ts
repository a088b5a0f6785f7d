import { Seat } from './seat.ts';

export const POOL_CLOSED = 'The pool that this world runs on is closed';

/** A fixed number of worker threads, lent out one task at a time, in the order asked. */
export class Workers {
  isClosed = false;
  private readonly seats: Seat[];
  private readonly free: Seat[];
  private readonly waiting: ((seat: Seat) => void)[] = [];

  constructor(size: number) {
    this.seats = Array.from({ length: size }, (_, index) => new Seat(index));
    this.free = [...this.seats];
  }

  get size(): number {
    return this.seats.length;
  }

  get losses(): number {
    return this.seats.reduce((sum, { losses }) => sum + losses, 0);
  }

  /** Gives `use` a worker to itself as soon as one is free: the preferred one, whose caches are warm, if that is. */
  async lend<Result>(preferred: number, use: (seat: Seat) => Promise<Result>): Promise<Result> {
    const at = this.free.findIndex(({ index }) => index === preferred);
    const seat = this.free.splice(Math.max(0, at), 1)[0] ?? (await new Promise((take) => this.waiting.push(take)));
    try {
      if (this.isClosed) throw new Error(POOL_CLOSED);
      return await use(seat);
    } finally {
      const next = this.waiting.shift();
      if (next) next(seat);
      else this.free.push(seat);
    }
  }

  /** Has every worker drop what it holds of a world that has no task left. */
  forget(world: number): void {
    for (const seat of this.seats) seat.forget(world);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.seats.map((seat) => seat.close()));
  }
}
