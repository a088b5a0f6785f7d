/** Who is on a fight's lists. */
import { State } from '../../../shared/tables/creatures/states.ts';
import { isCurrent, lifeOf, toTarget } from '../../state/actors.ts';
import type { Actor } from '../../state/events.ts';
import { type Fight, FIRST_SWEEP, type Threat } from '../../state/fights.ts';
import type { Sim } from '../../state/sim.ts';

/** Puts an actor on one threat list, unless it is there. It must be able to be a target. */
export function listEnemy(sim: Sim, fight: Fight, actor: Actor): Threat {
  const life = lifeOf(sim, toTarget(sim, actor));
  let threat = fight.threats.get(actor);
  if (threat?.life === life) return threat;
  forgetTheGone(sim, fight);
  sim.fights.setThreat(fight, actor, (threat = { amount: 0, life, unreachableUntilTick: 0 }));
  return threat;
}

/** Call before a list grows. It looks only when one has doubled, so a fight that never ends costs no more for that. */
export function forgetTheGone(sim: Sim, fight: Fight): void {
  const { threats, damage } = fight;
  if (Math.max(threats.size, damage.size) < fight.sweepAt) return;
  const { slotById, hot } = sim.state.creatures;
  for (const [actor, threat] of threats) {
    const slot = typeof actor === 'number' ? slotById.get(actor) : -1;
    if (slot < 0 ? !isCurrent(sim, actor, threat) : hot.state[slot] === State.dead) sim.fights.dropThreat(fight, actor);
  }
  let isFirstPlayer = true;
  for (const [actor, { damage: dealt }] of damage) {
    const isPlayer = typeof actor === 'string';
    if (isPlayer ? !sim.roster.byKey.has(actor) : slotById.get(actor) < 0) {
      const gone = (fight.forgotten ??= { byPlayers: 0, byCreatures: 0, most: 0, hasFirst: false });
      gone[isPlayer ? 'byPlayers' : 'byCreatures'] += dealt;
      if (isPlayer) gone.most = Math.max(gone.most, dealt);
      gone.hasFirst ||= isPlayer && isFirstPlayer;
      damage.delete(actor);
    }
    isFirstPlayer &&= !isPlayer;
  }
  fight.sweepAt = Math.max(FIRST_SWEEP, 2 * threats.size, 2 * damage.size);
}
