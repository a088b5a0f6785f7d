/** Gives a custom script its turn. */
import { IntentKind, LEAVE_REASONS, type ScriptMessage } from '../../shared/jobs/intents.ts';
import { TaskStatus } from '../../shared/jobs/jobs.ts';
import type { CalledHook, CreatureScript } from '../../shared/scripting/script-api.ts';
import { describeThrow } from '../../shared/scripting/thrown.ts';
import { HOOKS, STOPPED } from '../../shared/scripting/user-code.ts';
import { refusePromise } from '../../shared/spawning/conditions.ts';
import { Pending, ScriptWalk } from '../../shared/tables/creatures/codes.ts';
import { isFighting, isSleeping, State } from '../../shared/tables/creatures/states.ts';
import { InboxRow, readJson } from '../../shared/tables/script-facts.ts';
import { staysInFight } from '../ai/give-up.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { abandonTravel } from '../motion/legs.ts';
import { WalkResult, walkToGoal } from '../motion/plan.ts';
import { apiFor, type ScriptApi } from './api.ts';

/** Returns true if the script has taken this tick for itself, so that no built-in one should move the creature. */
export function runScript(ctx: ThinkContext, state: number): boolean {
  const { me, template, userCalls, intents } = ctx;
  const api = apiFor(ctx);
  const intentsFrom = intents.end;
  if (template.memory.length > 0)
    ctx.buffers.undoLog.saveExtras(me.extras + template.spells.length, template.memory.length);
  api.begin(state);
  userCalls.enter(ctx, api.index);
  let busy = true;
  try {
    callEventHooks(ctx, api.script, api);
    // A hit has woken it in its sleep. Commit says whether it may get up.
    if (isSleeping(state)) ctx.request(IntentKind.wake);
    else if (state !== State.dead) busy = takeTurn(ctx, api.script, api, state);
  } catch (thrown) {
    abandonTravel(ctx);
    fail(ctx, api, intentsFrom, thrown);
  }
  userCalls.leave(ctx);
  userCalls.traceTurn(ctx, api.index, intentsFrom);
  return busy;
}

/** Asks `onNotice`, outside the creature's turn, so nothing there may move it. Null if it throws. */
export function notice(ctx: ThinkContext, target: number): boolean | null {
  const { me, template, userCalls, intents } = ctx;
  const api = apiFor(ctx);
  if (!api.script.onNotice) return true;
  const intentsFrom = intents.end;
  ctx.buffers.undoLog.saveExtras(me.extras + template.spells.length, template.memory.length);
  api.beginNotice(target);
  userCalls.enter(ctx, api.index);
  let accepts: boolean | null = null;
  try {
    const answer = api.script.onNotice(during(ctx, api, 'onNotice'), api.actor(target)!);
    refusePromise(answer);
    accepts = answer !== false;
  } catch (thrown) {
    fail(ctx, api, intentsFrom, thrown);
  }
  userCalls.leave(ctx);
  userCalls.traceTurn(ctx, api.index, intentsFrom);
  userCalls.trace?.push([api.index, String(accepts)]);
  return accepts;
}

/** Nothing that it asked for in this call happens. */
function fail(ctx: ThinkContext, api: ScriptApi, intentsFrom: number, thrown: unknown): void {
  const { template } = ctx;
  ctx.intents.end = intentsFrom;
  // How far a runaway recursion got depends on the thread, and a corpse's memory is still hashed.
  for (const { name, initial } of template.memory) api.memory[name] = initial;
  const report: ScriptMessage = {
    type: 'fault',
    name: template.customScript!,
    hook: api.hook,
    ...describeThrow(thrown),
  };
  ctx.request(IntentKind.report).text(JSON.stringify(report));
  if (api.state !== 'dead') ctx.request(IntentKind.despawn, LEAVE_REASONS.indexOf('fault'));
}

function during({ buffers }: ThinkContext, api: ScriptApi, hook: (typeof HOOKS)[number]): ScriptApi {
  buffers.status[TaskStatus.hook] = HOOKS.indexOf(hook);
  return api.during(hook);
}

function callEventHooks(ctx: ThinkContext, script: CreatureScript, api: ScriptApi): void {
  const { me } = ctx;
  const { pending } = me;
  // One that is born while its script is stopped still begins with `onSpawn`, after a reload.
  me.pending = script === STOPPED.script ? pending & Pending.spawn : 0;
  if ((pending & Pending.spawn) !== 0) refusePromise(script.onSpawn?.(during(ctx, api, 'onSpawn')));
  const { inbox, calls } = ctx.state.scriptFacts;
  for (let row = me.firstHit - 1; row >= 0; row = inbox.next[row] - 1) {
    if (inbox.kind[row] === InboxRow.hit) {
      const hit = { by: api.actor(inbox.by[row]), damage: inbox.amount[row] };
      refusePromise(script.onHit?.(during(ctx, api, 'onHit'), hit));
    } else if (inbox.kind[row] === InboxRow.call) {
      const [hook, ...given] = readJson(calls, inbox.by[row]) as [CalledHook, ...unknown[]];
      const hooks = script as Record<CalledHook, ((...all: unknown[]) => unknown) | undefined>;
      refusePromise(hooks[hook]?.(during(ctx, api, hook), ...given));
    }
  }
  if ((pending & Pending.death) !== 0) refusePromise(script.onDeath?.(during(ctx, api, 'onDeath')));
}

function takeTurn(ctx: ThinkContext, script: CreatureScript, api: ScriptApi, state: number): boolean {
  const { me, tick } = ctx;
  if (me.scriptWalk !== ScriptWalk.none && isFighting(state) && !staysInFight(ctx)) return true;
  continueWalk(ctx, script, api);
  if (me.scriptWalk === ScriptWalk.none && tick >= api.resumeTick && script.onUpdate) {
    refusePromise(script.onUpdate(during(ctx, api, 'onUpdate')));
    continueWalk(ctx, script, api);
  }
  // A walk wakes the creature by itself; a wait that is still running is kept for when it ends.
  me.scriptTick =
    script.onUpdate && (me.scriptWalk === ScriptWalk.none || api.resumeTick > tick) ? api.resumeTick : Infinity;
  // A walk waits for a cast under way, which only the built-in script can finish.
  return api.hasCast || (me.scriptWalk !== ScriptWalk.none && me.casting === 0);
}

function continueWalk(ctx: ThinkContext, script: CreatureScript, api: ScriptApi): void {
  const { me } = ctx;
  if (me.scriptWalk === ScriptWalk.none || me.casting !== 0 || api.hasCast) return;
  const progress = walkToGoal(ctx, me.scriptWalk === ScriptWalk.run);
  if (progress === WalkResult.underWay) return;
  abandonTravel(ctx);
  refusePromise(script.onArrive?.(during(ctx, api, 'onArrive'), progress === WalkResult.arrived));
}
