/** The players and spawn sources in view. */
import { locate } from '../../content/schema/positions.ts';
import type { Sim } from '../../state/sim.ts';
import { effectMarks } from './effects.ts';
import { cutIfElsewhere, floorsOf } from './floors.ts';
import {
  type Area,
  clip,
  type FrameHead,
  type FrameQuery,
  type MapSource,
  reaches,
  type SourceKind,
  type Xyz,
} from './protocol.ts';
import type { SourceIndex } from './source-index.ts';

const MAX_PLAYERS = 1000;
/** Of each kind. */
const MAX_SOURCES = 300;

type Positions = { x: Float64Array; y: Float64Array; z: Float64Array };

export function readSources(
  sim: Sim,
  index: SourceIndex,
  area: FrameQuery,
): Pick<FrameHead, 'players' | 'sources' | 'crowded'> {
  const { roster } = sim;
  const crowded: FrameHead['crowded'] = [];
  const ofKind = (kind: SourceKind, sources: MapSource[] | undefined): MapSource[] => {
    if (!sources) crowded.push(kind);
    return sources ?? [];
  };
  const rows = rowsIn(area, roster.table, roster.rowCount, MAX_PLAYERS, (row) => (roster.byRow[row] ? 0 : -1));
  if (!rows) crowded.push('player');
  const players = (rows ?? []).map((row): FrameHead['players'][number] => {
    const { key, alive, effects } = roster.byRow[row]!;
    const at = locate(xyz(roster.table, row));
    return { key, alive, at: [at.x, at.z], marks: floorsOf(sim).footingAt(at, area.cut) | effectMarks(effects) };
  });
  const sources = [
    ...ofKind('suppressor', suppressors(sim, index, area)),
    ...ofKind('beacon', beacons(sim, area)),
    ...ofKind('marker', markers(sim, area)),
    ...ofKind('point', index.pointsIn(area, MAX_SOURCES)),
  ];
  for (const each of sources) if (!each.area) each.elsewhere = cutIfElsewhere(sim, locate(each.at), area.cut);
  return { players, sources, crowded };
}

/** Undefined if there are more than `most`. An empty row has a negative radius. */
function rowsIn(
  area: Area,
  at: Positions,
  end: number,
  most: number,
  radiusOf: (row: number) => number,
): number[] | undefined {
  const rows: number[] = [];
  for (let row = 0; row < end; row++) {
    const radius = radiusOf(row);
    if (radius >= 0 && reaches(area, at.x[row], at.z[row], radius) && rows.push(row) > most) return undefined;
  }
  return rows;
}

/** The same, for a table of sources whose rules have these radii. */
function ruleRowsIn(
  area: Area,
  table: Positions & { rule: ArrayLike<number> },
  end: number,
  radii: number[],
): number[] | undefined {
  return rowsIn(area, table, end, MAX_SOURCES, (row) => radii[table.rule[row] - 1] ?? -1);
}

const xyz = ({ x, y, z }: Positions, row: number): Xyz => [x[row], y[row], z[row]];

function beacons({ state, sources, content }: Sim, area: Area): MapSource[] | undefined {
  const { table } = state.sources.beacons;
  const radii = content.beacons.map((rule) => (rule ? Math.max(rule.spawnRadius, rule.beaconRadius) : -1));
  return ruleRowsIn(area, table, sources.rows.beacons.end, radii)?.map((row) => {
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
  });
}

function markers({ state, sources, content }: Sim, area: Area): MapSource[] | undefined {
  const { table } = state.sources.markers;
  const radii = content.markers.map((rule) => (rule ? Math.max(rule.exclusionRadius, rule.deactivationDistance) : -1));
  return ruleRowsIn(area, table, sources.rows.markers.end, radii)?.map((row) => {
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
  });
}

function suppressors({ state, sources, content }: Sim, index: SourceIndex, area: Area): MapSource[] | undefined {
  const { table } = state.sources.suppressors;
  const radii = content.suppression.map((rule) => rule?.radius ?? -1);
  return ruleRowsIn(area, table, sources.rows.suppressors.end, radii)?.map((row) => {
    const { id, radius, groups } = content.suppression[table.rule[row] - 1]!;
    return {
      kind: 'suppressor',
      name: clip(index.suppressorName(row) ?? id),
      note: `${clip(id)}, ${groups?.length === 0 ? 'names no groups' : `holds back ${clip(groups?.slice(0, 20).join(', ') ?? 'every role')}`}`,
      at: xyz(table, row),
      radii: [['SuppressionRadius', radius]],
    };
  });
}
