/** Walks its spawn point's waypoints in a loop. */
import { Point } from '../../shared/base/geometry.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { setOut, WalkResult, walkToGoal } from '../motion/plan.ts';

const next = new Point();

export function patrol(ctx: ThinkContext): void {
  const { me, tick } = ctx;
  const { waypoints } = ctx.state.sources;
  // A second turn lets it pass a waypoint without a pause.
  for (let turn = 0; turn < 2; turn++) {
    const row = me.waypoint - 1;
    if (me.travel === Travel.resting) {
      if (tick < me.dueTick) return;
      next.x = waypoints.x[row];
      next.y = waypoints.y[row];
      next.z = waypoints.z[row];
      setOut(ctx, next);
    }
    const progress = walkToGoal(ctx, false);
    if (progress === WalkResult.underWay) return;
    me.waypoint = waypoints.next[row];
    me.dueTick = tick + (progress === WalkResult.arrived ? waypoints.waitTicks[row] : ctx.content.pollTicks);
  }
}
