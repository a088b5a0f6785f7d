/** Bakes a level tile by tile, and lets the event loop turn between tiles. */
import { setImmediate } from 'node:timers/promises';
import { LIMITS } from '../../shared/base/limits.ts';
import type { BakedMesh, BodySize } from '../../shared/navigation/baked-mesh.ts';
import { itemsIn } from '../../shared/navigation/mesh/cells.ts';
import { indexTriangles, Triangles } from '../../shared/navigation/mesh/triangles.ts';
import { finishLayer } from './layer.ts';
import { boundsOf, type Level, normalOf } from './level.ts';
import { AREAS, bakeTile, borderInCells, loadRecast, type Tile, TILE_CELLS, type TilePolygon } from './recast.ts';
import { tooLarge } from './scale.ts';
import { stitch } from './stitch.ts';

export async function bakeLayers(level: Level, onProgress?: (share: number) => void): Promise<BakedMesh['layers']> {
  const { sizes, cellSize, links } = level;
  const areas = areasOf(level);
  const squares = squaresOf(level, areas);
  onProgress?.(0);
  await loadRecast();
  const triangles = new Triangles(
    level.triangles,
    indexTriangles(level.triangles),
    new Uint8Array(links.length).fill(1),
  );
  const layers: BakedMesh['layers'] = [];
  let done = 0;
  for (const size of sizes) {
    const polygons: TilePolygon[] = [];
    for (const [x, z] of squares) {
      const first = polygons.length;
      const tile = tileAt(level, triangles, x, z, size);
      for (const polygon of tile.triangles.length > 0 ? bakeTile(level, areas, tile, size) : [])
        polygons.push({ ...polygon, across: polygon.across.map((other) => (other < 0 ? other : first + other)) });
      onProgress?.(++done / (squares.length * sizes.length + 1));
      await setImmediate();
    }
    stitch(polygons, size, cellSize);
    layers.push({ size, columns: finishLayer(level, triangles, size, polygons) });
  }
  onProgress?.(1);
  return layers;
}

/** Each block has its own area, so that no polygon is partly on one that a creature avoids. */
function areasOf({ triangles: { corners, owner }, parts, maxSlope }: Level): Uint8Array {
  const blocks = [...new Set(parts.map(({ block }) => block))];
  const byPart = parts.map(({ block }) => 1 + (blocks.indexOf(block) % AREAS));
  // With a little to spare, so that a ramp of just that slope counts.
  const least = Math.cos(((maxSlope + 0.05) * Math.PI) / 180);
  return Uint8Array.from(owner, (part, triangle) => {
    const normal = normalOf(corners, triangle * 9);
    return part >= 0 && normal[1] > least * Math.hypot(...normal) ? byPart[part] : 0;
  });
}

/** The low corners, in cells, of the tiles that may have something to walk on. */
function squaresOf({ triangles: { corners }, cellSize }: Level, areas: Uint8Array): [number, number][] {
  const squares = new Map<number, [number, number]>();
  const tileOf = (at: number): number => Math.floor(at / cellSize / TILE_CELLS);
  areas.forEach((area, triangle) => {
    if (area === 0) return;
    const { min, max } = boundsOf(corners.subarray(triangle * 9, triangle * 9 + 9));
    for (let z = tileOf(min[2] - cellSize); z <= tileOf(max[2]); z++) {
      for (let x = tileOf(min[0] - cellSize); x <= tileOf(max[0]); x++) {
        squares.set(z * 0x100_0000 + x, [x * TILE_CELLS, z * TILE_CELLS]);
        if (squares.size > LIMITS.meshTiles) throw tooLarge(corners, cellSize * TILE_CELLS);
      }
    }
  });
  return [...squares].sort(([a], [b]) => a - b).map(([, square]) => square);
}

function tileAt({ cellSize, links }: Level, triangles: Triangles, x: number, z: number, size: BodySize): Tile {
  const border = borderInCells(size, cellSize) + 2;
  const [minX, minZ] = [(x - border) * cellSize, (z - border) * cellSize];
  const [maxX, maxZ] = [(x + TILE_CELLS + border) * cellSize, (z + TILE_CELLS + border) * cellSize];
  const near = itemsIn(triangles.index, minX, minZ, maxX, maxZ);
  const doors = new Set(near.map((triangle) => ~triangles.owner[triangle]).filter((link) => links[link]));
  return { x, z, triangles: near.filter((triangle) => triangles.owner[triangle] >= 0), doors: [...doors] };
}
