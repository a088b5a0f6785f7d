/** Reading the habitat out of triangles. */
import { type Located, Point } from '../../base/geometry.ts';
import type { SharedMesh } from '../baked-mesh.ts';
import { type Body, Line, type Spot } from '../types.ts';
import { cellAt } from './cells.ts';
import type { Layer } from './layer.ts';
import { settle } from './standing.ts';
import { SUNK } from './triangles.ts';

/** What lies this near above a floor is part of it, as the nose of a stair is. */
const TRIM = 0.3;
const WAYS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

const at = new Point();
const line = new Line(0);

/** A cell is a square of one block. */
export const cellOf = ({ x, z }: Located): number => Math.floor(x) * 0x40_0000 + Math.floor(z);

function spotOn({ baked, environments, blocks }: SharedMesh, layer: Layer, polygon: number): Spot {
  const { x, y, z } = at;
  const headroom = Math.max(polygon < 0 ? 0 : layer.size.height, layer.triangles.headroom(at, TRIM));
  at.y += TRIM;
  const triangle = layer.triangles.dropToFloor(at);
  const part = triangle >= 0 && at.y > y - TRIM ? layer.triangles.owner[triangle] : layer.columns.part[polygon];
  const { skyLight, blockLight } = baked.parts[part];
  const [environment, block] = [environments[part], blocks[part]];
  return { x, y, z, headroom, environment, block, fluid: 0, depth: 0, isDeep: false, skyLight, blockLight };
}

export function spotsAt(mesh: SharedMesh, layer: Layer, x: number, z: number, body?: Body): Spot[] {
  const { first, items } = layer.index;
  const spots: Spot[] = [];
  at.x = x;
  at.z = z;
  const cell = cellAt(layer.index, at);
  for (let i = first[cell]; i < first[cell + 1]; i++) {
    const polygon = items[i];
    if (!layer.contains(polygon, at) || layer.isShut(polygon) || (body && layer.isAvoided(polygon, body))) continue;
    layer.toFloor(polygon, at);
    // On an edge, two polygons have the same floor.
    if (!spots.some(({ y }) => Math.abs(y - at.y) < TRIM)) spots.push(spotOn(mesh, layer, polygon));
  }
  return spots.sort((a, b) => a.y - b.y);
}

export function spotBelow(mesh: SharedMesh, layer: Layer, { x, y, z }: Located): Spot | null {
  Object.assign(at, { x, y, z });
  const polygon = settle(layer, at);
  const floor = Object.assign(new Point(), { x, y: y + SUNK, z });
  const hasFloor = layer.triangles.dropToFloor(floor) >= 0;
  if (polygon >= 0 && (!hasFloor || Math.abs(floor.y - at.y) <= TRIM)) return spotOn(mesh, layer, polygon);
  // Nobody could stand there, but a dead flier comes down on it.
  Object.assign(at, floor);
  return hasFloor ? spotOn(mesh, layer, -1) : null;
}

export function spotsBeside(mesh: SharedMesh, layer: Layer, from: Located, body: Body, seen: Set<number>): Spot[] {
  const spots: Spot[] = [];
  const start = layer.under(Object.assign(at, { x: from.x, y: from.y, z: from.z }));
  line.fromX = from.x;
  line.fromZ = from.z;
  for (const [dx, dz] of start < 0 ? [] : WAYS) {
    at.x = line.toX = from.x + dx;
    at.z = line.toZ = from.z + dz;
    if (seen.has(cellOf(at))) continue;
    const polygon = layer.walk(start, line, body);
    if (line.share < 1) continue;
    seen.add(cellOf(at));
    layer.toFloor(polygon, at);
    spots.push(spotOn(mesh, layer, polygon));
  }
  return spots;
}
