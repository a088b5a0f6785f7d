/**
 * What workers know of a creature's effects. Its `effects` column is 0, or a row of `effectLists`: a length, the
 * `Hindrance` bits, the number of names, and then each name's length and code units.
 */
import type { Creatures } from './creatures.ts';

export const Hindrance = { silence: 1, fear: 2 } as const;
export const EffectList = { length: 0, hindrances: 1, count: 2, names: 3 } as const;

/** A world that has had no effect is spared the cache miss. */
export const effectRowOf = ({ hot, effectLists }: Creatures, slot: number): number =>
  effectLists.rows === 0 ? 0 : hot.effects[slot];

export function hindrancesOf(creatures: Creatures, slot: number): number {
  const row = effectRowOf(creatures, slot);
  return row === 0 ? 0 : creatures.effectLists.units[row + EffectList.hindrances];
}

export const isFeared = (creatures: Creatures, slot: number): boolean =>
  (hindrancesOf(creatures, slot) & Hindrance.fear) !== 0;

export const mayCast = (creatures: Creatures, slot: number): boolean => hindrancesOf(creatures, slot) === 0;
