import { IntentKind, LEAVE_REASONS } from '../../../shared/jobs/intents.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import { State } from '../../../shared/tables/creatures/states.ts';
import type { RemovalReason } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { removeCreature } from '../../systems/creatures/removal.ts';
import { isFree, stateOf } from '../../systems/creatures/states.ts';
import { removeDismissed } from '../../systems/creatures/summons.ts';
import { removeSource } from '../../systems/spawning/placing.ts';
import type { Intents } from './intents.ts';

/** No rule removes a creature that is fighting. A script, or its fault, removes it whatever it is doing. */
export function despawn(sim: Sim, intents: Intents): void {
  if (!intents.has('despawns') && !intents.has('activity') && sim.idleTimers.queue.size === 0)
    return removeDismissed(sim);
  const { creatures, sources } = sim.state;
  const going = new Map<number, RemovalReason>();
  const expired = intents.of('activity').filter(({ kind }) => kind === IntentKind.beaconExpired);
  for (const { who: row } of expired) {
    for (const creature of sim.sources.membersOf(sim.sources.beacons[row]!)) {
      if (sim.pets.has(creature.id)) continue;
      if (isFree(sim, creature) || stateOf(sim, creature) === State.parked) going.set(creature.id, 'vacant');
    }
  }
  for (const { kind, who: row } of intents.of('activity')) {
    for (const creature of kind === IntentKind.beaconDespawn ? sim.sources.membersOf(sim.sources.beacons[row]!) : []) {
      if (!sim.pets.has(creature.id) && isFree(sim, creature)) going.set(creature.id, 'time');
    }
  }
  for (const id of idleTooLong(sim)) going.set(id, 'idle');
  intents.forCreatures('despawns', (creature, { value }) => {
    const reason = LEAVE_REASONS[value];
    if (reason === 'fault' || reason === 'script' ? stateOf(sim, creature) !== State.dead : isFree(sim, creature))
      going.set(creature.id, reason);
  });
  for (const [id, reason] of [...going].sort(([a], [b]) => a - b)) removeCreature(sim, creatures.byId(id)!, reason);
  removeDismissed(sim);

  const { automatic, living } = sources.beacons.table;
  for (const { who: row } of expired) {
    if (automatic[row] === 1 && living[row] === 0) removeSource(sim, sim.sources.beacons[row]!, null);
  }
}

export function limitIdleTime(sim: Sim, { id }: Creature, ticks: number): void {
  sim.idleLimits.set(id, ticks);
  sim.idleTimers.set(id, { due: sim.tick + ticks, id, kind: 0 });
}

/** A creature has one such timer. If it has fought since, the timer is set again for the time that is left. */
function idleTooLong(sim: Sim): number[] {
  const ids: number[] = [];
  for (let timer; (timer = sim.idleTimers.queue.takeDue(sim.tick));) {
    const ticks = sim.idleLimits.get(timer.id);
    if (ticks === undefined) continue;
    const creature = sim.state.creatures.byId(timer.id)!;
    // At most once a second, so that a short limit does not cost every tick for as long as it is parked or fighting.
    const due = isFree(sim, creature) ? creature.sinceTick + ticks : sim.tick + Math.max(sim.content.pollTicks, ticks);
    if (due <= sim.tick) ids.push(timer.id);
    else sim.idleTimers.set(timer.id, { ...timer, due });
  }
  return ids;
}
