/** Where a flier has room. Its body is tried as an upright through its middle, and a point on each of its four sides. */
import { Point } from '../../base/geometry.ts';
import { type Body, Sight } from '../types.ts';
import { Cast, SUNK, type Triangles } from './triangles.ts';

/** Feet and head are tried this far inside the body, since it may touch the floor and the ceiling. */
const SKIN = 0.02;
/** Its sides are tried at this share of its width from its middle. */
const SIDE_SHARE = 0.45;
const SIDES = [1, 0, -1, 0, 0, 1, 0, -1];
/** How far it looks for the walls of a solid that it may be in. */
const LOOK = 64;

const ray = new Sight();
const offset = new Point();
const probe = new Point();

/** Its feet and its sides may start inside a step or a wall that it has walked up to, and may come out. */
export function isOpenAir(triangles: Triangles, from: Point, to: Point, { width, height }: Body): boolean {
  offset.x = offset.z = 0;
  offset.y = SKIN;
  triangles.uprightHeight = height - 2 * SKIN;
  const isUpOrDown = Math.abs(to.x - from.x) + Math.abs(to.z - from.z) < 1e-6;
  if (isUpOrDown && to.y > from.y) offset.y = height - SKIN;
  if (!isOpenLine(triangles, from, to, isUpOrDown ? Cast.line : Cast.upright)) return false;
  offset.y = height / 2;
  for (let i = 0; i < SIDES.length; i += 2) {
    offset.x = SIDES[i] * width * SIDE_SHARE;
    offset.z = SIDES[i + 1] * width * SIDE_SHARE;
    if (!isOpenLine(triangles, from, to, Cast.fronts)) return false;
  }
  return true;
}

function isOpenLine(triangles: Triangles, from: Point, to: Point, kind: number): boolean {
  ray.from.x = from.x + offset.x;
  ray.from.y = from.y + offset.y;
  ray.from.z = from.z + offset.z;
  ray.to.x = to.x + offset.x;
  ray.to.y = to.y + offset.y;
  ray.to.z = to.z + offset.z;
  return triangles.cast(ray, kind) < 0;
}

/** The heights that a flier's feet may have over one floor. */
export const room = { floor: 0.5, highest: 0.5 };

/** Finds the `room` over the floor below a place. Returns false if there is no floor, or too little room. */
export function findRoom(triangles: Triangles, at: Point, body: Body): boolean {
  probe.x = at.x;
  probe.y = at.y + Math.min(SUNK, body.height / 2);
  probe.z = at.z;
  if (triangles.dropToFloor(probe) < 0) return false;
  room.floor = probe.y;
  probe.y = Math.max(probe.y, at.y);
  room.highest = probe.y + triangles.headroom(probe, SKIN) - body.height;
  return room.highest >= room.floor - SKIN;
}

/** Moves a height into the `room`, and rounds it as a leg will. */
export function keepInRoom(at: Point): void {
  at.y = Math.fround(Math.max(room.floor, Math.min(room.highest, at.y)));
}

/** Whether a body at a place touches nothing, and is not inside a solid. */
export function hasRoomAt(triangles: Triangles, at: Point, { width, height }: Body): boolean {
  ray.from.x = at.x;
  ray.from.y = ray.to.y = at.y + height / 2;
  ray.from.z = at.z;
  let backs = 0;
  for (let i = 0; i < SIDES.length; i += 2) {
    ray.to.x = at.x + SIDES[i] * LOOK;
    ray.to.z = at.z + SIDES[i + 1] * LOOK;
    if (triangles.cast(ray) < 0) continue;
    if (triangles.share * LOOK < width * SIDE_SHARE) return false;
    if (triangles.isFromBehind) backs++;
  }
  return backs < 4;
}
