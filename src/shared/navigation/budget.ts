import { LIMITS } from '../base/limits.ts';

/** The nodes of the search that a creature may run without asking. */
export const SHORT_SEARCH_NODES = 128;

/** The sizes of long search. One that runs out queues again for the next. */
export const SEARCH_TIERS = [LIMITS.pathNodes / 64, LIMITS.pathNodes / 16, LIMITS.pathNodes / 4, LIMITS.pathNodes];

/** No search is larger than a whole tick's budget. */
export function tierNodes(tier: number, nodesPerTick: number): number {
  return Math.min(SEARCH_TIERS[tier], nodesPerTick);
}

export function isLastTier(tier: number, nodesPerTick: number): boolean {
  return tier === SEARCH_TIERS.length - 1 || SEARCH_TIERS[tier] >= nodesPerTick;
}
