/** The part of three.js's reader that is used. Its own types are a separate, large package. */
declare module 'three/addons/loaders/OBJLoader.js' {
  interface Child {
    name: string;
    isMesh?: boolean;
    material: { name: string } | { name: string }[];
    geometry: {
      attributes: { position: { array: Float32Array } };
      groups: { start: number; count: number; materialIndex: number }[];
    };
  }

  export class OBJLoader {
    parse(text: string): { children: Child[] };
  }
}

/** The part of Recast that is used. Its own types leave extensions off their imports, which `nodenext` cannot follow. */
declare module '@recast-navigation/core' {
  class HeapArray {
    copy(values: number[]): void;
    destroy(): void;
  }
  export class FloatArray extends HeapArray {}
  export class IntArray extends HeapArray {}
  export class UnsignedCharArray extends HeapArray {}
  export class RecastBuildContext {
    constructor(logs: boolean);
    destroy(): void;
  }
  export interface RecastPolyMesh {
    npolys(): number;
    verts(index: number): number;
    polys(index: number): number;
    areas(index: number): number;
  }
  export interface RecastPolyMeshDetail {
    meshes(index: number): number;
    verts(index: number): number;
    tris(index: number): number;
  }

  /** A step of the bake, with the arguments of the `rc` function of the same name. */
  type Step<Result = boolean> = (context: RecastBuildContext, ...rest: (number | object)[]) => Result;
  export const createHeightfield: Step,
    rasterizeTriangles: Step,
    buildCompactHeightfield: Step,
    erodeWalkableArea: Step;
  export const buildDistanceField: Step,
    buildRegions: Step,
    buildContours: Step,
    buildPolyMesh: Step,
    buildPolyMeshDetail: Step;
  export const filterLowHangingWalkableObstacles: Step<void>, filterLedgeSpans: Step<void>;
  export const filterWalkableLowHeightSpans: Step<void>, markConvexPolyArea: Step<void>;

  export function init(): Promise<void>;
  export function allocHeightfield(): object;
  export function allocCompactHeightfield(): object;
  export function allocContourSet(): object;
  export function allocPolyMesh(): RecastPolyMesh;
  export function allocPolyMeshDetail(): RecastPolyMeshDetail;
  type Free = (held: object) => void;
  export const freeHeightfield: Free,
    freeCompactHeightfield: Free,
    freeContourSet: Free,
    freePolyMesh: Free,
    freePolyMeshDetail: Free;
}
