/** Makes a baked mesh ready for worlds, in memory that their threads share. */
import type { BakedMesh, IndexedMesh, SharedMesh } from '../baked-mesh.ts';
import { sharedInts } from './cells.ts';
import { indexLinks } from './links.ts';
import { indexPolygons } from './polygons.ts';
import { indexTriangles } from './triangles.ts';

function shareColumns<Columns extends Record<string, Int32Array | Float64Array>>(columns: Columns): Columns {
  const entries = Object.entries(columns).map(([name, column]) => {
    const buffer = new SharedArrayBuffer(column.byteLength);
    const copy = column instanceof Int32Array ? new Int32Array(buffer) : new Float64Array(buffer);
    copy.set(column);
    return [name, copy];
  });
  return Object.fromEntries(entries) as Columns;
}

export function indexMesh(baked: BakedMesh): IndexedMesh {
  const layers = baked.layers.map(({ size, columns }) => ({ size, columns: shareColumns(columns) }));
  return {
    baked: { ...baked, triangles: shareColumns(baked.triangles), layers },
    triangleIndex: indexTriangles(baked.triangles),
    layerIndexes: layers.map(({ columns }) => ({ polygons: indexPolygons(columns), links: indexLinks(columns) })),
  };
}

/** For one world, which must then number the names of the parts. */
export function shareMesh(indexed: IndexedMesh): SharedMesh {
  const { links, layers, parts } = indexed.baked;
  const open = new Uint8Array(new SharedArrayBuffer(links.length));
  open.set(links.map((link) => +link.open));
  const islands = layers.map(({ columns }) => sharedInts(columns.zone.reduce((a, b) => Math.max(a, b), -1) + 1));
  const mesh = { ...indexed, open, islands, environments: sharedInts(parts.length), blocks: sharedInts(parts.length) };
  joinIslands(mesh);
  return mesh;
}

const joinsOf = new WeakMap<object, [link: number, zone: number, other: number][]>();

/** Call after a link has opened or shut. It costs no more than there are zones and links. */
export function joinIslands({ baked, open, islands }: SharedMesh): void {
  baked.layers.forEach(({ columns }, layer) => {
    if (!joinsOf.has(columns)) joinsOf.set(columns, listJoins(columns));
    const island = islands[layer];
    const rootOf = (zone: number): number => {
      while (island[zone] !== zone) zone = island[zone] = island[island[zone]];
      return zone;
    };
    island.forEach((_, zone) => (island[zone] = zone));
    for (const [link, zone, other] of joinsOf.get(columns)!) if (open[link]) island[rootOf(zone)] = rootOf(other);
    island.forEach((_, zone) => (island[zone] = rootOf(zone)));
  });
}

function listJoins(columns: BakedMesh['layers'][number]['columns']): [number, number, number][] {
  const { door, zone, firstEdge, across, endPolygon } = columns;
  const joins: [number, number, number][] = [];
  door.forEach((link, polygon) => {
    for (let edge = firstEdge[polygon]; link >= 0 && edge < firstEdge[polygon + 1]; edge++)
      if (across[edge] >= 0) joins.push([link, zone[polygon], zone[across[edge]]]);
  });
  for (let end = 0; end < endPolygon.length; end += 2)
    if (endPolygon[end] >= 0) joins.push([end >> 1, zone[endPolygon[end]], zone[endPolygon[end + 1]]]);
  return joins;
}
