import type { Sight } from '../types.ts';
import { LAYERED, NO_FLOOR } from './layout.ts';
import type { Terrain } from './terrain.ts';

/** The heights, from `y` up, at which the line passes through the column under test. */
const heights = { y: 0.5, high: 0.5 };

export function isClear(terrain: Terrain, { from, to }: Sight): boolean {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const dz = to.z - from.z;
  let x = Math.floor(from.x) | 0;
  let z = Math.floor(from.z) | 0;
  const endX = Math.floor(to.x) | 0;
  const endZ = Math.floor(to.z) | 0;
  const signX = dx > 0 ? 1 : -1;
  const signZ = dz > 0 ? 1 : -1;
  let enteredAt = from.y;
  for (;;) {
    const crossX = x === endX ? 2 : ((dx > 0 ? x + 1 : x) - from.x) / dx;
    const crossZ = z === endZ ? 2 : ((dz > 0 ? z + 1 : z) - from.z) / dz;
    const leftAt = from.y + dy * Math.min(1, crossX, crossZ);
    heights.y = Math.min(enteredAt, leftAt);
    heights.high = Math.max(enteredAt, leftAt);
    if (!passes(terrain, x, z)) return false;
    if (x === endX && z === endZ) return true;
    if (crossX === crossZ) {
      // Exactly through a corner: only two blocks that touch there stop it.
      heights.y = heights.high = leftAt;
      if (!passes(terrain, x + signX, z) && !passes(terrain, x, z + signZ)) return false;
    }
    if (crossX <= crossZ) x += signX;
    if (crossZ <= crossX) z += signZ;
    enteredAt = leftAt;
  }
}

function passes(terrain: Terrain, x: number, z: number): boolean {
  const column = terrain.columnAt(x, z);
  const ground = terrain.surface.ground[column];
  if (ground !== LAYERED) return ground !== NO_FLOOR && ground <= heights.y;
  const span = terrain.spanAt(column, heights);
  return span >= 0 && heights.high <= terrain.spans.ceiling[span];
}
