import TinyQueue from 'tinyqueue';
import type { Candidate } from './candidate.ts';
import { type Assumptions, scoreOf } from './score.ts';
import type { MeasuredSpot } from './spot.ts';

/** A site still in the running. */
interface Contender {
  readonly candidate: Candidate;
  /** Its place in the order that breaks ties. */
  readonly rank: number;
  /** `rough` knows distances, `unseen` knows all but lines of sight, and `exact` is the score itself. */
  stage: 'rough' | 'unseen' | 'exact';
  /** The most it can score. */
  ceiling: number;
}

const ROUGH: Assumptions = { sight: true, occupants: true };
const UNSEEN: Assumptions = { sight: true, occupants: false };
/** Far more than rounding can add to a distance. */
const MARGIN = 0.001;

/** Whether an area's first open spot may yet be refused, which would hand its place to a later sample. */
function mayMove({ entry, context }: Candidate): boolean {
  return entry.area !== undefined && context.setup.sightVetoes.length > 0;
}

function roughCeiling(candidate: Candidate, first: MeasuredSpot): number {
  const { host, rules, bonuses, bonusNeedsSight } = candidate.context.setup;
  const scoresBonuses = rules.mode === 'safest' && bonuses.length > 0;
  if (scoresBonuses && bonusNeedsSight) return Infinity;
  if (!mayMove(candidate)) return scoreOf(first, ROUGH);
  // Nothing bounds where `settle` puts a later sample, or what bonus it gets.
  if (scoresBonuses || host.settle) return Infinity;
  return scoreOf(first, ROUGH, candidate.entry.diameter + MARGIN);
}

function unseenCeiling(candidate: Candidate, first: MeasuredSpot): number {
  const { rules, bonusNeedsSight } = candidate.context.setup;
  if (rules.mode === 'safest' && bonusNeedsSight) return Infinity;
  if (!mayMove(candidate)) return scoreOf(first, UNSEEN);
  return Math.max(...candidate.allOpen().map((spot) => scoreOf(spot, UNSEEN)));
}

/** Takes the next cheapest step towards a contender's score. False if the site turns out to be vetoed. */
function refine(contender: Contender): boolean {
  const { candidate } = contender;
  let spot = candidate.firstOpen();
  if (spot && contender.stage === 'unseen') {
    if (spot.passes(candidate.context.setup.sightVetoes)) {
      contender.stage = 'exact';
      contender.ceiling = scoreOf(spot);
      return true;
    }
    spot = candidate.firstOpen();
  }
  if (!spot) return false;
  contender.stage = 'unseen';
  contender.ceiling = unseenCeiling(candidate, spot);
  return true;
}

function byPromise(a: Contender, b: Contender): number {
  return a.ceiling === b.ceiling ? a.rank - b.rank : a.ceiling > b.ceiling ? -1 : 1;
}

/**
 * The spot with the best score. Only the site with the highest ceiling is ever looked at more closely, so no line
 * of sight is traced to a site that would lose whatever the outcome.
 */
export function bestFirst(candidates: readonly Candidate[]): MeasuredSpot | undefined {
  const contenders: Contender[] = [];
  for (let rank = 0; rank < candidates.length; rank++) {
    const candidate = candidates[rank];
    const first = candidate.firstOpen();
    if (first) contenders.push({ candidate, rank, stage: 'rough', ceiling: roughCeiling(candidate, first) });
  }
  const queue = new TinyQueue(contenders, byPromise);
  for (let leader = queue.pop(); leader; leader = queue.pop()) {
    if (leader.stage === 'exact') return leader.candidate.firstOpen();
    if (refine(leader)) queue.push(leader);
  }
  return undefined;
}
