/** The end of a life, and of a corpse. */
import { Filed } from '../../../shared/tables/views/feeds.ts';
import { Change } from '../../../shared/tables/creatures/codes.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import type { RemovalReason } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { endAreas } from './areas.ts';
import { clearEffects } from './effect-lists.ts';
import { takeExtras } from './extras.ts';
import { linkPlayer } from './owners.ts';
import { abandonTravel, alertAttackers, stateOf, templateOf } from './states.ts';
import { dropTarget } from './targets.ts';

export const Due = { corpse: 0, respawn: 1, retry: 2 } as const;

/** Takes a creature out of all that refers to it, and tells its source that it is one short. */
export function endLife(sim: Sim, creature: Creature): void {
  const { id } = creature;
  const { timerTick } = sim.moment;
  clearEffects(sim, creature, null);
  dropTarget(sim, creature);
  abandonTravel(sim, creature);
  sim.summoners.dismiss(id);
  sim.scriptReads.shareStats(id);
  if (sim.pets.has(id) && !sim.pays.has(id)) sim.pays.set(id, false);
  for (const [, table] of sim.sideTables) if (!table.outlivesDeath) table.delete(id);
  sim.flocks.leave(creature);
  linkPlayer(sim, creature, undefined);
  creature.waypoint = 0;
  const source = sim.sources.of(creature);
  if (!source) return;
  const living = sim.sources.countLiving(source, -1);
  if (source.kind === 'point') {
    // The point's own, whatever the creature has become.
    const { respawnTicks } = sim.content.templates[source.template];
    sim.timers.set({ due: timerTick + respawnTicks, id, kind: Due.respawn, point: source });
  } else if (source.kind === 'marker' && living === 0) {
    sim.state.sources.markers.table.dueTimerTick[source.row] = timerTick + source.respawnTicks;
  }
}

/** Feeds that hold it must be told, when it is no longer there to be found. */
function noteDeparture({ state, viewState, tick }: Sim, { id, slot }: Creature): void {
  if (tick > viewState.feedsUntilTick) return;
  viewState.departures.set(id, state.views!.feeds.filed.words.slice(slot * Filed.words, slot * Filed.words + 3));
}

/** Every cursor is stale afterwards. */
export function removeCreature(sim: Sim, creature: Creature, reason: RemovalReason): void {
  const { id } = creature;
  const state = stateOf(sim, creature);
  const source = sim.sources.of(creature);
  if (state !== State.dead) endLife(sim, creature);
  endAreas(sim, id);
  takeExtras(sim, creature, templateOf(sim, creature));
  for (const [, table] of sim.sideTables) if (table.outlivesDeath) table.delete(id);
  sim.counts.byState[state]--;
  sim.counts.removed++;
  noteDeparture(sim, creature);
  sim.regions.remove(creature);
  alertAttackers(sim, id, Change.status);
  if (source) sim.sources.discharge(source);
  sim.log.emit({ type: 'removed', creature: id, reason });
}
