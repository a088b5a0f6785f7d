/** Keeping a new creature clear of walls by its `radius`. */
import type { Located } from '../base/geometry.ts';
import type { Template } from '../content/compiled.ts';
import type { Navigation, Spot } from '../navigation/navigation.ts';

/** A larger creature keeps only this far from walls, which bounds the cost of a spawn. */
const MAX_CLEARANCE = 8;

const clearanceOf = ({ radius }: Template): number => Math.min(radius, MAX_CLEARANCE);

/** The square of the distance from a place to the nearest point of the block whose middle is `middle`. */
function squareTo(at: Located, middle: { x: number; z: number }): number {
  const dx = Math.max(0, Math.abs(middle.x - at.x) - 0.5);
  const dz = Math.max(0, Math.abs(middle.z - at.z) - 0.5);
  return dx * dx + dz * dz;
}

/** The blocks within `range` that have no room at this height. Ground that rises by a step for each block is no wall. */
function wallsNear(navigation: Navigation, at: Located, { body }: Template, range: number): Located[] {
  const walls: Located[] = [];
  for (let z = Math.floor(at.z - range) + 0.5; z < at.z + range + 0.5; z++) {
    for (let x = Math.floor(at.x - range) + 0.5; x < at.x + range + 0.5; x++) {
      const square = squareTo(at, { x, z });
      if (square >= range * range) continue;
      const highest = at.y + body.stepHeight * Math.max(1, Math.ceil(Math.sqrt(square)));
      const isOpen = ({ y, headroom }: Spot): boolean =>
        y <= highest && y + headroom >= Math.max(y, at.y) + body.height;
      if (!navigation.spotsAt(x, z).some(isOpen)) walls.push({ x, y: at.y, z });
    }
  }
  return walls;
}

export function isClearOfWalls(navigation: Navigation, at: Located, template: Template): boolean {
  return template.radius === 0 || wallsNear(navigation, at, template, clearanceOf(template)).length === 0;
}

/** The nearest spot that is clear of walls and allowed, a short walk away; with none, the spot itself. */
export function awayFromWalls(
  navigation: Navigation,
  spot: Spot,
  template: Template,
  allows: (spot: Spot) => boolean,
): Spot {
  if (isClearOfWalls(navigation, spot, template)) return spot;
  const clearance = clearanceOf(template);
  // Far enough to get out of a corner.
  const furthest = clearance * Math.SQRT2 + 1;
  const walls = wallsNear(navigation, spot, template, clearance + furthest + 1);
  const reached = [spot];
  const seen = new Set([navigation.cellOf(spot)]);
  for (const from of reached) {
    for (const next of navigation.spotsBeside(from, template.roamBody, seen)) {
      if (squareTo(spot, next) > furthest * furthest) continue;
      const isClear = walls.every((wall) => squareTo(next, wall) >= clearance * clearance);
      if (isClear && allows(next) && isClearOfWalls(navigation, next, template)) return next;
      reached.push(next);
    }
  }
  return spot;
}
