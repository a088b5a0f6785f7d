import { settleClaims } from '../systems/creatures/crowds.ts';
import { JobKind, jobSize, MAX_JOB_PAGES } from '../../shared/jobs/jobs.ts';
import { listDue } from '../../shared/tables/creatures/due.ts';
import { PAGE_SLOTS } from '../../shared/tables/creatures/pages.ts';
import type { WorldEvent } from '../state/events.ts';
import type { InputBatch } from '../state/input-queue.ts';
import type { Sim } from '../state/sim.ts';
import { clearDeliveredHits } from '../systems/creatures/pending-hits.ts';
import { publishViews } from '../systems/views/publish.ts';
import { startViewsUnlessFed } from '../systems/views/views.ts';
import type { Pool } from '../threads/pool.ts';
import { commit } from './commit/commit.ts';
import { Intents } from './commit/intents.ts';
import { intake } from './intake/intake.ts';

export interface TickResult {
  tick: number;
  events: WorldEvent[];
}

export type PhaseTimes = Record<'intake' | 'think' | 'commit' | 'publish', number>;

const SOURCES_PER_JOB = 512;
const CHUNKS_PER_JOB = 4096;

/** The first phase. Until `finishTick`, reads show the world as these inputs left it. */
export function beginTick(sim: Sim, inputs: InputBatch, phaseMs: PhaseTimes): void {
  const start = performance.now();
  startViewsUnlessFed(sim);
  intake(sim, inputs);
  phaseMs.intake = performance.now() - start;
}

/**
 * The other phases. It gives a promise only if it has to wait: among many small worlds, each `await` lets all the
 * others push this one out of the processor's caches.
 */
export function finishTick(sim: Sim, pool: Pool, phaseMs: PhaseTimes): TickResult | Promise<TickResult> {
  const start = performance.now();
  const thinking = think(sim, pool);
  if (thinking) return thinking.then(() => commitAndPublish(sim, pool, phaseMs, start));
  return commitAndPublish(sim, pool, phaseMs, start);
}

function commitAndPublish(
  sim: Sim,
  pool: Pool,
  phaseMs: PhaseTimes,
  thinkStart: number,
): TickResult | Promise<TickResult> {
  const thinkEnd = performance.now();
  sim.stoppedScripts.report(sim.log);
  commit(sim, takeResults(sim));
  if (!sim.state.views) settleClaims(sim);
  const result = { tick: sim.tick, events: sim.log.drain() };
  sim.clock.advance();
  const commitEnd = performance.now();
  phaseMs.think = thinkEnd - thinkStart;
  phaseMs.commit = commitEnd - thinkEnd;
  if (!sim.state.views) return result;
  // No player is told of claims, so they are settled while the workers are busy and not while they wait.
  return publishViews(sim, pool, result.events, settleClaims).then(() => {
    phaseMs.publish = performance.now() - commitEnd;
    return result;
  });
}

function think(sim: Sim, pool: Pool): Promise<void> | undefined {
  const { content, sources, regions, stoppedScripts } = sim;
  const { jobs, creatures } = sim.state;
  jobs.clear();
  // Spawn rules go first: their jobs vary most in length, and the even ones that follow take up the slack.
  if (content.worldByEnvironment.size > 0) jobs.post(JobKind.chunks, sim.terrain.rowCount, CHUNKS_PER_JOB);
  if (content.autoBeaconsByEnvironment.size > 0) jobs.post(JobKind.players, sim.roster.rowCount, CHUNKS_PER_JOB);
  jobs.post(JobKind.beacons, sources.rows.beacons.end, SOURCES_PER_JOB);
  jobs.post(JobKind.markers, sources.rows.markers.end, SOURCES_PER_JOB);
  jobs.post(JobKind.creatures, regions.pageCount, jobSize(regions.pageCount, pool.threads, MAX_JOB_PAGES));
  const rows = creatures.slotById.size + sources.placed + sim.terrain.chunks.size;
  announceThinkers(sim);
  stoppedScripts.beginTick();
  return pool.run(rows, 'think', { stopUserCode: (failure) => stoppedScripts.stop(sim.loaded.code, failure) });
}

/** Workers cannot call whatever watches the creatures, so it is told beforehand of those that jobs may change. */
function announceThinkers({ state, regions, tick }: Sim): void {
  const { creatures, pages, players } = state;
  const { watcher } = creatures.views;
  if (watcher === null) return;
  const due = new Int32Array(PAGE_SLOTS);
  for (let page = 0; page < regions.pageCount; page++) {
    const count = listDue(creatures, pages, players.turns.hasTurned, tick, page, due, 0);
    for (let i = 0; i < count; i++) watcher(due[i]);
  }
}

/** Moves every creature on by a tick. No host code runs between here and the end of commit. */
function takeResults(sim: Sim): Intents {
  const { counts, state } = sim;
  const { paths, pathNodes, longPathNodes } = state.jobs.table;
  counts.budgetUsed = 0;
  for (let job = state.jobs.count - 1; job >= 0; job--) {
    counts.paths += paths[job];
    counts.pathNodes += pathNodes[job];
    counts.budgetUsed += longPathNodes[job];
  }
  state.creatures.motion.advanceTo(sim.tick);
  clearDeliveredHits(sim);
  sim.roster.settleNewcomers(sim.content.pollTicks);
  return new Intents(state);
}
