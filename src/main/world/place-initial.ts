/** What the options place is there as if the host had placed it before the first tick. */
import type { Options, WorldOptions } from '../content/schema/options.ts';
import { Digest } from '../state/digest.ts';
import type { Sim } from '../state/sim.ts';
import { place, remove } from '../tick/intake/places.ts';

type Placing = Parameters<typeof place>[1];

function placingsOf({ spawnPoints, markers, beacons, suppressors, director }: Options): Map<string, Placing> {
  return new Map<string, Placing>([
    ...spawnPoints.map((spawnPoint) => [spawnPoint.name, { spawnPoint }] as const),
    ...markers.map((marker) => [marker.name, { marker }] as const),
    ...beacons.map((beacon) => [beacon.name, { beacon }] as const),
    ...suppressors.map((suppressor) => [suppressor.name, { suppressor }] as const),
    ...(director?.sites ?? []).map((site) => [site.id, { site }] as const),
  ]);
}

/** Options that leave out every list say nothing of what a restored world should hold. An empty list does. */
export function listsPlacements(options: Options, written: WorldOptions): boolean {
  const lists = [written.spawnPoints, written.markers, written.beacons, written.suppressors];
  return lists.some(Array.isArray) || placingsOf(options).size > 0;
}

/**
 * In a restored world, it makes only the changes that the options have had since: what the host has placed or removed
 * meanwhile stays so.
 */
export function placeInitial(sim: Sim, options: Options): void {
  const placings = placingsOf(options);
  const before = sim.initialDigests;
  sim.initialDigests = new Map();
  for (const [name, placing] of placings) sim.initialDigests.set(name, new Digest().data(placing).toString());
  for (const [name, digest] of before)
    if (sim.initialDigests.get(name) !== digest) remove(sim, { type: 'remove', name });
  for (const [name, placing] of placings) if (sim.initialDigests.get(name) !== before.get(name)) place(sim, placing);
}
