/** What a rule's radii mean, which depends on its dialect. */
import { CHUNK_SIZE } from '../navigation/chunks.ts';
import type { MarkerRule, SuppressionRule } from './rules.ts';

type Exclusion = Pick<MarkerRule, 'exclusionRadius' | 'excludedBy'>;

export function radiusAgainstMarkers(rule: Exclusion | undefined): number {
  return rule?.excludedBy === 'markers' ? rule.exclusionRadius : 0;
}

export function radiusAgainstPlayers(rule: Exclusion): number {
  return rule.excludedBy === 'players' ? rule.exclusionRadius : 0;
}

/** One that every player near enough to wake it would also hold back spawns unseen, or it never would. */
export function needsPlayer(rule: Exclusion & Pick<MarkerRule, 'deactivationDistance'>): boolean {
  const radius = radiusAgainstPlayers(rule);
  return radius === 0 || radius < rule.deactivationDistance;
}

/** How far from a suppressor, along x or z, a spot that it covers can be. */
export function reachOf(rule: SuppressionRule): number {
  return rule.radius + (rule.covers === 'chunks' ? CHUNK_SIZE : 0);
}
