/**
 * A body wider than a block needs room in a square of columns round its own. Where the side is even, the square reaches
 * further towards -x and -z, so that a body at whole coordinates is in the middle of it.
 */
import { LIMITS } from '../../base/limits.ts';
import type { Body } from '../types.ts';
import { footingOf, Heights, heightsIn } from './heights.ts';
import { WAY_X, WAY_Z } from './layout.ts';
import type { Terrain } from './terrain.ts';

const own = new Heights();
const other = new Heights();
/** For each column of the square, the floor that the body reaches over. */
const floors = new Float32Array(LIMITS.bodyWidth * LIMITS.bodyWidth);

/** The offset from the middle of the `i`th column of a side, counting outwards: 0, -1, 1, -2 and so on. */
const offsetOf = (i: number): number => ((i & 1) === 0 ? i >> 1 : -((i + 1) >> 1));

/** A walker may hang over a drop, and lean on ground that rises by no more than a step for each column. */
export function hasRoomToStand(terrain: Terrain, column: number, span: number, body: Body): boolean {
  const { floor, ceiling } = terrain.spans;
  const side = Math.ceil(body.width) | 0;
  const x = terrain.xOf(column);
  const z = terrain.zOf(column);
  heightsIn(terrain, span, body, own);
  floors[0] = footingOf(terrain, span);
  for (let at = 1; at < side * side; at++) {
    const i = at % side;
    const j = (at / side) | 0;
    const inner = floors[Math.max(0, j - 2) * side + Math.max(0, i - 2)];
    let found = -1;
    let beside = terrain.lowestSpan(terrain.columnAt(x + offsetOf(i), z + offsetOf(j)));
    for (; beside >= 0 && floor[beside] <= inner + body.stepHeight; beside = terrain.spanAbove(beside)) {
      if (ceiling[beside] >= Math.max(own.high, floor[beside]) + body.height) found = beside;
    }
    if (found < 0) return false;
    floors[at] = Math.max(floors[0], floor[found]);
  }
  return true;
}

/**
 * Whether a walker that has no room here may pass all the same, on its way down from a ledge: the ledge is on one side,
 * and half its width further on there is room.
 */
export function isBelowLedge(terrain: Terrain, column: number, span: number, body: Body): boolean {
  const half = Math.ceil(body.width) >> 1;
  const x = terrain.xOf(column);
  const z = terrain.zOf(column);
  const footing = footingOf(terrain, span);
  for (let way = 0; way < 8; way += 2) {
    let hasLedge = false;
    for (let i = 1; i <= half && !hasLedge; i++) {
      const top = terrain.spanBelow(
        terrain.columnAt(x - WAY_X[way] * i, z - WAY_Z[way] * i),
        footing + body.dropHeight,
      );
      hasLedge = top >= 0 && terrain.spans.floor[top] > footing + body.stepHeight;
    }
    for (let i = 1; i <= half && hasLedge; i++) {
      const ahead = terrain.columnAt(x + WAY_X[way] * i, z + WAY_Z[way] * i);
      const under = terrain.spanBelow(ahead, footing + body.stepHeight);
      if (under < 0 || !heightsIn(terrain, under, body, other)) break;
      if (hasRoomToStand(terrain, ahead, under, body)) return true;
    }
  }
  return false;
}

/**
 * Narrows the heights of one that never walks to those that the whole square has room at. Of a column's openings it
 * takes the one that holds `aim.y`, if any does, and else the tallest.
 */
export function narrowToWidth(
  terrain: Terrain,
  column: number,
  body: Body,
  heights: Heights,
  aim: { y: number } | null,
): boolean {
  const side = Math.ceil(body.width) | 0;
  const x = terrain.xOf(column);
  const z = terrain.zOf(column);
  for (let at = 1; at < side * side; at++) {
    let best = -1;
    let span = terrain.lowestSpan(terrain.columnAt(x + offsetOf(at % side), z + offsetOf((at / side) | 0)));
    for (; span >= 0; span = terrain.spanAbove(span)) {
      if (!heightsIn(terrain, span, body, other)) continue;
      const low = Math.max(heights.low, other.low);
      const high = Math.min(heights.high, other.high);
      const worth = aim !== null && low <= aim.y && aim.y <= high ? Infinity : high - low;
      if (worth < 0 || worth <= best) continue;
      best = worth;
      own.low = low;
      own.high = high;
    }
    if (best < 0) return false;
    heights.low = own.low;
    heights.high = own.high;
  }
  return true;
}
