/** Parts as bytes. docs/snapshots.md describes the format. */
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRawSync } from 'node:zlib';
import type { Column, Part, PartReader } from './snapshot-parts.ts';

/** Raise it when what a part means changes, and go on reading every earlier one. */
export const SNAPSHOT_VERSION = 2;

const MAGIC = Buffer.from('TEEMSNAP');
const AT = { version: 8, length: 12, checksum: 20, parts: 52 };
const TYPES = { Float64Array, Float32Array, Int32Array, Int16Array, Uint16Array, Uint8Array };

interface Label {
  name: string;
  /** Each block's length once compressed: the JSON first, then the columns. */
  blocks: number[];
  columns: [name: string, type: keyof typeof TYPES][];
}

const deflate = promisify(deflateRaw);
const compress = (block: string | Column): Promise<Buffer> =>
  deflate(block, { level: constants.Z_BEST_SPEED, chunkSize: 1 << 20 });
const typeOf = (column: Column): keyof typeof TYPES => column[Symbol.toStringTag];
const listed = (_: string, value: unknown): unknown =>
  ArrayBuffer.isView(value) ? Array.from(value as Column) : value;

/** For data that may hold typed arrays. Other parts do without, since a replacer makes `stringify` several times slower. */
export const plainJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value, listed));

/** Compression runs on Node's own threads, and ticks go on between one block and the next. */
export async function encode(parts: Iterable<Part>): Promise<Buffer[]> {
  const header = Buffer.alloc(AT.parts);
  const pieces: Buffer[] = [header];
  const checksum = createHash('sha256');
  for (const { name, data, columns } of parts) {
    const blocks: Buffer[] = [];
    // Copied, or each would keep the whole of the buffer that it was compressed into.
    for (const block of [JSON.stringify(data), ...Object.values(columns)])
      blocks.push(Buffer.from(await compress(block)));
    const label: Label = {
      name,
      blocks: blocks.map(({ length }) => length),
      columns: Object.entries(columns).map(([key, column]) => [key, typeOf(column)]),
    };
    for (const piece of [Buffer.from(`${JSON.stringify(label)}\n`), ...blocks]) {
      pieces.push(piece);
      checksum.update(piece);
    }
  }
  MAGIC.copy(header);
  header.writeUInt32LE(SNAPSHOT_VERSION, AT.version);
  header.writeBigUInt64LE(BigInt(pieces.reduce((sum, { length }) => sum + length, 0)), AT.length);
  checksum.digest().copy(header, AT.checksum);
  return pieces;
}

/** Throws what is wrong with the bytes, in words that follow "the snapshot". */
export function decode(given: Uint8Array): PartReader {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.length);
  checkWhole(bytes);
  const index: [Label, Buffer[]][] = [];
  for (let at = AT.parts; at < bytes.length;) {
    const end = bytes.indexOf('\n', at);
    const label = JSON.parse(bytes.toString('utf8', at, end)) as Label;
    at = end + 1;
    index.push([label, label.blocks.map((length) => bytes.subarray(at, (at += length)))]);
  }
  return function* <Data>(name: string): Generator<Part<Data>> {
    for (const [label, [json, ...blocks]] of index) {
      if (label.name !== name) continue;
      // Copied, since a typed array must start on a multiple of its size.
      const aligned = (block: Buffer): ArrayBuffer => new Uint8Array(inflateRawSync(block)).buffer;
      const columns = label.columns.map(([key, type], i) => [key, new TYPES[type](aligned(blocks[i]))] as const);
      yield { name, data: JSON.parse(inflateRawSync(json).toString()) as Data, columns: Object.fromEntries(columns) };
    }
  };
}

function checkWhole(bytes: Buffer): void {
  if (bytes.length === 0) throw new Error('is empty');
  if (!MAGIC.subarray(0, bytes.length).equals(bytes.subarray(0, MAGIC.length)))
    throw new Error('is not a Teeming snapshot');
  if (bytes.length < AT.parts) throw new Error('is cut short: it ends inside its header');
  const version = bytes.readUInt32LE(AT.version);
  if (version > SNAPSHOT_VERSION)
    throw new Error(`is of format ${version}, and this release reads only up to ${SNAPSHOT_VERSION}`);
  const length = Number(bytes.readBigUInt64LE(AT.length));
  if (bytes.length < length) throw new Error(`is cut short: it has ${bytes.length} of ${length} bytes`);
  if (bytes.length > length) throw new Error(`is damaged: it has ${bytes.length} bytes, and should have ${length}`);
  const checksum = createHash('sha256').update(bytes.subarray(AT.parts)).digest();
  if (version === 0 || !checksum.equals(bytes.subarray(AT.checksum, AT.parts)))
    throw new Error('is damaged: its checksum does not match');
}
