/** Decides when a world may tick: one tick at a time, other work between two, and none after a failure or a close. */
import { counted, messageOf } from '../../shared/base/text.ts';
import type { InputQueue } from '../state/input-queue.ts';
import type { Sim } from '../state/sim.ts';
import type { Pool } from '../threads/pool.ts';
import type { TickObserver } from '../tick/internals.ts';
import { beginTick, finishTick, type PhaseTimes, type TickResult } from '../tick/tick.ts';
import type { Health } from './health.ts';
import { type Loop, type OnTick, startLoop, type Tickable } from './loop.ts';
import type { Monitor } from './monitor.ts';

/** Of the inputs that wait for a player's row, how many could change anything. A join, moves and a leave do not. */
function countLasting({ held }: InputQueue): number {
  return [...held.values()].flat().filter(({ input }) => {
    if (input.type === 'join') return input.level !== undefined || input.experience !== undefined;
    return input.type !== 'move' && input.type !== 'leave';
  }).length;
}

export class Ticker {
  readonly observers = new Set<TickObserver>();
  readonly phaseMs: PhaseTimes = { intake: 0, think: 0, commit: 0, publish: 0 };
  private readonly sim: Sim;
  private readonly pool: Pool;
  private readonly inputs: InputQueue;
  private readonly monitor: Monitor;
  /** When the last tick ended, or else when the world opened, and what has happened since. */
  private tickedAt = performance.now();
  private activity: 'starting' | 'ticking' | 'stopped' = 'starting';
  /** When the last tick began. */
  private begunAt = 0;
  /** Lets go of a tick that an observer is holding back. */
  private letGo: (() => void) | null = null;
  private isRunning = false;
  /** What is waiting for the tick under way to end. It runs before any other tick can start. */
  private readonly waiting: (() => void)[] = [];
  private loop: Loop | null = null;
  private closing: Promise<void> | null = null;
  private failure: { cause: unknown } | null = null;
  private hasReportedFailure = false;
  /** The steps of closing: no more inputs are taken, those that were have been applied, and all is released. */
  private isSealed = false;
  private drained: Promise<void> | null = null;
  private isClosed = false;
  private readonly lastTicks: TickResult[] = [];
  /** Flushes the store, if there is one, and resolves to whether that worked in time. */
  private readonly flush: () => Promise<boolean>;

  constructor(sim: Sim, pool: Pool, inputs: InputQueue, monitor: Monitor, flush: () => Promise<boolean>) {
    this.flush = flush;
    this.sim = sim;
    this.pool = pool;
    this.inputs = inputs;
    this.monitor = monitor;
  }

  get isTicking(): boolean {
    return this.isRunning;
  }

  health(stalledMs: number): Pick<Health, 'state' | 'sinceTickMs' | 'error'> {
    const sinceTickMs = performance.now() - this.tickedAt;
    if (this.failure) return { state: 'failed', sinceTickMs, error: messageOf(this.failure.cause) };
    const isHung = this.isRunning && performance.now() - this.begunAt > stalledMs;
    const isStalled = isHung || (this.activity === 'ticking' && sinceTickMs > stalledMs);
    return { state: this.closing ? 'closed' : isStalled ? 'stalled' : this.activity, sinceTickMs, error: null };
  }

  async tick(): Promise<TickResult> {
    this.checkOpen();
    if (this.isRunning || this.letGo) throw new Error('A tick is already running; await it before starting another');
    for (const observer of this.observers) {
      const held = this.closing ? undefined : observer.holdTick?.();
      if (!held) continue;
      await new Promise<void>((resolve) => void held.then((this.letGo = resolve), resolve));
      this.letGo = null;
    }
    try {
      // Before anything has changed, so that a world whose pool is closed can still be saved.
      this.pool.checkOpen();
      return await this.run();
    } catch (cause) {
      // A rejection that nobody handles ends the process.
      await this.flush();
      this.hasReportedFailure = this.failure !== null;
      throw cause;
    }
  }

