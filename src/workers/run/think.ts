/** What a creature does when its time comes. Each state's handler returns the tick on which it next has to run. */
import { State, STATE_KEYS, type StateKey } from '../../shared/tables/creatures/states.ts';
import { combat, staysInFight } from '../ai/combat.ts';
import { flee } from '../ai/flee.ts';
import { returnHome } from '../ai/return.ts';
import { runRoutine } from '../ai/routine.ts';
import { continueCast } from '../ai/spells.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { runScript } from '../scripts/hooks.ts';

type Handler = (ctx: ThinkContext, state: number) => number;

function atPeace(ctx: ThinkContext, state: number): number {
  const { me } = ctx;
  const scripted = ctx.template.customScript !== null;
  const busy = scripted && runScript(ctx, state);
  if (me.casting !== 0) continueCast(ctx);
  else if (!busy) runRoutine(ctx);
  return me.casting !== 0 ? 0 : Math.min(me.legTick, scripted ? me.scriptTick : Infinity);
}

function fight(ctx: ThinkContext, state: number): number {
  const { me } = ctx;
  if (ctx.template.customScript !== null && runScript(ctx, state)) return 0;
  // A heal is not aimed at the target, so it lands on time even as that is lost.
  if (!staysInFight(ctx) && me.castOn === 0) return 0;
  if (me.casting !== 0) continueCast(ctx);
  else if (state === State.fleeing) flee(ctx);
  else combat(ctx);
  return 0;
}

function lieDead(ctx: ThinkContext, state: number): number {
  if (ctx.template.customScript !== null) runScript(ctx, state);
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

export function think(ctx: ThinkContext, slot: number): void {
  const { hot } = ctx.creatures;
  ctx.buffers.undoLog.savePrivate(slot);
  ctx.creatures.markDirty(slot);
  ctx.select(slot);
  hot.wakeTick[slot] = BY_STATE[hot.state[slot]](ctx, hot.state[slot]);
}
