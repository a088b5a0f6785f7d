/** Putting markers, beacons, suppressors and spawn points into the world, and taking them out. */
import { type Located, rowPoint } from '../../../shared/base/geometry.ts';
import { nameKey, Purpose } from '../../../shared/base/random.ts';
import { secondsToTicks } from '../../../shared/base/time.ts';
import type { CompiledBeaconRule } from '../../../shared/content/compiled.ts';
import { chunkKey } from '../../../shared/navigation/chunks.ts';
import { EXCLUSION_TIERS, type PlacedTable } from '../../../shared/tables/sources.ts';
import type { PlacedRule, SpawnPointOptions } from '../../content/schema/placed.ts';
import { locate } from '../../content/schema/positions.ts';
import type { RemovalReason } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { type Beacon, blankSource, type ChunkSource, type Source, type SpawnPoint } from '../../state/sources.ts';
import type { LoadedChunk } from '../../state/terrain-store.ts';
import { removeCreature } from '../creatures/removal.ts';
import { findVariant } from '../creatures/variants.ts';

type Kind = 'markers' | 'beacons' | 'suppressors';

export function addRow(sim: Sim, kind: Kind, rule: number, at: Located): number {
  const { table, grid }: PlacedTable = sim.state.sources[kind];
  const row = sim.sources.rows[kind].take();
  table.x[row] = at.x;
  table.y[row] = at.y;
  table.z[row] = at.z;
  table.rule[row] = rule + 1;
  grid.insert(row);
  return row;
}

function dropRow(sim: Sim, kind: Kind, row: number): void {
  sim.state.sources[kind].grid.remove(row);
  sim.sources.rows[kind].release(row);
}

export function placeSpawnPoint(sim: Sim, options: SpawnPointOptions): SpawnPoint {
  const point = sim.sources.add<SpawnPoint>({
    kind: 'point',
    ...blankSource(options.name),
    options,
    template: findVariant(sim, options.template, options.with),
    route: addRoute(sim, options.waypoints ?? []),
    missing: options.count,
    retryTick: 0,
    retryTicks: 0,
    cause: sim.log.cause,
  });
  sim.points.joinPool(point);
  sim.points.toFill.add(point);
  return point;
}

function addRoute(sim: Sim, waypoints: NonNullable<SpawnPointOptions['waypoints']>): number {
  if (waypoints.length === 0) return 0;
  const first = sim.sources.rows.waypoints.take(waypoints.length);
  const table = sim.state.sources.waypoints;
  waypoints.forEach((waypoint, i) => {
    const { at, waitMs } = Array.isArray(waypoint) ? { at: waypoint, waitMs: 0 } : waypoint;
    [table.x[first + i], table.y[first + i], table.z[first + i]] = at;
    table.waitTicks[first + i] = secondsToTicks(waitMs / 1000, sim.content.tickRate);
    table.next[first + i] = first + ((i + 1) % waypoints.length) + 1;
    table.ordinal[first + i] = i;
  });
  return first + 1;
}

export function placeMarker(sim: Sim, { name, rule, at }: PlacedRule): void {
  const row = addRow(sim, 'markers', sim.catalogue.markers.of(rule), locate(at));
  const { table } = sim.state.sources.markers;
  table.key[row] = nameKey(name);
  table.placedTick[row] = sim.tick;
  sim.sources.markers[row] = sim.sources.add({ kind: 'marker', ...blankSource(name), row, respawnTicks: 0, cause: 0 });
  fitExclusion(sim, row);
}

/** Files a marker under the `ExclusionRadius` that its rule now has. */
export function fitExclusion({ state, content }: Sim, row: number): void {
  const { markers, occupiedMarkers } = state.sources;
  const { rule, living, tier } = markers.table;
  const radius = content.markers[rule[row] - 1]?.exclusionRadius ?? 0;
  const before = tier[row];
  tier[row] = EXCLUSION_TIERS.findIndex((most) => radius <= most);
  if (living[row] === 0 || tier[row] === before) return;
  occupiedMarkers[before].remove(row);
  occupiedMarkers[tier[row]].insert(row);
}

export function placeSuppressor(sim: Sim, { name, rule, at }: PlacedRule): void {
  const row = addRow(sim, 'suppressors', sim.catalogue.suppression.of(rule), locate(at));
  sim.sources.add({ kind: 'suppressor', ...blankSource(name), row });
}

