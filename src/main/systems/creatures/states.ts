/** The small changes to a creature that everything else is made of. */
import type { Located } from '../../../shared/base/geometry.ts';
import { Script } from '../../../shared/content/built-in-scripts.ts';
import type { Template } from '../../../shared/content/compiled.ts';
import { RouteEnd, Search, Travel } from '../../../shared/tables/creatures/codes.ts';
import { stunEnd } from '../../../shared/tables/creatures/control.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isAtPeace, isCalm, isStill, State } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';

export const stateOf = ({ state }: Sim, { slot }: Creature): number => state.creatures.hot.state[slot];

export function templateOf({ state, content }: Sim, { slot }: Creature): Template {
  return content.templates[state.creatures.hot.template[slot]];
}

export function setState(sim: Sim, { slot }: Creature, state: number): void {
  const column = sim.state.creatures.hot.state;
  sim.counts.byState[column[slot]]--;
  sim.counts.byState[state]++;
  column[slot] = state;
  sim.regions.markDirty(slot);
}

/** Makes it think at the next chance, or as soon as its stun ends. */
export function wake(sim: Sim, creature: Creature): void {
  sim.state.creatures.hot.wakeTick[creature.slot] = stunEnd(creature);
  sim.regions.markDirty(creature.slot);
}

/** Stops it where it is. It keeps its route, and does not think again until it is woken. */
export function freeze(sim: Sim, creature: Creature): void {
  sim.state.creatures.motion.stop(creature.slot);
  sim.state.creatures.hot.wakeTick[creature.slot] = Infinity;
  forfeitSearch(creature);
}

/** Nodes are granted for one tick. A creature that misses it asks again, or it would overspend a later one. */
export function forfeitSearch(creature: Creature): void {
  if (creature.search === Search.granted) creature.search = Search.none;
}

/** Starts it again after `freeze`, or after its speed has changed. */
export function resume(sim: Sim, creature: Creature): void {
  if (creature.travel === Travel.walking || creature.travel === Travel.circling) creature.legTick = 0;
  wake(sim, creature);
}

/** What it is when it has nothing to fight: idle, on patrol, or asleep because its marker is. */
export function settle(sim: Sim, creature: Creature): void {
  const source = sim.sources.of(creature);
  if (source?.kind === 'marker' && sim.state.sources.markers.table.active[source.row] === 0) {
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
  if (!isCalm(stateOf(sim, creature)) && stateOf(sim, creature) !== State.asleep) return;
  setState(sim, creature, state);
  freeze(sim, creature);
}

/** Moves it at once, and makes it plan its way afresh. The cursor is stale afterwards. */
export function relocate(sim: Sim, creature: Creature, to: Located): void {
  sim.state.creatures.motion.place(creature.slot, to);
  replan(sim, creature);
  sim.regions.updateRegion(creature);
}

/** Voids its route, and keeps its goal. */
export function replan(sim: Sim, creature: Creature): void {
  const { creatures } = sim.state;
  creatures.motion.stop(creature.slot);
  sim.regions.markDirty(creature.slot);
  if (creature.travel !== Travel.resting) {
    creature.travel = Travel.planning;
    creature.routeEnd = RouteEnd.stop;
    creature.legTick = 0;
  }
  if (!isStill(stateOf(sim, creature))) wake(sim, creature);
}

export const isFree = (sim: Sim, creature: Creature): boolean => isAtPeace(stateOf(sim, creature));
