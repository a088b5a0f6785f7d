/** What piscina runs on each worker. */
import { MessageChannel, type MessagePort, parentPort } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import { TaskStatus } from '../../shared/jobs/jobs.ts';
import type { ForgetWorld, SetupSource, Task, WorkerPorts, WorkerResult } from '../../shared/jobs/protocol.ts';
import { SharedState } from '../../shared/jobs/shared-state.ts';
import { UserCode } from '../../shared/scripting/user-code.ts';
import { runPreloads } from '../scripts/preloads.ts';
import { shareHostLoader } from '../scripts/typescript.ts';
import { Runner } from './runner.ts';

/** Worlds that close within this time of one another share one collection. */
const COLLECT_AFTER_MS = 250;

// Piscina carries only tasks, so each worker opens its own line to the main thread.
const { port1, port2 } = new MessageChannel();
const moves = new MessageChannel();
const teemingPorts: WorkerPorts<MessagePort> = { calls: port2, moves: moves.port2 };
parentPort!.postMessage({ teemingPorts }, [port2, moves.port2]);
const host = wrap<SetupSource>(port1 as unknown as Endpoint);

/** By world. */
const runners = new Map<number, Runner>();
let collection: NodeJS.Timeout | undefined;

port1.on('message', ({ forget }: Partial<ForgetWorld>) => {
  if (forget === undefined || !runners.delete(forget)) return;
  collection ??= setTimeout(() => void collectGarbage().catch(() => {}), COLLECT_AFTER_MS);
});

/** V8 does not count shared memory, and a worker makes so little garbage that it might never collect by itself. */
async function collectGarbage(): Promise<void> {
  collection = undefined;
  // This session is within the thread and opens no port. Some builds of Node have no inspector.
  const { Session } = await import('node:inspector');
  const session = new Session();
  session.connect();
  session.post('HeapProfiler.collectGarbage', () => setImmediate(() => session.disconnect()));
}

export default async function takeJobs(task: Task): Promise<WorkerResult> {
  let runner = runners.get(task.world);
  if (runner?.version !== task.version) {
    const setup = await host.setup();
    const state = runner?.state ?? new SharedState(setup.shape, setup.buffers);
    state.memory.onMove = (moved) => moves.port1.postMessage(moved);
    await shareHostLoader(setup.scriptUrls);
    await runPreloads(setup.preloads);
    const status = task.taskIndex < 0 ? [] : state.taskBuffers[task.taskIndex].status;
    const code = await UserCode.load(setup.scriptUrls, setup.exports, (module) => {
      status[TaskStatus.userCode] = -(module + 1);
    });
    status[TaskStatus.userCode] = 0;
    runner = new Runner(state, setup, code);
    runners.set(task.world, runner);
  }
  if (task.moved) runner.state.memory.adopt(task.moved);
  if (task.taskIndex < 0) return { jobs: 0, unstable: null, busyMs: 0 };
  const start = performance.now();
  return { ...runner.run(task), busyMs: performance.now() - start };
}
