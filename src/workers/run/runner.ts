import { JobKind, LaneStatus } from '../../shared/jobs/jobs.ts';
import type { WorkerSetup, Task, TaskResult } from '../../shared/jobs/protocol.ts';
import type { SharedState } from '../../shared/jobs/shared-state.ts';
import type { UserCode } from '../../shared/scripting/user-code.ts';
import { Job } from '../context/job.ts';
import { UserCalls } from '../context/user-calls.ts';
import { raiseBeacons, runBeacons } from '../spawning/beacons.ts';
import { runMarkers } from '../spawning/markers.ts';
import { runChunks } from '../spawning/world.ts';
import { drawPages } from '../views/draw.ts';
import { reportViews } from '../views/report.ts';
import { runPages } from './creatures.ts';

const RUN: Record<number, (job: Job, from: number, to: number) => void> = {
  [JobKind.creatures]: runPages,
  [JobKind.markers]: runMarkers,
  [JobKind.beacons]: runBeacons,
  [JobKind.chunks]: runChunks,
  [JobKind.players]: raiseBeacons,
  [JobKind.portraits]: drawPages,
  [JobKind.views]: reportViews,
};

/** Claims jobs and runs them, on a worker or inline. */
export class Runner {
  readonly version: number;
  readonly state: SharedState;
  private readonly job: Job;
  private readonly checksDeterminism: boolean;

  constructor(state: SharedState, setup: WorkerSetup, code: UserCode) {
    this.version = setup.version;
    this.state = state;
    this.job = new Job(state, setup.content, new UserCalls(code, setup.terrainNames));
    this.checksDeterminism = setup.checkDeterminism && code.exports.length > 0;
  }

  run(task: Task): TaskResult {
    const { jobs, lanes } = this.state;
    const lane = lanes[task.lane];
    const result: TaskResult = { jobs: 0, unstable: null };
    this.state.refresh();
    this.job.beginTick(task.moment, lane);
    lane.intents.end = lane.status[LaneStatus.intentsEnd];
    for (let number = jobs.first(task.lane, task.moment.tick); number >= 0; number = jobs.claim()) {
      // In this order, so that a journal is never undone for a job that did not write it.
      lane.endJob(jobs);
      Atomics.store(lane.status, LaneStatus.job, number + 1);
      const beats = ++lane.status[LaneStatus.beats];
      const intentsFrom = lane.intents.end;
      if (this.checksDeterminism) result.unstable = this.runTwice(number) ?? result.unstable;
      else this.runOnce(number);
      jobs.finish(number, lane, intentsFrom, this.job.work, lane.status[LaneStatus.beats] !== beats);
      result.jobs++;
    }
    return result;
  }

  private runOnce(number: number): void {
    const { kind, from, to } = this.state.jobs.table;
    const { work } = this.job;
    work.paths = work.pathNodes = work.longPathNodes = 0;
    RUN[kind[number]](this.job, from[number], to[number]);
  }

  /** Returns the name of the first script or condition whose two runs differ. */
  private runTwice(number: number): string | null {
    const { lane, userCalls } = this.job;
    const intentsFrom = lane.intents.end;
    const [first, second] = [0, 1].map(() => {
      lane.journal.undo();
      lane.intents.end = intentsFrom;
      const trace = (userCalls.trace = []) as [number, string][];
      this.runOnce(number);
      return trace;
    });
    const differing = first.find(([, outcome], i) => outcome !== second[i]?.[1]);
    return differing ? userCalls.code.exports[differing[0]].name : null;
  }
}
