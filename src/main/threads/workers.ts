/** The one file that knows piscina and comlink. */
import { extname } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { Piscina } from 'piscina';
import type { Host, Task, WorkerResult } from '../../shared/protocol.ts';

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

/** A fixed number of worker threads. One that dies is replaced, and its task rejects once it can no longer write. */
export class Workers {
  private readonly size: number;
  private readonly host: Host;
  private piscina: Piscina<Task, WorkerResult> | null = null;
  private closing: Promise<void> | undefined;

  constructor(size: number, host: Host) {
    this.size = size;
    this.host = host;
  }

  get threadIds(): number[] {
    return this.piscina?.threads.map(({ threadId }) => threadId) ?? [];
  }

  run(task: Task): Promise<WorkerResult> {
    return (this.piscina ??= this.start()).run(task);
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
      minThreads: this.size,
      maxThreads: this.size,
      idleTimeout: Infinity,
      // An idle worker would otherwise block, and never hear comlink's answer.
      atomics: 'disabled',
      recordTiming: false,
      execArgv: workerFlags(process.execArgv),
    });
    piscina.on('message', (message: { teemingPort?: MessagePort } | null) => {
      if (!message?.teemingPort) return;
      expose(this.host, message.teemingPort as unknown as Endpoint);
      message.teemingPort.unref();
    });
    // A worker that fails with no task in hand has cost nothing.
    piscina.on('error', () => {});
    // Piscina does not replace a worker that dies while starting, and with none left its queue would wait for ever.
    piscina.on('workerDestroy', () =>
      queueMicrotask(() => {
        if (this.piscina === piscina && piscina.threads.length === 0) void this.close();
      }),
    );
    return piscina;
  }
}
