/**
 * Keeps the list of effects on a creature or a player, with the speed, stun and schedule that follow from it. Whether an
 * effect takes hold, and what it does to a fight, is for `combat/apply-effect.ts` and `combat/end-effects.ts`.
 */
import { speedFactorOf } from '../../../shared/content/effects.ts';
import { Change } from '../../../shared/tables/creatures/codes.ts';
import { setSpeed, setStun, stunEnd } from '../../../shared/tables/creatures/control.ts';
import { EffectList, Hindrance, hindrancesOf } from '../../../shared/tables/creatures/effect-lists.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill } from '../../../shared/tables/creatures/states.ts';
import { NO_EFFECTS, type RunningEffect } from '../../state/effects.ts';
import type { Actor, EffectEndReason } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';
import { resume, stateOf } from './states.ts';

export type Bearer = Creature | Player;
type Effects = readonly RunningEffect[];

export const actorOf = (bearer: Bearer): Actor => ('key' in bearer ? bearer.key : bearer.id);

export function findBearer({ roster, state }: Sim, actor: Actor): Bearer | undefined {
  return typeof actor === 'string' ? roster.byKey.get(actor) : state.creatures.byId(actor);
}

/** In the order that they started. Only `control` can be there more than once. */
export function effectsOf(sim: Sim, bearer: Bearer): Effects {
  if ('key' in bearer) return bearer.effects;
  return (sim.effects.size > 0 && sim.effects.get(bearer.id)) || NO_EFFECTS;
}

export function namesOf(effects: Effects): readonly string[] {
  if (effects.length === 0) return NO_EFFECTS;
  const names: string[] = [];
  for (const { effect } of effects) if (!names.includes(effect.name)) names.push(effect.name);
  return names;
}

export const isImmune = (effects: Effects): boolean => effects.some(({ effect }) => effect.immune);

export function setEffects(sim: Sim, bearer: Bearer, effects: Effects): void {
  if ('key' in bearer) bearer.effects = effects;
  else {
    if (effects.length > 0) sim.effects.set(bearer.id, effects);
    else sim.effects.delete(bearer.id);
    const hasNewPace = updateControl(sim, bearer, effects);
    const hasNewHindrances = shareEffects(sim, bearer, effects);
    if ((hasNewPace || hasNewHindrances) && !isStill(stateOf(sim, bearer))) resume(sim, bearer);
  }
  scheduleEffects(sim, bearer);
}

/** The first tick after this one on which something that pulses at this interval does so, or ends. */
export function nextPulseOrEnd(
  { startTick, endTick }: Omit<RunningEffect, 'effect' | 'appliers'>,
  everyTicks: number,
  tick: number,
): number {
  return everyTicks === 0 ? endTick : Math.min(endTick, tick + everyTicks - ((tick - startTick) % everyTicks));
}

export function scheduleEffects(sim: Sim, bearer: Bearer): void {
  const { tick } = sim;
  let dueTick = Infinity;
  for (const running of effectsOf(sim, bearer)) {
    // One that ends on this tick is being dealt with now.
    if (running.endTick > tick) dueTick = Math.min(dueTick, nextPulseOrEnd(running, running.effect.everyTicks, tick));
  }
  if (dueTick < Infinity) sim.effectSchedule.set(actorOf(bearer), dueTick, tick);
}

/** Returns whether it must think again. */
function updateControl({ tick }: Sim, creature: Creature, effects: Effects): boolean {
  let changeTick = Infinity;
  let stunTick = 0;
  for (const { effect, endTick } of effects) {
    if (effect.stun) stunTick = Math.max(stunTick, endTick);
    if (effect.speedFactor !== 1) changeTick = Math.min(changeTick, endTick);
  }
  const hasNewStun = Math.max(tick, stunTick) !== Math.max(tick, stunEnd(creature));
  setStun(creature, tick, stunTick);
  return setSpeed(creature, speedFactorOf(effects), changeTick === Infinity ? 0 : changeTick) || hasNewStun;
}

/** Writes what workers read. Returns whether its hindrances have changed. */
export function shareEffects({ state: { creatures }, effectRows }: Sim, { slot }: Creature, effects: Effects): boolean {
  const names = namesOf(effects);
  const list = [0, 0, names.length];
  for (const { effect } of effects) {
    list[EffectList.hindrances] |= (effect.silence ? Hindrance.silence : 0) | (effect.fear ? Hindrance.fear : 0);
  }
  for (const name of names) {
    list.push(name.length);
    for (let i = 0; i < name.length; i++) list.push(name.charCodeAt(i));
  }
  list[EffectList.length] = list.length;
  const { hot, effectLists } = creatures;
  const before = hindrancesOf(creatures, slot);
  const row = hot.effects[slot];
  if (row === 0 ? names.length === 0 : list.every((unit, i) => unit === effectLists.units[row + i])) return false;
  if (row !== 0) effectRows.release(row, effectLists.units[row + EffectList.length]);
  hot.effects[slot] = names.length === 0 ? 0 : effectRows.take(list.length);
  if (names.length > 0) effectLists.units.set(list, hot.effects[slot]);
  creatures.markDirty(slot, Change.status | Change.effects);
  return list[EffectList.hindrances] !== before;
}

/** Takes off those that pass the test, and returns them. With no reason there are no events. */
export function dropEffects(
  sim: Sim,
  bearer: Bearer,
  test: (running: RunningEffect) => boolean,
  reason: EffectEndReason | null,
): Effects {
  const before = effectsOf(sim, bearer);
  if (!before.some(test)) return NO_EFFECTS;
  const ended = before.filter(test);
  const kept = before.filter((running) => !test(running));
  setEffects(sim, bearer, kept);
  if (reason === null) return ended;
  const [creature, player] = 'key' in bearer ? [null, bearer.key] : [bearer.id, null];
  for (const effect of namesOf(ended)) {
    if (kept.some((running) => running.effect.name === effect)) continue;
    sim.log.add({ tick: sim.tick, seq: sim.log.seq, type: 'effectEnded', creature, player, effect, reason });
  }
  return ended;
}

/** Ends every effect, for a reset or a death. */
export function clearEffects(sim: Sim, bearer: Bearer, reason: EffectEndReason | null): void {
  if (effectsOf(sim, bearer).length > 0) dropEffects(sim, bearer, () => true, reason);
}
