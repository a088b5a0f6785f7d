/** A mesh, for drawing. */
import { Point, type Position } from '../../../shared/base/geometry.ts';
import type { BakedLink, MeshPart, SharedMesh } from '../../../shared/navigation/baked-mesh.ts';
import { Polygons } from '../../../shared/navigation/mesh/polygons.ts';
import { Triangles } from '../../../shared/navigation/mesh/triangles.ts';

/** The convex polygons on which a player may stand. They stop half a block short of walls, and never change. */
export interface MeshShape {
  /** Polygon `i` has the corners from `firstCorner[i]` up to `firstCorner[i + 1]`. */
  firstCorner: Int32Array;
  /** The x, y and z of each corner. */
  corners: Float64Array;
  /** By corner: the polygon across the edge that starts there, or -1 for a wall or a drop. */
  across: Int32Array;
  /** By polygon: an index into `parts`, and the index of the link whose doorway it is in, or -1. */
  part: Int32Array;
  door: Int32Array;
  parts: MeshPart[];
}

export interface LinkState {
  name: string | null;
  kind: BakedLink['kind'];
  from: Position;
  to: Position;
  bothWays: boolean;
  open: boolean;
  /** The two ends, as `[x, z]`, of a door that stands in a doorway. */
  doorway: BakedLink['doorway'];
}

export function readMesh({ baked, triangleIndex, layerIndexes, open }: SharedMesh): MeshShape {
  const { columns, size } = baked.layers[0];
  const { firstEdge, x, z, across, part, door } = columns;
  const layer = new Polygons(
    columns,
    size,
    layerIndexes[0].polygons,
    new Triangles(baked.triangles, triangleIndex, open),
  );
  const corners = new Float64Array(x.length * 3);
  const at = new Point();
  for (let edge = 0, polygon = 0; edge < x.length; edge++) {
    if (edge === firstEdge[polygon + 1]) polygon++;
    layer.toFloor(polygon, Object.assign(at, { x: x[edge], z: z[edge] }));
    corners.set([at.x, at.y, at.z], edge * 3);
  }
  const parts = structuredClone(baked.parts);
  return {
    firstCorner: firstEdge.slice(),
    corners,
    across: across.slice(),
    part: part.slice(),
    door: door.slice(),
    parts,
  };
}

export function readLinks({ baked, open }: SharedMesh): LinkState[] {
  return structuredClone(baked.links).map((link, i) => ({ ...link, open: open[i] === 1 }));
}
