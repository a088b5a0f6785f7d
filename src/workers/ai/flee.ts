/** Runs from its target, in short dashes. */
import { BEARING_X, BEARING_Z, BEARINGS } from '../../shared/base/bearings.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import { isFeared } from '../../shared/tables/creatures/effect-lists.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine, WALL_GAP } from '../motion/follow.ts';
import { giveUp } from './give-up.ts';

const DASH = 6;
const SAFE_DISTANCE = 32;
/** It calms down after this long without being hit. */
const PANIC_SECONDS = 10;

/** Returns the tick on which it next has something to decide. */
export function flee(ctx: ThinkContext): number {
  const { me, tick, content } = ctx;
  const calmTick = isFeared(ctx.creatures, me.slot)
    ? Infinity
    : me.sinceTick + Math.ceil(PANIC_SECONDS * content.tickRate);
  if (tick >= calmTick) giveUp(ctx, 'targetLost');
  else if (tick >= me.dueTick && !(me.travel === Travel.walking && advance(ctx, true))) {
    if (isSafe(ctx) || !chooseDash(ctx) || !advance(ctx, true)) me.dueTick = tick + Math.ceil(content.pollTicks / 2);
  }
  return Math.min(me.dueTick, calmTick);
}

/** Its leash does not stop it, but it goes no further past that than it must. */
function isSafe(ctx: ThinkContext): boolean {
  const { me, here, template } = ctx;
  const dx = here.x - me.anchorX;
  const dz = here.z - me.anchorZ;
  return dx * dx + dz * dz > template.leash * template.leash && !ctx.isWithin(SAFE_DISTANCE);
}

/** Of sixteen directions, the one that ends furthest from the threat. */
function chooseDash(ctx: ThinkContext): boolean {
  const { here, other, line } = ctx;
  let bestX = here.x;
  let bestZ = here.z;
  let furthest = (here.x - other.x) * (here.x - other.x) + (here.z - other.z) * (here.z - other.z);
  for (let bearing = 0; bearing < BEARINGS; bearing += 2) {
    lineFromHere(ctx);
    line.toX = here.x + BEARING_X[bearing] * DASH;
    line.toZ = here.z + BEARING_Z[bearing] * DASH;
    const length = ctx.navigation.trace(line, ctx.template.roamBody) ? DASH : DASH * line.share - WALL_GAP;
    const x = here.x + BEARING_X[bearing] * length;
    const z = here.z + BEARING_Z[bearing] * length;
    const distance = (x - other.x) * (x - other.x) + (z - other.z) * (z - other.z);
    if (length < WALL_GAP || distance <= furthest) continue;
    furthest = distance;
    bestX = x;
    bestZ = z;
  }
  if ((bestX === here.x && bestZ === here.z) || ctx.template.runStep === 0) return false;
  line.toX = bestX;
  line.toZ = bestZ;
  takeLine(ctx);
  return true;
}
