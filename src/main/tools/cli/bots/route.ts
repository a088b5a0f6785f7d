/** How bots find their way. `world.findPath` has no budget, and one goal out of reach could stall a run. */
import TinyQueue from 'tinyqueue';
import type { Position } from '../../../world/api.ts';
import type { Ground } from './ground.ts';

/** Columns that a search may try: in a fight or a stroll, and on the way back to a distant post. */
export const SEARCH_NODES = { short: 400, long: 12_000 };
/** Hurries the search, at the price of a slightly longer way. */
const GREED = 1.5;
const DIRECTIONS = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dz) => [dx, dz])).filter(([dx, dz]) => dx || dz);

interface Node {
  at: Position;
  parent: Node | null;
  cost: number;
  left: number;
}

export function distance(a: Position, b: Position): number {
  const dx = a[0] - b[0];
  const dy = a[1] - b[1];
  const dz = a[2] - b[2];
  return Math.sqrt(dx * dx + dy * dy + dz * dz);
}

/** Middles of columns from `from`, which is one, to `goal` or as near as the search gets. The last comes first. */
export function findRoute(ground: Ground, from: Position, goal: Position, nodes: number): Position[] {
  return beeline(ground, from, goal) ?? search(ground, from, goal, nodes);
}

/** It cuts no corner. */
function move(ground: Ground, from: Position, dx: number, dz: number): Position | null {
  const x = from[0] + dx;
  const z = from[2] + dz;
  const y = ground.step(from, x, z);
  if (y === null) return null;
  const isShut =
    dx !== 0 && dz !== 0 && (ground.step(from, x, from[2]) === null || ground.step(from, from[0], z) === null);
  return isShut ? null : [x, y, z];
}

/** Most ways are open, and need no search. */
function beeline(ground: Ground, from: Position, goal: Position): Position[] | null {
  const route: Position[] = [];
  for (let at: Position | null = from; route.length < SEARCH_NODES.short; route.push(at)) {
    const dx: number = Math.floor(goal[0]) + 0.5 - at[0];
    const dz: number = Math.floor(goal[2]) + 0.5 - at[2];
    const longer = Math.max(Math.abs(dx), Math.abs(dz));
    if (longer === 0) return Math.abs(at[1] - goal[1]) <= 2 ? route.reverse() : null;
    at = move(ground, at, Math.round(dx / longer), Math.round(dz / longer));
    if (!at) return null;
  }
  return route.reverse();
}

function search(ground: Ground, from: Position, goal: Position, nodes: number): Position[] {
  // A search never gets 32,768 columns from its start, so these are distinct.
  const keyOf = ([x, y, z]: Position): number => (y * 65_536 + (x - from[0])) * 65_536 + (z - from[2]);
  let best: Node = { at: from, parent: null, cost: 0, left: distance(from, goal) };
  const open = new TinyQueue([best], (a, b) => a.cost - b.cost + (a.left - b.left) * GREED);
  const seen = new Set([keyOf(from)]);
  for (let count = 0; count < nodes && open.length > 0 && best.left > 1; count++) {
    const parent = open.pop()!;
    if (parent.left < best.left) best = parent;
    for (const [dx, dz] of DIRECTIONS) {
      const at = move(ground, parent.at, dx, dz);
      if (!at || seen.has(keyOf(at))) continue;
      seen.add(keyOf(at));
      open.push({ at, parent, cost: parent.cost + distance(parent.at, at), left: distance(at, goal) });
    }
  }
  const route: Position[] = [];
  for (let node = best; node.parent; node = node.parent) route.push(node.at);
  return route;
}
