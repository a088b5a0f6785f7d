import { parentPort } from 'node:worker_threads';
import type { Loss } from '../protocol.ts';

/** Tells the main thread of a connection that ended with no call in hand, so that no call fails for it. */
export function reportLoss(loss: Loss): void {
  parentPort?.postMessage(loss);
}
