/** A search that settles for the nearest place that it can reach within its budget. */
import TinyQueue from 'tinyqueue';
import { distance, type Position } from '../../base/geometry.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { stepTo } from '../terrain/walk.ts';
import type { Body } from '../types.ts';

/** A straight way is followed no further than this. */
const MAX_STRAIGHT = 400;
/** Hurries the search, at the price of a slightly longer way. */
const GREED = 1.5;
const DIRECTIONS = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dz) => [dx, dz])).filter(([dx, dz]) => dx || dz);

type Move = (from: Position, dx: number, dz: number) => Position | null;

interface Node {
  at: Position;
  parent: Node | null;
  cost: number;
  left: number;
}

export function approach(terrain: Terrain, from: Position, goal: Position, body: Body, maxNodes: number): Position[] {
  const move: Move = ([x, y, z], dx, dz) => {
    const floor = stepTo(terrain, Math.floor(x), y, Math.floor(z), Math.floor(x) + dx, Math.floor(z) + dz, body);
    return floor === NO_FLOOR ? null : [x + dx, floor, z + dz];
  };
  return straightPath(move, from, goal) ?? search(move, from, goal, maxNodes);
}

/** Most ways are open, and need no search. */
function straightPath(move: Move, from: Position, goal: Position): Position[] | null {
  const route: Position[] = [];
  for (let at: Position | null = from; route.length < MAX_STRAIGHT; route.push(at)) {
    const dx: number = Math.floor(goal[0]) + 0.5 - at[0];
    const dz: number = Math.floor(goal[2]) + 0.5 - at[2];
    const longer = Math.max(Math.abs(dx), Math.abs(dz));
    if (longer === 0) return Math.abs(at[1] - goal[1]) <= 2 ? route.reverse() : null;
    at = move(at, Math.round(dx / longer), Math.round(dz / longer));
    if (!at) return null;
  }
  return route.reverse();
}

function search(move: Move, from: Position, goal: Position, nodes: number): Position[] {
  // A search never gets 32,768 columns from its start, so these are distinct.
  const keyOf = ([x, y, z]: Position): number => (y * 65_536 + (x - from[0])) * 65_536 + (z - from[2]);
  let best: Node = { at: from, parent: null, cost: 0, left: distance(from, goal) };
  const open = new TinyQueue([best], (a, b) => a.cost - b.cost + (a.left - b.left) * GREED);
  const seen = new Set([keyOf(from)]);
  for (let count = 0; count < nodes && open.length > 0 && best.left > 1; count++) {
    const parent = open.pop()!;
    if (parent.left < best.left) best = parent;
    for (const [dx, dz] of DIRECTIONS) {
      const at = move(parent.at, dx, dz);
      if (!at || seen.has(keyOf(at))) continue;
      seen.add(keyOf(at));
      open.push({ at, parent, cost: parent.cost + distance(parent.at, at), left: distance(at, goal) });
    }
  }
  const route: Position[] = [];
  for (let node = best; node.parent; node = node.parent) route.push(node.at);
  return route;
}
