/** A level on its way to being baked. */
import type { Position } from '../../shared/base/geometry.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { counted } from '../../shared/base/text.ts';
import type { BakedLink, BodySize, MeshPart, TriangleColumns } from '../../shared/navigation/baked-mesh.ts';

/** Triangles as a file or the host gave them. */
export interface Model {
  /** Nine numbers for each. */
  corners: Float64Array;
  /** Runs of triangles, each with the names of its objects and its material. */
  runs: { first: number; count: number; names: string[] }[];
}

/** All that goes into a bake. */
export interface Level {
  triangles: TriangleColumns;
  parts: MeshPart[];
  links: BakedLink[];
  sizes: BodySize[];
  cellSize: number;
  maxSlope: number;
}

/** What is wrong with a level, in words that follow the name of its file or option. */
export class MeshError extends Error {
  readonly code: string;
  readonly fix: string | null;
  /** Where in the `mesh` option the fault is, if it is not in the level's file. */
  path: PropertyKey[] | null = null;
  line: number | null = null;

  constructor(code: string, message: string, fix: string | null = null) {
    super(message);
    this.code = code;
    this.fix = fix;
  }

  at(...path: PropertyKey[]): this {
    this.path = path;
    return this;
  }
}

export interface Bounds {
  min: Position;
  max: Position;
}

/** Of a list of x, y and z. */
export function boundsOf(corners: ArrayLike<number>): Bounds {
  const min: Position = [Infinity, Infinity, Infinity];
  const max: Position = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < corners.length; i++) {
    min[i % 3] = Math.min(min[i % 3], corners[i]);
    max[i % 3] = Math.max(max[i % 3], corners[i]);
  }
  return { min, max };
}

/** A triangle's normal, whose length is twice its area. */
export function normalOf(corners: ArrayLike<number>, at: number): Position {
  const [ax, ay, az] = [
    corners[at + 3] - corners[at],
    corners[at + 4] - corners[at + 1],
    corners[at + 5] - corners[at + 2],
  ];
  const [bx, by, bz] = [
    corners[at + 6] - corners[at],
    corners[at + 7] - corners[at + 1],
    corners[at + 8] - corners[at + 2],
  ];
  return [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
}

export const tooManyTriangles = (): MeshError =>
  new MeshError(
    'limit',
    `has more than the limit of ${counted(LIMITS.meshTriangles, 'triangle')}`,
    "Give the level's collision mesh, which is simpler.",
  );
