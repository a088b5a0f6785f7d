/** An entry's `MovementModes`: whether it spawns on land, in the shallows or under water. */
import type { SpawnEntry } from '../content/compiled.ts';
import type { MovementMode } from '../content/rules.ts';
import type { Spot } from '../navigation/navigation.ts';

/** The modes that a try may use: the one that its `roll`, from 0 up to 1, picks by weight; or with no roll, any. */
export function modesFor({ modes }: SpawnEntry, roll: number | undefined): MovementMode[] {
  if (roll === undefined) return modes.map(({ mode }) => mode);
  let left = roll * modes.reduce((sum, { weight }) => sum + weight, 0);
  return [(modes.find(({ weight }) => (left -= weight) < 0) ?? modes[modes.length - 1]).mode];
}

export function suitsMode(mode: MovementMode, { depth, isDeep }: Spot): boolean {
  if (mode === 'Walk') return depth === 0;
  if (mode === 'Wade') return depth > 0 && !isDeep;
  return mode === 'Fly' || isDeep;
}
