/** A recording that did not end well is the evidence of a crash, so a new one never replaces it. */
import { open } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { statIfThere } from '../../files/replace.ts';
import { BLOCK_HEAD_BYTES, blockHead, decodeEntries, SIGNATURE } from './format.ts';
import { readAt } from './reader.ts';

/** Only the end is read, however long the file. One whose last block is longer than this is kept, to be safe. */
const TAIL_BYTES = 2 << 20;

/** A free name beside the file if it must be kept, and otherwise null. */
export async function nameToKeep(path: string): Promise<string | null> {
  if (!(await endedBadly(path))) return null;
  const { dir, name, ext } = parse(path);
  for (let number = 1; ; number++) {
    const free = join(dir, `${name}.cut-${number}${ext}`);
    if (!(await statIfThere(free))) return free;
  }
}

async function endedBadly(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    if (size < SIGNATURE.length || !SIGNATURE.equals(await readAt(file, 0, SIGNATURE.length))) return false;
    const start = Math.max(0, size - TAIL_BYTES);
    const block = lastBlock(await readAt(file, start, size - start), start);
    const last = block && [...decodeEntries(inflateRawSync(block))].at(-1)?.header;
    return last?.type !== 'end' || last.failed;
  } finally {
    await file.close();
  }
}

/** The body of the sound block that ends where the file does, if there is one. */
function lastBlock(tail: Buffer, start: number): Buffer | undefined {
  for (let at = tail.length - BLOCK_HEAD_BYTES; at >= 0; at--) {
    if (tail.readUInt32LE(at) !== tail.length - at - BLOCK_HEAD_BYTES) continue;
    const body = tail.subarray(at + BLOCK_HEAD_BYTES);
    if (blockHead(body, start + at).equals(tail.subarray(at, at + BLOCK_HEAD_BYTES))) return body;
  }
  return undefined;
}
