import type { Creatures } from './creatures.ts';

/**
 * Appends to `into`, from `listed` on, the slots from `first` to `end` that think on this tick. Returns the new length.
 * A job may change no other creature: a snapshot that is being taken sets aside only these before the jobs run.
 */
export function listDue(
  creatures: Creatures,
  hasTurned: Uint8Array,
  tick: number,
  first: number,
  end: number,
  into: Int32Array,
  listed: number,
): number {
  const { wakeTick, chases } = creatures.hot;
  let count = listed;
  // Adding the comparison avoids a branch that cannot be predicted.
  for (let slot = first; slot < end; slot++) {
    into[count] = slot;
    count += +(wakeTick[slot] <= tick) | hasTurned[chases[slot]];
  }
  return count;
}
