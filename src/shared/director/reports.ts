import { Candidate } from './candidate.ts';
import type { RequestContext } from './scene.ts';
import { itemize } from './score.ts';
import { barrierOf, type SiteEntry } from './site-list.ts';
import type { Condition, Failure, SiteReport } from './types.ts';

/** The names of all that refused a vetoed site. Of the conditions not yet asked, only `alsoAsk` are. */
function refusalsOf({ context, spots, unsettled }: Candidate, alsoAsk: readonly Condition[]): string[] {
  const refuses = (condition: Condition): boolean =>
    spots.some((spot) => spot.refusedBy === condition) ||
    (alsoAsk.includes(condition) && spots.some((spot) => !condition.allows?.(spot, context.request)));
  const names = [...context.setup.cheapVetoes, ...context.setup.sightVetoes].filter(refuses).map(({ name }) => name);
  return [...new Set(unsettled ? ['settle', ...names] : names)];
}

/** Why a request failed. It traces no line of sight that the search itself did not need. */
export function failureOf(
  context: RequestContext,
  entries: readonly SiteEntry[],
  candidates: readonly Candidate[],
): Failure {
  let next = 0;
  const vetoes = entries.flatMap((entry) => {
    const barrier = barrierOf(entry, context.request);
    const names = barrier ? [barrier] : refusalsOf(candidates[next++], context.setup.cheapVetoes);
    return names.map((condition) => ({ site: entry.site.id, condition }));
  });
  return { reason: candidates.length > 0 ? 'vetoed' : 'noSites', vetoes };
}

/** Everything about one site, whatever it costs. A vetoed area is scored at its first sample. */
export function reportOf(context: RequestContext, entry: SiteEntry): SiteReport {
  const site = entry.site.id;
  const barrier = barrierOf(entry, context.request);
  if (barrier) return { site, vetoes: [barrier] };
  const candidate = new Candidate(context, entry);
  const allowed = candidate.resolve();
  const vetoes = allowed ? [] : refusalsOf(candidate, [...context.setup.cheapVetoes, ...context.setup.sightVetoes]);
  const spot = allowed ?? candidate.spots.at(0);
  if (!spot) return { site, vetoes };
  return { site, vetoes, at: [...spot.at], ...itemize(spot) };
}
