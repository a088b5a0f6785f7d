/** Spawn points. They have no gates, so there is nothing for workers to judge. */
import { byCodeUnit } from '../../../shared/base/order.ts';
import { type Dice, nameKey, Purpose } from '../../../shared/base/random.ts';
import type { Sim } from '../../state/sim.ts';
import type { SpawnPoint } from '../../state/sources.ts';
import { reportLimit, roomForCreatures, spawnCreature } from '../../systems/creatures/birth.ts';
import { Due } from '../../systems/creatures/removal.ts';
import { SpotFinder } from '../../systems/spawning/point-spots.ts';

/** The wait after a try that finds no room starts at a second and doubles, up to this. */
const MAX_RETRY_SECONDS = 32;

export function respawn(sim: Sim, point: SpawnPoint, deadId: number): void {
  if (populate(sim, point, 1, sim.dice.at(sim.tick, deadId, Purpose.spawnPoint)) === 1) return;
  if (point.missing++ === 0) retryLater(sim, point);
}

export function fillSpawnPoints(sim: Sim): void {
  const { points, log } = sim;
  for (const point of [...points.toFill].sort((a, b) => byCodeUnit(a.name, b.name))) {
    log.cause = point.cause;
    point.cause = 0;
    point.missing -= populate(
      sim,
      point,
      point.missing,
      sim.dice.at(sim.tick, nameKey(point.name), Purpose.spawnPoint),
    );
    if (point.missing > 0) retryLater(sim, point);
    else {
      point.retryTick = point.retryTicks = 0;
      points.forget(point);
    }
  }
  log.cause = 0;
  points.toFill.clear();
}

/** Returns how many it found room for. */
function populate(sim: Sim, point: SpawnPoint, wanted: number, dice: Dice): number {
  const count = Math.min(wanted, roomForCreatures(sim));
  if (count > 0 && sim.points.barrenAt.get(point) === sim.terrain.version) return 0;
  // All drawn first, since spawning draws from the same dice.
  const finder = new SpotFinder(sim, point);
  const spots = [];
  for (let at; spots.length < count && (at = finder.draw(dice));) spots.push(at);
  for (const at of spots)
    spawnCreature(sim, { template: point.template, at, kind: 'point', source: point, rule: null, leader: 0 });
  if (spots.length < count) sim.points.noRoom(point, sim.terrain.version);
  else if (count < wanted) reportLimit(sim);
  return spots.length;
}

function retryLater(sim: Sim, point: SpawnPoint): void {
  const { pollTicks } = sim.content;
  point.retryTicks = Math.min(point.retryTicks * 2 || pollTicks, MAX_RETRY_SECONDS * pollTicks);
  point.retryTick = sim.moment.timerTick + point.retryTicks;
  sim.timers.set({ due: point.retryTick, id: 0, kind: Due.retry, point });
}
