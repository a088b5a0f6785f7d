import seedrandom from 'seedrandom';

export type Dice = ReturnType<typeof diceOf>;

export function diceOf(seed: string) {
  const unit = seedrandom(seed);
  const between = (min: number, max: number) => min + Math.floor(unit() * (max - min + 1));
  return {
    unit,
    between,
    chance: (share: number) => unit() < share,
    pick: <T>(list: readonly T[]) => list[between(0, list.length - 1)],
    several: <T>(min: number, max: number, make: (index: number) => T) =>
      Array.from({ length: between(min, max) }, (_, index) => make(index)),
  };
}
