/** Waits, then walks to a spot near home that a straight line reaches. */
import { Point } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import { REST_SECONDS } from '../../shared/content/built-in-scripts.ts';
import { RouteEnd, Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { lineFromHere, takeLine, WALL_GAP } from '../motion/follow.ts';
import { reachesWay } from '../motion/legs.ts';
import { setOut, WalkResult, walkToGoal } from '../motion/plan.ts';

const TRIES = 6;
/** A walk that a wall cuts short is worth taking if it is this long. */
const WORTH_WALKING = 2;

const spot = new Point();

export function idle(ctx: ThinkContext): void {
  const { me, template, tick } = ctx;
  if (template.roamRadius === 0 || template.walkStep === 0) return standStill(ctx);
  if (tick < me.dueTick && me.travel !== Travel.planning) return;
  if (me.travel !== Travel.resting) {
    const progress = walkToGoal(ctx, false);
    if (progress === WalkResult.underWay) return sleepThroughArrival(ctx);
    me.dueTick = restEnd(ctx, progress === WalkResult.arrived ? ctx.leg.endTick + 1 : tick);
    if (tick < me.dueTick) return;
  }
  ctx.dice.at(tick, me.id, Purpose.roam);
  if (isFarFromHome(ctx)) headHome(ctx);
  else chooseWalk(ctx);
  if (me.travel !== Travel.resting && walkToGoal(ctx, false) === WalkResult.underWay) sleepThroughArrival(ctx);
  else me.dueTick = restEnd(ctx, tick);
}

/** For one that does not roam. It stays where a push leaves it, unless that is on ground that it avoids. */
export function standStill(ctx: ThinkContext): void {
  const { me, here, navigation, template } = ctx;
  if (me.travel === Travel.resting && (here.x !== me.homeX || here.z !== me.homeZ)) {
    spot.x = here.x;
    spot.y = here.y;
    spot.z = here.z;
    if (!navigation.stand(spot, template.body) || Math.abs(spot.y - here.y) > 1) headHome(ctx);
  }
  if (me.travel === Travel.resting || walkToGoal(ctx, false) !== WalkResult.underWay) me.dueTick = Infinity;
}

function restEnd({ dice, me, content }: ThinkContext, fromTick: number): number {
  const seconds = REST_SECONDS[0] + dice.at(fromTick, me.id, Purpose.rest).unit() * (REST_SECONDS[1] - REST_SECONDS[0]);
  return fromTick + Math.ceil(seconds * content.tickRate);
}

/** The rest after a walk follows from the tick that it ends on, so the creature need not wake until that is over. */
function sleepThroughArrival(ctx: ThinkContext): void {
  const { me, leg } = ctx;
  const isLastLeg = me.travel === Travel.walking && me.corner0 === 0 && me.routeEnd === RouteEnd.stop;
  if (isLastLeg && leg.endTick >= ctx.tick && reachesWay(ctx)) me.dueTick = restEnd(ctx, me.dueTick);
}

function isFarFromHome({ me, here, template }: ThinkContext): boolean {
  const dx = here.x - me.homeX;
  const dz = here.z - me.homeZ;
  return dx * dx + dz * dz > template.roamRadius * template.roamRadius + 1e-3;
}

function headHome(ctx: ThinkContext): void {
  spot.x = ctx.me.homeX;
  spot.y = ctx.me.homeY;
  spot.z = ctx.me.homeZ;
  setOut(ctx, spot);
}

function chooseWalk(ctx: ThinkContext): void {
  const { me, here, line, dice, template } = ctx;
  const radius = template.roamRadius;
  for (let left = TRIES; left > 0; left--) {
    const offsetX = (dice.unit() * 2 - 1) * radius;
    const offsetZ = (dice.unit() * 2 - 1) * radius;
    if (offsetX * offsetX + offsetZ * offsetZ > radius * radius) continue;
    lineFromHere(ctx);
    line.toX = me.homeX + offsetX;
    line.toZ = me.homeZ + offsetZ;
    if (!template.body.isWalker) chooseHeight(ctx);
    const dx = line.toX - here.x;
    const dz = line.toZ - here.z;
    const length = Math.sqrt(dx * dx + dz * dz);
    const clear = ctx.navigation.trace(line, template.roamBody);
    const open = clear ? length : length * line.share - WALL_GAP;
    // Whole steps, so that it keeps one speed to the end.
    const share = (Math.floor(open / template.walkStep) * template.walkStep) / length;
    if (!(share > 0) || (!clear && open < WORTH_WALKING && left > TRIES / 2)) continue;
    spot.x = here.x + dx * share;
    spot.y = line.y;
    spot.z = here.z + dz * share;
    if (!isNearHome(ctx)) continue;
    me.goalX = line.toX = spot.x;
    me.goalZ = line.toZ = spot.z;
    me.goalY = line.y;
    return takeLine(ctx);
  }
}

/** A flier's legs keep it within its `flyHeight`, so it need only wander up and down by that much. */
function chooseHeight({ me, here, line, dice, template }: ThinkContext): void {
  const { flyHeight, roamRadius } = template;
  const share = dice.unit() - 0.5;
  if (!flyHeight) line.aimY = Math.fround(me.homeY + share * roamRadius);
  // From the bottom of a pit, only a line that aims high leads out.
  else line.aimY = Math.fround(Math.max(here.y, me.homeY - roamRadius) + share * (flyHeight[1] - flyHeight[0]));
}

/** Height counts only on foot, since the surface or a `flyHeight` may be far from the height of its home. */
function isNearHome({ me, template, navigation }: ThinkContext): boolean {
  const dx = spot.x - me.homeX;
  const dy = spot.y - me.homeY;
  const dz = spot.z - me.homeZ;
  const left = template.roamRadius * template.roamRadius - dx * dx - dz * dz;
  return dy * dy <= left || (left >= 0 && (!template.body.isWalker || navigation.isDeep(spot)));
}
