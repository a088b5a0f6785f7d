import { encodeChanges } from '../../shared/views/feed/changes.ts';
import { writeMessages } from '../../shared/views/feed/messages.ts';
import { JobKind, TaskStatus } from '../../shared/jobs/jobs.ts';
import type { Task, TaskResult, WorkerSetup } from '../../shared/jobs/protocol.ts';
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import type { UserCode } from '../../shared/scripting/user-code.ts';
import { drawPages } from '../../shared/views/draw.ts';
import { reportViews } from '../../shared/views/report.ts';
import { ThinkContext } from '../context/think-context.ts';
import { UserCalls } from '../context/user-calls.ts';
import { notice } from '../scripts/hooks.ts';
import { raiseBeacons, runBeacons } from '../spawning/beacons.ts';
import { runMarkers } from '../spawning/markers.ts';
import { runChunks } from '../spawning/world.ts';
import { runPages } from './creatures.ts';

const RUN: Record<number, (ctx: ThinkContext, from: number, to: number) => void> = {
  [JobKind.creatures]: runPages,
  [JobKind.markers]: runMarkers,
  [JobKind.beacons]: runBeacons,
  [JobKind.chunks]: runChunks,
  [JobKind.players]: raiseBeacons,
  [JobKind.shown]: drawPages,
  [JobKind.views]: reportViews,
  [JobKind.changes]: encodeChanges,
  [JobKind.feeds]: writeMessages,
};

/** Claims jobs and runs them, on a worker or inline. */
export class Runner {
  readonly version: number;
  readonly state: SharedState;
  private readonly ctx: ThinkContext;
  private readonly checksDeterminism: boolean;

  constructor(state: SharedState, setup: WorkerSetup, code: UserCode) {
    this.version = setup.version;
    this.state = state;
    this.ctx = new ThinkContext(state, setup.content, new UserCalls(code, setup.terrainNames));
    this.ctx.askScript = notice;
    this.checksDeterminism = setup.checkDeterminism && code.exports.length > 0;
  }

  run(task: Task): TaskResult {
    const { jobs, taskBuffers } = this.state;
    const buffers = taskBuffers[task.taskIndex];
    const result: TaskResult = { jobs: 0, unstable: null };
    this.state.refresh();
    this.ctx.beginTick(task.moment, buffers);
    buffers.intents.end = buffers.status[TaskStatus.intentsEnd];
    for (let number = jobs.first(task.taskIndex, task.moment.tick); number >= 0; number = jobs.claim()) {
      // In this order, so that an undo log is never undone for a job that did not write it.
      buffers.endJob(jobs);
      Atomics.store(buffers.status, TaskStatus.job, number + 1);
      const heartbeat = ++buffers.status[TaskStatus.heartbeat];
      const intentsFrom = buffers.intents.end;
      if (this.checksDeterminism) result.unstable = this.runTwice(number) ?? result.unstable;
      else this.runOnce(number);
      jobs.finish(number, buffers, intentsFrom, this.ctx.work, buffers.status[TaskStatus.heartbeat] !== heartbeat);
      result.jobs++;
    }
    return result;
  }

  private runOnce(number: number): void {
    const { kind, from, to } = this.state.jobs.table;
    const { work } = this.ctx;
    work.paths = work.pathNodes = work.longPathNodes = 0;
    this.ctx.jobNumber = number;
    RUN[kind[number]](this.ctx, from[number], to[number]);
  }

  /** Returns the name of the first script or condition whose two runs differ. */
  private runTwice(number: number): string | null {
    const { buffers, userCalls } = this.ctx;
    const intentsFrom = buffers.intents.end;
    const [first, second] = [0, 1].map(() => {
      buffers.undoLog.undo();
      buffers.intents.end = intentsFrom;
      const trace = (userCalls.trace = []) as [number, string][];
      this.runOnce(number);
      return trace;
    });
    const differing = first.find(([, outcome], i) => outcome !== second[i]?.[1]);
    return differing ? userCalls.code.exports[differing[0]].name : null;
  }
}
