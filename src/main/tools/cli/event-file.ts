import { printable, reasonOf } from '../../../shared/base/text.ts';
import { GrowingFile } from '../../files/growing-file.ts';
import type { WorldEvent } from '../../world/api.ts';

/** The first tick of a large world has too many events for one string. */
const EVENTS_PER_WRITE = 1000;

/** Writes events as JSON Lines. The run waits for a slow reader, so memory stays bounded. */
export class EventFile {
  /** Whether the reader of a pipe has gone. */
  isClosed = false;
  /** Null for stdout. */
  private readonly file: GrowingFile | null;
  private readonly name: string;
  private ending: Promise<void> | undefined;

  static async open(path: string): Promise<EventFile> {
    if (path !== '-') {
      const warn = (message: string): void => console.warn(printable(message));
      const file = await GrowingFile.open(path, warn).catch((error: Error) => Promise.reject(cannotWrite(path, error)));
      return new EventFile(file, path);
    }
    // Each write hears of its own error.
    process.stdout.on('error', () => {});
    return new EventFile(null, 'stdout');
  }

  private constructor(file: GrowingFile | null, name: string) {
    this.file = file;
    this.name = name;
  }

  /** Resolves when the system has taken the events. */
  async write(events: readonly WorldEvent[]): Promise<void> {
    for (let from = 0; from < events.length && !this.isClosed; from += EVENTS_PER_WRITE) {
      const lines = events.slice(from, from + EVENTS_PER_WRITE).map((event) => printable(JSON.stringify(event)));
      await this.append(`${lines.join('\n')}\n`).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'EPIPE') return (this.ending = this.fail(error));
        this.isClosed = true;
        return undefined;
      });
    }
  }

  async close(): Promise<void> {
    await (this.ending ??= this.file?.complete().catch((error: Error) => this.fail(error)));
  }

  private append(text: string): Promise<void> {
    if (this.file) return this.file.handle.writeFile(text);
    return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())));
  }

  private async fail(cause: Error): Promise<never> {
    await this.file?.abandon();
    throw cannotWrite(this.name, cause);
  }
}

function cannotWrite(name: string, cause: Error): Error {
  return new Error(`cannot write events to ${name}: ${reasonOf(cause)}`, { cause });
}
