import { Point } from '../../base/geometry.ts';
import { LAYERED, NO_FLOOR } from './layout.ts';
import type { Terrain } from './terrain.ts';

/** How far above the feet a player's eyes are. */
export const PLAYER_EYES = 1.5;

/** A line of sight to be tried. Set `from` and `to` at eye height, then call `isClear`. */
export class Sight {
  readonly from = new Point();
  readonly to = new Point();
  // The heights between which the line passes through the column under test.
  private low = 0.5;
  private high = 0.5;

  isClear(terrain: Terrain): boolean {
    const { from, to } = this;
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
      this.low = Math.min(enteredAt, leftAt);
      this.high = Math.max(enteredAt, leftAt);
      if (!this.passes(terrain, x, z)) return false;
      if (x === endX && z === endZ) return true;
      if (crossX === crossZ) {
        // Exactly through a corner: only two blocks that touch there stop it.
        this.low = this.high = leftAt;
        if (!this.passes(terrain, x + signX, z) && !this.passes(terrain, x, z + signZ)) return false;
      }
      if (crossX <= crossZ) x += signX;
      if (crossZ <= crossX) z += signZ;
      enteredAt = leftAt;
    }
  }

  private passes(terrain: Terrain, x: number, z: number): boolean {
    const column = terrain.columnAt(x, z);
    const ground = terrain.surface.ground[column];
    if (ground !== LAYERED) return ground !== NO_FLOOR && ground <= this.low;
    const span = terrain.spanBelow(column, Math.floor(this.low));
    return span >= 0 && this.high <= terrain.spans.ceiling[span];
  }
}
