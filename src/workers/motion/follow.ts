/** Walking a route, one straight leg at a time. A creature does not think again until its leg ends. */
import { LIMITS } from '../../shared/base/limits.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { type Route, Stretch } from '../../shared/navigation/navigation.ts';
import { RouteEnd, Travel } from '../../shared/tables/creatures/codes.ts';
import { nextSpeedChange } from '../../shared/tables/creatures/control.ts';
import {
  cornerHeight,
  cornerX,
  cornerZ,
  HELD_CORNERS,
  holdCorners,
  isHeight,
  packCorner,
  packHeight,
} from '../../shared/tables/creatures/corners.ts';
import type { Creature } from '../../shared/tables/creatures/record.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { claimLegEnd, longestLeg } from './crowds.ts';
import { aimStretch, startStretch } from './float.ts';
import { halt, paceOf, startLeg, stride, turn } from './legs.ts';

/** A line that a wall cuts short ends this far from it. */
export const WALL_GAP = 0.5;
const ARRIVED_WITHIN = 1e-6;
const corners = new Int32Array(2 * LIMITS.pathNodes + 1);
const offset = { x: 0.5, z: 0.5 };

/** Gives the creature a route of one leg, to the end of `ctx.line`. */
export function takeLine({ me, line }: ThinkContext): void {
  me.wayX = line.toX;
  me.wayY = line.aimY;
  me.wayZ = line.toZ;
  me.corner0 = 0;
  me.routeEnd = RouteEnd.stop;
  me.travel = Travel.walking;
  me.dueTick = 0;
}

/** Gives the creature the route that a search has put in `ctx.route`. */
export function takeRoute(ctx: ThinkContext): void {
  const { me, route } = ctx;
  me.wayX = route.x[0];
  me.wayY = route.hasHeights ? route.y[0] : Infinity;
  me.wayZ = route.z[0];
  const length = packCorners(route);
  holdCorners(me, corners, 1, length);
  me.routeEnd = route.endsOnGoal ? RouteEnd.goal : RouteEnd.stop;
  me.travel = Travel.walking;
  me.dueTick = 0;
  if (length <= 1 + HELD_CORNERS) return;
  const intent = ctx.request(IntentKind.storeRoute, me.routeEnd);
  for (let i = 1 + HELD_CORNERS; i < length; i++) intent.push(corners[i]);
  me.routeEnd = RouteEnd.stored;
}

/** Fills `corners` from index 1, and returns where they end. Rounding does not add up along the route. */
function packCorners({ x, y, z, length, hasHeights }: Route): number {
  let atX = x[0];
  let atZ = z[0];
  let end = 1;
  for (let i = 1; i < length; i++) {
    offset.x = x[i] - atX;
    offset.z = z[i] - atZ;
    const corner = packCorner(offset);
    if (corner !== 0) corners[end++] = corner;
    if (corner !== 0 && hasHeights) corners[end++] = packHeight(y[i]);
    atX += cornerX(corner);
    atZ += cornerZ(corner);
  }
  return end;
}

/** Starts `ctx.line` where the creature is. Unless it is given an `aimY`, it stays level, or swims at the surface. */
export function lineFromHere({ line, here, template }: ThinkContext): void {
  line.startAt(here);
  line.aimY = template.body.isWalker ? Infinity : here.y;
}

/** Starts the next leg of its route, at no more than `pace`. Returns false, and stops, at the end of the route. */
export function advance(ctx: ThinkContext, running: boolean, pace = Infinity): boolean {
  const { me, here, heading, template, navigation, tick } = ctx;
  if (ctx.isCarried) {
    me.dueTick = tick + 1;
    return true;
  }
  const swimming = navigation.isDeep(here);
  const floats = swimming || !template.body.isWalker;
  let stretch: number = Stretch.barred;
  for (;;) {
    heading.x = me.wayX - here.x;
    heading.z = me.wayZ - here.z;
    stride.distance = Math.sqrt(heading.x * heading.x + heading.z * heading.z);
    const isThere = stride.distance <= ARRIVED_WITHIN;
    if (floats) stretch = aimStretch(ctx);
    if (!isThere || stride.distance > ARRIVED_WITHIN) break;
    if (!turnCorner(ctx)) {
      halt(ctx);
      me.travel = Travel.resting;
      return false;
    }
  }
  stride.pace = Math.min(pace, paceOf(ctx, swimming, running));
  stride.ticks = Math.min(longestLeg(ctx), nextSpeedChange(me, tick) - tick);
  if (stride.pace === 0) {
    halt(ctx);
    turn(ctx);
    me.dueTick = nextSpeedChange(me, tick);
  } else if (floats ? startStretch(ctx, stretch) : startLeg(ctx)) {
    if (!claimLegEnd(ctx)) {
      me.travel = Travel.resting;
      return false;
    }
    me.dueTick = tick + Math.max(1, ctx.leg.ticks);
  } else {
    // The ground has changed since it planned.
    me.travel = Travel.planning;
    me.dueTick = 0;
  }
  return true;
}

function turnCorner(ctx: ThinkContext): boolean {
  const { me } = ctx;
  const corner = me.corner0;
  if (corner === 0) {
    if (me.routeEnd !== RouteEnd.goal) return false;
    me.wayX = me.goalX;
    me.wayY = me.goalY;
    me.wayZ = me.goalZ;
    me.routeEnd = RouteEnd.stop;
    return true;
  }
  me.wayX += cornerX(corner);
  me.wayZ += cornerZ(corner);
  dropCorner(me);
  if (isHeight(me.corner0)) {
    me.wayY = cornerHeight(me.corner0);
    dropCorner(me);
  }
  if (me.corner0 === 0 && me.routeEnd === RouteEnd.stored) ctx.request(IntentKind.moreRoute);
  return true;
}

function dropCorner(me: Creature): void {
  me.corner0 = me.corner1;
  me.corner1 = me.corner2;
  me.corner2 = me.corner3;
  me.corner3 = 0;
}
