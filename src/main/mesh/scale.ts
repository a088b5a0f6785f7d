/** Words for a level that is at the wrong scale, on its side, or inside out. */
import { LIMITS } from '../../shared/base/limits.ts';
import type { LayerColumns } from '../../shared/navigation/baked-mesh.ts';
import { outlineOf } from '../../shared/navigation/mesh/polygons.ts';
import { boundsOf, MeshError, normalOf } from './level.ts';

/** A level that is no wider than this, or wider than that, was probably made in other units. */
const TINY = 12;
const HUGE = 1024;
/** So was one that is higher than this: a room of two and a half metres, in centimetres. */
const TALL = 200;
/** Of the floor that a level seems to have, at least this share should have room for a player. */
const USABLE_SHARE = 0.2;

const SHRINK =
  'Its scale may be wrong: one unit is one block, about a metre. If it is in centimetres, set scale to 0.01.';
const GROW = 'Its scale seems wrong: one unit is one block, about a metre. Set scale to make it larger.';

function measure(corners: Float64Array): { size: number[]; words: string } {
  const { min, max } = boundsOf(corners);
  const size = max.map((high, axis) => high - min[axis]);
  const [x, y, z] = size.map((length) => Number(length.toPrecision(3)));
  return { size, words: `${x} by ${z} blocks, and ${y} high` };
}

export function tooLarge(corners: Float64Array, tileSide: number): MeshError {
  const side = Math.round(Math.sqrt(LIMITS.meshTiles) * tileSide);
  const message = `is ${measure(corners).words}, and at this cellSize the limit is an area of ${side} by ${side}`;
  return new MeshError('mesh-scale', message, SHRINK);
}

/** Refuses a level that reaches past the world's edge, or is too tall to bake. */
export function checkExtent(corners: Float64Array): void {
  const { min, max } = boundsOf(corners);
  const [x, y, z] = max.map((high, axis) => Math.max(high, -min[axis]));
  if (Math.max(x, z) > LIMITS.coordinate || y > LIMITS.height) {
    const limits = `${LIMITS.coordinate} along x or z, or ${LIMITS.height} in height`;
    throw new MeshError('mesh-scale', `reaches further from the origin than ${limits}`, SHRINK);
  }
  if (max[1] - min[1] > LIMITS.meshHeight)
    throw new MeshError(
      'mesh-scale',
      `is ${measure(corners).words}, and the limit is ${LIMITS.meshHeight} high`,
      SHRINK,
    );
}

/** For a level with no `scale`. One that is both huge and tall is refused, before a bake that would take minutes. */
export function doubtSize(corners: Float64Array): MeshError | null {
  const { size, words } = measure(corners);
  const [isHuge, isTall] = [Math.max(size[0], size[2]) > HUGE, size[1] > TALL];
  const doubt = new MeshError('mesh-scale', `is ${words}`, `${SHRINK} If it is right, set scale to 1.`);
  if (isHuge && isTall) throw doubt;
  return isHuge || isTall ? doubt : null;
}

/** Throws if a player has nowhere to stand, and returns a warning if there is oddly little room. */
export function doubtFloor(corners: Float64Array, layer: LayerColumns): MeshError | null {
  const { size, words } = measure(corners);
  const facing = { up: 0, down: 0, alongZ: 0 };
  for (let at = 0; at < corners.length; at += 9) {
    const [x, y, z] = normalOf(corners, at);
    if (Math.abs(y) > Math.hypot(x, z)) facing[y > 0 ? 'up' : 'down'] += Math.abs(y) / 2;
    else if (Math.abs(z) > Math.hypot(x, y)) facing.alongZ += Math.abs(z) / 2;
  }
  const room = areaOf(layer);
  const isTiny = Math.max(...size) <= TINY;
  const isOnItsSide = size[1] > size[2] * 1.5 && facing.alongZ > (facing.up + facing.down) * 1.5;
  const turn = 'It seems to have z up. Export it with y up.';
  if (room > 0) {
    if (isOnItsSide) return new MeshError('mesh-axis', `is ${words}, and has little floor`, turn);
    const isCramped = isTiny && room < facing.up * USABLE_SHARE;
    return isCramped ? new MeshError('mesh-scale', `is only ${words}, and has little room to walk`, GROW) : null;
  }
  if (isTiny && facing.up > 0)
    throw new MeshError('mesh-scale', `is only ${words}, so it has nothing to walk on`, GROW);
  const flip = 'Its floors face down. List the corners of each triangle counter-clockwise, as seen from above.';
  const general = 'A floor must face up, be no steeper than maxSlope, and have room for a body 1 wide and 2 high.';
  throw new MeshError(
    'mesh-unwalkable',
    'has nothing to walk on',
    isOnItsSide ? `${general} ${turn}` : facing.down > facing.up * 4 ? flip : general,
  );
}

function areaOf(layer: LayerColumns): number {
  let sum = 0;
  for (let polygon = 0; polygon < layer.zone.length; polygon++) {
    const at = outlineOf(layer, polygon);
    for (let i = 2; i + 3 < at.length; i += 2)
      sum += ((at[i] - at[0]) * (at[i + 3] - at[1]) - (at[i + 1] - at[1]) * (at[i + 2] - at[0])) / 2;
  }
  return sum;
}
