/** The one file that knows piscina and comlink. */
import { extname } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { Piscina } from 'piscina';
import type { Briefing, Farewell, Host, Task, WorkerResult } from '../../shared/protocol.ts';

const EXTENSION = extname(new URL(import.meta.url).pathname);
const ENTRY = new URL(`../../workers/entry${EXTENSION}`, import.meta.url).href;

const LOADER_WITH_VALUE = /^(--import|--require|-r|--(experimental-)?loader|--conditions|-C)(=|$)/;
const LOADER_SWITCH = /^--(enable-source-maps|preserve-symlinks|experimental-(strip|transform)-types)$/;

/**
 * Workers inherit the host's flags, so that its TypeScript loader reaches them. They cannot start under `--input-type`,
 * and a list of their own may not hold flags of the whole process, so then they get only those that load modules.
 */
function workerFlags(given: readonly string[]): string[] | undefined {
  if (EXTENSION === '.ts') return ['--import', 'tsx'];
  if (!given.some((flag) => flag.startsWith('--input-type'))) return undefined;
  return given.flatMap((flag, i) => {
    if (LOADER_WITH_VALUE.test(flag)) return flag.includes('=') ? [flag] : [flag, given[i + 1]];
    return LOADER_SWITCH.test(flag) ? [flag] : [];
  });
}

/**
 * One worker thread, and each that replaces it. It has a piscina to itself, because piscina does not say which of its
 * workers has a task, and rejects an aborted one while that worker may still be writing.
 */
export class Seat {
  readonly index: number;
  /** How many of its workers have died or been stopped. */
  losses = 0;
  /** The version of each world's briefing that the present worker holds. */
  private readonly versions = new Map<number, number>();
  private piscina: Piscina<Task, WorkerResult> | null = null;
  private line: MessagePort | null = null;
  private briefing: Briefing | null = null;
  private closing: Promise<void> | undefined;

  constructor(index: number) {
    this.index = index;
  }

  /** Whether its worker is up and can begin the task at once. */
  isBriefedFor({ world, version }: Task): boolean {
    return this.versions.get(world) === version;
  }

  /** One task at a time. If it rejects, the worker has exited and can write no more. */
  async run(task: Task, briefing: Briefing): Promise<WorkerResult> {
    const piscina = (this.piscina ??= this.start());
    const [worker] = piscina.threads;
    this.briefing = briefing;
    try {
      const result = await piscina.run(task);
      this.versions.set(task.world, task.version);
      return result;
    } catch (error) {
      // One that only threw is still alive, in a state that nobody knows.
      await worker?.terminate();
      throw error;
    } finally {
      this.briefing = null;
    }
  }

  /** Ends the present worker, whose task then rejects. */
  stop(): void {
    void this.piscina?.threads[0]?.terminate();
  }

  forget(world: number): void {
    if (this.versions.delete(world)) this.line?.postMessage({ forget: world } satisfies Farewell);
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
      execArgv: workerFlags(process.execArgv),
    });
    piscina.on('message', (message: { teemingPort?: MessagePort } | null) => {
      if (!message?.teemingPort) return;
      this.line = message.teemingPort;
      expose({ briefing: () => this.briefing! } satisfies Host, this.line as unknown as Endpoint);
      this.line.unref();
    });
    // A worker that fails with no task in hand has cost nothing.
    piscina.on('error', () => {});
    piscina.on('workerDestroy', () => {
      this.versions.clear();
      if (this.piscina !== piscina) return;
      this.losses++;
      // Piscina does not replace a worker that dies while starting, and its queue would wait for ever.
      queueMicrotask(() => {
        if (this.piscina === piscina && piscina.threads.length === 0) void this.close();
      });
    });
    return piscina;
  }
}
