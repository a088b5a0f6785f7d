/** Walking a route, one straight leg at a time. A creature does not think again until its leg ends. */
import { Point } from '../../shared/base/geometry.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { RouteEnd, Travel } from '../../shared/tables/creatures/codes.ts';
import { nextSpeedChange, speedFactorOf } from '../../shared/tables/creatures/control.ts';
import { cornerX, cornerZ } from '../../shared/tables/creatures/corners.ts';
import type { ThinkContext } from '../context/think-context.ts';

const ARRIVED_WITHIN = 1e-6;

const step = new Point();

/** Gives the creature a route of one leg, to the end of `job.line`. */
export function takeLine({ me, line }: ThinkContext): void {
  me.wayX = line.toX;
  me.wayZ = line.toZ;
  me.corner0 = 0;
  me.routeEnd = RouteEnd.stop;
  me.travel = Travel.walking;
  me.legTick = 0;
}

/** Starts `job.line` where the creature stands. */
export function lineFromHere({ line, here }: ThinkContext): void {
  line.fromX = here.x;
  line.fromZ = here.z;
  line.y = here.y | 0;
}

/** Sets the step for the rest of the leg. Returns false, and stops, at the end of the route. */
export function advance(ctx: ThinkContext, running: boolean): boolean {
  const { me, here, heading, template, terrain, tick } = ctx;
  let distance = 0;
  for (;;) {
    heading.x = me.wayX - here.x;
    heading.z = me.wayZ - here.z;
    distance = Math.sqrt(heading.x * heading.x + heading.z * heading.z);
    if (distance > ARRIVED_WITHIN) break;
    if (!turnCorner(ctx)) {
      ctx.creatures.motion.stop(me.slot);
      me.travel = Travel.resting;
      return false;
    }
  }
  const swimming = terrain.isDeep(terrain.columnAt(Math.floor(here.x) | 0, Math.floor(here.z) | 0), here.y | 0);
  const pace = swimming ? template.swimStep : running ? template.runStep : template.walkStep;
  const steps = distance / (pace * speedFactorOf(me, tick));
  const share = steps > 1 ? 1 / steps : 1;
  step.x = heading.x * share;
  step.z = heading.z * share;
  ctx.creatures.motion.startLeg(me.slot, step);
  // Rounding could carry a creature over the edge of a column, so a leg that ends on one aims its last step afresh.
  const endsOnEdge = me.wayX === Math.floor(me.wayX) || me.wayZ === Math.floor(me.wayZ);
  const legTick = tick + (swimming ? 1 : Math.max(1, Math.floor(steps + (endsOnEdge ? -1e-5 : 1e-9))));
  me.legTick = Math.min(legTick, nextSpeedChange(me, tick));
  ctx.turn();
  return true;
}

function turnCorner(ctx: ThinkContext): boolean {
  const { me } = ctx;
  const corner = me.corner0;
  if (corner === 0) {
    if (me.routeEnd !== RouteEnd.goal) return false;
    me.wayX = me.goalX;
    me.wayZ = me.goalZ;
    me.routeEnd = RouteEnd.stop;
    return true;
  }
  me.wayX += cornerX(corner);
  me.wayZ += cornerZ(corner);
  me.corner0 = me.corner1;
  me.corner1 = me.corner2;
  me.corner2 = me.corner3;
  me.corner3 = 0;
  if (me.corner0 === 0 && me.routeEnd === RouteEnd.stored) ctx.request(IntentKind.moreRoute);
  return true;
}
