import { isStill, RouteEnd, Search, Travel } from '../../shared/creatures/codes.ts';
import type { Creature } from '../../shared/creatures/record.ts';
import { SEARCH_TIERS, tierNodes } from '../../shared/paths/budget.ts';
import { HELD_CORNERS, holdCorners } from '../../shared/paths/corners.ts';
import type { Sim } from '../sim.ts';
import { rouse, stateOf } from './states.ts';

/** A search that waits longer than this many ticks counts as late in `stats`. */
const PROMPT_TICKS = 5;

export interface StoredRoute {
  corners: Int32Array;
  end: number;
}

export interface Request {
  sinceTick: number;
  tier: number;
}

/** The queue for long path searches, and the corners of the routes that are too long for a record. */
export class Routes {
  readonly stored = new Map<number, StoredRoute>();
  /** By id. Requests arrive in order of tick and then id, and a map keeps that order. */
  readonly queue = new Map<number, Request>();
  /** When each creature that has been granted a search first asked, in case it has to ask again. */
  private granted = new Map<number, number>();
  private readonly firstAsked = new Map<number, number>();

  forget(id: number): void {
    this.stored.delete(id);
    this.queue.delete(id);
    this.firstAsked.delete(id);
  }

  store(creature: Creature, corners: Float64Array, end: number): void {
    if (creature.routeEnd === RouteEnd.stored) this.stored.set(creature.id, { corners: Int32Array.from(corners), end });
  }

  refill(creature: Creature): void {
    const route = this.stored.get(creature.id);
    if (!route || creature.routeEnd !== RouteEnd.stored || creature.corner0 !== 0) return;
    holdCorners(creature, route.corners, 0, route.corners.length);
    route.corners = route.corners.subarray(HELD_CORNERS);
    if (route.corners.length > 0) return;
    creature.routeEnd = route.end;
    this.stored.delete(creature.id);
  }

  request(creature: Creature, tick: number): void {
    const { id } = creature;
    if (creature.search !== Search.queued) return;
    this.queue.delete(id);
    this.queue.set(id, { sinceTick: tick, tier: creature.searchTier });
    this.firstAsked.set(id, this.granted.get(id) ?? tick);
  }

  /**
   * Shares out the next tick's nodes, oldest request first. Each size of search has a part of the budget to itself,
   * so that a crowd which wants the impossible does not hold up everyone's small ones; what is left over goes to all.
   */
  grant(sim: Sim): void {
    if (this.granted.size > 0) this.granted = new Map();
    if (this.queue.size === 0) return;
    const budget = sim.state.shape.limits.pathNodesPerTick;
    const shares = SEARCH_TIERS.map(() => budget / SEARCH_TIERS.length);
    let left = budget;
    // Under a small budget a search can be larger than its part, so on every other tick the oldest goes regardless.
    let oldestGoes = sim.tick % 2 === 0;
    for (const ownShare of [true, false]) {
      for (const [id, { tier }] of this.queue) {
        const nodes = tierNodes(tier, budget);
        const fits = nodes <= left && (oldestGoes || !ownShare || nodes <= shares[tier]);
        if (!fits || !this.allow(sim, id)) continue;
        oldestGoes = false;
        shares[tier] -= nodes;
        left -= nodes;
      }
    }
  }

  /** Takes a request off the queue. Returns false if the creature no longer wants it. */
  private allow(sim: Sim, id: number): boolean {
    const creature = sim.state.creatures.byId(id)!;
    const asked = this.firstAsked.get(id) ?? sim.tick;
    this.queue.delete(id);
    this.firstAsked.delete(id);
    if (creature.search !== Search.queued) return false;
    // One that will not search on the next tick must ask again, or it would spend its nodes outside that tick's budget.
    const willSearch =
      !isStill(stateOf(sim, creature)) && creature.stunnedUntilTick <= sim.tick && creature.casting === 0;
    creature.search = willSearch ? Search.granted : Search.none;
    if (creature.travel === Travel.planning) creature.legTick = 0;
    if (!isStill(stateOf(sim, creature))) rouse(sim, creature);
    if (!willSearch) return false;
    this.granted.set(id, asked);
    sim.counts.longPaths++;
    if (sim.tick + 1 - asked > PROMPT_TICKS) sim.counts.latePaths++;
    return true;
  }
}
