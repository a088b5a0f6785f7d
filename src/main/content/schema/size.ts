/** How large an input is, so that neither checking it nor writing it out can exhaust memory. */
import { MAX_JSON_DEPTH } from '../../../shared/base/json.ts';

/** A size counts each character of a key or a text as 1, and each value as this. */
export const VALUE_SIZE = 8;
/** It holds the most varied chunk, and as JSON it is far shorter than the longest string. */
export const MAX_INPUT_SIZE = 8_000_000;
/** Levels that the fields of an input may add above its JSON. */
const FIELD_DEPTH = 8;

/** It stops counting past `room`. A value that holds itself, or is deeper than any field may be, has no finite size. */
export function sizeOf(value: unknown, room: number = MAX_INPUT_SIZE, depth = 0): number {
  if (typeof value === 'string') return VALUE_SIZE + value.length;
  if (typeof value !== 'object' || value === null) return VALUE_SIZE;
  if (ArrayBuffer.isView(value)) return VALUE_SIZE + value.byteLength;
  if (depth > MAX_JSON_DEPTH + FIELD_DEPTH) return Infinity;
  let size = VALUE_SIZE;
  if (Array.isArray(value)) {
    if (value.length * VALUE_SIZE > room) return Infinity;
    for (let i = 0; i < value.length && size <= room; i++) size += sizeOf(value[i], room - size, depth + 1);
    return size;
  }
  for (const key in value) {
    size += key.length + sizeOf((value as Record<string, unknown>)[key], room - size, depth + 1);
    if (size > room) break;
  }
  return size;
}

const BATCH_LENGTH = 1024;

/** Splits checked inputs into runs, each of which is small enough to be one string of JSON. */
export function* inBatches<Item>(items: readonly Item[], length = items.length): Generator<[from: number, Item[]]> {
  for (let from = 0, to = 0; from < length; from = to) {
    const end = Math.min(length, from + BATCH_LENGTH);
    for (let size = 0; to < end && size < MAX_INPUT_SIZE; to++) size += sizeOf(items[to]);
    yield [from, items.slice(from, to)];
  }
}
