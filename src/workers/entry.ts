/** What piscina runs on each worker. */
import { MessageChannel, parentPort, threadId } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import type { Host, Task, WorkerResult } from '../shared/protocol.ts';
import { SharedState } from '../shared/state.ts';
import { UserCode } from '../shared/user-code.ts';
import { Runner } from './runner.ts';
import { shareHostLoader } from './scripts/typescript.ts';

// Piscina cannot address one worker, so each opens its own line to the main thread.
const { port1, port2 } = new MessageChannel();
parentPort!.postMessage({ teemingPort: port2 }, [port2]);
const host = wrap<Host>(port1 as unknown as Endpoint);

let runner: Runner | undefined;

export default async function takeJobs(task: Task): Promise<WorkerResult> {
  if (runner?.version !== task.version) {
    const briefing = await host.briefing();
    const state = runner?.state ?? new SharedState(briefing.shape, briefing.buffers);
    await shareHostLoader(briefing.scriptUrls);
    runner = new Runner(state, briefing, await UserCode.load(briefing.scriptUrls));
  }
  if (task.lane < 0) return { jobs: 0, unstable: null, threadId, busyMs: 0 };
  const start = performance.now();
  return { ...runner.run(task), threadId, busyMs: performance.now() - start };
}
