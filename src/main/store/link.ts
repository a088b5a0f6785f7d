/** The main thread's end of the database worker. */
import { extname } from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import { printable } from '../problems/text.ts';
import { Latch } from '../threads/latch.ts';
import type { StoreSettings } from './address.ts';
import type { Calls } from './database/worker.ts';

const EXTENSION = extname(new URL(import.meta.url).pathname);
const ENTRY = new URL(`./database/worker${EXTENSION}`, import.meta.url);
/** For tests. On Node 20, `--import tsx` does not reach what a worker imports. */
const FROM_SOURCE = `import('tsx/esm/api').then((tsx) => (tsx.register(), import(${JSON.stringify(ENTRY.href)})))`;

interface Thread {
  worker: Worker;
  port: MessagePort;
  calls: Calls;
  latch: Latch;
  /** How to fail each call in hand. Comlink would leave them unsettled if the worker died. */
  inHand: Set<(error: Error) => void>;
}

/** A worker that dies is replaced at the next call. It keeps the process alive only while it has a call in hand. */
export class Link {
  readonly settings: StoreSettings;
  private thread: Thread | null = null;
  private isClosed = false;

  constructor(settings: StoreSettings) {
    this.settings = settings;
  }

  /** A failure names the database, and never its password. */
  async call<Result>(action: (calls: Calls) => Promise<Result>): Promise<Result> {
    if (this.isClosed) throw new Error('The store is closed');
    const { worker, calls, inHand } = (this.thread ??= this.start());
    let fail!: (error: Error) => void;
    try {
      return await new Promise<Result>((resolve, reject) => {
        inHand.add((fail = reject));
        worker.ref();
        action(calls).then(resolve, reject);
      });
    } catch (error) {
      throw new Error(
        printable(`The store ${this.settings.address.label} cannot be used: ${(error as Error).message}`),
      );
    } finally {
      inHand.delete(fail);
      if (inHand.size === 0 && !this.isClosed) worker.unref();
    }
  }

  /** Takes the answers that have come. A host that ticks inline in a tight loop never lets the event loop do it. */
  poll(): void {
    if (!this.thread?.inHand.size) return;
    const { port } = this.thread;
    for (let next; (next = receiveMessageOnPort(port));) port.emit('message', next.message);
  }

  /** A call in hand is abandoned. */
  async close(): Promise<void> {
    const { thread } = this;
    const farewell = thread?.inHand.size === 0 ? this.call((calls) => calls.close()) : null;
    this.isClosed = true;
    await farewell?.catch(() => {});
    thread?.worker.ref();
    await thread?.latch.bar();
    await thread?.worker.terminate();
  }

  private start(): Thread {
    const { port1: port, port2 } = new MessageChannel();
    const { address, world } = this.settings;
    const latch = new Latch();
    const worker = new Worker(EXTENSION === '.ts' ? FROM_SOURCE : ENTRY, {
      eval: EXTENSION === '.ts',
      name: 'teeming-store',
      workerData: { address, world, port: port2, latch: latch.cells },
      transferList: [port2],
      // It runs none of the host's code, and cannot start under some of the host's flags.
      execArgv: [],
    });
    const thread: Thread = {
      worker,
      port,
      latch,
      calls: wrap(port as unknown as Endpoint) as Calls,
      inHand: new Set(),
    };
    port.unref();
    let reason = new Error('its worker has ended');
    worker.on('error', (error: Error) => (reason = error));
    worker.on('exit', () => {
      this.thread = null;
      port.close();
      latch.discard();
      for (const fail of thread.inHand) fail(reason);
    });
    return thread;
  }
}
