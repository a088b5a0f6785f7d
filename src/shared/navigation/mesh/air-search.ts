/** A flier's last resort: A* through the air, a block at a time. It finds windows and shafts that no floor leads to. */
import TinyQueue from 'tinyqueue';
import { distanceSquared, Point } from '../../base/geometry.ts';
import { type Body, Outcome, type Route } from '../types.ts';
import { findRoom, isOpenAir } from './air.ts';
import type { Layer } from './layer.ts';

/** One place costs about as much as this many nodes of another search. */
const NODES_PER_PLACE = 8;
/** Hurries the search, at the price of a longer way. */
const GREED = 2;
const STEPS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].map((z) => [x, 0, z]))
  .filter(([x, , z]) => x || z)
  .concat([
    [0, 1, 0],
    [0, -1, 0],
  ]);

interface Place {
  at: Point;
  parent: Place | null;
  cost: number;
  estimate: number;
}

/** `isEnd` says whether the goal can be struck from a place. */
export function searchAir(
  layer: Layer,
  route: Route,
  from: Point,
  body: Body,
  maxNodes: number,
  isEnd: (at: Point) => boolean,
): number {
  const { triangles } = layer;
  const { goal, fence } = route;
  const target = Object.assign(new Point(), { x: goal.x, y: goal.floor, z: goal.z });
  const open = new TinyQueue<Place>(
    [{ at: from, parent: null, cost: 0, estimate: 0 }],
    (a, b) => a.estimate - b.estimate,
  );
  const seen = new Set<number>();
  for (let place = open.pop(); place; place = open.pop()) {
    const { at, parent, cost } = place;
    // A search never gets 4,096 blocks from its start, so these are distinct.
    const key = (Math.round(at.y - from.y) * 8192 + Math.round(at.x - from.x)) * 8192 + Math.round(at.z - from.z);
    if (seen.has(key)) continue;
    if (route.expanded >= maxNodes) return Outcome.outOfNodes;
    route.expanded++;
    if (parent && !isOpenAir(triangles, parent.at, at, body)) continue;
    seen.add(key);
    route.expanded += NODES_PER_PLACE;
    route.endsOnGoal = findRoom(triangles, target, body) && isOpenAir(triangles, at, target, body);
    if (parent && findRoom(triangles, at, body) && (route.endsOnGoal || isEnd(at)))
      return smooth(layer, route, place, body);
    if (parent && !findRoom(triangles, at, body)) continue;
    for (const [dx, dy, dz] of STEPS) {
      const next = Object.assign(new Point(), { x: at.x + dx, y: Math.fround(at.y + dy), z: at.z + dz });
      const [offX, offZ] = [next.x - fence.x, next.z - fence.z];
      if (offX * offX + offZ * offZ > fence.radius * fence.radius) continue;
      const nextCost = cost + Math.sqrt(distanceSquared(at, next));
      open.push({
        at: next,
        parent: place,
        cost: nextCost,
        estimate: nextCost + GREED * Math.sqrt(distanceSquared(next, goal)),
      });
    }
  }
  return Outcome.noWay;
}

function smooth({ triangles }: Layer, route: Route, last: Place, body: Body): number {
  const path: Point[] = [];
  for (let place: Place | null = last; place; place = place.parent) path.push(place.at);
  path.reverse();
  route.length = 0;
  route.hasHeights = true;
  for (let i = 1, anchor = path[0]; i < path.length; i++) {
    if (i + 1 < path.length && isOpenAir(triangles, anchor, path[i + 1], body)) continue;
    anchor = path[i];
    route.x[route.length] = anchor.x;
    route.y[route.length] = anchor.y;
    route.z[route.length++] = anchor.z;
  }
  return Outcome.found;
}
