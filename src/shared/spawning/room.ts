/** Where the rest of a flock may stand. Workers and `explainSpawn` both run this. */
import type { Located } from '../base/geometry.ts';
import type { CompiledBeaconRule, CompiledMarkerRule, CompiledWorldRule, SpawnEntry } from '../content/compiled.ts';
import type { ReadableWorld } from '../jobs/shared-state.ts';
import {
  beaconSpotGate,
  entryGate,
  type GateContext,
  markerSpotGate,
  withinBeacon,
  worldRuleGate,
  worldSpotGate,
} from './gates.ts';
import type { Spawner, Spot } from './surroundings.ts';

/** Whether a member of a flock passes every gate at a spot. */
export type Admits = (entry: SpawnEntry, spot: Spot) => boolean;

export function worldAdmits(world: GateContext, rule: CompiledWorldRule, spawner: Spawner): Admits {
  return (entry, spot) =>
    !worldRuleGate(world, rule, spot) && !worldSpotGate(world, spot) && !entryGate(world, entry, spot, spawner);
}

export function beaconAdmits(world: GateContext, rule: CompiledBeaconRule, beacon: Located, spawner: Spawner): Admits {
  return (entry, spot) =>
    withinBeacon(rule, beacon, spot) && !beaconSpotGate(world, rule, spot) && !entryGate(world, entry, spot, spawner);
}

export function markerAdmits(world: GateContext, rule: CompiledMarkerRule, spawner: Spawner): Admits {
  return (entry, spot) => !markerSpotGate(world, rule, spot) && !entryGate(world, entry, spot, spawner);
}

/** A few times as many spots as a flock of `size` needs, each in a cell of its own that its leader can walk to. */
export function spotsAround(
  world: ReadableWorld,
  entry: SpawnEntry,
  leader: Spot,
  size: number,
  admits: Admits,
): Spot[] {
  const { navigation } = world.state;
  const { roamBody } = world.content.templates[entry.template];
  const wanted = (size - 1) * 3;
  const reached = [leader];
  const seen = new Set([navigation.cellOf(leader)]);
  const spots: Spot[] = [];
  for (let i = 0; i < reached.length && i < size * 8 + 16 && spots.length < wanted; i++) {
    for (const spot of navigation.spotsBeside(reached[i], roamBody, seen)) {
      reached.push(spot);
      if (admits(entry, spot)) spots.push(spot);
    }
  }
  return spots;
}
