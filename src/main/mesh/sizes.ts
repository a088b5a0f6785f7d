/** The sizes of body that a level is baked for. Each takes one more bake, so like bodies share one. */
import { LIMITS } from '../../shared/base/limits.ts';
import type { BodySize } from '../../shared/navigation/baked-mesh.ts';
import { PLAYER_BODY } from '../../shared/navigation/navigation.ts';
import type { MeshOptions } from '../content/schema/mesh.ts';
import type { Options } from '../content/schema/options.ts';

/** In blocks. Steps are rounded five times as finely. */
const FINEST_GRAIN = 0.25;
/** Recast counts a climb in 8 bits. */
const HIGHEST_STEP = 4;

export function sizesOf({ templates, spawnPoints }: Options, mesh: MeshOptions): BodySize[] {
  const varied = spawnPoints.flatMap((point) => (point.with ? [{ ...templates[point.template], ...point.with }] : []));
  const bodies = [
    ...Object.values(templates),
    ...varied,
    ...mesh.bodies.map((body) => ({ ...body, dropHeight: Infinity })),
  ];
  const { width, height, stepHeight } = PLAYER_BODY;
  for (let grain = FINEST_GRAIN; ; grain *= 2) {
    const sizes = bodies.map((given): BodySize => {
      const body = { ...PLAYER_BODY, ...given };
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
