/** What a creature does when its time comes. Each state's handler returns the tick on which it next has to run. */
import { State, STATE_KEYS, type StateKey } from '../../shared/tables/creatures/states.ts';
import { combat, staysInFight } from '../ai/combat.ts';
import { flee } from '../ai/flee.ts';
import { returnHome } from '../ai/return.ts';
import { runRoutine } from '../ai/routine.ts';
import { continueCast } from '../ai/spells.ts';
import type { Job } from '../context/job.ts';
import { runScript } from '../scripts/hooks.ts';

type Handler = (job: Job, state: number) => number;

function atPeace(job: Job, state: number): number {
  const { me } = job;
  const scripted = job.template.customScript !== null;
  const busy = scripted && runScript(job, state);
  if (me.casting !== 0) continueCast(job);
  else if (!busy) runRoutine(job);
  return me.casting !== 0 ? 0 : Math.min(me.legTick, scripted ? me.scriptTick : Infinity);
}

function fight(job: Job, state: number): number {
  const { me } = job;
  if (job.template.customScript !== null && runScript(job, state)) return 0;
  // A heal is not aimed at the target, so it lands on time even as that is lost.
  if (!staysInFight(job) && me.castOn === 0) return 0;
  if (me.casting !== 0) continueCast(job);
  else if (state === State.fleeing) flee(job);
  else combat(job);
  return 0;
}

function lieDead(job: Job, state: number): number {
  if (job.template.customScript !== null) runScript(job, state);
  return Infinity;
}

const HANDLERS: Record<StateKey, Handler> = {
  idle: atPeace,
  patrol: atPeace,
  combat: fight,
  fleeing: fight,
  returning: returnHome,
  asleep: atPeace,
  dormant: atPeace,
  parked: () => Infinity,
  dead: lieDead,
};
const BY_STATE = STATE_KEYS.map((key) => HANDLERS[key]);

export function think(job: Job, slot: number): void {
  const { hot } = job.creatures;
  job.lane.journal.saveMind(slot);
  job.creatures.stir(slot);
  job.become(slot);
  hot.wakeTick[slot] = BY_STATE[hot.state[slot]](job, hot.state[slot]);
}