/** With no name, it is automatic. */
export function placeBeacon(sim: Sim, name: string | null, rule: CompiledBeaconRule, at: Located): void {
  const row = addRow(sim, 'beacons', rule.index, at);
  const common = name === null ? blankSource(null, `@${at.x},${at.y},${at.z} ${rule.id}`) : blankSource(name);
  const beacon = sim.sources.add<Beacon>({ kind: 'beacon', ...common, row, suppressor: -1 });
  const { table } = sim.state.sources.beacons;
  table.key[row] = nameKey(beacon.label);
  table.placedTick[row] = sim.tick;
  table.automatic[row] = +(name === null);
  const wait = sim.dice.at(0, table.key[row] + sim.tick, Purpose.beaconWait).between(...rule.firstWaitTicks);
  const inherited = name === null ? sim.sources.beaconWaits.endNear(rule.id, at, rule.beaconRadius) : 0;
  table.retryTick[row] = Math.max(sim.tick + wait, inherited);
  sim.sources.beacons[row] = beacon;
  fitSuppressor(sim, beacon);
}

/** Gives a beacon the suppressor that its rule now asks for, if any. */
export function fitSuppressor(sim: Sim, beacon: Beacon): void {
  const { beacons, suppressors } = sim.state.sources;
  if (beacon.suppressor >= 0) dropRow(sim, 'suppressors', beacon.suppressor);
  beacon.suppressor = -1;
  const id = sim.content.beacons[beacons.table.rule[beacon.row] - 1]?.suppression;
  if (!id) return;
  beacon.suppressor = addRow(sim, 'suppressors', sim.catalogue.suppression.of(id), rowPoint(beacons.table, beacon.row));
  suppressors.table.beacon[beacon.suppressor] = beacon.row + 1;
}

/** Says how many creatures world rules keep in a new chunk, and when they try. */
export function prepareChunk(sim: Sim, { x, z, row }: LoadedChunk): void {
  const { quota, phase } = sim.state.chunks;
  const dice = sim.dice.at(0, chunkKey(x, z), Purpose.chunkTraits);
  // A fraction is the share of chunks that hold one more.
  quota[row] = Math.floor(sim.options.worldSpawns.perChunk + dice.unit());
  phase[row] = dice.between(0, sim.content.worldSpawns.intervalTicks - 1);
}

export function chunkSource(sim: Sim, row: number): ChunkSource {
  const { x, z } = sim.state.chunks;
  return (sim.sources.chunks[row] ??= sim.sources.add({
    kind: 'world',
    ...blankSource(null, `#${x[row]},${z[row]}`),
    row,
  }));
}

function keepWait({ state, sources, catalogue, tick }: Sim, { row }: Beacon): void {
  const { x, y, z, rule, retryTick } = state.sources.beacons.table;
  const id = catalogue.beacons.names[rule[row] - 1];
  sources.beaconWaits.add({ rule: id, x: x[row], y: y[row], z: z[row], untilTick: retryTick[row] }, tick);
}

/** With a reason, its creatures go with it; with none, they stay and belong to nothing. */
export function removeSource(sim: Sim, source: Source, reason: RemovalReason | null): void {
  const { sources } = sim;
  if (reason) for (const creature of sources.membersOf(source)) removeCreature(sim, creature, reason);
  // The host's name for its creatures goes with the last of them.
  if (source.number !== 0) sources.delete(source);
  if (source.kind === 'point') {
    sim.points.forget(source);
    sim.points.leavePool(source);
    if (source.route !== 0) sources.rows.waypoints.release(source.route - 1, source.options.waypoints!.length);
  } else if (source.kind === 'marker') {
    sources.markers[source.row] = undefined;
    dropRow(sim, 'markers', source.row);
  } else if (source.kind === 'beacon') {
    if (source.name === null) keepWait(sim, source);
    sources.beacons[source.row] = undefined;
    dropRow(sim, 'beacons', source.row);
    if (source.suppressor >= 0) dropRow(sim, 'suppressors', source.suppressor);
  } else if (source.kind === 'suppressor') dropRow(sim, 'suppressors', source.row);
  else if (source.kind === 'world') sources.chunks[source.row] = undefined;
}
