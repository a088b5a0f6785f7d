/** Targets, casts and effects as views show them. They are noted at publish, since a view may be read in the next tick. */
import { Change } from '../../../shared/tables/creatures/codes.ts';
import { PAGE_BITS } from '../../../shared/tables/creatures/pages.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { liveTargetOf } from '../../state/actors.ts';
import { NO_EFFECTS } from '../../state/effects.ts';
import type { WorldEvent } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import type { Activity } from '../../state/view-state.ts';
import { namesOf } from '../creatures/effect-lists.ts';
import { templateOf } from '../creatures/states.ts';

/** In any of a word's four slots. */
const ANY_STATUS = Change.status * 0x0101_0101;

export function describeCast(sim: Sim, creature: Creature): Activity['casting'] {
  if (creature.casting === 0) return null;
  return { spell: templateOf(sim, creature).spells[creature.casting - 1].id, endsTick: creature.castEndsTick };
}

/** Call before the tick's changes are cleared. Only the first views look at every creature. */
export function noteActivities(sim: Sim, events: readonly WorldEvent[]): void {
  const { creatures, pages } = sim.state;
  const { activities, latest } = sim.viewState;
  const { changes } = creatures.hot;
  const { changeWords } = creatures;
  const cursor = creatures.at(0);
  for (const event of events) if (event.type === 'removed') activities.delete(event.creature);
  for (let page = 0; page < sim.regions.pageCount; page++) {
    for (let slot = page << PAGE_BITS, end = slot + pages.table.count[page]; slot < end; slot++) {
      if (latest && (changeWords[slot >> 2] & ANY_STATUS) === 0) slot |= 3;
      if (slot >= end || (latest && (changes[slot] & Change.status) === 0)) continue;
      const { id } = cursor.select(slot);
      const target = liveTargetOf(sim, cursor);
      const casting = describeCast(sim, cursor);
      const running = sim.effects.get(id);
      if (target === null && !casting && !running) activities.delete(id);
      else activities.set(id, { target, casting, effects: Object.freeze(namesOf(running ?? NO_EFFECTS)) });
    }
  }
}
