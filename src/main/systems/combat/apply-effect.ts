/** Starting an effect, whoever asks: the host, a blow, a spell or a script. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { CONTROL, type Effect, isHarmful } from '../../../shared/content/effects.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { immunityIn, isStill, State } from '../../../shared/tables/creatures/states.ts';
import type { RunningEffect } from '../../state/effects.ts';
import type { Actor, Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { type Bearer, effectsOf, findBearer, isImmune, setEffects } from '../creatures/effect-lists.ts';
import { forfeitSearch, resume, stateOf, stop, templateOf } from '../creatures/states.ts';
import { cancelCast } from '../creatures/targets.ts';
import { enterState } from './engage.ts';
import { evades } from './evade.ts';
import { provoke } from './hits.ts';

/** Applies each of the `effects` option's that is named, and that the actor is still there to take. */
export function applyNamed(sim: Sim, actor: Actor, names: readonly string[], by: Actor | null): void {
  for (const name of names) {
    // A template that a reload has dropped may name an effect that went with it.
    const effect = sim.content.effects.get(name);
    const bearer = findBearer(sim, actor);
    if (effect && bearer) applyEffect(sim, bearer, effect, by);
  }
}

/** Why nothing can be done to it now, if so. */
export function refusalFor(sim: Sim, bearer: Bearer, isAttack: boolean): Refusal {
  if (!('key' in bearer)) return immunityIn(stateOf(sim, bearer));
  if (!bearer.alive) return 'dead';
  if (isAttack && bearer.isProtected) return 'protected';
}

export function applyEffect(sim: Sim, bearer: Bearer, effect: Effect, by: Actor | null): Refusal {
  const isAttack = isHarmful(effect);
  const shield = refusalFor(sim, bearer, isAttack);
  if (shield) return shield;
  const before = effectsOf(sim, bearer);
  const isCreature = !('key' in bearer);
  if ((isAttack && isImmune(before)) || (isCreature && templateOf(sim, bearer).immuneTo.includes(effect.name)))
    return 'immune';
  if (isCreature && isAttack && evades(sim, bearer, by)) return 'unreachable';
  const fresh = { effect, appliers: [by], startTick: sim.tick, endTick: sim.tick + effect.durationTicks };
  const after = effect.name === CONTROL ? withControl(before, fresh) : withStack(before, fresh);
  if (after.length > LIMITS.effectsAtOnce) return 'limit';
  if (isCreature) interrupt(sim, bearer, effect);
  // A stun of no length only interrupts.
  if (effect.durationTicks === 0) return;
  setEffects(sim, bearer, after);
  announce(sim, bearer, effect.name, by);
  if (!isCreature) return;
  if (isAttack) provoke(sim, bearer, by, 0);
  if (effect.fear && stateOf(sim, bearer) === State.combat) enterState(sim, bearer, State.fleeing);
}

/** Another application adds a stack, or takes the place of the oldest, and renews them all. */
function withStack(effects: readonly RunningEffect[], fresh: RunningEffect): RunningEffect[] {
  const index = effects.findIndex(({ effect }) => effect.name === fresh.effect.name);
  if (index < 0) return [...effects, fresh];
  const { appliers, startTick } = effects[index];
  const kept = [...appliers, ...fresh.appliers].slice(-fresh.effect.maxStacks);
  return effects.with(index, { effect: fresh.effect, appliers: kept, startTick, endTick: fresh.endTick });
}

/** Controls run side by side. One that another outdoes for all its time is not kept. */
function withControl(effects: readonly RunningEffect[], fresh: RunningEffect): readonly RunningEffect[] {
  return effects.some((other) => outdoes(other, fresh))
    ? effects
    : [...effects.filter((other) => !outdoes(fresh, other)), fresh];
}

function outdoes({ effect: a, endTick }: RunningEffect, other: RunningEffect): boolean {
  const b = other.effect;
  if (a.name !== b.name || a.stun !== b.stun || endTick < other.endTick) return false;
  return b.speedFactor < 1 ? a.speedFactor <= b.speedFactor : a.speedFactor >= b.speedFactor;
}

function interrupt(sim: Sim, creature: Creature, { stun, silence, fear }: Effect): void {
  if (stun || silence || fear) cancelCast(sim, creature);
  if (!stun) return;
  stop(sim, creature);
  forfeitSearch(creature);
  if (!isStill(stateOf(sim, creature))) resume(sim, creature);
}

function announce(sim: Sim, bearer: Bearer, effect: string, by: Actor | null): void {
  let stacks = 0;
  let endsTick = 0;
  for (const running of effectsOf(sim, bearer)) {
    if (running.effect.name !== effect) continue;
    stacks = running.appliers.length;
    endsTick = Math.max(endsTick, running.endTick);
  }
  const creature = 'key' in bearer ? null : bearer.id;
  const player = 'key' in bearer ? bearer.key : null;
  const { tick, log } = sim;
  log.add({ tick, seq: log.seq, type: 'effectStarted', creature, player, effect, by, stacks, endsTick });
}
