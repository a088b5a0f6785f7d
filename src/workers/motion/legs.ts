/** Starting and ending legs. Each is tried against the ground when it starts, which keeps creatures out of walls. */
import { Point, yawOf } from '../../shared/base/geometry.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { ARRIVED, MAX_LEG_LENGTH } from '../../shared/motion/leg.ts';
import { Claim } from '../../shared/tables/creatures/claims.ts';
import { speedFactorOf } from '../../shared/tables/creatures/control.ts';
import { dropRoute, SAME_CLAIM } from '../../shared/tables/creatures/creatures.ts';
import { PAGE_BITS } from '../../shared/tables/creatures/pages.ts';
import { Tag } from '../../shared/tables/creatures/tags.ts';
import type { ThinkContext } from '../context/think-context.ts';

const next = new Point();

/** Stops the creature where it is. */
export function halt(ctx: ThinkContext): void {
  const { leg, tick } = ctx;
  if (leg.endTick < tick) return;
  leg.stand(ctx.here, tick - 1);
  ctx.hasNewLeg = true;
  ctx.claim = Claim.rest;
}

/** Takes back the leg that it has just started. One that was standing goes on as it was, and nobody hears of it. */
export function cancelLeg(ctx: ThinkContext): void {
  ctx.hasNewLeg = false;
  ctx.claim = SAME_CLAIM;
  ctx.creatures.motion.legOf(ctx.me.slot, ctx.leg);
  halt(ctx);
}

/** Stops it, and drops its goal, its route and any search that it has asked for. */
export function abandonTravel(ctx: ThinkContext): void {
  halt(ctx);
  dropRoute(ctx.me);
}

/** Turns it to `ctx.heading`. It must be standing. */
export function turn(ctx: ThinkContext): void {
  const { heading, leg } = ctx;
  if (heading.x === 0 && heading.z === 0) return;
  const yaw = (yawOf(heading) << 16) >> 16;
  if (yaw === leg.yaw) return;
  leg.yaw = yaw;
  ctx.hasNewLeg = true;
}

/** What `startLeg` takes, as fields, since passing a fraction allocates. */
export const stride = {
  /** In blocks a tick. */
  pace: 0.5,
  /** To the creature's way point. */
  distance: 0.5,
  /** The most ticks that the leg may take. */
  ticks: 0,
  /** Afterwards: whether the leg ends just where a swimmer or a flier has to turn up or down. */
  endsAtBend: false,
};

/** The most that it can go in a tick, in blocks. */
export function paceOf({ me, template, tick }: ThinkContext, isInDeep: boolean, running: boolean): number {
  const own = isInDeep && template.body.swims ? template.swimStep : running ? template.runStep : template.walkStep;
  return own * speedFactorOf(me, tick);
}

/** Whether its leg goes all the way to its way point. */
export const reachesWay = ({ leg, me }: ThinkContext): boolean =>
  leg.ticks * leg.rate >= ARRIVED && leg.toX === me.wayX && leg.toZ === me.wayZ;

/** Sets off along `ctx.heading` for the creature's way point. Returns false, and stops, if the first step is barred. */
export function startLeg(ctx: ThinkContext): boolean {
  const { leg, me } = ctx;
  leg.stand(ctx.here, ctx.tick - 1);
  leg.toX = me.wayX;
  leg.toZ = me.wayZ;
  leg.rate = Math.min(1, stride.pace / stride.distance);
  leg.yaw = (yawOf(ctx.heading) << 16) >> 16;
  ctx.hasNewLeg = true;
  stride.endsAtBend = false;
  const toArrive = Math.ceil(ARRIVED / leg.rate);
  const most = Math.min(
    stride.ticks,
    1 + Math.floor(MAX_LEG_LENGTH / stride.pace),
    toArrive + +(toArrive * leg.rate < ARRIVED),
  );
  leg.ticks = ctx.navigation.traceLeg(leg, ctx.template.body, most | 0, ctx.line);
  if (leg.ticks === 0) leg.stand(ctx.here, ctx.tick - 1);
  ctx.claim = leg.ticks === 0 ? Claim.rest : Claim.none;
  return leg.ticks > 0;
}

/** Hands the creature's new leg to the main thread. */
export function submitLeg(ctx: ThinkContext): void {
  const { me, leg } = ctx;
  ctx.intents.addLeg(me.slot, leg, ctx.claim);
  const isPatient = leg.ticks > 0 && (ctx.creatures.hot.tags[me.slot] & Tag.wounded) !== 0;
  if (me.attackerCount !== 0 || isPatient) ctx.request(IntentKind.alertAttackers);
  leg.midpoint(next);
  if (!ctx.state.pages.holds(me.slot >> PAGE_BITS, Math.floor(next.x), Math.floor(next.z)))
    ctx.request(IntentKind.updateRegion);
}
