import type { Moment } from '../../base/time.ts';
import type { Content } from '../../content/compiled.ts';
import type { Creatures } from './creatures.ts';
import type { Creature } from './record.ts';
import { State } from './states.ts';

const FULL_REGAIN_SECONDS = 10;

/** Health regained on the way home follows from when the return began, so nothing has to add it tick by tick. */
export function healthOf(
  { state, content, moment }: { state: { creatures: Creatures }; content: Content; moment: Moment },
  creature: Creature,
): number {
  const { hot } = state.creatures;
  if (hot.state[creature.slot] !== State.returning) return creature.health;
  const full = content.templates[hot.template[creature.slot]].health;
  const share = (moment.tick - creature.sinceTick) / (FULL_REGAIN_SECONDS * content.tickRate);
  return Math.min(full, creature.health + Math.floor(full * share));
}
