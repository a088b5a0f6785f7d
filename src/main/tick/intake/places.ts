import type { InputOf } from '../../content/schema/inputs.ts';
import type { SpawnPointOptions } from '../../content/schema/placed.ts';
import { locate } from '../../content/schema/positions.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { variantOf } from '../../systems/creatures/variants.ts';
import { hasSite } from '../../systems/players/respawns.ts';
import {
  placeBeacon,
  placeMarker,
  placeSpawnPoint,
  placeSuppressor,
  removeSource,
} from '../../systems/spawning/placing.ts';

export function place(
  sim: Sim,
  { spawnPoint, marker, beacon, suppressor, site }: Omit<InputOf<'place'>, 'type'>,
): Refusal {
  const { content, catalogue } = sim;
  const name = site?.id ?? (spawnPoint ?? marker ?? beacon ?? suppressor)!.name;
  if (sim.sources.byName.has(name) || hasSite(sim, name)) return 'duplicate';
  if (site) return sim.director ? sim.director.addSite(site) : 'noDirector';
  if (sim.sources.placed >= sim.options.limits.sources) return 'limit';
  if (spawnPoint?.waypoints && !sim.sources.rows.waypoints.hasRoomFor(spawnPoint.waypoints.length)) return 'limit';
  if (spawnPoint) return placePoint(sim, spawnPoint);
  if (marker) return content.markers[catalogue.markers.find(marker.rule)] ? placeMarker(sim, marker) : 'unknown';
  if (suppressor) {
    return content.suppression[catalogue.suppression.find(suppressor.rule)]
      ? placeSuppressor(sim, suppressor)
      : 'unknown';
  }
  const rule = content.beacons[catalogue.beacons.find(beacon!.rule)];
  return rule ? placeBeacon(sim, name, rule, locate(beacon!.at)) : 'unknown';
}

function placePoint(sim: Sim, options: SpawnPointOptions): Refusal {
  if (options.spawnPool !== undefined && !(options.spawnPool in sim.options.spawnPools)) return 'unknown';
  const template = variantOf(sim, options.template, options.with);
  return typeof template === 'string' ? template : void placeSpawnPoint(sim, options);
}

/** The marker spawns in this tick's commit, or the trigger is refused then, with the gate that stopped it. */
export function trigger(sim: Sim, { name }: InputOf<'trigger'>): Refusal {
  const marker = sim.sources.byName.get(name);
  if (marker?.kind !== 'marker') return 'unknown';
  const { table } = sim.state.sources.markers;
  if (!sim.content.markers[table.rule[marker.row] - 1]?.manual) return 'notManual';
  if (table.living[marker.row] > 0 || table.triggered[marker.row] === 1) return 'occupied';
  table.triggered[marker.row] = 1;
  marker.cause = sim.log.cause;
}

export function remove(sim: Sim, { name }: InputOf<'remove'>): Refusal {
  const source = sim.sources.byName.get(name);
  if (source) return removeSource(sim, source, 'host');
  return sim.director?.removeSite(name) ? undefined : 'unknown';
}
