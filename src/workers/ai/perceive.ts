/** Once a second, a creature that is not fighting looks around: should it go, sleep, wake or attack? */
import { LEAVE_REASONS, Want } from '../../shared/jobs/intents.ts';
import { timeGate } from '../../shared/spawning/gates.ts';
import { Trait } from '../../shared/tables/creatures/codes.ts';
import { isPet } from '../../shared/tables/creatures/hostility.ts';
import { isAtPeace, State } from '../../shared/tables/creatures/states.ts';
import type { Job } from '../context/job.ts';
import { keeperRow } from './others.ts';
import { detect } from './range-detector.ts';

export function watch(job: Job, slot: number): void {
  const { hot } = job.creatures;
  const state = hot.state[slot];
  if (!isAtPeace(state)) return;
  const { sleepDistance } = job.content;
  job.become(slot);
  if (((hot.traits[slot] & Trait.leaves) !== 0 && leaves(job)) || state === State.dormant) return;
  if (sleepDistance !== null && !isPet(job.creatures, slot)) {
    const awake = job.state.players.anyWithin(job.here, sleepDistance);
    if (awake === (state === State.asleep)) job.want(awake ? Want.wake : Want.sleep);
    if (!awake) return;
  }
  detect(job);
}

/** For a creature that a world rule made. */
function leaves(job: Job): boolean {
  const { content, here, me } = job;
  const despawn = content.world[me.worldRule - 1]?.despawn;
  if (despawn && timeGate(despawn, job.moment) === null) {
    job.want(Want.despawn, LEAVE_REASONS.indexOf('time'));
    return true;
  }
  const { nearPlayers } = content.worldSpawns;
  if (!nearPlayers) return false;
  const { players } = job.state;
  const distance = nearPlayers.despawnDistance;
  const keeper = keeperRow(job);
  if (keeper >= 0 && players.distanceSquared(keeper, here) <= distance * distance) return false;
  // Someone else may still be near, and then it counts against their cap instead.
  const heir = players.nearest(here, distance);
  if (heir >= 0) job.want(Want.changeKeeper, heir);
  else job.want(Want.despawn, LEAVE_REASONS.indexOf('far'));
  return heir < 0;
}
