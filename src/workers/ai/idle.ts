/** Waits, then walks to a spot near home that a straight line reaches. */
import { Point } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import { REST_SECONDS } from '../../shared/content/built-in-scripts.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine } from '../motion/follow.ts';
import { setOut, WalkResult, walkToGoal } from '../motion/plan.ts';

const TRIES = 6;
/** A walk that a wall cuts short ends this far from it, and is worth taking if it is this long. */
const WALL_GAP = 0.5;
const WORTH_WALKING = 2;

const spot = new Point();

export function idle(ctx: ThinkContext): void {
  const { me, template, tick } = ctx;
  if (template.roamRadius === 0 || template.walkStep === 0) {
    me.legTick = Infinity;
    return;
  }
  if (me.travel === Travel.resting) {
    if (tick < me.legTick) return;
    ctx.dice.at(tick, me.id, Purpose.roam);
    if (isFarFromHome(ctx)) headHome(ctx);
    else if (chooseWalk(ctx) && advance(ctx, false)) return;
  }
  if (me.travel !== Travel.resting && walkToGoal(ctx, false) === WalkResult.underWay) return;
  const seconds = REST_SECONDS[0] + ctx.dice.at(tick, me.id, Purpose.rest).unit() * (REST_SECONDS[1] - REST_SECONDS[0]);
  me.legTick = tick + Math.ceil(seconds * ctx.content.tickRate);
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

function chooseWalk(ctx: ThinkContext): boolean {
  const { me, here, line, dice, template } = ctx;
  const radius = template.roamRadius;
  for (let left = TRIES; left > 0; left--) {
    const offsetX = (dice.unit() * 2 - 1) * radius;
    const offsetZ = (dice.unit() * 2 - 1) * radius;
    if (offsetX * offsetX + offsetZ * offsetZ > radius * radius) continue;
    lineFromHere(ctx);
    line.toX = me.homeX + offsetX;
    line.toZ = me.homeZ + offsetZ;
    const dx = line.toX - here.x;
    const dz = line.toZ - here.z;
    const length = Math.sqrt(dx * dx + dz * dz);
    const clear = line.walk(ctx.terrain, template.roamBody);
    const open = clear ? length : length * line.share - WALL_GAP;
    // Whole steps, so that the walk ends without a short one to think about.
    const share = (Math.floor(open / template.walkStep) * template.walkStep) / length;
    if (!(share > 0) || (!clear && open < WORTH_WALKING && left > TRIES / 2)) continue;
    spot.x = here.x + dx * share;
    spot.y = line.y;
    spot.z = here.z + dz * share;
    if (!isNearHome(ctx) || (template.radius > 0 && isCrowded(ctx))) continue;
    me.goalX = line.toX = spot.x;
    me.goalZ = line.toZ = spot.z;
    me.goalY = line.y;
    takeLine(ctx);
    return true;
  }
  return false;
}

function isNearHome({ me, template }: ThinkContext): boolean {
  const dx = spot.x - me.homeX;
  const dy = spot.y - me.homeY;
  const dz = spot.z - me.homeZ;
  return dx * dx + dy * dy + dz * dz <= template.roamRadius * template.roamRadius;
}

function isCrowded({ me, neighbours, template }: ThinkContext): boolean {
  const count = neighbours.collect(spot, template.radius * 2);
  return count > 1 || (count === 1 && neighbours.found[0] !== me.slot);
}
