/** Walks its spawn point's waypoints in a loop. */
import { Point } from '../../shared/base/geometry.ts';
import { Claim } from '../../shared/tables/creatures/claims.ts';
import { RouteEnd, Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { setOut, WalkResult, walkToGoal } from '../motion/plan.ts';

const next = new Point();

export function patrol(ctx: ThinkContext): void {
  const { me, here, tick } = ctx;
  const { waypoints } = ctx.state.sources;
  // A second turn lets it pass a waypoint without a pause.
  for (let turn = 0; turn < 2; turn++) {
    const row = me.waypoint - 1;
    next.x = waypoints.x[row];
    next.y = waypoints.y[row];
    next.z = waypoints.z[row];
    if (me.travel === Travel.resting) {
      if (tick < me.dueTick) return;
      if (me.routeEnd === RouteEnd.goal) me.travel = Travel.walking;
      else setOut(ctx, next);
    }
    const isLeaving = me.goalX !== next.x || me.goalZ !== next.z;
    const isOnlyWaypoint = waypoints.next[row] === me.waypoint;
    ctx.walkClaim = isOnlyWaypoint || (waypoints.waitTicks[row] > 0 && !isLeaving) ? Claim.rest : Claim.pass;
    const progress = walkToGoal(ctx, false);
    if (progress === WalkResult.underWay) return;
    if (isLeaving) continue;
    me.waypoint = waypoints.next[row];
    me.dueTick = tick + (progress === WalkResult.arrived ? waypoints.waitTicks[row] : ctx.content.pollTicks);
    // One that waits behind another goes on by way of the waypoint, and so stays in file.
    if (progress === WalkResult.arrived && !isOnlyWaypoint && (here.x !== next.x || here.z !== next.z)) {
      me.wayX = here.x;
      me.wayZ = here.z;
      me.routeEnd = RouteEnd.goal;
    }
  }
}
