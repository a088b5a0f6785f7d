import { LIMITS } from '../base/limits.ts';

/** The nodes of the search that a creature may run without asking. */
export const SHORT_SEARCH_NODES = 128;

/** The sizes of long search. One that runs out queues again for the next; the last settles for part of the way. */
export const SEARCH_TIERS = [LIMITS.pathNodes / 64, LIMITS.pathNodes / 8, LIMITS.pathNodes, LIMITS.pathNodes];
export const LAST_TIER = SEARCH_TIERS.length - 1;

/** No search is given more than a whole tick's budget. */
export function tierNodes(tier: number, nodesPerTick: number): number {
  return Math.min(SEARCH_TIERS[tier], nodesPerTick);
}

export function nextTier(tier: number, nodesPerTick: number): number {
  return SEARCH_TIERS[tier] >= nodesPerTick ? LAST_TIER : tier + 1;
}
