/** Everything placed, and the timers that name spawn points. A source's members are found from the creatures. */
import { rowPoint } from '../../../shared/base/geometry.ts';
import type { SpawnPointOptions } from '../../content/schema/placed.ts';
import {
  copyColumns,
  copyRow,
  listOf,
  listParts,
  onlyPart,
  type Part,
  type PartReader,
} from '../../files/snapshot-parts.ts';
import type { Sim } from '../../state/sim.ts';
import { type Beacon, blankSource, type Marker, type Source, type SpawnPoint } from '../../state/sources.ts';
import { addRow, chunkSource, fitExclusion, fitSuppressor, placeSpawnPoint } from '../../systems/spawning/placing.ts';
import type { Head } from './head.ts';

const PLACED = ['x', 'y', 'z', 'rule'] as const;
const SPAWNER = ['key', 'placedTick', 'retryTick'] as const;
const MARKER = [...SPAWNER, 'dueTimerTick', 'active', 'triggered'] as const;
const BEACON = [...SPAWNER, 'vacantSinceTick', 'automatic'] as const;

interface SavedPoint extends Pick<SpawnPoint, 'route' | 'missing' | 'retryTick' | 'retryTicks' | 'cause'> {
  options: SpawnPointOptions;
  toFill: boolean;
  hasNoRoom: boolean;
}

type SavedSource = { number: number } & (
  | ({ kind: 'point' } & SavedPoint)
  | { kind: 'marker'; name: string; row: number; respawnTicks: number }
  | { kind: 'beacon'; name: string | null; label: string; row: number }
  | { kind: 'suppressor'; name: string; row: number }
  | { kind: 'world'; x: number; z: number }
  | { kind: 'host'; name: string }
);

/** A restored source, and how far its waypoints' rows have moved. */
export interface Restored {
  source: Source;
  routeShift: number;
}

export function saveSources(sim: Sim): Iterable<Part>[] {
  const { markers, beacons, suppressors } = sim.state.sources;
  const sources = sim.sources.all().map((source) => describe(sim, source));
  const timers = sim.timers
    .list()
    .filter(({ point }) => point?.number !== 0)
    .map(({ due, id, kind, point }) => [due, id, kind, point?.number ?? 0]);
  const tables = [
    { name: 'markers', data: null, columns: copyColumns(markers.table, [...PLACED, ...MARKER]) },
    { name: 'beacons', data: null, columns: copyColumns(beacons.table, [...PLACED, ...BEACON]) },
    { name: 'suppressors', data: null, columns: copyColumns(suppressors.table, PLACED) },
  ];
  return [tables, listParts('sources', sources), listParts('timers', timers)];
}

function describe({ points, state }: Sim, source: Source): SavedSource {
  const { kind, number } = source;
  if (kind === 'point') {
    const { options, route, missing, retryTick, retryTicks, cause } = source;
    const toFill = points.toFill.has(source);
    const hasNoRoom = points.barrenAt.has(source);
    return { kind, number, options, route, missing, retryTick, retryTicks, cause, toFill, hasNoRoom };
  }
  if (kind === 'world') return { kind, number, x: state.chunks.x[source.row], z: state.chunks.z[source.row] };
  if (kind === 'beacon') return { kind, number, name: source.name, label: source.label, row: source.row };
  const name = source.name!;
  if (kind === 'marker') return { kind, number, name, row: source.row, respawnTicks: source.respawnTicks };
  return kind === 'host' ? { kind, number, name } : { kind, number, name, row: source.row };
}

/** Returns each source, by the number that it had. */
export function restoreSources(sim: Sim, read: PartReader, head: Head): Restored[] {
  const { sources } = sim;
  const markerRow = rowRestorer(sim, read, head, 'markers', MARKER);
  const beaconRow = rowRestorer(sim, read, head, 'beacons', BEACON);
  const suppressorRow = rowRestorer(sim, read, head, 'suppressors', []);

  function restore(saved: SavedSource): Source {
    const { kind } = saved;
    if (kind === 'point') return restorePoint(sim, saved);
    if (kind === 'world') return chunkSource(sim, sim.terrain.chunkAt(saved.x, saved.z)!.row);
    if (kind === 'host') return sources.add({ kind, ...blankSource(saved.name) });
    if (kind === 'suppressor') return sources.add({ kind, ...blankSource(saved.name), row: suppressorRow(saved.row) });
    if (kind === 'marker') {
      const row = markerRow(saved.row);
      const { name, respawnTicks } = saved;
      fitExclusion(sim, row);
      return (sources.markers[row] = sources.add<Marker>({ kind, ...blankSource(name), row, respawnTicks, cause: 0 }));
    }
    const row = beaconRow(saved.row);
    const beacon = sources.add<Beacon>({ kind, ...blankSource(saved.name, saved.label), row, suppressor: -1 });
    fitSuppressor(sim, beacon);
    return (sources.beacons[row] = beacon);
  }

  const restored: Restored[] = [];
  for (const saved of listOf<SavedSource>(read, 'sources')) {
    const source = restore(saved);
    const routeShift = source.kind === 'point' ? source.route - (saved as SavedPoint).route : 0;
    restored[saved.number] = { source, routeShift };
  }
  for (const [due, id, kind, number] of listOf<number[]>(read, 'timers')) {
    sim.timers.set({ due, id, kind, point: number === 0 ? null : (restored[number].source as SpawnPoint) });
  }
  return restored;
}

function restorePoint(sim: Sim, { options, missing, retryTick, retryTicks, cause, ...saved }: SavedPoint): SpawnPoint {
  const point = Object.assign(placeSpawnPoint(sim, options), { missing, retryTick, retryTicks, cause });
  if (!saved.toFill) sim.points.toFill.delete(point);
  // No terrain has this version, so it will look again when its time comes.
  if (saved.hasNoRoom) sim.points.noRoom(point, -1);
  return point;
}

/** Gives the function that copies one saved row of a table into a new row. */
function rowRestorer(
  sim: Sim,
  read: PartReader,
  head: Head,
  kind: 'markers' | 'beacons' | 'suppressors',
  names: readonly string[],
): (savedRow: number) => number {
  const { columns } = onlyPart(read, kind);
  const { table } = sim.state.sources[kind];
  const rules = kind === 'suppressors' ? 'suppression' : kind;
  return (savedRow) => {
    const rule = sim.catalogue[rules].of(head.rules[rules][columns.rule[savedRow] - 1]);
    const row = addRow(sim, kind, rule, rowPoint(columns as unknown as typeof table, savedRow));
    copyRow(columns, savedRow, table, row, names);
    return row;
  };
}
