import { open } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { WorldEvent } from '../events.ts';
import { printable } from '../problems/text.ts';
import { reasonOf } from '../recording/format.ts';

/** The first tick of a large world has too many events for one string. */
const EVENTS_PER_WRITE = 1000;

/** Writes events as JSON Lines. The run waits for a slow reader, so memory stays bounded. */
export class EventFile {
  /** Whether the reader of a pipe has gone. */
  isClosed = false;
  private readonly stream: Writable;
  private readonly name: string;

  static async open(path: string): Promise<EventFile> {
    if (path === '-') return new EventFile(process.stdout, 'stdout');
    const file = await open(path, 'w').catch((error: Error) => Promise.reject(cannotWrite(path, error)));
    return new EventFile(file.createWriteStream(), path);
  }

  private constructor(stream: Writable, name: string) {
    this.stream = stream;
    this.name = name;
    // Each write hears of its own error.
    stream.on('error', () => {});
  }

  /** Resolves when the system has taken the events. */
  async write(events: readonly WorldEvent[]): Promise<void> {
    for (let from = 0; from < events.length && !this.isClosed; from += EVENTS_PER_WRITE) {
      const lines = events.slice(from, from + EVENTS_PER_WRITE).map((event) => printable(JSON.stringify(event)));
      const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) =>
        this.stream.write(`${lines.join('\n')}\n`, resolve),
      );
      if (error?.code === 'EPIPE') this.isClosed = true;
      else if (error) throw cannotWrite(this.name, error);
    }
  }

  async close(): Promise<void> {
    if (this.stream === process.stdout || this.stream.destroyed) return;
    await finished(this.stream.end()).catch((error: Error) => Promise.reject(cannotWrite(this.name, error)));
  }
}

function cannotWrite(name: string, cause: Error): Error {
  return new Error(`cannot write events to ${name}: ${reasonOf(cause)}`, { cause });
}
