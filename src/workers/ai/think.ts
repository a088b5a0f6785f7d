import { isFighting, State } from '../../shared/creatures/codes.ts';
import type { Job } from '../job.ts';
import { runScript } from '../scripts/hooks.ts';
import { combat, staysInFight } from './combat.ts';
import { flee } from './flee.ts';
import { returnHome } from './return.ts';
import { runRoutine } from './routine.ts';
import { continueCast } from './spells.ts';

/** Runs a creature whose time has come, and says when it next has to be run. */
export function think(job: Job, slot: number): void {
  const { hot } = job.creatures;
  const state = hot.state[slot];
  job.lane.journal.saveMind(slot);
  job.creatures.stir(slot);
  job.become(slot);
  const { me } = job;
  const scripted = job.template.customScript !== null;
  if (isFighting(state)) {
    hot.wakeTick[slot] = 0;
    if (scripted && runScript(job, state)) return;
    // A heal is not aimed at the target, so it lands on time even as that is lost.
    if (!staysInFight(job) && me.castOn === 0) return;
    if (me.casting !== 0) continueCast(job);
    else if (state === State.fleeing) flee(job);
    else combat(job);
  } else if (state === State.returning) {
    returnHome(job);
    hot.wakeTick[slot] = me.legTick;
  } else if (state === State.dead) {
    if (scripted) runScript(job, state);
    hot.wakeTick[slot] = Infinity;
  } else {
    const busy = scripted && runScript(job, state);
    if (me.casting !== 0) continueCast(job);
    else if (!busy) runRoutine(job);
    hot.wakeTick[slot] = me.casting !== 0 ? 0 : Math.min(me.legTick, scripted ? me.scriptTick : Infinity);
  }
}
