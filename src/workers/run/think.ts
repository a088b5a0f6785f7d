/** What a creature does when its time comes. Each state's handler returns the tick on which it next has to run. */
import { Claim } from '../../shared/tables/creatures/claims.ts';
import { isStunned, stunEnd } from '../../shared/tables/creatures/control.ts';
import { SAME_CLAIM, voidRoute } from '../../shared/tables/creatures/creatures.ts';
import { isFeared } from '../../shared/tables/creatures/effect-lists.ts';
import { isFighting, isStill, State, STATE_KEYS, type StateKey } from '../../shared/tables/creatures/states.ts';
import { combat } from '../ai/combat.ts';
import { flee } from '../ai/flee.ts';
import { ticksUntilLeash } from '../ai/foresight.ts';
import { staysInFight } from '../ai/give-up.ts';
import { returnHome } from '../ai/return.ts';
import { runRoutine } from '../ai/routine.ts';
import { continueCast } from '../ai/spells.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { keepApart } from '../motion/crowds.ts';
import { heldClaim } from '../motion/room.ts';
import { submitLeg } from '../motion/legs.ts';
import { runScript } from '../scripts/hooks.ts';

type Handler = (ctx: ThinkContext, state: number) => number;

function atPeace(ctx: ThinkContext, state: number): number {
  const { me } = ctx;
  const scripted = ctx.template.customScript !== null;
  const busy = scripted && runScript(ctx, state);
  if (me.casting !== 0) continueCast(ctx);
  else if (!busy) runRoutine(ctx);
  return Math.min(me.casting !== 0 ? me.castEndsTick : me.dueTick, scripted ? me.scriptTick : Infinity);
}

function fight(ctx: ThinkContext, state: number): number {
  const { me, tick } = ctx;
  const scripted = ctx.template.customScript !== null;
  let wakeTick = me.castEndsTick;
  if (scripted && runScript(ctx, state)) wakeTick = me.dueTick;
  // A heal is not aimed at the target, so it lands on time even as that is lost.
  else if (!staysInFight(ctx) && me.castOn === 0) return tick + 1;
  else if (me.casting !== 0) continueCast(ctx);
  else wakeTick = state === State.fleeing || isFeared(ctx.creatures, me.slot) ? flee(ctx) : combat(ctx);
  if (ctx.awaitsCommit) return tick + 1;
  return Math.min(wakeTick, tick + ticksUntilLeash(ctx), scripted ? me.scriptTick : Infinity);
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
  ctx.select(slot);
  ctx.hasNewLeg = ctx.awaitsCommit = ctx.staysPut = false;
  ctx.claim = SAME_CLAIM;
  ctx.walkClaim = Claim.rest;
  ctx.line.stepCount = -1;
  const state = hot.state[slot];
  // Only the main thread can have started a leg on this tick already, and it does so for a push or a fall.
  ctx.isCarried = ctx.leg.ticks > 0 && ctx.leg.startTick === ctx.tick - 1;
  if (ctx.isCarried) ctx.leg.stand(ctx.here, ctx.tick - 1);
  // Its target's change of course wakes even one that is stunned.
  const isHeld = isFighting(state) && isStunned(ctx.me, ctx.tick);
  hot.wakeTick[slot] = isHeld ? stunEnd(ctx.me) : BY_STATE[state](ctx, state);
  if (ctx.isCarried) {
    // It may strike and cast, but whatever it has planned starts from a place that it is leaving.
    voidRoute(ctx.me);
    if (!isHeld && !isStill(state)) hot.wakeTick[slot] = ctx.tick + 1;
    return;
  }
  if (!isHeld && heldClaim(ctx) !== Claim.rest) keepApart(ctx, state);
  if (ctx.hasNewLeg) submitLeg(ctx);
}
