import { rowPoint } from '../../../shared/base/geometry.ts';
import { PLAYER_MOTION } from '../../../shared/tables/players.ts';
import {
  copyColumns,
  copyRow,
  listOf,
  listParts,
  onlyPart,
  type Part,
  type PartReader,
} from '../../files/snapshot-parts.ts';
import { NO_EFFECTS, NO_STATS } from '../../state/effects.ts';
import type { Player } from '../../state/roster.ts';
import type { Sim } from '../../state/sim.ts';

const COLUMNS = [...PLAYER_MOTION, 'life', 'capCount'] as const;
const SINCE_FORMAT_ONE = { stats: NO_STATS, effects: NO_EFFECTS };

interface Whole {
  lastNumber: number;
  unclaimed: string[];
  firstNewInput?: number;
  departed?: [key: string, lastTick: number][];
}

export function savePlayers({ roster }: Sim): Iterable<Part>[] {
  const { lastNumber, unclaimed, firstNewInput } = roster;
  const data: Whole = { lastNumber, unclaimed: [...unclaimed], firstNewInput, departed: [...roster.departed] };
  const players = Array.from(roster.byKey.values(), (player) => ({ ...player }));
  return [[{ name: 'roster', data, columns: copyColumns(roster.table, COLUMNS) }], listParts('players', players)];
}

/** Returns each player's row, by the row that it had. */
export function restorePlayers(sim: Sim, read: PartReader): number[] {
  const { roster } = sim;
  const { data, columns } = onlyPart<Whole>(read, 'roster');
  const rows: number[] = [];
  for (const { row, serial, ...fields } of listOf<Player>(read, 'players')) {
    const at = rowPoint(columns as unknown as typeof roster.table, row);
    rows[row] = roster.join({ ...SINCE_FORMAT_ONE, ...fields }, at, serial).row;
    // Format 1 has no groups.
    if (Object.hasOwn(fields, 'groups')) roster.setGroups(roster.byRow[rows[row]]!, fields.groups);
    copyRow(columns, row, roster.table, rows[row], COLUMNS);
  }
  // A target that has left is given row 0, which must then be there to be read.
  sim.state.memory.reserve(roster.table, 1);
  roster.lastNumber = data.lastNumber;
  roster.firstNewInput = data.firstNewInput ?? 0;
  for (const key of data.unclaimed) roster.unclaimed.add(key);
  for (const [key, lastTick] of data.departed ?? []) roster.departed.set(key, lastTick);
  roster.settleNewcomers(sim.content.pollTicks);
  roster.index();
  return rows;
}
