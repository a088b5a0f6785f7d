/** How the package's own tools (the store, snapshots, the recorder, the inspector) reach into a world. */
import type { InputBatch, InputQueue } from '../state/input-queue.ts';
import type { Sim } from '../state/sim.ts';
import type { TickResult } from './tick.ts';

/** Watches a world without changing what happens in it. A hook that throws inside a tick stops the world. */
export interface TickObserver {
  /** The next tick waits for the promise, if there is one. */
  holdTick?(): Promise<void> | undefined;
  /** The batch is about to be applied, and is not valid afterwards. */
  beforeTick?(inputs: InputBatch): void;
  afterTick?(result: TickResult): void;
  reloaded?(): void;
  /** No tick is running, and none will. */
  close?(): Promise<void> | void;
}

export interface WorldInternals {
  readonly sim: Sim;
  readonly inputs: InputQueue;
  readonly observers: Set<TickObserver>;
  /** Runs the action at once if no tick is under way, and otherwise before the next can start. */
  betweenTicks<Result>(action: () => Result): Promise<Awaited<Result>>;
}
