import type { TickResult } from '../tick/tick.ts';
import { Pacer } from './pacer.ts';

/** Is given each tick's result. `overrunMs` is how long after the next tick was due this one ended; 0 if it was in time. */
export type OnTick = (result: TickResult & { overrunMs: number }) => unknown;

export interface Loop {
  /** No tick starts after this. It resolves once the one under way, if any, has ended. */
  stop(): Promise<void>;
  /** Resolves when the loop has stopped, and rejects, after a flush of the store, if a tick or `onTick` threw. */
  readonly done: Promise<void>;
  /** How many ticks have ended late. */
  readonly overruns: number;
}

/** What a loop needs of its world. */
export interface Tickable {
  tick(): Promise<TickResult>;
  /** Is called once, when the loop stops. It gives the ticks that closing the world then runs, if that is the reason. */
  stopped(): Promise<TickResult[]>;
  /** Makes durable what has happened. It never rejects. */
  flush(): Promise<void>;
  /** A tick ended after the next was due. */
  overran(): void;
  /** The loop fell this far behind, and will not make the time up. */
  dropped(ms: number): void;
}

/** After falling this far behind, the loop starts its timetable afresh instead of racing to catch up. */
const MAX_BACKLOG_MS = 1000;

export function startLoop(world: Tickable, tickRate: number, onTick: OnTick): Loop {
  const periodMs = 1000 / tickRate;
  const pacer = new Pacer(MAX_BACKLOG_MS, (ms) => world.dropped(ms));
  let isStopped = false;
  let overruns = 0;
  let ticking: Promise<unknown> = Promise.resolve();
  let lastTicks: Promise<TickResult[]> | undefined;

  function stop(): void {
    lastTicks ??= world.stopped();
    isStopped = true;
    pacer.interrupt();
  }

  async function report(result: TickResult, overrunMs: number): Promise<void> {
    try {
      await onTick({ ...result, overrunMs });
    } catch (error) {
      stop();
      // A rejection that nobody handles ends the process.
      await world.flush();
      throw error;
    }
  }

  async function run(): Promise<void> {
    while (!isStopped && (await pacer.wait(periodMs)) && !isStopped) {
      const pending = world.tick();
      ticking = pending.catch(() => {});
      const result = await pending;
      const overrunMs = Math.max(0, pacer.lateMs(periodMs));
      if (overrunMs > 0) {
        overruns++;
        world.overran();
      }
      await report(result, overrunMs);
    }
    for (const result of await lastTicks!) await report(result, 0);
  }

  return {
    done: run().finally(stop),
    // It does not wait for `onTick`, which may be the very code that awaits this.
    stop: async () => {
      stop();
      await ticking;
    },
    get overruns(): number {
      return overruns;
    },
  };
}
