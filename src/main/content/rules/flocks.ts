import type { Flock } from '../../../shared/content/rules.ts';
import { type FlockFile, isWeighted } from '../schema/rule-fields.ts';

function evenly(min: number, max: number): Flock {
  return { minSize: min, weights: Array.from({ length: max - min + 1 }, () => 1) };
}

export const ALONE = evenly(1, 1);

export const DOCS_FLOCKS: ReadonlyMap<string, Flock> = new Map([
  ['Group_Tiny', evenly(1, 2)],
  ['One_Or_Two', evenly(1, 2)],
  ['Pack_Small', evenly(2, 3)],
  ['Group_Small', evenly(3, 5)],
  ['Group_Medium', evenly(4, 6)],
  ['Group_Large', evenly(5, 7)],
]);

export const GAME_FLOCKS: ReadonlyMap<string, Flock> = new Map([
  ['One_Or_Two', { minSize: 1, weights: [60, 40] }],
  ['Parent_And_Young_75_25', { minSize: 1, weights: [75, 25] }],
  ['EasterEgg_Pair', evenly(2, 2)],
  ['Pack_Small', evenly(2, 3)],
  ['Group_Tiny', { minSize: 2, weights: [60, 25, 15] }],
  ['Group_Small', { minSize: 3, weights: [60, 25, 15] }],
  ['Group_Medium', { minSize: 4, weights: [70, 20, 10] }],
  ['Group_Large', { minSize: 5, weights: [60, 20, 20] }],
]);

export function toFlock(file: FlockFile): Flock {
  return isWeighted(file) ? { minSize: file.MinSize, weights: file.SizeWeights! } : evenly(...file.Size!);
}
