/** The one database thread of the process. It lives while any world has a store open. */
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { type Endpoint, transfer, wrap } from 'comlink';
import type { Address } from '../content/load/store-address.ts';
import { workerOptions } from '../threads/worker-options.ts';
import type { Notice } from './protocol.ts';
import type { ThreadControl } from './worker/entry.ts';

const ENTRY = new URL('./worker/entry.js', import.meta.url);

/** A world that has a port to the thread. */
interface ThreadUser {
  address: Address;
  world: string;
  onDeath(reason: Error): void;
  onNotice(notice: Notice): void;
}

let current: DatabaseThread | null = null;

export function databaseThread(): DatabaseThread {
  return (current ??= new DatabaseThread());
}

export class DatabaseThread {
  readonly worker: Worker;
  /** How many calls have succeeded, for all worlds together. */
  answers = 0;
  private readonly control: ThreadControl;
  private readonly ports = new Map<MessagePort, ThreadUser>();
  private readonly exited: Promise<void>;
  private holds = 0;

  constructor() {
    const { port1, port2 } = new MessageChannel();
    this.worker = new Worker(ENTRY, {
      name: 'teeming-store',
      workerData: port2,
      transferList: [port2],
      // It runs none of the host's code, so it needs at most a loader for this package's own.
      execArgv: [],
      ...workerOptions(),
    });
    this.control = wrap(port1 as unknown as Endpoint) as unknown as ThreadControl;
    port1.unref();
    let reason = new Error('its worker has ended');
    this.worker.on('error', (error: Error) => (reason = error));
    // Worlds share their connections, so only one of them is told.
    this.worker.on('message', (notice: Notice) =>
      [...this.ports.values()]
        .find(({ address, world }) => address.target === notice.target && world === (notice.world ?? world))
        ?.onNotice(notice),
    );
    this.exited = new Promise((resolve) => {
      this.worker.on('exit', () => {
        if (current === this) current = null;
        port1.close();
        for (const user of this.ports.values()) user.onDeath(reason);
        resolve();
      });
    });
  }

  /** A port on which the worker answers one world's calls. */
  connect(user: ThreadUser): MessagePort {
    const { port1, port2 } = new MessageChannel();
    this.ports.set(port1, user);
    void this.control.serve(user.address, user.world, transfer(port2, [port2] as never));
    return port1;
  }

  /** After the last, the thread ends. */
  async disconnect(port: MessagePort): Promise<void> {
    port.close();
    this.ports.delete(port);
    if (this.ports.size > 0 || current !== this) return;
    current = null;
    this.hold();
    await Promise.race([this.control.stop(), this.exited]);
    await this.worker.terminate();
  }

  /** Keeps the process alive until the matching `release`. */
  hold(): void {
    if (this.holds++ === 0) this.worker.ref();
  }

  release(): void {
    if (--this.holds === 0) this.worker.unref();
  }
}
