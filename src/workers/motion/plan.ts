/** Finding a way: the straight line first, then a short search, then a long one that has to wait its turn. */
import { IntentKind } from '../../shared/jobs/intents.ts';
import { LAST_TIER, nextTier, SHORT_SEARCH_NODES, tierNodes } from '../../shared/navigation/budget.ts';
import { NO_FLOOR, Outcome } from '../../shared/navigation/navigation.ts';
import { ScriptWalk, Search, Travel } from '../../shared/tables/creatures/codes.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { advance, lineFromHere, takeLine, takeRoute } from './follow.ts';
import { abandonTravel } from './legs.ts';

/** A walk to a place strays no further than this beyond its start, so a goal out of reach is not sought world-wide. */
const MAX_DETOUR = 512;

export const Plan = { found: 0, waiting: 1, noWay: 2 } as const;
export const WalkResult = { underWay: 0, arrived: 1, noWay: 2 } as const;

/** Looks for a route to `ctx.route.goal`. While it waits, the creature keeps any route that it had. */
export function plan(ctx: ThinkContext): number {
  const { me, line, template } = ctx;
  const { goal } = ctx.route;
  lineFromHere(ctx);
  line.toX = goal.x;
  line.toZ = goal.z;
  line.aimY = goal.floor;
  if (goal.floor !== NO_FLOOR && ctx.navigation.trace(line, template.body) && line.y === goal.floor) {
    me.search = Search.none;
    if (me.searchTier === LAST_TIER) me.searchTier--;
    takeLine(ctx);
    return Plan.found;
  }
  if (me.search === Search.queued) return Plan.waiting;
  return me.search === Search.granted ? searchLong(ctx) : searchShort(ctx);
}

function searchShort(ctx: ThinkContext): number {
  ctx.work.paths++;
  ctx.route.isLastTry = false;
  const outcome = runSearch(ctx, SHORT_SEARCH_NODES);
  if (outcome === Outcome.found) {
    ctx.me.searchTier = 0;
    takeRoute(ctx);
    return Plan.found;
  }
  return outcome === Outcome.noWay ? Plan.noWay : queue(ctx);
}

function searchLong(ctx: ThinkContext): number {
  const { me, work, route } = ctx;
  const budget = ctx.state.shape.limits.pathNodesPerTick;
  me.search = Search.none;
  route.isLastTry = me.searchTier === LAST_TIER;
  const outcome = runSearch(ctx, tierNodes(me.searchTier, budget));
  work.longPathNodes += route.expanded;
  if (outcome === Outcome.found) {
    // The next search for this goal starts at the size that this one needed.
    if (route.isPartial) me.searchTier = LAST_TIER;
    else if (route.isLastTry || (me.searchTier > 0 && route.expanded * 2 < tierNodes(me.searchTier - 1, budget))) {
      me.searchTier--;
    }
    takeRoute(ctx);
    return Plan.found;
  }
  if (outcome === Outcome.noWay || route.isLastTry) return Plan.noWay;
  me.searchTier = nextTier(me.searchTier, budget);
  return queue(ctx);
}

function runSearch({ navigation, route, here, template, work }: ThinkContext, nodes: number): number {
  const outcome = navigation.findRoute(route, here, template.body, nodes);
  work.pathNodes += route.expanded;
  return outcome;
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
  if (ctx.tick < me.dueTick || advance(ctx, running)) return WalkResult.underWay;
  // Only a route that went part of the way leaves it on the last tier.
  if (me.searchTier !== LAST_TIER) return WalkResult.arrived;
  me.travel = Travel.planning;
  me.dueTick = ctx.tick + 1;
  return WalkResult.underWay;
}

function isAtGoal({ me, here }: ThinkContext): boolean {
  return me.goalX === here.x && me.goalZ === here.z;
}

function aimAtPlace({ me, here, route, navigation, template }: ThinkContext): void {
  const { goal, fence } = route;
  goal.x = me.goalX;
  goal.z = me.goalZ;
  goal.y = me.goalY;
  goal.floor = navigation.stand(goal, template.body) ? goal.y : NO_FLOOR;
  // A script's point stands for the nearest floor only if it is near that: not high in the air, nor deep in the ground.
  const { height, dropHeight } = template.body;
  if (me.scriptWalk !== ScriptWalk.none && Math.abs(me.goalY - goal.y) > height + dropHeight) goal.floor = NO_FLOOR;
  goal.reach = 0;
  const dx = (fence.x = goal.x) - here.x;
  const dz = (fence.z = goal.z) - here.z;
  // Twice the leash holds any way that a chase can have taken.
  fence.radius = Math.max(Math.sqrt(dx * dx + dz * dz) + MAX_DETOUR, 2 * template.leash);
}
