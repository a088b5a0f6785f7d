import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { CHUNK_COLUMNS, CHUNK_SIZE } from '../../../shared/navigation/chunks.ts';
import { checkRectangle, name } from './fields.ts';
import { meshSchema } from './mesh.ts';

export const FULL_LIGHT = 15;
export const DEFAULT_FLOOR = 64;
export const DEFAULT_BLOCK = 'Soil';

const height = z.number().min(-LIMITS.height).max(LIMITS.height);
const light = z.int().min(0).max(15);
const edge = z.int().min(-LIMITS.coordinate).max(LIMITS.coordinate);
const corner = z.tuple([edge, edge]);
const furthestChunk = LIMITS.coordinate / CHUNK_SIZE;
const chunkEdge = z.int().min(-furthestChunk).max(furthestChunk);

const spanFields = {
  /** The height at which feet stand, in blocks, which is kept to a 256th. Default 64; a patch keeps what it leaves out. */
  floor: height.optional(),
  /** The first solid height above, in blocks. The default, null, is open sky. */
  ceiling: height.nullable().optional(),
  /** The floor's block, for `SpawnBlockSet`. Default `'Soil'`. */
  block: name.optional(),
  /** The name that a rule's `Environments` matches. Default null. */
  environment: name.nullable().optional(),
  /** Light from the sky, from 0 to 15, before the hour scales it. Default 15. */
  skyLight: light.optional(),
  /** Light from blocks, from 0 to 15. Default 0. */
  blockLight: light.optional(),
  /** Fluid that rests on the floor. Default null. */
  fluid: z
    .strictObject({
      /** The name that `SpawnFluidTag` matches. */
      tag: name,
      /** Its depth in blocks. From 2 on it is swum in. */
      depth: z.number().min(0).max(LIMITS.fluidDepth),
    })
    .nullable()
    .optional(),
};

const span = z.strictObject(spanFields);

const columnFields = {
  ...spanFields,
  /** Whether the column has no opening at all. Default false. */
  solid: z.boolean().optional(),
  /** Up to 32 open stretches that do not overlap. By default the column's own fields make one. */
  spans: z.array(span).max(LIMITS.spansPerColumn).optional(),
};

/** One open stretch of a column, from a floor up to a ceiling or the sky. */
export type Span = z.output<typeof span>;
/** What one column of terrain is like. */
export type Column = z.output<z.ZodObject<typeof columnFields, z.core.$strict>>;

function checkColumn(column: Column, context: z.RefinementCtx): void {
  const complain = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });
  if (column.floor !== undefined && (column.ceiling ?? Infinity) <= column.floor) {
    complain(['ceiling'], `must be above the floor (${column.floor})`);
  }
  for (const key of ['ceiling', 'fluid'] as const) {
    if (column.spans && column[key]) complain([key], 'cannot be given with spans; give it to one of them');
  }
  const spans = (column.spans ?? [])
    .map((own, index) => ({
      index,
      floor: own.floor ?? column.floor ?? DEFAULT_FLOOR,
      ceiling: own.ceiling ?? Infinity,
    }))
    .toSorted((a, b) => a.floor - b.floor);
  spans.forEach(({ index, floor, ceiling }, i) => {
    if (ceiling <= floor) complain(['spans', index, 'ceiling'], `must be above the floor (${floor})`);
    else if (i + 1 < spans.length && ceiling > spans[i + 1].floor) {
      complain(['spans', index], `overlaps the span with floor ${spans[i + 1].floor}; give it a ceiling below that`);
    }
  });
}

export const columnSchema = z.strictObject(columnFields).superRefine(checkColumn);

export const patchFields = {
  /** The low corner, `[x, z]` in blocks. */
  min: corner,
  /** The high corner, `[x, z]` in blocks, which is not included. */
  max: corner,
  ...columnFields,
};

export function checkPatch(patch: Column & { min?: number[]; max?: number[] }, context: z.RefinementCtx): void {
  checkRectangle(patch, context);
  checkColumn(patch, context);
}

