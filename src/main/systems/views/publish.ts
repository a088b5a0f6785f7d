/** The last phase of a tick: one round of jobs over the creatures that have changed, and one over the players. */
import { setImmediate } from 'node:timers/promises';
import { isFeedEvent } from '../../../shared/views/feed/encode.ts';
import { JobKind, jobSize, MAX_JOB_PAGES } from '../../../shared/jobs/jobs.ts';
import { Change } from '../../../shared/tables/creatures/codes.ts';
import { healthAt, healthOf, isRegaining } from '../../../shared/tables/creatures/health.ts';
import { PAGE_SLOTS } from '../../../shared/tables/creatures/pages.ts';
import type { WorldEvent } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import type { Pool } from '../../threads/pool.ts';
import { templateOf } from '../creatures/states.ts';
import { noteActivities } from './activities.ts';
import { collectMessages, postMainChanges, prepareFeeds } from './feeds.ts';
import { collectViews, indexViewers, stopViews } from './views.ts';

/** Also how many players' messages share a buffer, which a slow socket keeps from being freed. */
const MAX_JOB_PLAYERS = 64;

/**
 * Call once the clock has moved on, so that what is published is what reads will give. `meanwhile` runs beside the last
 * round of jobs, and must change nothing that they read.
 */
export async function publishViews(
  sim: Sim,
  pool: Pool,
  events: readonly WorldEvent[],
  meanwhile: (sim: Sim) => void,
): Promise<void> {
  const { state, viewState, roster, regions } = sim;
  const { jobs, creatures } = state;
  if (viewState.hasReadFeed && !viewState.hasReadView) stopViews(sim);
  const hasViews = viewState.latest !== null || viewState.hasReadView;
  const hasFeeds = prepareFeeds(sim);
  const feedEvents = events.filter(({ type }) => isFeedEvent(type));
  markRegaining(sim);
  const changedRows = hasViews ? indexViewers(sim) : [];

  // Feeds go first in each round, so that their jobs are numbered from 0.
  const pagesPerJob = jobSize(regions.pageCount, pool.threads, MAX_JOB_PAGES);
  jobs.clear();
  if (hasFeeds) jobs.post(JobKind.changes, regions.pageCount, pagesPerJob);
  const changeJobs = jobs.count;
  if (hasFeeds) state.views!.feeds.changes.clear(changeJobs + 1);
  if (hasViews) jobs.post(JobKind.shown, regions.pageCount, pagesPerJob);
  // The main thread encodes the events while the workers encode the creatures.
  const eventEntries = await runBeside(sim, pool, () =>
    hasFeeds ? postMainChanges(sim, feedEvents, changeJobs) : null,
  );

  const playersPerJob = jobSize(roster.rowCount, pool.threads, MAX_JOB_PLAYERS);
  jobs.clear();
  if (hasFeeds) jobs.post(JobKind.feeds, roster.rowCount, playersPerJob);
  if (hasFeeds) state.views!.feeds.messages.clear(jobs.count);
  if (hasViews) jobs.post(JobKind.views, roster.rowCount, playersPerJob);
  await runBeside(sim, pool, meanwhile);

  if (hasFeeds) collectMessages(sim);
  if (hasViews) noteActivities(sim, events);
  if (hasViews) collectViews(sim, changedRows);
  creatures.changeWords.fill(0, 0, (regions.pageCount * PAGE_SLOTS) / 4);
  viewState.departures.clear();
  viewState.tick = sim.tick - 1;
  viewState.feedContent = sim.content;
  viewState.events = feedEvents;
  viewState.eventEntries = eventEntries;
}

/** Runs the jobs on the board, and `work` on this thread once they have been handed out. */
async function runBeside<Result>(sim: Sim, pool: Pool, work: (sim: Sim) => Result): Promise<Result> {
  const { jobs, creatures } = sim.state;
  const mainWork = (pool.threads > 0 ? setImmediate() : Promise.resolve()).then(() => work(sim));
  const round = jobs.count > 0 ? pool.run(creatures.slotById.size, 'publish', { mainWork }) : null;
  const [result] = await Promise.all([mainWork, round]);
  return result;
}

function markRegaining(sim: Sim): void {
  const { creatures } = sim.state;
  const { regaining } = sim.viewState;
  for (const id of regaining) {
    const creature = creatures.byId(id);
    if (creature && healthOf(sim, creature) !== healthAt(sim, creature, sim.tick - 1, templateOf(sim, creature)))
      creatures.markDirty(creature.slot, Change.status);
    if (!creature || !isRegaining(sim, creature)) regaining.delete(id);
  }
}
