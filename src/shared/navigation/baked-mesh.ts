/** A level once it has been baked. It is plain data: what is hashed, saved and recorded, and what threads share. */
import type { Position } from '../base/geometry.ts';

/** The largest body that a layer is for, in blocks. */
export interface BodySize {
  width: number;
  height: number;
  /** The least step that such a body must be able to take, both up and down. */
  stepHeight: number;
}

/** What spawn rules read of some triangles. Names are '' for none. */
export interface MeshPart {
  environment: string;
  block: string;
  skyLight: number;
  blockLight: number;
}

export interface BakedLink {
  name: string | null;
  kind: 'jump' | 'ladder' | 'door';
  from: Position;
  to: Position;
  bothWays: boolean;
  /** At the start. */
  open: boolean;
  /** The two ends, as `[x, z]`, of a door that stands in an open doorway. Any other link leaves the polygons. */
  doorway: [number[], number[]] | null;
}

/**
 * Where the middle of one size of body may be, as convex polygons. A polygon's edges are in a row, with its inside on
 * their left when x is to the right and z is up. An edge runs from its own corner to that of the next.
 */
export type LayerColumns = {
  /** By polygon, with one more at the end. */
  firstEdge: Int32Array;
  firstDetail: Int32Array;
  /** By polygon: bounds on its floor, which are equal if it is level. */
  low: Float64Array;
  high: Float64Array;
  part: Int32Array;
  /** The link whose doorway it is in, or -1. */
  door: Int32Array;
  /** Polygons of one zone are joined without a link or a door. */
  zone: Int32Array;
  /** By edge: its corner, and the polygon across it or -1. */
  x: Float64Array;
  z: Float64Array;
  across: Int32Array;
  /** Triangles, of nine numbers each, that give a polygon's height roughly. The level's own give it exactly. */
  detail: Float64Array;
  /** By end of a link, two for each: its polygon, or -1 if this size of body cannot use it; and its x, y and z. */
  endPolygon: Int32Array;
  endPlace: Float64Array;
};

/** The level's own triangles, which stop sight and flight. */
export type TriangleColumns = {
  /** Nine numbers for each. */
  corners: Float64Array;
  /** A triangle's part, or for a door the complement of its link's number. */
  owner: Int32Array;
};

export interface BakedMesh {
  /** Of all that went into the bake, and of all that came out. */
  sourceDigest: string;
  digest: string;
  parts: MeshPart[];
  links: BakedLink[];
  triangles: TriangleColumns;
  /** The first is a player's. */
  layers: { size: BodySize; columns: LayerColumns }[];
}

/** Things filed by the square cells, along the ground, that they touch. */
export interface CellIndex {
  minX: number;
  minZ: number;
  /** Cells in one block. */
  scale: number;
  columns: number;
  rows: number;
  /** By cell, with one more at the end: where its things start in `items`. */
  first: Int32Array;
  items: Int32Array;
}

/** A baked mesh with its indexes. It never changes, so worlds on one level share it. */
export interface IndexedMesh {
  baked: BakedMesh;
  triangleIndex: CellIndex;
  layerIndexes: { polygons: CellIndex; links: CellIndex }[];
}

/** One world's mesh. Every array is in shared memory, and only intake writes to these. */
export interface SharedMesh extends IndexedMesh {
  /** By link. */
  open: Uint8Array;
  /** By layer and then zone: equal for zones that open links and doors join. */
  islands: Int32Array[];
  /** By part: the numbers of its names in this world. */
  environments: Int32Array;
  blocks: Int32Array;
}

/** The layer that suits a body best, or -1 if it is too large for all, or too poor a climber. */
export function layerFor(
  layers: readonly { size: BodySize }[],
  body: BodySize & { dropHeight: number; evenStep?: number },
): number {
  const step = body.evenStep ?? Math.min(body.stepHeight, body.dropHeight);
  let best = -1;
  for (let layer = 0; layer < layers.length; layer++) {
    const { width, height, stepHeight } = layers[layer].size;
    if (width < body.width || height < body.height || stepHeight > step) continue;
    const held = layers[Math.max(0, best)].size;
    if (best < 0 || (width - held.width || height - held.height || held.stepHeight - stepHeight) < 0) best = layer;
  }
  return best;
}
