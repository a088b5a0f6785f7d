/** Finding a way: the straight line first, then a short search, then a long one that has to wait its turn. */
import { Want } from '../../shared/jobs/intents.ts';
import { isLastTier, SHORT_SEARCH_NODES, tierNodes } from '../../shared/navigation/search/budget.ts';
import { Outcome } from '../../shared/navigation/search/search.ts';
import { NO_FLOOR } from '../../shared/navigation/terrain/layout.ts';
import { floorNear } from '../../shared/navigation/terrain/standing.ts';
import { Search, Travel } from '../../shared/tables/creatures/codes.ts';
import type { Job } from '../context/job.ts';
import { advance, lineFromHere, takeLine } from './follow.ts';
import { takePath } from './smooth.ts';

export const Plan = { found: 0, waiting: 1, noWay: 2 } as const;
export const Progress = { underWay: 0, arrived: 1, noWay: 2 } as const;

/** Looks for a route to `job.search.goal`. While it waits, the creature keeps any route that it had. */
export function plan(job: Job): number {
  const { me, line, template } = job;
  const { goal } = job.search;
  lineFromHere(job);
  line.toX = goal.x;
  line.toZ = goal.z;
  if (goal.floor !== NO_FLOOR && line.walk(job.terrain, template.body) && line.y === goal.floor) {
    me.search = Search.none;
    takeLine(job);
    return Plan.found;
  }
  if (me.search === Search.queued) return Plan.waiting;
  return me.search === Search.granted ? searchLong(job) : searchShort(job);
}

function searchShort(job: Job): number {
  job.work.paths++;
  const outcome = runSearch(job, SHORT_SEARCH_NODES);
  if (outcome === Outcome.found) {
    job.me.searchTier = 0;
    takePath(job);
    return Plan.found;
  }
  return outcome === Outcome.noWay || isCutOff(job, SHORT_SEARCH_NODES) ? Plan.noWay : queue(job);
}

function searchLong(job: Job): number {
  const { me, work, search } = job;
  const budget = job.state.shape.limits.pathNodesPerTick;
  const nodes = tierNodes(me.searchTier, budget);
  const nodesBefore = work.pathNodes;
  me.search = Search.none;
  const outcome = isCutOff(job, nodes >> 3) ? Outcome.noWay : runSearch(job, nodes - search.expanded);
  work.longPathNodes += work.pathNodes - nodesBefore;
  if (outcome === Outcome.found) {
    // The next search for this goal starts at the size that this one needed.
    if (me.searchTier > 0 && search.expanded * 2 < tierNodes(me.searchTier - 1, budget)) me.searchTier--;
    takePath(job);
    return Plan.found;
  }
  if (outcome === Outcome.noWay || isLastTier(me.searchTier, budget)) return Plan.noWay;
  me.searchTier++;
  return queue(job);
}

function runSearch({ search, here, template, work }: Job, nodes: number): number {
  const outcome = search.run(Math.floor(here.x) | 0, here.y | 0, Math.floor(here.z) | 0, template.body, nodes);
  work.pathNodes += search.expanded;
  return outcome;
}

function isCutOff({ search, here, template, work }: Job, nodes: number): boolean {
  const answer = search.isCutOff(Math.floor(here.x) | 0, here.y | 0, Math.floor(here.z) | 0, template.body, nodes);
  work.pathNodes += search.expanded;
  return answer;
}

function queue(job: Job): number {
  job.me.search = Search.queued;
  job.want(Want.longSearch);
  return Plan.waiting;
}

/** Starts a journey to `to`; `journey` carries it on. */
export function setOut({ me, creatures }: Job, to: { x: number; y: number; z: number }): void {
  creatures.abandonTravel(me);
  me.goalX = to.x;
  me.goalY = Math.round(to.y);
  me.goalZ = to.z;
  me.travel = Travel.planning;
  me.searchTier = 0;
}

/** Takes the creature on towards its goal, a fixed place. */
export function journey(job: Job, running: boolean): number {
  const { me, template } = job;
  if (me.travel === Travel.planning) {
    aimAtPlace(job);
    const canMove = (running ? template.runStep : template.walkStep) > 0 || isAtGoal(job);
    const outcome = canMove && job.search.goal.floor !== NO_FLOOR ? plan(job) : Plan.noWay;
    if (outcome === Plan.noWay) {
      job.creatures.abandonTravel(me);
      return Progress.noWay;
    }
    if (outcome === Plan.waiting) {
      // Commit wakes it when its turn comes.
      me.legTick = Infinity;
      return Progress.underWay;
    }
  }
  return job.tick < me.legTick || advance(job, running) ? Progress.underWay : Progress.arrived;
}

function isAtGoal({ me, here }: Job): boolean {
  return me.goalX === here.x && me.goalZ === here.z;
}

function aimAtPlace({ me, search, terrain, template }: Job): void {
  const { goal } = search;
  goal.x = me.goalX;
  goal.z = me.goalZ;
  goal.floor = floorNear(terrain, terrain.columnUnder(goal), me.goalY, template.body);
  goal.y = goal.floor;
  goal.reach = 0;
  search.fence.radius = Infinity;
}
