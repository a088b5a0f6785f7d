import { State } from '../../../shared/tables/creatures/states.ts';
import { listOf, listParts, type Part, type PartReader } from '../../files/snapshot-parts.ts';
import type { Sim } from '../../state/sim.ts';
import { stateOf } from '../../systems/creatures/states.ts';

export function saveSideTables(sim: Sim): Iterable<Part>[] {
  return sim.sideTables.map(([name, table]) =>
    listParts(
      name,
      Array.from(table, ([id, entry]) => [id, table.save(entry)]),
    ),
  );
}

export function restoreSideTables(sim: Sim, read: PartReader): void {
  for (const [name, table] of sim.sideTables) {
    for (const item of listOf<[number, unknown] | { id: number }>(read, name)) {
      // Format 1 keeps the id inside some entries, and keeps timers whose creature has gone.
      const [id, saved] = Array.isArray(item) ? item : [item.id, item];
      const creature = sim.state.creatures.byId(id);
      if (creature && (table.outlivesDeath || stateOf(sim, creature) !== State.dead)) table.restore(id, saved);
    }
  }
}
