/** Bakes one square tile of a level with Recast. Only a bake loads this. */
import * as recast from '@recast-navigation/core';
import type { BodySize } from '../../shared/navigation/baked-mesh.ts';
import { mendDetail } from './detail.ts';
import { boundsOf, type Level, MeshError } from './level.ts';

/** Cells along a tile's side. */
export const TILE_CELLS = 160;
/** Recast keeps polygons of different areas apart. Blocks share the numbers up to this, and doorways those above. */
export const AREAS = 31;

const CELL_HEIGHT = 0.05;
const MAX_CORNERS = 6;
const NONE = 0xffff;
const AT_BORDER = 0x8000;
/** Half the depth of the strip that a door takes up, in cells. */
const DOOR_CELLS = 1.5;
/** In blocks: the side of the smallest island that is kept, that of the largest region that is merged, and an edge. */
const SMALLEST_ISLAND = 1;
const MERGED_REGION = 4;
const LONGEST_EDGE = 12;
/** In blocks: how often a polygon's height is sampled, and how far it may be out there. */
const DETAIL_SPACING = 1;
const DETAIL_ERROR = 0.15;

export interface Tile {
  /** Its low corner, in cells. */
  x: number;
  z: number;
  triangles: number[];
  doors: number[];
}

export interface TilePolygon {
  /** Corners, in cells. */
  x: number[];
  z: number[];
  /** By edge: another polygon of the tile, or `WALL` or `BORDER`. */
  across: number[];
  detail: number[];
  area: number;
}

export const WALL = -1;
export const BORDER = -2;

/** Cells start a little off round numbers, so that round places do not fall on polygons' edges. */
export const xOfCell = (cell: number, cellSize: number): number => cell * cellSize + 0.013;
export const zOfCell = (cell: number, cellSize: number): number => cell * cellSize + 0.007;

/** Recast leaves a gap open if it has this many free cells on each side of one. */
export const radiusInCells = ({ width }: BodySize, cellSize: number): number =>
  Math.max(1, Math.ceil((width / cellSize - 1) / 2 - 1e-9));
export const borderInCells = (size: BodySize, cellSize: number): number => radiusInCells(size, cellSize) + 3;

let ready: Promise<void> | undefined;
export const loadRecast = (): Promise<void> => (ready ??= recast.init());