  private async run(): Promise<TickResult> {
    this.isRunning = true;
    const start = (this.begunAt = performance.now());
    const isByHand = !this.loop;
    try {
      const inputs = this.inputs.take();
      for (const observer of this.observers) observer.beforeTick?.(inputs);
      beginTick(this.sim, inputs, this.phaseMs);
      // So that the caller finds a tick under way, as it would on workers.
      if (this.pool.threads === 0) await Promise.resolve();
      const finishing = finishTick(this.sim, this.pool, this.phaseMs);
      const result = finishing instanceof Promise ? await finishing : finishing;
      for (const observer of this.observers) observer.afterTick?.(result);
      this.tickedAt = performance.now();
      if (isByHand || this.loop) this.activity = 'ticking';
      const tickMs = this.tickedAt - start;
      this.monitor.ticked(result.events, tickMs, this.phaseMs);
      // Only a loop knows when the next tick is due.
      if (isByHand && tickMs > 1000 / this.sim.options.tickRate) this.monitor.overran();
      return result;
    } catch (cause) {
      this.failure = { cause };
      this.sim.logger.error('failed', `The world has stopped: ${messageOf(cause)}`, { err: cause });
      await this.pool.close();
      throw cause;
    } finally {
      this.isRunning = false;
      if (this.waiting.length > 0) for (const action of this.waiting.splice(0)) action();
    }
  }

  start(tickOnce: () => Promise<TickResult>, onTick: OnTick): Loop {
    if (this.loop) throw new Error('The world is already started');
    if (this.activity === 'stopped') this.activity = 'starting';
    const stopped = async (): Promise<TickResult[]> => {
      this.loop = null;
      this.activity = 'stopped';
      // Or `stop()` would wait for as long as an inspector is paused.
      this.letGo?.();
      if (!this.closing) return [];
      await this.drained?.catch(() => {});
      return this.lastTicks;
    };
    const flush = async (): Promise<void> => {
      await (this.closing?.catch(() => {}) ?? this.flush());
    };
    const tickable: Tickable = {
      tick: tickOnce,
      stopped,
      flush,
      overran: () => this.monitor.overran(),
      dropped: (lateMs) =>
        this.sim.logger.warn('behind', `The loop fell ${Math.round(lateMs)} ms behind, and skips that time`, {
          lateMs,
        }),
    };
    return (this.loop = startLoop(tickable, this.sim.options.tickRate, onTick));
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
      if (this.isRunning) this.waiting.push(attempt);
      else attempt();
    });
  }

  close(): Promise<void> {
    if (this.closing) return this.closing;
    this.drained = this.endTicks();
    this.closing = this.release(this.drained);
    void this.loop?.stop();
    this.letGo?.();
    return this.closing;
  }

  /** Waits for the tick under way, and then applies every input that was accepted. */
  private async endTicks(): Promise<void> {
    const { loop, inputs } = this;
    // `close` stops the loop meanwhile.
    await Promise.resolve();
    while (this.letGo) await new Promise(setImmediate);
    await loop?.stop();
    if (this.isRunning) await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.isSealed = true;
    if (this.failure) return;
    // They are whole ticks, so that the store and a recording follow them as they do any other.
    if (!inputs.isEmpty) this.lastTicks.push(await this.run());
    while (!inputs.isEmpty || countLasting(inputs) > 0) {
      if (!(await this.flush())) {
        const lost = counted(countLasting(inputs), 'input');
        throw new Error(`${lost} could not be applied, since the store did not give the players' rows`);
      }
      this.lastTicks.push(await this.run());
    }
  }

  private async release(drained: Promise<void>): Promise<void> {
    const outcomes = await Promise.allSettled([drained]);
    await this.pool.close();
    outcomes.unshift(...(await Promise.allSettled([...this.observers].map(async (observer) => observer.close?.()))));
    this.isClosed = true;
    this.monitor.close();
    const errors = outcomes.flatMap((outcome): unknown[] => (outcome.status === 'rejected' ? [outcome.reason] : []));
    // Each names something that was lost, so none may hide another.
    if (errors.length > 1) throw new AggregateError(errors, errors.map(messageOf).join('\n'));
    if (errors.length > 0) throw errors[0];
  }

  /**
   * Whether an input that is sent now will be applied. It throws for a world that has closed or stopped, but not while
   * the last write is on its way: a throw in a socket's handler would end the process, and lose that write.
   */
  takesInputs(): boolean {
    if (!this.isSealed && !this.failure) return true;
    if (this.closing ? this.isClosed : this.hasReportedFailure) this.checkOpen();
    return false;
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
