/** Fits the `links` option to a level. */
import { Point, type Position } from '../../shared/base/geometry.ts';
import type { BakedLink, BakedMesh, TriangleColumns } from '../../shared/navigation/baked-mesh.ts';
import type { Polygons } from '../../shared/navigation/mesh/polygons.ts';
import { indexTriangles, Triangles } from '../../shared/navigation/mesh/triangles.ts';
import { Sight } from '../../shared/navigation/navigation.ts';
import type { MeshLink } from '../content/schema/mesh.ts';
import { MeshError } from './level.ts';

/** An end is moved to a floor no further off than this, along the ground and in height. */
const END_RANGE = 1.5;
/** The ends of a link are at least this far apart along the ground, since that is how a place on it is measured. */
const SHORTEST = 0.3;
/** How far a door looks for the walls beside it and the lintel above, from this high. */
const DOOR_REACH = 8;
const DOOR_EYES = 1;

const pointAt = ([x, y, z]: Position): Point => Object.assign(new Point(), { x, y, z });

/** Measures the doorways, and adds a door to the triangles in each. */
export function hangDoors(
  given: MeshLink[],
  level: TriangleColumns,
): { links: BakedLink[]; triangles: TriangleColumns } {
  const links = given.map(({ name = null, kind, from, to, bothWays, open }): BakedLink => ({
    name,
    kind,
    from,
    to,
    bothWays,
    open,
    doorway: null,
  }));
  if (!links.some(({ kind }) => kind === 'door')) return { links, triangles: level };
  const triangles = new Triangles(level, indexTriangles(level), new Uint8Array());
  const sight = new Sight();
  const openShare = (from: Position, to: Position): number => {
    Object.assign(sight.from, pointAt(from)).y += DOOR_EYES;
    Object.assign(sight.to, pointAt(to)).y += DOOR_EYES;
    return triangles.cast(sight) < 0 ? 1 : triangles.share;
  };
  const corners: number[] = [];
  const owner: number[] = [];
  links.forEach((link, number) => {
    const { kind, from, to } = link;
    if (kind !== 'door' || openShare(from, to) < 1) return;
    const [x, y, z] = from.map((value, axis) => (value + to[axis]) / 2);
    const length = Math.sqrt((to[0] - from[0]) * (to[0] - from[0]) + (to[2] - from[2]) * (to[2] - from[2]));
    if (length === 0)
      throw new MeshError(
        'bad-link',
        'has one end straight above the other',
        'Put them on either side of the door.',
      ).at('links', number);
    const { width } = given[number];
    const [a, b] = [1, -1].map((side) => {
      const [dx, dz] = [((from[2] - to[2]) / length) * side, ((to[0] - from[0]) / length) * side];
      const reach = width
        ? width / 2
        : DOOR_REACH * openShare([x, y, z], [x + dx * DOOR_REACH, y, z + dz * DOOR_REACH]);
      return [x + dx * (reach + 0.01), z + dz * (reach + 0.01)];
    });
    link.doorway = [a, b];
    const [bottom, top] = [y - 0.25, y + DOOR_EYES + DOOR_REACH * openShare([x, y, z], [x, y + DOOR_REACH, z])];
    corners.push(a[0], bottom, a[1], b[0], bottom, b[1], b[0], top, b[1]);
    corners.push(a[0], bottom, a[1], b[0], top, b[1], a[0], top, a[1]);
    owner.push(~number, ~number);
  });
  const all = {
    corners: new Float64Array(level.corners.length + corners.length),
    owner: new Int32Array(level.owner.length + owner.length),
  };
  all.corners.set(level.corners);
  all.corners.set(corners, level.corners.length);
  all.owner.set(level.owner);
  all.owner.set(owner, level.owner.length);
  return { links, triangles: all };
}

/** Moves a place to the floor that an end of a link means, and returns its polygon or -1. */
function findEnd(layer: Polygons, at: Point): number {
  const { y } = at;
  return layer.nearest(at, END_RANGE, 1, {
    admits: () => true,
    accepts: (place) => Math.abs(place.y - y) <= END_RANGE,
  });
}

/** A body that has no room at either end does not use the link. */
export function placeLinks(layer: Polygons, links: BakedLink[]): void {
  const { endPolygon, endPlace } = layer.columns;
  links.forEach(({ from, to, doorway }, link) => {
    if (doorway) return;
    const ends = [from, to].map(pointAt);
    const polygons = ends.map((end) => findEnd(layer, end));
    if (polygons.includes(-1)) return;
    const isShort = (): boolean => Math.hypot(ends[0].x - ends[1].x, ends[0].z - ends[1].z) < SHORTEST;
    const { x, y, z } = ends[1];
    for (const [dx, dz] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      if (!isShort()) break;
      ends[1] = pointAt([x + dx * SHORTEST * 2, y, z + dz * SHORTEST * 2]);
      polygons[1] = findEnd(layer, ends[1]);
    }
    if (isShort() || polygons[1] < 0) return;
    endPolygon.set(polygons, link * 2);
    endPlace.set(
      ends.flatMap((end) => [end.x, end.y, end.z]),
      link * 6,
    );
  });
}

/** Refuses a link that no body can use. */
export function checkLinks({ links, layers }: BakedMesh): void {
  const usedDoors = new Set(layers.flatMap(({ columns }) => [...new Set(columns.door)]));
  links.forEach(({ doorway }, link) => {
    if (usedDoors.has(link) || layers.some(({ columns }) => columns.endPolygon[link * 2] >= 0)) return;
    const message = doorway
      ? 'is a door that no body has room to walk through'
      : `has an end that is more than ${END_RANGE} blocks from any floor with room to stand`;
    throw new MeshError('bad-link', message, 'Put each end on a floor, at the height of the feet.').at('links', link);
  });
}
