/** Gives each triangle its habitat. */
import { matchesPattern } from '../../shared/base/pattern.ts';
import type { MeshPart } from '../../shared/navigation/baked-mesh.ts';
import { didYouMean } from '../content/problems/suggest.ts';
import type { MeshOptions } from '../content/schema/mesh.ts';
import { DEFAULT_BLOCK, type Span } from '../content/schema/terrain.ts';
import { MeshError, type Model } from './level.ts';

type GivenPart = MeshOptions['parts'][number];

const PLAIN: MeshPart = { environment: '', block: DEFAULT_BLOCK, skyLight: 15, blockLight: 0 };

function changed(part: MeshPart, { environment, block, skyLight, blockLight }: Span): MeshPart {
  return {
    environment: environment === undefined ? part.environment : (environment ?? ''),
    block: block ?? part.block,
    skyLight: skyLight ?? part.skyLight,
    blockLight: blockLight ?? part.blockLight,
  };
}

export function assignParts(
  model: Model,
  whole: Span,
  given: GivenPart[],
  warn: (doubt: MeshError) => void,
): { parts: MeshPart[]; owner: Int32Array } {
  const parts = [changed(PLAIN, whole)];
  const known = new Map([[JSON.stringify(parts[0]), 0]]);
  const intern = (part: MeshPart): number => {
    const key = JSON.stringify(part);
    if (!known.has(key)) known.set(key, parts.push(part) - 1);
    return known.get(key)!;
  };
  const owner = new Int32Array(model.corners.length / 9);
  given.forEach((part, index) => {
    const becomes: number[] = [];
    pick(model, part, (i) => (owner[i] = becomes[owner[i]] ??= intern(changed(parts[owner[i]], part))));
    if (becomes.length > 0) return;
    const hint = part.name && didYouMean(part.name, [...new Set(model.runs.flatMap(({ names }) => names))]);
    warn(new MeshError('mesh-part', 'picks no triangle of the level', hint || null).at('parts', index));
  });
  return { parts, owner };
}

function pick(
  { corners, runs }: Model,
  { name, triangles, min, max }: GivenPart,
  visit: (triangle: number) => void,
): void {
  const [from, to] = triangles ?? [0, Infinity];
  const isNamed = ({ names }: Model['runs'][number]): boolean =>
    names.some((each) => matchesPattern(name!, each.normalize()));
  const isInBox = (at: number, axis: number): boolean => {
    const middle = (corners[at + axis] + corners[at + 3 + axis] + corners[at + 6 + axis]) / 3;
    return middle >= min![axis] && middle <= max![axis];
  };
  for (const { first, count } of name ? runs.filter(isNamed) : [{ first: 0, count: corners.length / 9 }]) {
    for (let i = Math.max(first, from); i < Math.min(first + count, to); i++)
      if (!min || (isInBox(i * 9, 0) && isInBox(i * 9, 1) && isInBox(i * 9, 2))) visit(i);
  }
}
