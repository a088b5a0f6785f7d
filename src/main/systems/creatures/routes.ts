/** The queue for long path searches, and routes that are too long for a record. */
import { SEARCH_TIERS, tierNodes } from '../../../shared/navigation/budget.ts';
import { RouteEnd, Search, Travel } from '../../../shared/tables/creatures/codes.ts';
import { isStunned } from '../../../shared/tables/creatures/control.ts';
import { HELD_CORNERS, holdCorners } from '../../../shared/tables/creatures/corners.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isStill } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { stateOf, wake } from './states.ts';

/** A search that waits longer than this many ticks counts as late in `stats`. */
const PROMPT_TICKS = 5;

export function storeRoute({ routes }: Sim, creature: Creature, corners: Float64Array, end: number): void {
  if (creature.routeEnd === RouteEnd.stored) routes.set(creature.id, { corners: Int32Array.from(corners), end });
}

export function refillRoute({ routes }: Sim, creature: Creature): void {
  const route = routes.get(creature.id);
  if (!route || creature.routeEnd !== RouteEnd.stored || creature.corner0 !== 0) return;
  holdCorners(creature, route.corners, 0, route.corners.length);
  route.corners = route.corners.subarray(HELD_CORNERS);
  if (route.corners.length > 0) return;
  creature.routeEnd = route.end;
  routes.delete(creature.id);
}

export function requestSearch({ searches, tick }: Sim, creature: Creature): void {
  const { id } = creature;
  if (creature.search !== Search.queued) return;
  searches.delete(id);
  searches.set(id, { sinceTick: tick, tier: creature.searchTier });
  searches.firstAsked.set(id, searches.granted.get(id) ?? tick);
}

/**
 * Shares out the next tick's nodes, oldest request first. Each size of search has a part of the budget to itself,
 * so that a crowd which wants the impossible does not hold up everyone's small ones; what is left over goes to all.
 */
export function grantSearches(sim: Sim): void {
  const { searches } = sim;
  if (searches.granted.size > 0) searches.granted.clear();
  if (searches.size === 0) return;
  const budget = sim.state.shape.limits.pathNodesPerTick;
  const shares = SEARCH_TIERS.map(() => budget / SEARCH_TIERS.length);
  let left = budget;
  // Under a small budget a search can be larger than its part, so on every other tick the oldest goes regardless.
  let oldestGoes = sim.tick % 2 === 0;
  for (const ownShare of [true, false]) {
    for (const [id, { tier }] of searches) {
      const nodes = tierNodes(tier, budget);
      const fits = nodes <= left && (oldestGoes || !ownShare || nodes <= shares[tier]);
      if (!fits || !grantSearch(sim, id)) continue;
      oldestGoes = false;
      shares[tier] -= nodes;
      left -= nodes;
    }
  }
}

/** Takes a request off the queue. Returns false if the creature no longer wants it. */
function grantSearch(sim: Sim, id: number): boolean {
  const creature = sim.state.creatures.byId(id)!;
  const asked = sim.searches.firstAsked.get(id) ?? sim.tick;
  sim.searches.delete(id);
  if (creature.search !== Search.queued) return false;
  // One that will not search on the next tick must ask again, or it would spend its nodes outside that tick's budget.
  const willSearch = !isStill(stateOf(sim, creature)) && !isStunned(creature, sim.tick) && creature.casting === 0;
  creature.search = willSearch ? Search.granted : Search.none;
  if (creature.travel === Travel.planning) creature.dueTick = 0;
  if (!isStill(stateOf(sim, creature))) wake(sim, creature);
  if (!willSearch) return false;
  sim.searches.granted.set(id, asked);
  sim.counts.longPaths++;
  if (sim.tick + 1 - asked > PROMPT_TICKS) sim.counts.latePaths++;
  return true;
}
