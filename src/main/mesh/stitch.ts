/** Joins the polygons of neighbouring tiles. An edge on a border is split where the polygons across it change. */
import { Point } from '../../shared/base/geometry.ts';
import type { BodySize } from '../../shared/navigation/baked-mesh.ts';
import { roughFloor } from '../../shared/navigation/mesh/polygons.ts';
import { BORDER, type TilePolygon, WALL, xOfCell, zOfCell } from './recast.ts';

interface BorderEdge {
  polygon: number;
  /** In cells along the border. */
  from: number;
  to: number;
  /** The stretches that it shares, each with the polygon across. */
  shared: [low: number, high: number, across: number][];
}

/** How far the rough heights of one floor may differ between two tiles. */
const ROUGHNESS = 0.4;

/** The polygons' `across` must already count over all tiles. */
export function stitch(polygons: TilePolygon[], size: BodySize, cellSize: number): void {
  const borders = new Map<string, { isAlongX: boolean; at: number; edges: BorderEdge[] }>();
  const edgesOf = polygons.map(({ x, z, across }, polygon) =>
    across.map((other, i): BorderEdge | null => {
      if (other !== BORDER) return null;
      const next = (i + 1) % x.length;
      const isAlongX = z[i] === z[next];
      const [along, at] = isAlongX ? [x, z[i]] : [z, x[i]];
      const key = `${isAlongX} ${at}`;
      const edge = { polygon, from: along[i], to: along[next], shared: [] };
      if (!borders.get(key)?.edges.push(edge)) borders.set(key, { isAlongX, at, edges: [edge] });
      return edge;
    }),
  );
  const place = new Point();
  const floorOf = ({ polygon }: BorderEdge): number => {
    const { detail } = polygons[polygon];
    roughFloor(detail, 0, detail.length / 9, place);
    return place.y;
  };
  for (const { isAlongX, at, edges } of borders.values()) {
    const backward = edges.filter(({ from, to }) => from > to);
    for (const edge of edges.filter(({ from, to }) => from < to)) {
      for (const other of backward) {
        const [low, high] = [Math.max(edge.from, other.to), Math.min(edge.to, other.from)];
        if (low >= high) continue;
        place.x = xOfCell(isAlongX ? (low + high) / 2 : at, cellSize);
        place.z = zOfCell(isAlongX ? at : (low + high) / 2, cellSize);
        // Recast ends polygons short of any step that is too high, so only storeys need to be told apart.
        if (Math.abs(floorOf(edge) - floorOf(other)) > Math.max(ROUGHNESS, size.height * 0.9)) continue;
        edge.shared.push([low, high, other.polygon]);
        other.shared.push([low, high, edge.polygon]);
      }
    }
  }
  polygons.forEach((polygon, i) => split(polygon, edgesOf[i]));
}

function split(polygon: TilePolygon, edges: (BorderEdge | null)[]): void {
  const { x, z, across } = polygon;
  [polygon.x, polygon.z, polygon.across] = [[], [], []];
  edges.forEach((edge, i) => {
    const isAlongX = z[i] === z[(i + 1) % z.length];
    const add = (along: number, other: number): void => {
      polygon.x.push(isAlongX ? along : x[i]);
      polygon.z.push(isAlongX ? z[i] : along);
      polygon.across.push(other);
    };
    if (!edge) return add(isAlongX ? x[i] : z[i], across[i]);
    const sign = Math.sign(edge.to - edge.from);
    const cuts = [...new Set([edge.from, ...edge.shared.flatMap(([low, high]) => [low, high])])];
    for (const cut of cuts.filter((each) => each !== edge.to).sort((a, b) => (a - b) * sign)) {
      const middle = cut + sign / 2;
      add(cut, edge.shared.find(([low, high]) => low < middle && middle < high)?.[2] ?? WALL);
    }
  });
}
