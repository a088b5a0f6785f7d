/** Runs back to where its leash is tied. */
import { Point } from '../../shared/base/geometry.ts';
import { Want } from '../../shared/jobs/intents.ts';
import { Travel } from '../../shared/tables/creatures/codes.ts';
import type { Job } from '../context/job.ts';
import { journey, Progress, setOut } from '../motion/plan.ts';

/** It is put home if the way takes longer than this, plus the time to run its leash a few times over. */
const GRACE_SECONDS = 30;
const LEASH_LENGTHS = 4;

const anchor = new Point();

export function returnHome(job: Job): number {
  const { me, template } = job;
  if (me.travel === Travel.resting) {
    anchor.x = me.anchorX;
    anchor.y = me.anchorY;
    anchor.z = me.anchorZ;
    setOut(job, anchor);
  }
  const allowed = GRACE_SECONDS * job.content.tickRate + (LEASH_LENGTHS * template.leash) / template.runStep;
  const deadline = me.sinceTick + Math.ceil(allowed || 0);
  const progress = job.tick < deadline ? journey(job, true) : Progress.noWay;
  if (progress === Progress.underWay) return (me.legTick = Math.min(me.legTick, deadline));
  job.creatures.motion.stop(me.slot);
  job.want(Want.arriveHome, progress === Progress.arrived ? 0 : 1);
  return me.legTick;
}
