import { getHeapStatistics } from 'node:v8';

/** The most worlds that one process may have open. */
const MAX_WORLDS = 10_000;
/** The share of the heap's limit past which no world is opened, since reaching the limit aborts the process. */
const MAX_HEAP_SHARE = 0.85;
/** The part of that limit that lasting objects cannot use. */
const YOUNG_HEAP_BYTES = 48 << 20;

export function checkRoomForWorld(openWorlds: number): void {
  if (openWorlds >= MAX_WORLDS) throw new RangeError(`A process may have ${MAX_WORLDS} worlds open. Close one first.`);
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used < (limit - YOUNG_HEAP_BYTES) * MAX_HEAP_SHARE) return;
  throw new RangeError('The heap is too full for another world. Close one, or raise --max-old-space-size.');
}
