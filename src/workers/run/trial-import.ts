/** A short-lived worker that imports users' modules before the main thread does. */
import { parentPort, workerData } from 'node:worker_threads';
import type { Preload } from '../../shared/scripting/user-code.ts';
import { runPreloads } from '../scripts/preloads.ts';
import { shareHostLoader } from '../scripts/typescript.ts';

const { urls, preloads } = workerData as { urls: string[]; preloads: Preload[] };

await shareHostLoader(urls);
await runPreloads(preloads);
let failures = 0;
for (const [index, url] of urls.entries()) {
  parentPort!.postMessage({ importing: index });
  await import(/* @vite-ignore */ url).catch(() => failures++);
}
parentPort!.postMessage({ failures });
