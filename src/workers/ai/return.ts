/** Runs back to where its leash is tied. */
import { Point } from '../../shared/base/geometry.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { halt } from '../motion/legs.ts';
import { setOut, WalkResult, walkToGoal } from '../motion/plan.ts';

/** It is put home if the way takes longer than this, plus the time to run its leash a few times over. */
const GRACE_SECONDS = 30;
const LEASH_LENGTHS = 4;

const anchor = new Point();

export function returnHome(ctx: ThinkContext): number {
  const { me, template } = ctx;
  if (me.travel === Travel.resting) {
    anchor.x = me.anchorX;
    anchor.y = me.anchorY;
    anchor.z = me.anchorZ;
    setOut(ctx, anchor);
  }
  const allowed = GRACE_SECONDS * ctx.content.tickRate + (LEASH_LENGTHS * template.leash) / template.runStep;
  const deadline = me.sinceTick + Math.ceil(allowed || 0);
  const progress = ctx.tick < deadline ? walkToGoal(ctx, true) : WalkResult.noWay;
  if (progress === WalkResult.underWay) return (me.dueTick = Math.min(me.dueTick, deadline));
  halt(ctx);
  ctx.request(IntentKind.arriveHome, progress === WalkResult.arrived ? 0 : 1);
  return me.dueTick;
}
