/** What passes between the main thread and a worker, apart from shared memory. */
import type { Buffers } from '../base/memory.ts';
import type { Moment } from '../base/time.ts';
import type { Content } from '../content/compiled.ts';
import type { ListedExport, Preload } from '../scripting/user-code.ts';
import type { MemoryLayout } from './shared-state.ts';

/** All that a worker must know before it can take jobs. A new or replaced worker asks for it. */
export interface WorkerSetup {
  version: number;
  shape: MemoryLayout;
  buffers: Buffers;
  content: Content;
  terrainNames: readonly string[];
  scriptUrls: readonly string[];
  /** In the main thread's order, which numbers them. */
  exports: readonly ListedExport[];
  /** Those of the host's preloads that the modules cannot be loaded without. */
  preloads: readonly Preload[];
  checkDeterminism: boolean;
}

/** "Take jobs until none is left." A worker whose setup is not of this version asks for the new one first. */
export interface Task {
  /** Tells apart the worlds that share a worker. */
  world: number;
  version: number;
  /** -1 only gets the worker ready. */
  taskIndex: number;
  moment: Moment;
  /** The tables that have changed buffers since this worker's last task for the world. */
  moved?: Buffers | null;
}

export interface TaskResult {
  jobs: number;
  /** The name of a script or condition that did not do the same thing twice. */
  unstable: string | null;
}

export interface WorkerResult extends TaskResult {
  busyMs: number;
}

/** What a worker sends as it starts. */
export interface WorkerPorts<Port> {
  /** For comlink, and for `ForgetWorld`. */
  calls: Port;
  /** Carries the `Buffers` of each table that a task moves. */
  moves: Port;
}

/** Sent to a worker when a world that it knows has closed. */
export interface ForgetWorld {
  forget: number;
}

/** What the main thread answers over comlink. */
export interface SetupSource {
  /** For the task that the worker has in hand. */
  setup(): WorkerSetup;
}
