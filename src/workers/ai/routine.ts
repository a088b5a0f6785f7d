import { Script } from '../../shared/content/built-in-scripts.ts';
import type { Job } from '../context/job.ts';
import { follow } from './follow.ts';
import { idle } from './idle.ts';
import { patrol } from './patrol.ts';

/** What a creature does when it is not fighting. */
export function runRoutine(job: Job): void {
  const { me } = job;
  if (me.routine === Script.patrol && me.waypoint !== 0) patrol(job);
  else if (me.routine !== Script.idle && me.routine !== Script.patrol) me.legTick = Infinity;
  else if (!follow(job)) idle(job);
}
