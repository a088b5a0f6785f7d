import { LIMITS } from '../../shared/base/limits.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import { RouteEnd, Travel } from '../../shared/tables/creatures/codes.ts';
import { HELD_CORNERS, holdCorners, packCorner } from '../../shared/tables/creatures/corners.ts';
import type { ThinkContext } from '../context/think-context.ts';

/** How many nodes ahead a short cut is looked for. It bounds the cost of smoothing a long path. */
const LOOK_AHEAD = 32;

const path = new Int32Array(LIMITS.pathNodes + 1);
const corners = new Int32Array(LIMITS.pathNodes + 1);

/** Turns the path that `ctx.search` has found into as few straight legs as it can, and makes them the route. */
export function takePath(ctx: ThinkContext): void {
  const { me, search } = ctx;
  const { x, z } = search.nodes;
  const count = pullTight(ctx, listPath(ctx));
  me.wayX = x[corners[0]] + 0.5;
  me.wayZ = z[corners[0]] + 0.5;
  for (let i = count - 1; i > 0; i--) {
    corners[i] = packCorner(x[corners[i]] - x[corners[i - 1]], z[corners[i]] - z[corners[i - 1]]);
  }
  holdCorners(me, corners, 1, count);
  me.routeEnd = search.endsOnGoal ? RouteEnd.goal : RouteEnd.stop;
  me.travel = Travel.walking;
  me.dueTick = 0;
  if (count <= 1 + HELD_CORNERS) return;
  const intent = ctx.request(IntentKind.storeRoute, me.routeEnd);
  for (let i = 1 + HELD_CORNERS; i < count; i++) intent.push(corners[i]);
  me.routeEnd = RouteEnd.stored;
}

/** Puts the nodes in `path`, goal first. Returns the index of the start. */
function listPath({ search }: ThinkContext): number {
  let count = 0;
  for (let node = search.end; node >= 0; node = search.nodes.parent[node]) path[count++] = node;
  return count - 1;
}

/** Puts in `corners` the nodes that it must turn at. Returns how many. */
function pullTight(ctx: ThinkContext, start: number): number {
  const { line, here, terrain, template } = ctx;
  const { x, y, z } = ctx.search.nodes;
  line.fromX = here.x;
  line.fromZ = here.z;
  let count = 0;
  let anchor = start;
  // The next node can always be walked to, and so can the end of any straight run of them.
  let reached = Math.max(0, start - 1);
  while (reached > 0) {
    const turn = endOfRun(ctx, reached);
    line.toX = x[path[turn]] + 0.5;
    line.toZ = z[path[turn]] + 0.5;
    line.y = y[path[anchor]];
    if (anchor - turn > LOOK_AHEAD || !line.walk(terrain, template.body) || line.y !== y[path[turn]]) {
      anchor = reached;
      corners[count++] = path[anchor];
      line.fromX = x[path[anchor]] + 0.5;
      line.fromZ = z[path[anchor]] + 0.5;
    }
    reached = turn;
  }
  corners[count++] = path[0];
  return count;
}

function endOfRun({ search }: ThinkContext, from: number): number {
  const { x, z } = search.nodes;
  const dx = x[path[from - 1]] - x[path[from]];
  const dz = z[path[from - 1]] - z[path[from]];
  let at = from - 1;
  while (at > 0 && x[path[at - 1]] - x[path[at]] === dx && z[path[at - 1]] - z[path[at]] === dz) at--;
  return at;
}
