import { resolve } from 'node:path';
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { callback, name, position } from './fields.ts';

const light = z.int().min(0).max(15);
const path = z.string().min(1);
const length = z.number().positive().max(LIMITS.height);

// Their numbers are checked as they are read: zod would spend longer on them than the bake does.
const numbers = z
  .custom<ArrayLike<number>>(
    (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView)),
    { message: 'must be a list of numbers, or a typed array' },
  )
  .meta({ type: 'array', items: { type: 'number' } });

const partSchema = z
  .strictObject({
    /** Picks the objects, groups or materials of the file that have this name. `*` matches any text. By default, any name. */
    name: name.optional(),
    /** Picks triangles by their order: `[first, end]`, counted from 0, with `end` left out. By default, all. */
    triangles: z.tuple([z.int().min(0), z.int().min(0)]).optional(),
    /** With `max`, picks the triangles whose middles are in a box. Both are `[x, y, z]` in blocks. By default, anywhere. */
    min: position.optional(),
    /** The box's high corner, `[x, y, z]` in blocks. Give this with `min`. */
    max: position.optional(),
    /** The name that a rule's `Environments` matches. By default it stays as it was. */
    environment: name.nullable().optional(),
    /** The floor's block, for `SpawnBlockSet` and `avoids`. By default it stays as it was. */
    block: name.optional(),
    /** Light from the sky, from 0 to 15. By default it stays as it was. */
    skyLight: light.optional(),
    /** Light from blocks, from 0 to 15. By default it stays as it was. */
    blockLight: light.optional(),
  })
  .superRefine((part, context) => {
    if (!part.min !== !part.max)
      context.addIssue({ code: 'custom', path: [part.min ? 'max' : 'min'], message: 'is required, for a box' });
    else if (!part.name && !part.triangles && !part.min)
      context.addIssue({ code: 'custom', message: 'needs a name, triangles, or min and max' });
  });

const linkSchema = z.strictObject({
  /** A `jump` is an arc, and a `ladder` a climb. A `door` stands halfway between the two ends. Default `'jump'`. */
  kind: z.enum(['jump', 'ladder', 'door']).default('jump'),
  /** One end, `[x, y, z]` in blocks, on or near a floor. */
  from: position,
  /** The other end, `[x, y, z]` in blocks. */
  to: position,
  /** What the `setLink` input calls it. By default it has no name. */
  name: name.optional(),
  /** Whether creatures also take it from `to` to `from`. A door always leads both ways. Default true. */
  bothWays: z.boolean().default(true),
  /** Whether it starts open. Default true. */
  open: z.boolean().default(true),
  /** A door's width, in blocks. By default it reaches the wall on each side, up to 8 blocks away. */
  width: length.optional(),
});

const bodySchema = z.strictObject({
  /** In blocks. Default 1. */
  width: length.max(LIMITS.bodyWidth).default(1),
  /** In blocks. Default 2. */
  height: length.default(2),
  /** In blocks. Default 1. */
  stepHeight: z.number().min(0).max(LIMITS.height).default(1),
});

const meshFields = z
  .strictObject({
    /** The path of an OBJ, glTF or GLB file. Give this, or `positions` and `indices`. */
    file: path.optional(),
    /** The x, y and z of each corner, in blocks, with y up. Give this and `indices`, or `file`. */
    positions: numbers.optional(),
    /** Three corners for each triangle, counted from 0. A floor's go counter-clockwise, as seen from above. Give this with `positions`. */
    indices: numbers.optional(),
    /** What the level's coordinates are multiplied by to give blocks. Default 1. */
    scale: z.number().positive().optional(),
    /** Triangles whose habitat differs from the terrain's own. Later ones win. Default none. */
    parts: z.array(partSchema).max(LIMITS.meshParts).default([]),
    /** Jumps, ladders and doors. Default none. */
    links: z.array(linkSchema).max(LIMITS.meshLinks).default([]),
    /** Sizes of body to bake for, beyond those of the templates: those that a reload or an input will bring. Default none. */
    bodies: z.array(bodySchema).max(LIMITS.meshBodies).default([]),
    /** The steepest floor, in degrees. Default 45. */
    maxSlope: z.number().min(0).max(80).default(45),
    /** How finely the level is sampled, in blocks. Smaller finds narrower gaps, and bakes more slowly. Default 0.2. */
    cellSize: z.number().min(0.05).max(1).default(0.2),
    /** The path of a file that keeps the baked result. It is written when it is missing or out of date. Default none. */
    baked: path.optional(),
    /** Is told the share of the bake that is done, from 0 to 1. Default none. */
    onProgress: callback<(share: number) => void>().optional(),
  })
  .superRefine((mesh, context) => {
    const complain = (path: PropertyKey[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    for (const key of ['positions', 'indices'] as const) {
      if (mesh.file && mesh[key]) complain([key], 'cannot be given with file');
      const isNeeded = !mesh.file && (!mesh.baked || mesh.positions || mesh.indices);
      if (isNeeded && !mesh[key]) complain([key], 'is required, unless file is given');
    }
    const names = new Set<string>();
    mesh.links.forEach((link, index) => {
      if (link.name !== undefined && names.has(link.name))
        complain(['links', index, 'name'], 'is that of another link');
      if (link.name !== undefined) names.add(link.name);
      if (link.kind === 'door' && !link.bothWays) complain(['links', index, 'bothWays'], 'must be true for a door');
      if (link.kind !== 'door' && link.width) complain(['links', index, 'width'], 'is only for a door');
    });
  });

export const meshSchema = z.union([path, meshFields]);

export type MeshOptions = z.output<typeof meshFields>;
export type MeshLink = z.output<typeof linkSchema>;

/** A path alone is a `file` with every default. */
export const meshOptionsOf = (mesh: z.output<typeof meshSchema>): MeshOptions =>
  typeof mesh === 'string' ? meshFields.parse({ file: mesh }) : mesh;

export function filesOf(mesh: z.output<typeof meshSchema>): string[] {
  const { file, baked } = meshOptionsOf(mesh);
  return [file, baked].flatMap((given) => (given === undefined ? [] : resolve(given)));
}
