/** How fights begin and end. */
import { ScriptWalk, Trait } from '../../../shared/tables/creatures/codes.ts';
import { healthOf } from '../../../shared/tables/creatures/health.ts';
import { isPet } from '../../../shared/tables/creatures/hostility.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isFighting, State } from '../../../shared/tables/creatures/states.ts';
import { clearStuck, holdStuck } from '../../../shared/tables/creatures/stuck.ts';
import { toActor } from '../../state/actors.ts';
import type { ReturnReason } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { undoScriptedFight } from '../creatures/fight-end.ts';
import { noteFighter, postCall } from '../creatures/pending-hits.ts';
import { abandonTravel, calmState, isFree, setState, settle, stateOf, templateOf, wake } from '../creatures/states.ts';
import { cancelCast, dropTarget, setTarget } from '../creatures/targets.ts';
import { forgetHealedWounds } from './evade.ts';
import { formPack, isFriend, matesOf } from './packs.ts';
import { resetCreature } from './reset.ts';

/** Starts a fight, which its pack then joins. It is provoked if the target began it. */
export function engage(sim: Sim, creature: Creature, target: number, flees: boolean, isProvoked = true): void {
  if (isPassive(sim, creature) || (!isProvoked && isFriend(sim, creature, target))) return;
  enterFight(sim, creature, target, flees);
  rouse(sim, matesOf(sim, creature, target, !flees, isProvoked), target);
}

export function rouse(sim: Sim, ids: readonly number[], target: number): void {
  if (ids.length === 0) return;
  for (const id of ids) answerCall(sim, sim.state.creatures.byId(id)!, target);
  formPack(sim, ids, toActor(sim, target));
}

/** Takes up the fight of its owner or its summoner, unless that is with a friend. */
export function joinFight(sim: Sim, creature: Creature, target: number): void {
  if (!isFriend(sim, creature, target)) answerCall(sim, creature, target);
}

/** It does not pass the call on. */
export function answerCall(sim: Sim, creature: Creature, target: number): void {
  const { whenHit } = templateOf(sim, creature);
  if (whenHit !== 'ignore' && isFree(sim, creature) && !isPassive(sim, creature))
    enterFight(sim, creature, target, whenHit === 'flee');
}

const isPassive = ({ state }: Sim, { slot }: Creature): boolean =>
  (state.creatures.hot.traits[slot] & Trait.passive) !== 0;

function enterFight(sim: Sim, creature: Creature, target: number, flees: boolean): void {
  const { creatures } = sim.state;
  const { slot } = creature;
  // Those that range far from home are leashed to where the fight began.
  const rangesFar = calmState(creature) === State.patrol || isPet(creatures, slot);
  const at = rangesFar ? creatures.position(slot) : null;
  creature.anchorX = at ? at.x : creature.homeX;
  creature.anchorY = at ? at.y : creature.homeY;
  creature.anchorZ = at ? at.z : creature.homeZ;
  forgetHealedWounds(sim, creature);
  enterState(sim, creature, flees ? State.fleeing : State.combat);
  retarget(sim, creature, target);
  fleeIfAfraid(sim, creature, false);
  if (templateOf(sim, creature).customScript === null) return;
  noteFighter(sim, creature);
  postCall(sim, creature, 'onEngage', toActor(sim, target));
}

/** It runs when badly hurt or, if that is its nature, when provoked at all. A taunt holds it until it ends. */
export function fleeIfAfraid(sim: Sim, creature: Creature, isProvoked: boolean): void {
  const { fleeHealth, whenHit } = templateOf(sim, creature);
  const isAfraid = creature.health < fleeHealth || (isProvoked && whenHit === 'flee');
  if (!isAfraid || stateOf(sim, creature) !== State.combat) return;
  if (sim.tick < (sim.fights.get(creature.id)?.tauntedUntilTick ?? 0)) return;
  cancelCast(sim, creature);
  enterState(sim, creature, State.fleeing);
}

/** Whatever it was walking to or waiting for is dropped. */
export function enterState(sim: Sim, creature: Creature, state: number): void {
  if (isFighting(state) && isFighting(stateOf(sim, creature))) holdStuck(creature, sim.tick);
  else clearStuck(creature);
  setState(sim, creature, state);
  abandonTravel(sim, creature);
  creature.sinceTick = sim.tick;
  creature.scriptTick = creature.searchTier = 0;
  wake(sim, creature);
}

export function retarget(sim: Sim, creature: Creature, target: number): void {
  setTarget(sim, creature, target);
  if (creature.scriptWalk === ScriptWalk.none) abandonTravel(sim, creature);
  if (stateOf(sim, creature) !== State.combat) return;
  sim.log.add({ tick: sim.tick, seq: sim.log.seq, type: 'aggro', creature: creature.id, target: toActor(sim, target) });
}

/** Ends its fight, and its pack's. */
export function startReturn(sim: Sim, creature: Creature, reason: ReturnReason): void {
  if (!isFighting(stateOf(sim, creature))) return;
  const { id } = creature;
  if (sim.pets.has(id)) return disengage(sim, creature);
  const pack = sim.fights.packs.size > 0 && sim.fights.get(id)?.pack;
  if (!pack) return goHome(sim, creature, reason);
  for (const memberId of Array.from(pack.members, (fight) => fight.id).sort((a, b) => a - b)) {
    const member = sim.state.creatures.byId(memberId)!;
    if (isFighting(stateOf(sim, member))) goHome(sim, member, reason);
    else if (!isFighting(member.parkedState)) sim.fights.delete(memberId);
  }
}

function goHome(sim: Sim, creature: Creature, reason: ReturnReason): void {
  const { id } = creature;
  dropTarget(sim, creature);
  sim.fights.delete(id);
  enterState(sim, creature, State.returning);
  sim.log.add({ tick: sim.tick, seq: sim.log.seq, type: 'returning', creature: id, reason });
  resetCreature(sim, creature);
  undoScriptedFight(sim, creature);
}

/** Ends a fight, or a return, where it stands. It is neither healed nor immune. */
export function disengage(sim: Sim, creature: Creature): void {
  const state = stateOf(sim, creature);
  const wasIn = state === State.parked ? creature.parkedState : state;
  if (!isFighting(wasIn) && wasIn !== State.returning) return;
  creature.health = healthOf(sim, creature);
  dropTarget(sim, creature);
  sim.fights.delete(creature.id);
  if (state === State.parked) creature.parkedState = State.idle;
  else {
    enterState(sim, creature, State.idle);
    settle(sim, creature);
  }
  sim.log.emit({ type: 'disengaged', creature: creature.id });
  if (wasIn !== State.returning) undoScriptedFight(sim, creature);
}
