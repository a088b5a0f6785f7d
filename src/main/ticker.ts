/** Decides when a world may tick: one tick at a time, other work between two, and none after a failure or a close. */
import type { Follower } from './inside.ts';
import type { InputQueue } from './intake/queue.ts';
import { type Loop, type OnTick, startLoop } from './loop.ts';
import { messageOf } from './problems/text.ts';
import type { Sim } from './sim.ts';
import type { Pool } from './threads/pool.ts';
import { type PhaseTimes, tick, type TickResult } from './tick.ts';

export class Ticker {
  readonly followers = new Set<Follower>();
  readonly phaseMs: PhaseTimes = { intake: 0, think: 0, commit: 0, publish: 0 };
  private readonly sim: Sim;
  private readonly pool: Pool;
  private readonly inputs: InputQueue;
  /** Lets go of a tick that a follower is holding back. */
  private letGo: (() => void) | null = null;
  /** Resolves, and never rejects, when the tick under way ends. */
  private running: Promise<void> | null = null;
  /** What is waiting for that. It runs before any other tick can start. */
  private readonly waiting: (() => void)[] = [];
  private loop: Loop | null = null;
  private closing: Promise<void> | null = null;
  private failure: { cause: unknown } | null = null;

  constructor(sim: Sim, pool: Pool, inputs: InputQueue) {
    this.sim = sim;
    this.pool = pool;
    this.inputs = inputs;
  }

  get isTicking(): boolean {
    return this.running !== null;
  }

  async tick(): Promise<TickResult> {
    this.checkOpen();
    if (this.running || this.letGo) throw new Error('A tick is already running; await it before starting another');
    for (const follower of this.followers) {
      const held = this.closing ? undefined : follower.holdTick?.();
      if (!held) continue;
      await new Promise<void>((resolve) => void held.then((this.letGo = resolve), resolve));
      this.letGo = null;
    }
    let ended = (): void => {};
    this.running = new Promise((resolve) => (ended = resolve));
    try {
      const inputs = this.inputs.take();
      for (const follower of this.followers) follower.beforeTick?.(inputs);
      const result = await tick(this.sim, this.pool, inputs, this.phaseMs);
      for (const follower of this.followers) follower.afterTick?.(result);
      return result;
    } catch (cause) {
      this.failure = { cause };
      await this.pool.close();
      throw cause;
    } finally {
      this.running = null;
      for (const action of this.waiting.splice(0)) action();
      ended();
    }
  }

  start(tickOnce: () => Promise<TickResult>, onTick: OnTick): Loop {
    if (this.loop) throw new Error('The world is already started');
    return (this.loop = startLoop(tickOnce, this.sim.options.tickRate, onTick, () => {
      this.loop = null;
      // Or `stop()` would wait for as long as an inspector is paused.
      this.letGo?.();
    }));
  }

  betweenTicks<Result>(action: () => Result): Promise<Awaited<Result>> {
    return new Promise((resolve, reject) => {
      const attempt = (): void => {
        try {
          this.checkSound();
          resolve(action() as Awaited<Result>);
        } catch (error) {
          reject(error as Error);
        }
      };
      if (this.running) this.waiting.push(attempt);
      else attempt();
    });
  }

  close(): Promise<void> {
    this.closing ??= (async () => {
      const stopped = this.loop?.stop();
      this.letGo?.();
      while (this.letGo) await new Promise(setImmediate);
      await stopped;
      await this.running;
      await this.pool.close();
      const outcomes = await Promise.allSettled([...this.followers].map(async (follower) => follower.close?.()));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    })();
    return this.closing;
  }

  /** Throws if a tick failed, and so left the world half changed. */
  checkSound(): void {
    if (this.failure) throw new Error(`The world has stopped: ${messageOf(this.failure.cause)}`, this.failure);
  }

  checkOpen(): void {
    this.checkSound();
    if (this.closing) throw new Error('The world is closed');
  }
}
