/** Reading the habitat out of spans. */
import type { Located } from '../../base/geometry.ts';
import type { Body, Spot } from '../types.ts';
import { DEEP_FLUID, NO_FLOOR, SKY, WAY_X, WAY_Z } from './layout.ts';
import type { Terrain } from './terrain.ts';
import { step } from './walk.ts';

export function spotOn({ spans }: Terrain, span: number, x: number, z: number): Spot {
  return {
    x,
    y: spans.floor[span],
    z,
    headroom: spans.ceiling[span] === SKY ? Infinity : spans.ceiling[span] - spans.floor[span],
    environment: spans.environment[span],
    block: spans.block[span],
    fluid: spans.fluid[span],
    depth: spans.depth[span],
    isDeep: spans.depth[span] >= DEEP_FLUID,
    skyLight: spans.skyLight[span],
    blockLight: spans.blockLight[span],
  };
}

export function spotsBeside(terrain: Terrain, from: Located, body: Body, seen: Set<number>): Spot[] {
  const spots: Spot[] = [];
  for (let way = 0; way < 8; way += 2) {
    const x = Math.floor(from.x) + WAY_X[way];
    const z = Math.floor(from.z) + WAY_Z[way];
    const column = terrain.columnAt(x, z);
    const y = seen.has(column) ? NO_FLOOR : step(terrain, terrain.columnUnder(from), from.y, column, body);
    if (y === NO_FLOOR) continue;
    seen.add(column);
    spots.push(spotOn(terrain, terrain.spanBelow(column, y), x + 0.5, z + 0.5));
  }
  return spots;
}

export function fluidsNear(terrain: Terrain, at: Located, range: number): Set<number> {
  const { floor, depth, fluid } = terrain.spans;
  const fluids = new Set<number>();
  for (let dz = -range; dz <= range; dz++) {
    for (let dx = -range; dx <= range; dx++) {
      const left = range * range - dx * dx - dz * dz;
      if (left < 0) continue;
      let span = terrain.lowestSpan(terrain.columnAt(Math.floor(at.x) + dx, Math.floor(at.z) + dz));
      for (; span >= 0 && floor[span] <= at.y + range; span = terrain.spanAbove(span)) {
        if (fluid[span] === 0) continue;
        const dy = Math.max(0, floor[span] - at.y, at.y - floor[span] - depth[span]);
        if (dy * dy <= left) fluids.add(fluid[span]);
      }
    }
  }
  return fluids;
}
