import { type FileHandle, open, stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { inflateRaw } from 'node:zlib';
import { reasonOf } from '../../../shared/base/text.ts';
import {
  BLOCK_HEAD_BYTES,
  blockHead,
  decodeEntries,
  type Entry,
  FILE_HEAD_BYTES,
  FORMAT_VERSION,
  headCheck,
  SIGNATURE,
} from './format.ts';

const inflate = promisify(inflateRaw);

export function cannotReplay(path: string, reason: string, cause?: unknown): Error {
  return new Error(`cannot replay ${path}: ${reason}`, { cause });
}

/** Gives a recording's entries as far as they go. It checks the whole file first, so that a damaged one runs no tick. */
export async function* readEntries(path: string): AsyncGenerator<Entry, void> {
  let file: FileHandle | undefined;
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error('it is not an ordinary file');
    file = await open(path);
    checkHead(await readAt(file, 0, Math.min(stats.size, FILE_HEAD_BYTES)));
    const firstPass = blocksOf(file, stats.size);
    while (!(await firstPass.next()).done);
    for await (const block of blocksOf(file, stats.size)) yield* decodeEntries(await inflate(block));
  } catch (cause) {
    throw cannotReplay(path, reasonOf(cause), cause);
  } finally {
    await file?.close();
  }
}

/** Whether a file starts as a recording does, whatever its name. */
export async function isRecording(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => null);
  const file = stats?.isFile() && stats.size >= SIGNATURE.length ? await open(path).catch(() => null) : null;
  return file !== null && SIGNATURE.equals(await readAt(file, 0, SIGNATURE.length).finally(() => file.close()));
}

function checkHead(head: Buffer): void {
  if (head.length === 0) throw new Error('it is empty');
  if (!head.subarray(0, SIGNATURE.length).equals(SIGNATURE.subarray(0, head.length))) {
    throw new Error('it is not a recording. `teeming run --record` and `world.record()` make one');
  }
  const version = head.length < FILE_HEAD_BYTES ? FORMAT_VERSION : head.readUInt32LE(SIGNATURE.length);
  if (version === 0) throw damaged(SIGNATURE.length);
  if (version > FORMAT_VERSION) {
    throw new Error(`it is in format ${version}, and this version reads up to ${FORMAT_VERSION}. Use a newer teeming`);
  }
}

/** A last block that is not all there was being written when the process ended, and is left out. */
async function* blocksOf(file: FileHandle, size: number): AsyncGenerator<Buffer, void> {
  for (let offset = FILE_HEAD_BYTES; offset + BLOCK_HEAD_BYTES <= size;) {
    const head = await readAt(file, offset, BLOCK_HEAD_BYTES);
    if (!headCheck(head, offset).equals(head.subarray(12))) throw damaged(offset);
    const end = offset + BLOCK_HEAD_BYTES + head.readUInt32LE();
    if (end > size) return;
    const body = await readAt(file, offset + BLOCK_HEAD_BYTES, head.readUInt32LE());
    if (!blockHead(body, offset).equals(head)) throw damaged(offset);
    yield body;
    offset = end;
  }
}

export async function readAt(file: FileHandle, offset: number, length: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(length);
  for (let done = 0; done < length;) {
    const { bytesRead } = await file.read(buffer, done, length - done, offset + done);
    if (bytesRead === 0) throw new Error('it shrank while it was being read');
    done += bytesRead;
  }
  return buffer;
}

function damaged(offset: number): Error {
  return new Error(`it is damaged: the block at byte ${offset} fails its checksum`);
}
