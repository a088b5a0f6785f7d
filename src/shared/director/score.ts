import type { MeasuredSpot } from './spot.ts';
import type { ScoreTerms } from './types.ts';

/** What to assume in place of measuring. Each assumption favours the spot, so the result is a ceiling. */
export interface Assumptions {
  /** Do not call `canSee`. */
  readonly sight: boolean;
  /** Do not count occupants. */
  readonly occupants: boolean;
}

const NOTHING_ASSUMED: Assumptions = { sight: false, occupants: false };

/** With nobody to measure from, all spots are alike. */
function distanceTerm(weight: number, blocks: number, slack: number): number {
  return blocks === Infinity ? 0 : weight * (weight > 0 ? blocks + slack : blocks - slack) + 0;
}

/**
 * A spot's score in the director's mode. With `slack`, it bounds any spot that near to this one. The terms are
 * handed out only on request, because building them for every site costs as much as finding its nearest enemy.
 */
export function scoreOf(spot: MeasuredSpot, assume = NOTHING_ASSUMED, slack = 0, terms?: Partial<ScoreTerms>): number {
  const { context, entry } = spot;
  const { host, rules, bonuses } = context.setup;
  const { mode, weights } = rules;
  let priority = 0;
  let enemyDistance = 0;
  let friendDistance = 0;
  let seen = 0;
  let recentlyUsed = 0;
  let occupants = 0;
  if (mode === 'safest') {
    // Adding 0 turns -0 into 0.
    priority = weights.priority * entry.priority + 0;
    if (host.enemies && weights.enemyDistance !== 0) {
      enemyDistance = distanceTerm(weights.enemyDistance, spot.enemyDistance, slack);
    }
    if (host.enemies && host.canSee && weights.seen !== 0) {
      if (assume.sight ? weights.seen > 0 : spot.seen) seen = weights.seen;
    }
    if (context.isRecent(entry.usedTick, rules.cooldownTicks)) recentlyUsed = weights.recentlyUsed;
    if (assume.occupants) occupants = weights.occupants > 0 ? Infinity : 0;
    else if (weights.occupants !== 0) {
      occupants = weights.occupants * context.countOccupants(spot.at, rules.occupantRadius) + 0;
    }
  } else if (mode === 'furthest' && host.enemies) enemyDistance = distanceTerm(1, spot.enemyDistance, slack);
  else if (mode === 'nearestFriend' && host.friends) friendDistance = distanceTerm(-1, spot.friendDistance, slack);
  const bonus = bonuses.length > 0 && (mode === 'safest' || mode === 'random') ? spot.bonus : 0;

  if (terms) Object.assign(terms, { priority, enemyDistance, friendDistance, seen, recentlyUsed, occupants, bonus });
  // One order of addition for ceilings and scores, so that rounding never puts a ceiling below its score.
  return priority + enemyDistance + friendDistance + seen + recentlyUsed + occupants + bonus;
}

/** A spot's score, with the terms that make it up. */
export function itemize(spot: MeasuredSpot): { terms: ScoreTerms; score: number } {
  const terms = {} as ScoreTerms;
  return { terms, score: scoreOf(spot, NOTHING_ASSUMED, 0, terms) };
}
