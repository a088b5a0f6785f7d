import { isFighting } from '../../shared/tables/creatures/states.ts';
import { isCurrent, liveTargetOf } from '../state/actors.ts';
import type { Actor } from '../state/events.ts';
import type { Sim } from '../state/sim.ts';
import { stateOf } from '../systems/creatures/states.ts';

/** One line of a creature's threat list. */
export interface ThreatInfo {
  /** A player's key or a creature's id. */
  by: Actor;
  /** In points of damage. */
  threat: number;
}

/** Highest first, and equals in order of appearance. Its target is listed even with no threat. */
export function describeThreat(sim: Sim, id: number): ThreatInfo[] {
  const creature = sim.state.creatures.byId(id);
  if (!creature || !isFighting(stateOf(sim, creature))) return [];
  const list = [...(sim.fights.get(id)?.threats ?? [])]
    .filter(([by, threat]) => isCurrent(sim, by, threat))
    .map(([by, { amount }]) => ({ by, threat: amount }));
  const target = liveTargetOf(sim, creature);
  if (target !== null && !list.some(({ by }) => by === target)) list.push({ by: target, threat: 0 });
  return list.sort((a, b) => b.threat - a.threat);
}