const patchSchema = z.strictObject(patchFields).superRefine(checkPatch);
export type Patch = z.output<typeof patchSchema>;

/** The rest describe blocks. */
const BESIDE_MESH = ['mesh', 'block', 'environment', 'skyLight', 'blockLight'];

function checkBesideMesh(terrain: object, context: z.RefinementCtx): void {
  for (const [key, value] of Object.entries(terrain)) {
    if (BESIDE_MESH.includes(key) || value === undefined || (Array.isArray(value) && value.length === 0)) continue;
    context.addIssue({ code: 'custom', path: [key], message: 'cannot be given with mesh' });
  }
}

export const terrainSchema = z
  .strictObject({
    /** The low corner, `[x, z]` in blocks. Give this and `max`, or `rows`. */
    min: corner.optional(),
    /** The high corner, `[x, z]` in blocks, which is not included. Give this and `min`, or `rows`. */
    max: corner.optional(),
    /** A map drawn from `[0, 0]`, one row for each z, with `#` solid. Give this, or `min` and `max`. */
    rows: z.array(z.string().max(LIMITS.coordinate)).min(1).max(LIMITS.coordinate).optional(),
    /** A level of triangles in place of blocks, or the path of its OBJ or glTF file. By default the ground is blocks. */
    mesh: meshSchema.optional(),
    ...columnFields,
    /** Rectangles that differ from the rest. Later ones win. Default none. */
    patches: z.array(patchSchema).default([]),
  })
  .superRefine((terrain, context) => {
    if (terrain.mesh !== undefined) return checkBesideMesh(terrain, context);
    checkPatch(terrain, context);
    for (const key of ['min', 'max'] as const) {
      if (!terrain.rows === !terrain[key]) {
        const message = terrain.rows ? 'cannot be given with rows' : 'is required, unless rows or mesh is given';
        context.addIssue({ code: 'custom', path: [key], message });
      }
    }
  });
export type TerrainOptions = z.output<typeof terrainSchema>;

export const chunkAt = z.tuple([chunkEdge, chunkEdge]);

// Checked by hand below: zod would spend longer on the 1,024 numbers than the world does loading them.
const paletteIndexes = z
  .custom<ArrayLike<number>>(
    (value) => Array.isArray(value) || value instanceof Uint8Array || value instanceof Uint16Array,
    {
      message: `must be a list of ${CHUNK_COLUMNS} palette indexes`,
    },
  )
  .meta({ type: 'array', items: { type: 'integer' } });

export const chunkSchema = z
  .strictObject({
    /** Which chunk it is: `[x, z]` in chunks of 32 blocks. */
    at: chunkAt,
    /** The different columns that it has. */
    palette: z.array(columnSchema).min(1).max(CHUNK_COLUMNS),
    /** 1,024 indexes into `palette`. That of column (x, z) is at `z * 32 + x`. */
    columns: paletteIndexes,
  })
  .transform((chunk, context) => {
    const { columns, palette } = chunk;
    const complain = (path: PropertyKey[], message: string): never => {
      context.addIssue({ code: 'custom', path, message });
      return z.NEVER;
    };
    if (columns.length !== CHUNK_COLUMNS) return complain(['columns'], `must hold ${CHUNK_COLUMNS} palette indexes`);
    // A copy, so that the host may reuse its array while the input waits. Thousands may wait, so it is kept small.
    const copy = palette.length <= 256 ? new Uint8Array(CHUNK_COLUMNS) : new Uint16Array(CHUNK_COLUMNS);
    for (let i = 0; i < CHUNK_COLUMNS; i++) {
      const index = columns[i];
      if (!Number.isInteger(index) || index < 0 || index >= palette.length) {
        return complain(['columns', i], `must be a palette index, from 0 to ${palette.length - 1}`);
      }
      copy[i] = index;
    }
    chunk.columns = copy;
    return chunk;
  });

/** 32×32 columns at chunk coordinate `at`. Column (x, z) of it is `palette[columns[z * 32 + x]]`. */
export type Chunk = z.output<typeof chunkSchema>;
