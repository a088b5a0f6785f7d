/** Changes to a creature's state, wake tick and movement, each with the bookkeeping that must go with it. */
import { distanceSquared, type Located } from '../../../shared/base/geometry.ts';
import { Script } from '../../../shared/content/built-in-scripts.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import { Claim } from '../../../shared/tables/creatures/claims.ts';
import { Change, hasRoute, Search } from '../../../shared/tables/creatures/codes.ts';
import { stunEnd } from '../../../shared/tables/creatures/control.ts';
import { dropRoute, voidRoute } from '../../../shared/tables/creatures/creatures.ts';
import { settleHealth } from '../../../shared/tables/creatures/health.ts';
import { areAllies } from '../../../shared/tables/creatures/hostility.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import {
  isAtPeace,
  isAttackable,
  isCalm,
  isFighting,
  isPresent,
  isStill,
  State,
} from '../../../shared/tables/creatures/states.ts';
import { PATIENT_MARGIN, Tag, templateTags } from '../../../shared/tables/creatures/tags.ts';
import type { Sim } from '../../state/sim.ts';

export const stateOf = ({ state }: Sim, { slot }: Creature): number => state.creatures.hot.state[slot];

export function templateOf({ state, content }: Sim, { slot }: Creature): Template {
  return content.templates[state.creatures.hot.template[slot]];
}

export function setState(sim: Sim, creature: Creature, state: number): void {
  const { creatures } = sim.state;
  const { slot } = creature;
  const before = creatures.hot.state[slot];
  if (isAtPeace(before) && !isAtPeace(state)) settleHealth(sim, creature);
  sim.counts.byState[before]--;
  sim.counts.byState[state]++;
  creatures.hot.state[slot] = state;
  sim.regions.wakePage(slot);
  if (isPresent(before) !== isPresent(state)) creatures.claim(slot, Claim.rest);
  noteStatus(sim, creature);
  if (isAttackable(before) !== isAttackable(state)) alertAttackers(sim, creature.id, Change.status);
}

/** Call when its health, state or template has changed, or it is new, to renew what follows from them. */
export function noteStatus(sim: Sim, creature: Creature): void {
  const { creatures, views } = sim.state;
  const { slot } = creature;
  const state = creatures.hot.state[slot];
  const { own, healerRange } = templateTags(sim.content)[creatures.hot.template[slot]];
  const isWounded = creature.health < templateOf(sim, creature).health;
  sim.regions.setTags(slot, isPresent(state) ? own | (isWounded && healerRange >= 0 ? Tag.wounded : 0) : 0);
  creatures.markDirty(slot, Change.status);
  // Publish sees whether it does regain health: the caller may not have set `sinceTick` yet.
  if (views && isWounded && !isFighting(state)) sim.viewState.regaining.add(creature.id);
}

/** Wakes all who have this target, since it has moved, or can no longer be one. */
export function alertAttackers(sim: Sim, target: number, change = 0): void {
  const { creatures } = sim.state;
  for (const id of sim.attackers.of(target)) {
    const attacker = creatures.byId(id)!;
    creatures.markDirty(attacker.slot, change);
    if (isFighting(stateOf(sim, attacker))) wake(sim, attacker);
  }
}

/**
 * A healer in a fight looks for a patient each second, but only once an ally is hurt or a hurt one has come near.
 * Any that will wake by `byTick` are left alone.
 */
export function wakeHealers(sim: Sim, creature: Creature, byTick = sim.tick): void {
  const { creatures } = sim.state;
  const { nearby } = sim.regions;
  const { state, template, wakeTick } = creatures.hot;
  const { healerRange } = templateTags(sim.content)[template[creature.slot]];
  if (healerRange < 0) return;
  const at = creatures.position(creature.slot);
  const range = healerRange + PATIENT_MARGIN;
  for (let i = nearby.around(at, range, Tag.healer) - 1; i >= 0; i--) {
    const slot = nearby.found[i];
    if (state[slot] !== State.combat || wakeTick[slot] <= byTick || !nearby.isWithin(slot, at, range)) continue;
    if (areAllies(templateOf(sim, creature), sim.content.templates[template[slot]])) wake(sim, creatures.at(slot));
  }
}

