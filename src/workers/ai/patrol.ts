/** Walks its spawn point's waypoints in a loop. */
import { Point } from '../../shared/base/geometry.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import type { Job } from '../context/job.ts';
import { journey, Progress, setOut } from '../motion/plan.ts';

const next = new Point();

export function patrol(job: Job): void {
  const { me, tick } = job;
  const { waypoints } = job.state.sources;
  // A second turn lets it pass a waypoint without a pause.
  for (let turn = 0; turn < 2; turn++) {
    const row = me.waypoint - 1;
    if (me.travel === Travel.resting) {
      if (tick < me.legTick) return;
      next.x = waypoints.x[row];
      next.y = waypoints.y[row];
      next.z = waypoints.z[row];
      setOut(job, next);
    }
    const progress = journey(job, false);
    if (progress === Progress.underWay) return;
    me.waypoint = waypoints.next[row];
    me.legTick = tick + (progress === Progress.arrived ? waypoints.waitTicks[row] : job.content.watchTicks);
  }
}
