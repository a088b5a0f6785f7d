/** Carries hits from commit to the `onHit` hooks of the next think. */
import { playerTarget } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import type { PendingHit } from '../../state/side-tables.ts';
import type { Sim } from '../../state/sim.ts';
import { templateOf } from './states.ts';

export function hearsHits(sim: Sim, creature: Creature): boolean {
  const { customScript } = templateOf(sim, creature);
  return customScript !== null && sim.loaded.code.script(customScript)!.onHit !== undefined;
}

export function postHit({ hits }: Sim, id: number, hit: PendingHit): void {
  if (!hits.get(id)?.push(hit)) hits.set(id, [hit]);
}

/** Puts in shared memory the hits of each creature that is about to think and can hear them. */
export function deliverHits({ state, roster, tick, hits: pending }: Sim): void {
  const { creatures, hitQueue, memory } = state;
  let row = 0;
  for (const [id, hits] of pending) {
    const creature = creatures.byId(id)!;
    if (creatures.hot.wakeTick[creature.slot] > tick) continue;
    memory.reserve(hitQueue, row + hits.length);
    creature.firstHit = row + 1;
    for (const { by, damage } of hits) {
      const player = typeof by === 'string' ? roster.byKey.get(by) : undefined;
      hitQueue.by[row] = player ? playerTarget(player.row) : typeof by === 'number' ? by : 0;
      hitQueue.damage[row] = damage;
      hitQueue.next[row] = ++row + 1;
    }
    hitQueue.next[row - 1] = 0;
  }
}

/** Call when think has ended. */
export function clearDeliveredHits({ state, hits }: Sim): void {
  for (const id of hits.keys()) {
    const creature = state.creatures.byId(id)!;
    if (creature.firstHit !== 0) hits.delete(id);
    creature.firstHit = 0;
  }
}
