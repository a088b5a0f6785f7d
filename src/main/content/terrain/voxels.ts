/** Turning a column of blocks into spans. */
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { checkArgument } from '../schema/check-input.ts';
import { callback, name } from '../schema/fields.ts';
import type { Span } from '../schema/terrain.ts';

/** A block world, read by world coordinates. Light and environment are read once a span, just above its floor. */
export interface Voxels {
  /** Blocks are read from `minY` up to, but not including, `maxY`. Above that is open sky. */
  minY: number;
  maxY: number;
  /** The name of a solid or fluid block; null for air and whatever else can be walked through. */
  blockAt: (x: number, y: number, z: number) => string | null;
  /** The blocks that are fluids, each with its tag. */
  fluids?: Readonly<Record<string, string>>;
  /** 0 to 15. Without it, 15 under open sky and 0 under a ceiling. */
  skyLightAt?: (x: number, y: number, z: number) => number;
  /** 0 to 15. Without it, 0. */
  blockLightAt?: (x: number, y: number, z: number) => number;
  /** `ceiling` is null under open sky. */
  environmentAt?: (x: number, y: number, z: number, ceiling: number | null) => string | null;
}

const level = z.int().min(-LIMITS.height).max(LIMITS.height);
const voxelsSchema = z
  .strictObject({
    minY: level,
    maxY: level,
    blockAt: callback(),
    fluids: z.record(name, name).optional(),
    skyLightAt: callback().optional(),
    blockLightAt: callback().optional(),
    environmentAt: callback().optional(),
  })
  .refine(({ minY, maxY }) => maxY > minY, { path: ['maxY'], message: 'must be above minY' });

export function checkVoxels(voxels: Voxels): void {
  checkArgument(voxelsSchema, voxels, 'voxels');
}

type Run = Span & { floor: number; ceiling: number | null };

/** From the bottom up. A column with no solid block has nothing to stand on, and so no spans. */
export function spansOf(voxels: Voxels, x: number, z: number): Span[] {
  const runs = roomiest(openRuns(voxels, x, z));
  for (const run of runs) {
    const { floor, ceiling } = run;
    // A floor at maxY has no block above it to ask about.
    const isRead = floor < voxels.maxY;
    const sky = isRead && voxels.skyLightAt ? voxels.skyLightAt(x, floor, z) : ceiling === null ? 15 : 0;
    const glow = isRead && voxels.blockLightAt ? voxels.blockLightAt(x, floor, z) : 0;
    const environment = voxels.environmentAt?.(x, floor, z, ceiling) ?? null;
    if (!isLight(sky)) throw badAnswer('skyLightAt', sky, [x, floor, z], 'a whole number from 0 to 15');
    if (!isLight(glow)) throw badAnswer('blockLightAt', glow, [x, floor, z], 'a whole number from 0 to 15');
    if (!isName(environment)) throw badAnswer('environmentAt', environment, [x, floor, z], 'a name or null');
    run.skyLight = sky;
    run.blockLight = glow;
    run.environment = environment;
  }
  return runs;
}

function openRuns(voxels: Voxels, x: number, z: number): Run[] {
  const { minY, maxY, fluids = {} } = voxels;
  const runs: Run[] = [];
  let run: Run | null = null;
  let ground: string | null = null;
  let block: string | null = null;
  let tag: string | null = null;
  for (let y = minY; y <= maxY; y++) {
    const next = y < maxY ? voxels.blockAt(x, y, z) : null;
    if (next !== block) {
      if (!isName(next)) throw badAnswer('blockAt', next, [x, y, z], 'a name, or null for air');
      block = next;
      tag = block !== null && Object.hasOwn(fluids, block) ? fluids[block] : null;
    }
    if (block !== null && tag === null) {
      if (run) run.ceiling = y;
      run = null;
      ground = block;
    } else if (ground !== null) {
      if (!run) runs.push((run = { floor: y, ceiling: null, block: ground }));
      // Only fluid that rests on the floor counts, not a fall that passes overhead.
      if (tag !== null && y === run.floor) run.fluid = { tag, depth: 1 };
      else if (run.fluid?.tag === tag && y === run.floor + run.fluid.depth) run.fluid.depth++;
    }
  }
  return runs;
}

/** Past the limit, the most cramped spans are filled in, the deepest first. The surface always stays. */
function roomiest(runs: Run[]): Run[] {
  if (runs.length <= LIMITS.spansPerColumn) return runs;
  const headroom = ({ floor, ceiling }: Run): number => (ceiling ?? Infinity) - floor;
  return runs
    .sort((a, b) => headroom(b) - headroom(a) || b.floor - a.floor)
    .slice(0, LIMITS.spansPerColumn)
    .sort((a, b) => a.floor - b.floor);
}

const isLight = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 15;
const isName = (value: unknown): boolean => value === null || (typeof value === 'string' && value !== '');

function badAnswer(field: string, answer: unknown, at: number[], wanted: string): TypeError {
  const shown = typeof answer === 'string' ? JSON.stringify(answer) : String(answer);
  return new TypeError(`voxels.${field}: gave ${shown} at [${at.join(', ')}], and must give ${wanted}`);
}
