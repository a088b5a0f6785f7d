import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { deflateRaw } from 'node:zlib';
import { reasonOf } from '../../../shared/base/text.ts';
import { GrowingFile } from '../../files/growing-file.ts';
import { anchored } from '../../files/identity.ts';
import type { Warn } from '../../files/replace.ts';
import { nameToKeep } from './cut-short.ts';
import { blockHead, encodeEntry, fileHead, type Header } from './format.ts';

/** Entries gather until there are this many bytes, or for this long. */
const BLOCK = { bytes: 1 << 20, ms: 200 };
/** Ticks wait while the disk is further behind than this. */
const BACKLOG_BYTES = 32 << 20;
/** How long inline ticks may keep the event loop, and so the writes, from turning. */
const STARVED_MS = 50;

const deflate = promisify(deflateRaw);

/** Compresses and writes entries in order, off the main thread. After an error it drops them. */
export class RecordingWriter {
  error: Error | null = null;
  /** Is told of the first error. */
  onFail: ((error: Error) => void) | null = null;
  private readonly path: string;
  private readonly warn: Warn;
  private file: GrowingFile | null = null;
  private offset = 0;
  private work = Promise.resolve();
  private gathered: Buffer[] = [];
  private gatheredBytes = 0;
  private backlog = 0;
  private caughtUp: (() => void) | null = null;
  private timer: NodeJS.Timeout | undefined;
  private turnDueSince: number | null = null;

  constructor(path: string, warn: Warn) {
    this.path = path;
    this.warn = warn;
  }

  /**
   * Opens the file once its first entries are ready. They do not count as backlog, however large. If they cannot be
   * written, the path is left as it was.
   */
  begin(first: Promise<Iterable<Buffer>>): Promise<void> {
    const path = anchored(this.path);
    return this.queue(async () => {
      const entries = await first;
      this.file = await GrowingFile.open(path, this.warn, nameToKeep);
      try {
        await this.append(fileHead());
        for (const entry of entries) await this.writeBlock(entry);
      } catch (error) {
        await this.file.abandon();
        throw error;
      }
    });
  }

  add(header: Header, bytes?: Uint8Array): void {
    const entry = encodeEntry(header, bytes);
    this.gathered.push(entry);
    this.gatheredBytes += entry.length;
    if (this.gatheredBytes >= BLOCK.bytes) this.seal();
    else this.timer ??= setTimeout(() => this.seal(), BLOCK.ms);
  }

  /** What the next tick must wait for, if anything. */
  hold(): Promise<void> | undefined {
    if (this.backlog > BACKLOG_BYTES) {
      this.warn(`A tick waits for the disk to take the recording ${this.path}`);
      return new Promise((resolve) => (this.caughtUp = resolve));
    }
    if (this.turnDueSince !== null)
      return performance.now() - this.turnDueSince > STARVED_MS ? setImmediate() : undefined;
    this.turnDueSince = performance.now();
    void setImmediate().then(() => (this.turnDueSince = null));
    return undefined;
  }

  fail(cause: unknown): void {
    if (this.error) return;
    this.error = new Error(`cannot write the recording ${this.path}: ${reasonOf(cause)}`, { cause });
    this.onFail?.(this.error);
  }

  /** Resolves when all is on the disk. */
  async close(): Promise<void> {
    this.seal();
    await this.queue(() => this.file!.complete());
    // After a failure, what was written still replays, and the file that it replaced stays beside it.
    await this.file?.handle.close().catch(() => {});
    if (this.error) throw this.error;
  }

  private seal(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.gathered.length === 0) return;
    const block = Buffer.concat(this.gathered.splice(0));
    this.gatheredBytes = 0;
    this.backlog += block.length;
    void this.queue(() => this.writeBlock(block)).then(() => {
      this.backlog -= block.length;
      if (this.backlog <= BACKLOG_BYTES) this.caughtUp?.();
    });
  }

  private queue(step: () => Promise<void>): Promise<void> {
    return (this.work = this.work.then(() => (this.error ? undefined : step())).catch((cause) => this.fail(cause)));
  }

  private async writeBlock(block: Buffer): Promise<void> {
    // With room for all the output, it takes one turn of the event loop and not one for every 16 KiB.
    const body = await deflate(block, { level: 1, chunkSize: block.length + 1024 });
    await this.append(Buffer.concat([blockHead(body, this.offset), body]));
  }

  private async append(bytes: Buffer): Promise<void> {
    for (let done = 0; done < bytes.length;) done += (await this.file!.handle.write(bytes, done)).bytesWritten;
    this.offset += bytes.length;
  }
}
