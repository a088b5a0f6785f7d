/** Tries users' modules on a worker, which can be stopped, before the main thread imports them. */
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../shared/base/text.ts';
import type { Preload } from '../../shared/scripting/user-code.ts';
import { START_TIMEOUT_MS } from './watchdog.ts';
import { hostPreloads, workerOptions } from './worker-options.ts';

const ENTRY = new URL('../../workers/run/trial-import.js', import.meta.url);

export interface Trial {
  /** The module whose import never ended, or ended its thread. */
  fatal: { module: number; reason: string } | null;
  /** The host's preloads that it was made with. */
  preloads: Preload[];
  /** How many modules threw. Null if the worker did not get to the end. */
  failures: number | null;
}

const trials = new Map<string, Promise<Trial>>();

/** A list of modules that has passed is not tried again. */
export function trialImport(urls: readonly string[], timeoutMs: number): Promise<Trial> {
  const key = urls.join('\n');
  if (!trials.has(key)) {
    const trial = withFewestPreloads(urls, timeoutMs);
    const forget = (): boolean => trials.delete(key);
    trials.set(key, trial);
    trial.then(({ failures }) => failures === 0 || forget(), forget);
  }
  return trials.get(key)!;
}

/** A preload may be a loader that the modules need, or may open a port. Only trying it can tell. */
async function withFewestPreloads(urls: readonly string[], timeoutMs: number): Promise<Trial> {
  const bare = await attempt(urls, [], timeoutMs);
  if (!bare.failures) return bare;
  const harmless: Preload[] = [];
  for (const preload of hostPreloads()) {
    const trial = await attempt(urls, [preload], timeoutMs);
    if (trial.failures === 0 || trial.fatal) return trial;
    if (trial.failures !== null) harmless.push(preload);
  }
  return harmless.length > 1 ? attempt(urls, harmless, timeoutMs) : bare;
}

async function attempt(urls: readonly string[], preloads: Preload[], timeoutMs: number): Promise<Trial> {
  const options = { ...workerOptions(), workerData: { urls, preloads }, stdout: true, stderr: true };
  const worker = new Worker(ENTRY, options);
  let timer: NodeJS.Timeout | undefined;
  const trial = await new Promise<Trial>((resolve) => {
    let module = -1;
    const end = (reason: string | null): void =>
      resolve({ preloads, failures: null, fatal: module < 0 || reason === null ? null : { module, reason } });
    timer = setTimeout(() => end(null), Math.max(timeoutMs, START_TIMEOUT_MS));
    worker.on('message', (message: { importing?: number; failures?: number } | null) => {
      if (message?.failures !== undefined) resolve({ preloads, failures: message.failures, fatal: null });
      if (message?.importing === undefined) return;
      module = message.importing;
      clearTimeout(timer);
      timer = setTimeout(() => end(`its top level did not finish within ${timeoutMs} ms`), timeoutMs);
    });
    // A preload's error, such as a port in use, may come late.
    worker.on('error', (error) => end(preloads.length > 0 ? null : messageOf(error)));
    worker.on('exit', (code) => end(`its top level ended the thread, with code ${code}`));
  });
  clearTimeout(timer);
  await worker.terminate();
  return trial;
}
