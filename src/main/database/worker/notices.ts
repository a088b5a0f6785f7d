import { parentPort } from 'node:worker_threads';
import type { Notice } from '../protocol.ts';

/** Tells the main thread, which has the worlds' loggers. */
export function notify(notice: Notice): void {
  parentPort?.postMessage(notice);
}
