/** Summons go when their summoner resets, dies or is removed. */
import { State } from '../../../shared/tables/creatures/states.ts';
import type { Sim } from '../../state/sim.ts';
import { removeCreature } from './removal.ts';
import { stateOf } from './states.ts';

/** Removing one moves others in storage, so it waits until nothing holds a cursor. Their own summons follow. */
export function removeDismissed(sim: Sim): void {
  const { dismissed } = sim.summoners;
  while (dismissed.length > 0) {
    for (const id of dismissed.splice(0).sort((a, b) => a - b)) {
      if (sim.summoners.has(id)) removeCreature(sim, sim.state.creatures.byId(id)!, 'summoner');
    }
  }
}

/** For a snapshot that was taken between a summoner's going and theirs. */
export function dismissOrphans(sim: Sim): void {
  for (const [id, summonerId] of sim.summoners) {
    const summoner = sim.state.creatures.byId(summonerId);
    if (!summoner || stateOf(sim, summoner) === State.dead) sim.summoners.dismissed.push(id);
  }
}
