/** Gives a custom script its turn. */
import { LEAVE_REASONS, type ScriptMessage, Want } from '../../shared/jobs/intents.ts';
import { LaneStatus } from '../../shared/jobs/jobs.ts';
import type { CreatureScript } from '../../shared/scripting/script-api.ts';
import { describeThrow, HOOKS, STOPPED } from '../../shared/scripting/user-code.ts';
import { refusePromise } from '../../shared/spawning/conditions.ts';
import { Errand, Pending } from '../../shared/tables/creatures/codes.ts';
import { isFighting, isSleeping, State } from '../../shared/tables/creatures/states.ts';
import { staysInFight } from '../ai/combat.ts';
import type { Job } from '../context/job.ts';
import { journey, Progress } from '../motion/plan.ts';
import { type Context, contextFor } from './context.ts';

/** Returns true if the script has taken this tick for itself, so that no built-in one should move the creature. */
export function runScript(job: Job, state: number): boolean {
  const { me, template, userCalls, intents } = job;
  const context = contextFor(job);
  const intentsFrom = intents.end;
  if (template.memory.length > 0)
    job.lane.journal.saveExtras(me.extras + template.spells.length, template.memory.length);
  context.begin(state);
  userCalls.enter(job, context.index);
  let busy = true;
  try {
    deliverNews(job, context.script, context);
    // A hit has roused it in its sleep. Commit says whether it may get up.
    if (isSleeping(state)) job.want(Want.wake);
    else if (state !== State.dead) busy = takeTurn(job, context.script, context, state);
  } catch (thrown) {
    // Nothing that it asked for on this tick happens.
    intents.end = intentsFrom;
    job.creatures.abandonTravel(me);
    // How far a runaway recursion got depends on the thread, and a corpse's memory is still hashed.
    for (const { name, initial } of template.memory) context.memory[name] = initial;
    const report: ScriptMessage = {
      type: 'fault',
      name: template.customScript!,
      hook: context.hook,
      ...describeThrow(thrown),
    };
    job.want(Want.report).text(JSON.stringify(report));
    if (state !== State.dead) job.want(Want.despawn, LEAVE_REASONS.indexOf('fault'));
  }
  userCalls.leave(job);
  userCalls.traceTurn(job, context.index, intentsFrom);
  return busy;
}

function during({ lane }: Job, context: Context, hook: (typeof HOOKS)[number]): Context {
  lane.status[LaneStatus.hook] = HOOKS.indexOf(hook);
  return context.during(hook);
}

function deliverNews(job: Job, script: CreatureScript, context: Context): void {
  const { me } = job;
  const { pending } = me;
  // One that is born while its script is stopped still begins with `onSpawn`, after a reload.
  me.pending = script === STOPPED.script ? pending & Pending.spawn : 0;
  if ((pending & Pending.spawn) !== 0) refusePromise(script.onSpawn?.(during(job, context, 'onSpawn')));
  const { mail } = job.state;
  for (let row = me.mail - 1; row >= 0; row = mail.next[row] - 1) {
    const hit = { by: context.actor(mail.by[row]), damage: mail.damage[row] };
    refusePromise(script.onHit?.(during(job, context, 'onHit'), hit));
  }
  if ((pending & Pending.death) !== 0) refusePromise(script.onDeath?.(during(job, context, 'onDeath')));
}

function takeTurn(job: Job, script: CreatureScript, context: Context, state: number): boolean {
  const { me, tick } = job;
  if (me.errand !== Errand.none && isFighting(state) && !staysInFight(job)) return true;
  continueErrand(job, script, context);
  if (me.errand === Errand.none && tick >= context.resumeTick && script.onUpdate) {
    refusePromise(script.onUpdate(during(job, context, 'onUpdate')));
    continueErrand(job, script, context);
  }
  // A walk wakes the creature by itself; a wait that is still running is kept for when it ends.
  me.scriptTick =
    script.onUpdate && (me.errand === Errand.none || context.resumeTick > tick) ? context.resumeTick : Infinity;
  // A walk waits for a cast under way, which only the built-in script can finish.
  return context.hasCast || (me.errand !== Errand.none && me.casting === 0);
}

function continueErrand(job: Job, script: CreatureScript, context: Context): void {
  const { me } = job;
  if (me.errand === Errand.none || me.casting !== 0 || context.hasCast) return;
  const progress = journey(job, me.errand === Errand.run);
  if (progress === Progress.underWay) return;
  job.creatures.abandonTravel(me);
  refusePromise(script.onArrive?.(during(job, context, 'onArrive'), progress === Progress.arrived));
}
