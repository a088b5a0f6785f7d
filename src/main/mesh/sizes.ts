/** The sizes of body that a level is baked for. Each takes one more bake, so like bodies share one. */
import { LIMITS } from '../../shared/base/limits.ts';
import type { Template } from '../../shared/content/compiled.ts';
import { type BakedMesh, type BodySize, layerFor } from '../../shared/navigation/baked-mesh.ts';
import { HEIGHT_PARTS, PLAYER_BODY } from '../../shared/navigation/navigation.ts';
import { overridesOf } from '../content/compile/variants.ts';
import type { MeshOptions } from '../content/schema/mesh.ts';
import type { Options } from '../content/schema/options.ts';

/** In blocks. Steps are rounded five times as finely. */
const FINEST_GRAIN = 0.25;
/** Recast counts a climb in 8 bits. */
const HIGHEST_STEP = 4;

type Shape = BodySize & { dropHeight: number };

/** What a snapshot holds. */
export interface SavedGround {
  baked: BakedMesh;
  templates: readonly Template[];
}

export const sizesOf = (options: Options, mesh: MeshOptions): BodySize[] =>
  roundSizes([...bodiesIn(options), ...foreseenBy(mesh)]);

/** Whether the options bring no new size. A body that a reload brought had a larger size, and goes on with it. */
export function isStillEnough(saved: SavedGround, options: Options, mesh: MeshOptions): boolean {
  const held = fitting(saved).map(({ body }) => body);
  const fresh = bodiesIn(options).filter((body) => !held.some((other) => isAlike(body, other)));
  const sizes = new Set(saved.baked.layers.map(({ size }) => JSON.stringify(size)));
  const wanted = roundSizes([...fresh, ...foreseenBy(mesh), ...lackedBy(saved.baked.layers, saved, options)]);
  return wanted.every((size) => sizes.has(JSON.stringify(size)));
}

/** A new bake has room too for the bodies that only the snapshot knows: lost templates, and each `with`. */
export function sizesAfter(saved: SavedGround, options: Options, mesh: MeshOptions): BodySize[] {
  const layers = sizesOf(options, mesh).map((size) => ({ size }));
  return roundSizes([...bodiesIn(options), ...foreseenBy(mesh), ...lackedBy(layers, saved, options)]);
}

const fitting = ({ baked, templates }: SavedGround): Template[] =>
  templates.filter(({ body }) => layerFor(baked.layers, body) >= 0);

/** The snapshot's bodies, as today's templates make them, that none of these layers is large enough for. */
function lackedBy(layers: readonly { size: BodySize }[], saved: SavedGround, { templates }: Options): Shape[] {
  return fitting(saved)
    .map((old) => (templates[old.name] ? ({ ...templates[old.name], ...overridesOf(old) } as Shape) : old.body))
    .filter((body) => layerFor(layers, body) < 0);
}

/** Compiling rounds heights a little. */
const isAlike = (a: Shape, b: Shape): boolean =>
  (['width', 'height', 'stepHeight', 'dropHeight'] as const).every(
    (key) => Math.abs(a[key] - b[key]) < 1 / HEIGHT_PARTS,
  );

const foreseenBy = ({ bodies }: MeshOptions): Shape[] =>
  bodies.map((body) => ({ ...PLAYER_BODY, ...body, dropHeight: Infinity }));

function bodiesIn({ templates, spawnPoints }: Options): Shape[] {
  const varied = spawnPoints.flatMap((point) => (point.with ? [{ ...templates[point.template], ...point.with }] : []));
  return [...Object.values(templates), ...varied].map((body) => ({ ...PLAYER_BODY, ...body }));
}

function roundSizes(bodies: Shape[]): BodySize[] {
  const { width, height, stepHeight } = PLAYER_BODY;
  for (let grain = FINEST_GRAIN; ; grain *= 2) {
    const sizes = bodies.map((body): BodySize => {
      const step = Math.min(body.stepHeight, body.dropHeight, HIGHEST_STEP);
      return {
        width: Math.ceil(body.width / grain) * grain,
        height: Math.ceil(body.height / grain) * grain,
        stepHeight: (Math.floor((step * 5) / grain) * grain) / 5,
      };
    });
    sizes.sort((a, b) => a.width - b.width || a.height - b.height || a.stepHeight - b.stepHeight);
    const distinct = new Map([{ width, height, stepHeight }, ...sizes].map((size) => [JSON.stringify(size), size]));
    if (distinct.size <= LIMITS.meshBodies) return [...distinct.values()];
  }
}
