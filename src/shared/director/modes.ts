import { bestFirst } from './best-first.ts';
import type { Candidate } from './candidate.ts';
import type { CompiledRules } from './rules.ts';
import type { MeasuredSpot } from './spot.ts';

/** Picks a spot from candidates that come in the order that breaks ties. Undefined if all are vetoed. */
type Mode = (candidates: readonly Candidate[]) => MeasuredSpot | undefined;

/** The bonus that doubles a site's chance. It is one step of priority, so that one bonus suits both modes. */
const DOUBLING_BONUS = 100;

function first(candidates: readonly Candidate[]): MeasuredSpot | undefined {
  for (const candidate of candidates) {
    const spot = candidate.resolve();
    if (spot) return spot;
  }
  return undefined;
}

/** Takes the site that has waited longest. A single cursor would starve sites when teams take turns. */
function roundRobin(candidates: readonly Candidate[]): MeasuredSpot | undefined {
  return first(candidates.toSorted((a, b) => a.entry.turn - b.entry.turn));
}

/** A site's share of the draw. No bonus brings it to 0, since only a veto may rule a site out. */
function chanceOf(candidate: Candidate): number {
  const { bonuses, bonusNeedsSight } = candidate.context.setup;
  if (bonuses.length === 0) return 1;
  // An area's bonus depends on which sample survives. A point's can be had before any line of sight.
  const spot = candidate.entry.area || bonusNeedsSight ? candidate.resolve() : candidate.firstOpen();
  if (!spot) return 0;
  const tilt = spot.bonus / DOUBLING_BONUS;
  return tilt >= 0 ? 1 + tilt : 1 / (1 - tilt);
}

/** Draws until a site is allowed, which gives the same odds as judging them all first. */
function random(candidates: readonly Candidate[]): MeasuredSpot | undefined {
  const pool = [...candidates];
  const chances = pool.map(chanceOf);
  while (pool.length > 0) {
    let left = pool[0].context.dice.roll() * chances.reduce((sum, chance) => sum + chance);
    let index = 0;
    while (index < pool.length - 1 && left >= chances[index]) left -= chances[index++];
    const spot = pool[index].resolve();
    if (spot) return spot;
    pool.splice(index, 1);
    chances.splice(index, 1);
  }
  return undefined;
}

/** How each mode picks. The three that take the best score differ only in its terms. */
export const modes: Record<CompiledRules['mode'], Mode> = {
  random,
  safest: bestFirst,
  furthest: bestFirst,
  nearestFriend: bestFirst,
  roundRobin,
  first,
};
