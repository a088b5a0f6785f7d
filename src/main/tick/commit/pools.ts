/** Spawn points that share a limit. A dead creature holds its place until its timer ends, so no wait is skipped. */
import { byCodeUnit } from '../../../shared/base/order.ts';
import { nameKey, Purpose } from '../../../shared/base/random.ts';
import type { Sim } from '../../state/sim.ts';
import type { SpawnPoint } from '../../state/sources.ts';

/** Spawns up to so many of a point's creatures, and returns how many. */
type Populate = (point: SpawnPoint, count: number) => number;

/** Each free place goes to one of the creatures that the pool's points owe, all equally likely. */
export function fillPool(sim: Sim, name: string, populate: Populate): void {
  const all = [...(sim.points.pools.get(name) ?? [])];
  const taken = all.reduce((sum, { options, missing }) => sum + options.count - missing, 0);
  // A restored world's options may have lost the pool.
  let free = (sim.options.spawnPools[name]?.max ?? Infinity) - taken;
  let open = all.filter(({ missing }) => missing > 0).sort((a, b) => byCodeUnit(a.name, b.name));
  while (free > 0 && open.length > 0) {
    const shares = share(sim, name, open, free);
    open = open.filter((point, i) => {
      const made = shares[i] > 0 ? populate(point, shares[i]) : 0;
      free -= made;
      // What one has no room for goes to the others.
      return made === shares[i] && point.missing > 0;
    });
  }
}

/** Selection sampling: one pass, in which each creature that is owed has the same chance. */
function share(sim: Sim, name: string, points: SpawnPoint[], places: number): number[] {
  const dice = sim.dice.at(sim.tick, nameKey(name) + points.length, Purpose.spawnPool);
  let owed = points.reduce((sum, { missing }) => sum + missing, 0);
  if (places >= owed) return points.map(({ missing }) => missing);
  let left = places;
  return points.map(({ missing }) => {
    const before = left;
    for (let i = 0; i < missing && left > 0; i++) if (dice.unit() * owed-- < left) left--;
    return before - left;
  });
}
