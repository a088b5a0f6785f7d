/** The one file that knows piscina and comlink. */
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { Piscina } from 'piscina';
import type { Buffers, Memory } from '../../shared/base/memory.ts';
import { messageOf } from '../../shared/base/text.ts';
import type {
  ForgetWorld,
  SetupSource,
  Task,
  WorkerPorts,
  WorkerResult,
  WorkerSetup,
} from '../../shared/jobs/protocol.ts';
import { workerOptions } from './worker-options.ts';

const ENTRY = new URL('../../workers/run/entry.js', import.meta.url).href;

/** How far a worker has caught up with one world. */
interface Versions {
  setup: number;
  memory: number;
}

/**
 * One worker thread, and each that replaces it. It has a piscina to itself, because piscina does not say which of its
 * workers has a task, and rejects an aborted one while that worker may still be writing.
 */
export class WorkerHandle {
  readonly index: number;
  /** How many of its workers have died or been stopped. */
  losses = 0;
  /** Why each worker ended that had no task in hand, until a world takes the news. */
  readonly idleLosses: string[] = [];
  /** By world, for the present worker. */
  private readonly versions = new Map<number, Versions>();
  private piscina: Piscina<Task, WorkerResult> | null = null;
  private ports: WorkerPorts<MessagePort> | null = null;
  private setup: WorkerSetup | null = null;
  private closing: Promise<void> | undefined;

  constructor(index: number) {
    this.index = index;
  }

  /** Whether its worker is up and can begin the task at once. */
  isSetUpFor({ world, version }: Task): boolean {
    return this.versions.get(world)?.setup === version;
  }

  /** One task at a time. If it rejects, the worker has exited and can write no more. */
  async run(task: Task, setup: WorkerSetup, memory: Memory): Promise<WorkerResult> {
    const piscina = (this.piscina ??= this.start());
    const [worker] = piscina.threads;
    this.setup = setup;
    const known = this.versions.get(task.world);
    const versions = { setup: task.version, memory: memory.version };
    try {
      // A worker that is new to the world gets every buffer with its setup.
      const result = await piscina.run({ ...task, moved: known && memory.movedSince(known.memory) });
      this.versions.set(task.world, versions);
      return result;
    } catch (error) {
      // One that only threw is still alive, in a state that nobody knows.
      await worker?.terminate();
      throw error;
    } finally {
      this.setup = null;
      // Even a worker that died may have finished jobs, whose results are in these.
      for (let next; (next = this.ports && receiveMessageOnPort(this.ports.moves));)
        memory.adopt(next.message as Buffers);
    }
  }

  /** Ends the present worker, whose task then rejects. */
  stop(): void {
    void this.piscina?.threads[0]?.terminate();
  }

  forget(world: number): void {
    if (this.versions.delete(world)) this.ports?.calls.postMessage({ forget: world } satisfies ForgetWorld);
  }

  async close(): Promise<void> {
    const { piscina } = this;
    this.piscina = null;
    if (piscina) this.closing = piscina.destroy();
    await this.closing;
  }

  private start(): Piscina<Task, WorkerResult> {
    const piscina = new Piscina<Task, WorkerResult>({
      filename: ENTRY,
      minThreads: 1,
      maxThreads: 1,
      idleTimeout: Infinity,
      // An idle worker would otherwise block, and never hear comlink's answer.
      atomics: 'disabled',
      recordTiming: false,
      ...workerOptions(),
    });
    piscina.on('message', (message: { teemingPorts?: WorkerPorts<MessagePort> } | null) => {
      if (!message?.teemingPorts) return;
      const { calls } = message.teemingPorts;
      const setup = (): WorkerSetup => {
        // Not sooner: a replacement may start before the moves of the worker that it replaces have been read.
        this.ports = message.teemingPorts!;
        return this.setup!;
      };
      expose({ setup } satisfies SetupSource, calls as unknown as Endpoint);
      calls.unref();
    });
    // This is a worker with no task in hand, and comes after its `workerDestroy`.
    piscina.on('error', (error) => this.idleLosses.fill(messageOf(error), -1));
    piscina.on('workerDestroy', () => {
      this.versions.clear();
      if (this.piscina !== piscina) return;
      this.losses++;
      if (!this.setup) this.idleLosses.push('it exited');
      // Piscina does not replace a worker that dies while starting, and its queue would wait for ever.
      queueMicrotask(() => {
        if (this.piscina === piscina && piscina.threads.length === 0) void this.close();
      });
    });
    return piscina;
  }
}
