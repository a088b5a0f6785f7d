/** What a command awaits between two ticks. */
import { setImmediate, setTimeout } from 'node:timers/promises';

/** Inline ticks never leave the event loop, and signals would wait for ever. */
const YIELD_MS = 20;

export function flatOut(): () => Promise<void> {
  let last = performance.now();
  return async () => {
    if (performance.now() - last < YIELD_MS) return;
    await setImmediate();
    last = performance.now();
  };
}

/** Time lost to a reload or a slow tick is not made up with a burst. */
export function realTime(tickRate: number, signal: AbortSignal): () => Promise<void> {
  let due = performance.now();
  return async () => {
    const now = performance.now();
    due = Math.max(due + 1000 / tickRate, now);
    await setTimeout(due - now, null, { signal }).catch(() => {});
  };
}
