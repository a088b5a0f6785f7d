/** A creature with no ground to stand on waits, just as it was, until there is some. */
import { healthOf } from '../../../shared/tables/creatures/health.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { isAtPeace, State } from '../../../shared/tables/creatures/states.ts';
import { clearStuck } from '../../../shared/tables/creatures/stuck.ts';
import type { Sim } from '../../state/sim.ts';
import { freeze, resume, setState, settle, stateOf } from './states.ts';
import { cancelCast } from './targets.ts';

/** A corpse just lies there, and its timers run on. */
export function park(sim: Sim, creature: Creature): void {
  const state = stateOf(sim, creature);
  if (state === State.dead || state === State.parked) return;
  cancelCast(sim, creature);
  creature.health = healthOf(sim, creature);
  creature.parkedState = state;
  setState(sim, creature, State.parked);
  freeze(sim, creature);
  sim.log.emit({ type: 'parked', creature: creature.id });
}

export function unpark(sim: Sim, creature: Creature): void {
  const state = creature.parkedState;
  creature.parkedState = 0;
  sim.log.emit({ type: 'unparked', creature: creature.id });
  creature.sinceTick = sim.tick;
  if (isAtPeace(state)) return settle(sim, creature);
  setState(sim, creature, state);
  clearStuck(creature);
  resume(sim, creature);
}