/** Ends its leg where it is. */
export function stop(sim: Sim, creature: Creature): void {
  const { creatures } = sim.state;
  if (!creatures.motion.stop(creature.slot)) return;
  creatures.markDirty(creature.slot, Change.leg);
  if (creature.attackerCount !== 0) alertAttackers(sim, creature.id);
}

/** Stops it, and drops its goal, its route and any search that it has asked for. */
export function abandonTravel(sim: Sim, creature: Creature): void {
  stop(sim, creature);
  dropRoute(creature);
}

/** Makes it think at the next chance, or as soon as its stun ends. */
export function wake(sim: Sim, creature: Creature): void {
  wakeAt(sim, creature, stunEnd(creature));
}

export function wakeAt(sim: Sim, { slot }: Creature, tick: number): void {
  sim.state.creatures.hot.wakeTick[slot] = tick;
  sim.regions.wakePage(slot);
}

/** Stops it where it is. It keeps its route, and does not think again until it is woken. */
export function freeze(sim: Sim, creature: Creature): void {
  stop(sim, creature);
  sim.state.creatures.hot.wakeTick[creature.slot] = Infinity;
  forfeitSearch(creature);
}

/** Nodes are granted for one tick. A creature that misses it asks again, or it would overspend a later one. */
export function forfeitSearch(creature: Creature): void {
  if (creature.search === Search.granted) creature.search = Search.none;
}

/** Starts it again after `freeze`, or after its speed has changed. */
export function resume(sim: Sim, creature: Creature): void {
  if (hasRoute(creature.travel)) creature.dueTick = 0;
  wake(sim, creature);
}

/** What it is when it has nothing to fight: idle, on patrol, or asleep because its marker is. */
export function settle(sim: Sim, creature: Creature): void {
  const source = sim.sources.of(creature);
  const isDormant = source?.kind === 'marker' && sim.state.sources.markers.table.active[source.row] === 0;
  if (isDormant && !sim.pets.has(creature.id)) {
    setState(sim, creature, State.dormant);
    freeze(sim, creature);
    return;
  }
  setState(sim, creature, calmState(creature));
  resume(sim, creature);
}

export function calmState(creature: Creature): number {
  return creature.routine === Script.patrol && creature.waypoint !== 0 ? State.patrol : State.idle;
}

export function putToSleep(sim: Sim, creature: Creature, state: number): void {
  if (sim.pets.has(creature.id)) return;
  if (!isCalm(stateOf(sim, creature)) && stateOf(sim, creature) !== State.asleep) return;
  setState(sim, creature, state);
  freeze(sim, creature);
}

/** Moves it at once, and makes it plan its way afresh. The cursor is stale afterwards. */
export function relocate(sim: Sim, creature: Creature, to: Located): void {
  const { creatures } = sim.state;
  const isTeleport = distanceSquared(creatures.position(creature.slot), to) > 1e-6;
  creatures.motion.place(creature.slot, to);
  creatures.markDirty(creature.slot, Change.leg | (isTeleport ? Change.teleported : 0));
  if (sim.pushes.size > 0) sim.pushes.delete(creature.id);
  announceMove(sim, creature);
  replan(sim, creature);
  sim.regions.updateRegion(creature);
}

/** Wakes those whose plans depend on where it is. */
export function announceMove(sim: Sim, creature: Creature): void {
  alertAttackers(sim, creature.id);
  if ((sim.state.creatures.hot.tags[creature.slot] & Tag.wounded) !== 0) wakeHealers(sim, creature);
}

/** Voids its route, and keeps its goal. */
export function replan(sim: Sim, creature: Creature): void {
  stop(sim, creature);
  sim.regions.wakePage(creature.slot);
  voidRoute(creature);
  if (!isStill(stateOf(sim, creature))) wake(sim, creature);
}

export const isFree = (sim: Sim, creature: Creature): boolean => isAtPeace(stateOf(sim, creature));
