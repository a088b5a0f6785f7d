/** The pulses and ends of effects and of lingering spells. They come before a tick's inputs. */
import type { Effect } from '../../../shared/content/effects.ts';
import type { RunningEffect } from '../../state/effects.ts';
import type { Actor } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { endAreas, scheduleAreas } from '../creatures/areas.ts';
import {
  actorOf,
  type Bearer,
  effectsOf,
  findBearer,
  scheduleEffects,
  shareEffects,
} from '../creatures/effect-lists.ts';
import { refusalFor } from './apply-effect.ts';
import { makeHealingThreat } from './change-threat.ts';
import { endEffects } from './end-effects.ts';
import { healCreature, resolveBlow } from './hits.ts';
import { reach, withinSpell } from './spells.ts';

export function runPulses(sim: Sim): void {
  for (const actor of sim.effectSchedule.take(sim.tick)) runEffects(sim, actor);
  const casters = sim.areaSchedule.take(sim.tick);
  // The last commit may have brought players back.
  if (casters.length > 0) sim.roster.index();
  for (const id of casters) runAreas(sim, id);
}

/** For a restored world, whose schedules and shared lists are empty. */
export function resumePulses(sim: Sim): void {
  const { tick, effectSchedule, areaSchedule } = sim;
  for (const [id, effects] of sim.effects) {
    shareEffects(sim, sim.state.creatures.byId(id)!, effects);
    effectSchedule.set(id, tick, tick);
  }
  for (const { key, effects } of sim.roster.byKey.values()) if (effects.length > 0) effectSchedule.set(key, tick, tick);
  for (const id of sim.areas.keys()) areaSchedule.set(id, tick, tick);
}

function isPulseDue({ tick }: Sim, startTick: number, everyTicks: number): boolean {
  return everyTicks > 0 && tick > startTick && (tick - startTick) % everyTicks === 0;
}

function runEffects(sim: Sim, actor: Actor): void {
  let bearer = findBearer(sim, actor);
  if (!bearer) return;
  for (const running of effectsOf(sim, bearer)) {
    if (isPulseDue(sim, running.startTick, running.effect.everyTicks)) pulseStacks(sim, actor, running);
  }
  if (!(bearer = findBearer(sim, actor))) return;
  endEffects(sim, bearer, ({ endTick }) => endTick <= sim.tick, 'expired');
  scheduleEffects(sim, bearer);
}

/** Each applier deals the damage of its own stacks, and so keeps the threat and the credit. */
function pulseStacks(sim: Sim, actor: Actor, running: RunningEffect): void {
  const { effect, appliers } = running;
  for (let i = 0; i < appliers.length; i++) {
    if (appliers.indexOf(appliers[i]) < i) continue;
    const bearer = findBearer(sim, actor);
    // An earlier pulse may have broken it, or killed its bearer.
    if (!bearer || !effectsOf(sim, bearer).includes(running)) return;
    let stacks = 0;
    for (const by of appliers) stacks += +(by === appliers[i]);
    pulse(sim, bearer, effect, appliers[i], stacks);
  }
}

function pulse(sim: Sim, victim: Bearer, { name, damage, heal }: Effect, by: Actor | null, stacks: number): void {
  if (heal > 0 && !refusalFor(sim, victim, false)) {
    restore(sim, victim, heal * stacks, name);
    if (by !== null) makeHealingThreat(sim, actorOf(victim), by, heal * stacks);
  }
  if (damage > 0 && !refusalFor(sim, victim, true))
    resolveBlow(sim, { by, victim, damage: damage * stacks, effect: name });
}

function restore(sim: Sim, bearer: Bearer, offered: number, effect: string): void {
  if (!('key' in bearer)) return healCreature(sim, bearer, offered);
  const amount = bearer.health === null ? offered : Math.min(offered, bearer.maxHealth! - bearer.health);
  if (bearer.health !== null) bearer.health += amount;
  sim.log.emit({ type: 'playerHealed', player: bearer.key, amount, health: bearer.health, effect });
}

function runAreas(sim: Sim, id: number): void {
  for (const area of sim.areas.get(id) ?? []) {
    const { spell, at, startTick } = area;
    if (!isPulseDue(sim, startTick, spell.everyTicks) || !sim.areas.get(id)?.includes(area)) continue;
    for (const actor of withinSpell(sim, sim.state.creatures.byId(id)!, spell, at)) reach(sim, id, spell, actor);
  }
  endAreas(sim, id, ({ endTick }) => endTick <= sim.tick);
  scheduleAreas(sim, id);
}
