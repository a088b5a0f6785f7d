/** Named numbers, which only the host's code gives a meaning to. */
import { LIMITS } from '../../../shared/base/limits.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import type { NamedNumbers } from '../../state/effects.ts';
import type { Sim } from '../../state/sim.ts';
import { templateOf } from './states.ts';

/** Its template's, under any of its own. */
export function statsOf(sim: Sim, creature: Creature): NamedNumbers {
  const { stats } = templateOf(sim, creature);
  const own = sim.ownStats.size > 0 && sim.ownStats.get(creature.id);
  return own ? { ...stats, ...own } : stats;
}

/** Null if there would be too many names. */
export function mergeStats(before: NamedNumbers | undefined, changes: NamedNumbers | undefined): NamedNumbers | null {
  const stats = Object.freeze({ ...before, ...changes });
  return Object.keys(stats).length > LIMITS.stats ? null : stats;
}

export function setOwnStats(sim: Sim, id: number, stats: NamedNumbers): void {
  sim.ownStats.set(id, stats);
  if (sim.loaded.scriptUrls.length > 0) sim.scriptReads.shareStats(id, stats);
}
