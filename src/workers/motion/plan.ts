/** Finding a way: the straight line first, then a short search, then a long one that has to wait its turn. */
import { IntentKind } from '../../shared/jobs/intents.ts';
import { isLastTier, SHORT_SEARCH_NODES, tierNodes } from '../../shared/navigation/budget.ts';
import { NO_FLOOR, Outcome } from '../../shared/navigation/navigation.ts';
import { Search, Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine, takeRoute } from './follow.ts';
import { abandonTravel } from './legs.ts';

export const Plan = { found: 0, waiting: 1, noWay: 2 } as const;
export const WalkResult = { underWay: 0, arrived: 1, noWay: 2 } as const;

/** Looks for a route to `ctx.route.goal`. While it waits, the creature keeps any route that it had. */
export function plan(ctx: ThinkContext): number {
  const { me, line, template } = ctx;
  const { goal } = ctx.route;
  lineFromHere(ctx);
  line.toX = goal.x;
  line.toZ = goal.z;
  if (goal.floor !== NO_FLOOR && ctx.navigation.trace(line, template.body) && line.y === goal.floor) {
    me.search = Search.none;
    takeLine(ctx);
    return Plan.found;
  }
  if (me.search === Search.queued) return Plan.waiting;
  return me.search === Search.granted ? searchLong(ctx) : searchShort(ctx);
}

function searchShort(ctx: ThinkContext): number {
  ctx.work.paths++;
  const outcome = runSearch(ctx, SHORT_SEARCH_NODES);
  if (outcome === Outcome.found) {
    ctx.me.searchTier = 0;
    takeRoute(ctx);
    return Plan.found;
  }
  return outcome === Outcome.noWay || isCutOff(ctx, SHORT_SEARCH_NODES) ? Plan.noWay : queue(ctx);
}

function searchLong(ctx: ThinkContext): number {
  const { me, work, route } = ctx;
  const budget = ctx.state.shape.limits.pathNodesPerTick;
  const nodes = tierNodes(me.searchTier, budget);
  const nodesBefore = work.pathNodes;
  me.search = Search.none;
  const outcome = isCutOff(ctx, nodes >> 3) ? Outcome.noWay : runSearch(ctx, nodes - route.expanded);
  work.longPathNodes += work.pathNodes - nodesBefore;
  if (outcome === Outcome.found) {
    // The next search for this goal starts at the size that this one needed.
    if (me.searchTier > 0 && route.expanded * 2 < tierNodes(me.searchTier - 1, budget)) me.searchTier--;
    takeRoute(ctx);
    return Plan.found;
  }
  if (outcome === Outcome.noWay || isLastTier(me.searchTier, budget)) return Plan.noWay;
  me.searchTier++;
  return queue(ctx);
}

function runSearch({ navigation, route, here, template, work }: ThinkContext, nodes: number): number {
  const outcome = navigation.findRoute(route, here, template.body, nodes);
  work.pathNodes += route.expanded;
  return outcome;
}

function isCutOff({ navigation, route, here, template, work }: ThinkContext, nodes: number): boolean {
  const answer = navigation.isCutOff(route, here, template.body, nodes);
  work.pathNodes += route.expanded;
  return answer;
}

function queue(ctx: ThinkContext): number {
  ctx.me.search = Search.queued;
  ctx.request(IntentKind.longSearch);
  return Plan.waiting;
}

/** Starts a journey to `to`; `walkToGoal` carries it on. */
export function setOut(ctx: ThinkContext, to: { x: number; y: number; z: number }): void {
  const { me } = ctx;
  abandonTravel(ctx);
  me.goalX = to.x;
  me.goalY = to.y;
  me.goalZ = to.z;
  me.travel = Travel.planning;
  me.searchTier = 0;
}

/** Takes the creature on towards its goal, a fixed place. */
export function walkToGoal(ctx: ThinkContext, running: boolean): number {
  const { me, template } = ctx;
  if (me.travel === Travel.planning) {
    aimAtPlace(ctx);
    const canMove = (running ? template.runStep : template.walkStep) > 0 || isAtGoal(ctx);
    const outcome = canMove && ctx.route.goal.floor !== NO_FLOOR ? plan(ctx) : Plan.noWay;
    if (outcome === Plan.noWay) {
      abandonTravel(ctx);
      return WalkResult.noWay;
    }
    if (outcome === Plan.waiting) {
      // Commit wakes it when its turn comes.
      me.dueTick = Infinity;
      return WalkResult.underWay;
    }
  }
  return ctx.tick < me.dueTick || advance(ctx, running) ? WalkResult.underWay : WalkResult.arrived;
}

function isAtGoal({ me, here }: ThinkContext): boolean {
  return me.goalX === here.x && me.goalZ === here.z;
}

function aimAtPlace({ me, route, navigation, template }: ThinkContext): void {
  const { goal } = route;
  goal.x = me.goalX;
  goal.z = me.goalZ;
  goal.y = me.goalY;
  goal.floor = navigation.stand(goal, template.body) ? goal.y : NO_FLOOR;
  goal.reach = 0;
  route.fence.radius = Infinity;
}