/** `areas` has each triangle's area, which is 0 if it is too steep. */
export function bakeTile(level: Level, areas: Uint8Array, tile: Tile, size: BodySize): TilePolygon[] {
  const { cellSize, maxSlope } = level;
  const border = borderInCells(size, cellSize);
  const radius = radiusInCells(size, cellSize);
  const corners = tile.triangles.flatMap((triangle) => [
    ...level.triangles.corners.subarray(triangle * 9, triangle * 9 + 9),
  ]);
  const { min, max } = boundsOf(corners);
  // Recast counts heights in 13 bits, and headroom in 8.
  const cellHeight = Math.max(CELL_HEIGHT, size.height / 250, (max[1] - min[1]) / 8000);
  // Recast works in 32-bit floats, so each tile is baked at the origin.
  const bottom = (Math.floor(min[1] / cellHeight) - 0.5) * cellHeight;
  const origin = [xOfCell(tile.x, cellSize), bottom, zOfCell(tile.z, cellSize)];
  const height = Math.max(3, Math.ceil(size.height / cellHeight - 1e-9) - 1);
  const climb = Math.max(1, Math.round(size.stepHeight / cellHeight));
  // A slope gains this much between the cells on either side of one.
  const slope = Math.ceil((2 * cellSize * Math.tan((maxSlope * Math.PI) / 180)) / cellHeight) + 1;
  const [cells, low, high] = [TILE_CELLS + 2 * border, -border * cellSize, (TILE_CELLS + border) * cellSize];

  const context = new recast.RecastBuildContext(false);
  const [points, indices, marks] = [new recast.FloatArray(), new recast.IntArray(), new recast.UnsignedCharArray()];
  const [field, compact] = [recast.allocHeightfield(), recast.allocCompactHeightfield()];
  const [contours, mesh, detail] = [recast.allocContourSet(), recast.allocPolyMesh(), recast.allocPolyMeshDetail()];
  const must = (isDone: boolean): void => {
    if (isDone) return;
    const message = `is too intricate to bake near x ${Math.round(origin[0])}, z ${Math.round(origin[2])}`;
    throw new MeshError('bad-mesh', message, 'Simplify it there, or raise cellSize.');
  };
  try {
    const count = tile.triangles.length;
    points.copy(corners.map((value, i) => value - origin[i % 3]));
    indices.copy(Array.from({ length: count * 3 }, (_, i) => i));
    marks.copy(tile.triangles.map((triangle) => areas[triangle]));
    const top = max[1] - bottom + 1;
    must(
      recast.createHeightfield(context, field, cells, cells, [low, 0, low], [high, top, high], cellSize, cellHeight),
    );
    must(recast.rasterizeTriangles(context, points, count * 3, indices, marks, count, field, climb));
    recast.filterLowHangingWalkableObstacles(context, climb, field);
    recast.filterLedgeSpans(context, height, Math.max(climb, slope), field);
    recast.filterWalkableLowHeightSpans(context, height, field);
    must(recast.buildCompactHeightfield(context, height, climb, field, compact));
    must(recast.erodeWalkableArea(context, radius, compact));
    for (const door of tile.doors) {
      const { from, to, doorway } = level.links[door];
      points.copy(stripOf(doorway!, DOOR_CELLS * cellSize).map((value, i) => value - origin[i % 3]));
      const floor = (from[1] + to[1]) / 2 - bottom;
      recast.markConvexPolyArea(context, points, 4, floor - 1, floor + 1, AREAS + 1 + (door % AREAS), compact);
    }
    const inCells = (side: number): number => Math.round((side * side) / (cellSize * cellSize));
    must(recast.buildDistanceField(context, compact));
    must(recast.buildRegions(context, compact, border, inCells(SMALLEST_ISLAND), inCells(MERGED_REGION)));
    // An outline may stray this many cells from the true one, which must leave it clear of walls.
    const error = Math.min(1.3, radius * 0.6);
    must(recast.buildContours(context, compact, error, Math.round(LONGEST_EDGE / cellSize), contours));
    must(recast.buildPolyMesh(context, contours, MAX_CORNERS, mesh));
    must(recast.buildPolyMeshDetail(context, mesh, compact, DETAIL_SPACING, DETAIL_ERROR, detail));
    // Recast's heights are the tops of cells, and it raises those of the detail by one more.
    const offset = [origin[0], bottom - 1.5 * cellHeight, origin[2]];
    return Array.from({ length: mesh.npolys() }, (_, polygon) => ({
      ...readOutline(mesh, polygon, tile),
      detail: readDetail(detail, polygon, offset),
      area: mesh.areas(polygon),
    }));
  } finally {
    recast.freePolyMeshDetail(detail);
    recast.freePolyMesh(mesh);
    recast.freeContourSet(contours);
    recast.freeCompactHeightfield(compact);
    recast.freeHeightfield(field);
    for (const held of [points, indices, marks, context]) held.destroy();
  }
}

/** The corners, as x, y and z, of a strip that reaches `depth` to either side of a line. */
function stripOf([[ax, az], [bx, bz]]: [number[], number[]], depth: number): number[] {
  const share = depth / Math.hypot(bx - ax, bz - az);
  const [dx, dz] = [(az - bz) * share, (bx - ax) * share];
  return [ax + dx, 0, az + dz, bx + dx, 0, bz + dz, bx - dx, 0, bz - dz, ax - dx, 0, az - dz];
}

/** Recast lists corners the other way round. */
function readOutline(
  mesh: recast.RecastPolyMesh,
  polygon: number,
  tile: Tile,
): Pick<TilePolygon, 'x' | 'z' | 'across'> {
  const first = polygon * MAX_CORNERS * 2;
  const listed = Array.from({ length: MAX_CORNERS }, (_, i) => mesh.polys(first + i));
  const corners = listed.filter((corner) => corner !== NONE).reverse();
  const across = corners.map((_, i) => {
    const other = mesh.polys(first + MAX_CORNERS + ((2 * corners.length - 2 - i) % corners.length));
    return other === NONE ? WALL : other & AT_BORDER ? BORDER : other;
  });
  const x = corners.map((corner) => tile.x + mesh.verts(corner * 3));
  return { x, z: corners.map((corner) => tile.z + mesh.verts(corner * 3 + 2)), across };
}

function readDetail(detail: recast.RecastPolyMeshDetail, polygon: number, offset: number[]): number[] {
  const [firstCorner, cornerCount, first, count] = [0, 1, 2, 3].map((i) => detail.meshes(polygon * 4 + i));
  const corners = Array.from({ length: cornerCount }, (_, corner) =>
    offset.map((shift, axis) => detail.verts((firstCorner + corner) * 3 + axis) + shift),
  );
  const triangles = Array.from({ length: count }, (_, triangle) =>
    [0, 1, 2].flatMap((i) => corners[detail.tris((first + triangle) * 4 + i)]),
  );
  return mendDetail(corners, triangles, 2 * DETAIL_SPACING);
}
