import type { Flock } from '../../../shared/content/rules.ts';
import { type FlockFile, isWeighted } from '../schema/rule-fields.ts';

function evenly(min: number, max: number): Flock {
  return { minSize: min, weights: Array.from({ length: max - min + 1 }, () => 1) };
}

export const ALONE = evenly(1, 1);

export const BUILT_IN_FLOCKS: ReadonlyMap<string, Flock> = new Map([
  ['Group_Tiny', evenly(1, 2)],
  ['One_Or_Two', evenly(1, 2)],
  ['Pack_Small', evenly(2, 3)],
  ['Group_Small', evenly(3, 5)],
  ['Group_Medium', evenly(4, 6)],
  ['Group_Large', evenly(5, 7)],
]);

export function toFlock(file: FlockFile): Flock {
  return isWeighted(file) ? { minSize: file.MinSize, weights: file.SizeWeights! } : evenly(...file.Size!);
}
