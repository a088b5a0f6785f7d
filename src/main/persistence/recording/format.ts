/**
 * The layout of a recording, which docs/replay.md describes: a signature, then checked blocks of entries. Every later
 * version must read this one, so add fields and never change the meaning of one.
 */
import { createHash } from 'node:crypto';
import type { WrittenAssets } from '../../content/load/as-written.ts';
import type { Fields } from '../../content/schema/introspect.ts';
import type { RecordedAnswer } from '../../state/damage-calls.ts';
import type { ScriptStop } from '../../state/stopped-scripts.ts';

export const FORMAT_VERSION = 1;
export const SIGNATURE = Buffer.from('TEEMREC\n');
/** The signature, and the format version. */
export const FILE_HEAD_BYTES = SIGNATURE.length + 4;
/** The body's length, the body's checksum, and a checksum of those two. */
export const BLOCK_HEAD_BYTES = 16;

export interface RecordedContent {
  options: Fields;
  assets: WrittenAssets;
}

export interface RecordedScript {
  url: string;
  /** From the recording's folder. Both are null for a module that is not a file. */
  path: string | null;
  sha256: string | null;
}

export interface Start extends RecordedContent {
  type: 'start';
  /** The package's version, and its `SIMULATION_VERSION`. */
  version: string;
  simulation: number;
  /** The ticks that had run already, and the state that they left. */
  tick: number;
  hash: string;
  scripts: RecordedScript[];
  /** The options that were functions, such as `credit` and `director.canSee`. */
  functions: string[];
  snapshotBytes: number;
}

/** A run of one tick's inputs. A string is a move of that player, to the next three float64s of the entry's bytes. */
export interface Inputs {
  type: 'inputs';
  first: number;
  items: unknown[];
  late?: { number: number; input: unknown }[];
  excess?: number;
}

export type Header =
  | Start
  | Inputs
  | { type: 'snapshot' }
  | {
      type: 'tick';
      tick: number;
      events: number;
      digest: string;
      stopped?: ScriptStop[] | undefined;
      damage?: RecordedAnswer[] | undefined;
    }
  | { type: 'state'; hash: string }
  | ({ type: 'reload' } & RecordedContent)
  /** `failed`: the world stopped inside the tick whose inputs came last. */
  | { type: 'end'; failed: boolean };

export interface Entry {
  header: Header;
  bytes: Buffer;
}

export function encodeEntry(header: Header, bytes: Uint8Array = Buffer.alloc(0)): Buffer {
  const json = exactJson(header);
  const length = Buffer.byteLength(json);
  const entry = Buffer.allocUnsafe(8 + length + bytes.length);
  entry.writeUInt32LE(length, 0);
  entry.writeUInt32LE(bytes.length, 4);
  entry.write(json, 8);
  entry.set(bytes, 8 + length);
  return entry;
}

export function* decodeEntries(block: Buffer): Generator<Entry> {
  for (let at = 0; at < block.length;) {
    const middle = at + 8 + block.readUInt32LE(at);
    const end = middle + block.readUInt32LE(at + 4);
    yield { header: JSON.parse(block.toString('utf8', at + 8, middle)) as Header, bytes: block.subarray(middle, end) };
    at = end;
  }
}

export function fileHead(): Buffer {
  const head = Buffer.concat([SIGNATURE], FILE_HEAD_BYTES);
  head.writeUInt32LE(FORMAT_VERSION, SIGNATURE.length);
  return head;
}

/** `offset` is where the block lies in the file, so that one that is lost or repeated is noticed. */
export function blockHead(body: Buffer, offset: number): Buffer {
  const head = Buffer.alloc(BLOCK_HEAD_BYTES);
  head.writeUInt32LE(body.length);
  createHash('sha256').update(body).digest().copy(head, 4, 0, 8);
  headCheck(head, offset).copy(head, 12);
  return head;
}

/** The head has a checksum of its own, or a damaged length would pass for a file that was cut short. */
export function headCheck(head: Buffer, offset: number): Buffer {
  return createHash('sha256').update(head.subarray(0, 12)).update(String(offset)).digest().subarray(0, 4);
}

/** `JSON.stringify` would lose the sign of a zero and the infinities, and make an object of a typed array. */
function exactJson(value: unknown): string {
  if (Object.is(value, -0)) return '-0';
  if (value === Infinity || value === -Infinity) return value > 0 ? '1e999' : '-1e999';
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (value instanceof Uint8Array || value instanceof Uint16Array) return `[${value.join(',')}]`;
  if (Array.isArray(value)) return `[${Array.from(value, exactJson).join(',')}]`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${exactJson(field)}`).join(',')}}`;
}
