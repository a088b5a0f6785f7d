import { setTimeout } from 'node:timers/promises';
import type { World } from '../../world/api.ts';
import { HttpError } from './guard.ts';

/** The most of the main thread's time that all browsers together get while the world runs. */
const SHARE = 0.1;
/** What may be spent at once after a rest, so that the tiles of a new view come together. */
const BURST_MS = 10;
const MAX_WAITING = 64;

/** Runs reads of the world one at a time, between ticks, and rests after each in proportion to what it cost. */
export class ReadThrottle {
  private readonly world: Pick<World, 'betweenTicks'>;
  private readonly isPaused: () => boolean;
  private last: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private restUntil = 0;

  constructor(world: Pick<World, 'betweenTicks'>, isPaused: () => boolean) {
    this.world = world;
    this.isPaused = isPaused;
  }

  /** It gives undefined, having read nothing, if the browser has gone by the time that its turn comes. */
  take<Result>(read: () => Result, isWanted: () => boolean): Promise<Result | undefined> {
    if (this.waiting >= MAX_WAITING) return Promise.reject(new HttpError(429, 'Too many requests are waiting'));
    this.waiting++;
    const result = this.last.then(async () => {
      const restMs = this.restUntil - performance.now();
      if (restMs > 0 && !this.isPaused()) await setTimeout(restMs, null, { ref: false });
      return isWanted() ? this.world.betweenTicks(() => this.timed(read)) : undefined;
    });
    this.last = result.catch(() => {}).then(() => this.waiting--);
    return result;
  }

  private timed<Result>(read: () => Result): Result {
    const start = performance.now();
    const before = process.cpuUsage();
    const result = read();
    const { user, system } = process.cpuUsage(before);
    // On a busy machine, time in which another process ran is not the read's, and would be rested off tenfold.
    const costMs = this.isPaused() ? 0 : Math.min(performance.now() - start, (user + system) / 1000);
    this.restUntil = Math.max(this.restUntil, start - BURST_MS / SHARE) + costMs / SHARE;
    return result;
  }
}
