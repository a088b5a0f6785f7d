import type { Position } from '../../base/geometry.ts';
import { NO_FLOOR } from '../terrain/layout.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { step, stepAcross } from '../terrain/walk.ts';
import type { Cell } from './jump-search.ts';
import { BODY } from './ways.ts';

/**
 * The columns of the walk that goes diagonally and then straight, or null if it is barred. No way is shorter, and on
 * open land it spares a search that would look at every chunk between the ends.
 */
export function straightPath(terrain: Terrain, start: Cell, goal: Cell): Position[] | null {
  let [x, y, z] = start;
  let column = terrain.columnAt(x, z);
  const points: Position[] = [[x + 0.5, y, z + 0.5]];
  while (x !== goal[0] || z !== goal[2]) {
    const toX = x + Math.sign(goal[0] - x);
    const toZ = z + Math.sign(goal[2] - z);
    const to = terrain.columnAt(toX, toZ);
    y =
      toX === x || toZ === z
        ? step(terrain, column, y, to, BODY)
        : stepAcross(terrain, column, y, terrain.columnAt(toX, z), terrain.columnAt(x, toZ), to, BODY);
    if (y === NO_FLOOR) return null;
    x = toX;
    z = toZ;
    column = to;
    points.push([x + 0.5, y, z + 0.5]);
  }
  return y === goal[1] ? points : null;
}
