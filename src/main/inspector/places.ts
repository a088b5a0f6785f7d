/** The players and placed things in view. */
import type { Sim } from '../sim.ts';
import type { Directory } from './directory.ts';
import { clip } from './lines.ts';
import type { Area, FrameHead, FrameQuery, Place, PlaceKind, Xyz } from './protocol.ts';
import { isOnShow } from './tiles.ts';

const MAX_PLAYERS = 1000;
/** Of each kind. */
const MAX_PLACES = 300;

type Positions = { x: Float64Array; y: Float64Array; z: Float64Array };

export function readPlaces(
  sim: Sim,
  directory: Directory,
  area: FrameQuery,
): Pick<FrameHead, 'players' | 'places' | 'crowded'> {
  const { roster } = sim;
  const crowded: FrameHead['crowded'] = [];
  const ofKind = (kind: PlaceKind, places: Place[] | null): Place[] => {
    if (!places) crowded.push(kind);
    return places ?? [];
  };
  const rows = rowsIn(area, roster.table, roster.rowCount, MAX_PLAYERS, (row) => (roster.byRow[row] ? 0 : -1));
  if (!rows) crowded.push('player');
  const players = (rows ?? []).map((row): FrameHead['players'][number] => {
    const { key, alive } = roster.byRow[row]!;
    const [x, y, z] = xyz(roster.table, row);
    return { key, alive, at: [x, z], isOnShow: isOnShow(sim.state.terrain, x, y, z, area.cut) };
  });
  const places = [
    ...ofKind('suppressor', suppressors(sim, directory, area)),
    ...ofKind('beacon', beacons(sim, area)),
    ...ofKind('marker', markers(sim, area)),
    ...ofKind('point', directory.pointsIn(area, MAX_PLACES)),
  ];
  return { players, places, crowded };
}

function reaches({ minX, minZ, maxX, maxZ }: Area, x: number, z: number, radius: number): boolean {
  return x + radius >= minX && x - radius <= maxX && z + radius >= minZ && z - radius <= maxZ;
}

/** Null if there are more than `most`. An empty row has a negative radius. */
function rowsIn(
  area: Area,
  at: Positions,
  end: number,
  most: number,
  radiusOf: (row: number) => number,
): number[] | null {
  const rows: number[] = [];
  for (let row = 0; row < end; row++) {
    const radius = radiusOf(row);
    if (radius >= 0 && reaches(area, at.x[row], at.z[row], radius) && rows.push(row) > most) return null;
  }
  return rows;
}

const xyz = ({ x, y, z }: Positions, row: number): Xyz => [x[row], y[row], z[row]];

function beacons({ state, sources, content }: Sim, area: Area): Place[] | null {
  const { table } = state.sources.beacons;
  const radii = content.beacons.map((rule) => (rule ? Math.max(rule.spawnRadius, rule.beaconRadius) : -1));
  const rows = rowsIn(area, table, sources.rows.beacons.end, MAX_PLACES, (row) => radii[table.rule[row] - 1] ?? -1);
  return (
    rows?.map((row) => {
      const { id, spawnRadius, beaconRadius, maxSpawned } = content.beacons[table.rule[row] - 1]!;
      return {
        kind: 'beacon',
        name: clip(sources.beacons[row]?.name ?? id),
        note: `${table.automatic[row] ? 'automatic' : clip(id)}, ${table.living[row]} of ${maxSpawned} alive`,
        at: xyz(table, row),
        radii: [
          ['SpawnRadius', spawnRadius],
          ['BeaconRadius', beaconRadius],
        ],
      };
    }) ?? null
  );
}

function markers({ state, sources, content }: Sim, area: Area): Place[] | null {
  const { table } = state.sources.markers;
  const radii = content.markers.map((rule) => (rule ? Math.max(rule.exclusionRadius, rule.deactivationDistance) : -1));
  const rows = rowsIn(area, table, sources.rows.markers.end, MAX_PLACES, (row) => radii[table.rule[row] - 1] ?? -1);
  return (
    rows?.map((row) => {
      const { id, exclusionRadius, deactivationDistance } = content.markers[table.rule[row] - 1]!;
      return {
        kind: 'marker',
        name: clip(sources.markers[row]?.name ?? id),
        note: `${clip(id)}, ${table.living[row]} alive`,
        at: xyz(table, row),
        radii: [
          ['ExclusionRadius', exclusionRadius],
          ['DeactivationDistance', deactivationDistance],
        ],
      };
    }) ?? null
  );
}

function suppressors({ state, sources, content }: Sim, directory: Directory, area: Area): Place[] | null {
  const { table } = state.sources.suppressors;
  const radii = content.suppression.map((rule) => rule?.radius ?? -1);
  const rows = rowsIn(area, table, sources.rows.suppressors.end, MAX_PLACES, (row) => radii[table.rule[row] - 1] ?? -1);
  return (
    rows?.map((row) => {
      const { id, radius, groups } = content.suppression[table.rule[row] - 1]!;
      return {
        kind: 'suppressor',
        name: clip(directory.suppressorName(row) ?? id),
        note: `${clip(id)}, ${groups.length > 0 ? `holds back ${clip(groups.slice(0, 20).join(', '))}` : 'names no groups'}`,
        at: xyz(table, row),
        radii: [['SuppressionRadius', radius]],
      };
    }) ?? null
  );
}
