/** Spawn points. They have no gates, so there is nothing for workers to judge. */
import { byCodeUnit } from '../../../shared/base/order.ts';
import { type Dice, nameKey, Purpose } from '../../../shared/base/random.ts';
import type { Sim } from '../../state/sim.ts';
import type { SpawnPoint } from '../../state/sources.ts';
import { enlist } from '../../systems/combat/packs.ts';
import { joinOwnPack } from '../../systems/combat/threat.ts';
import { reportLimit, roomForCreatures, spawnCreature } from '../../systems/creatures/birth.ts';
import { Due } from '../../systems/creatures/removal.ts';
import { SpotFinder } from '../../systems/spawning/point-spots.ts';
import { fillPool } from './pools.ts';

/** The wait after a try that finds no room starts at a second and doubles, up to this. */
const MAX_RETRY_SECONDS = 32;

export function respawn(sim: Sim, point: SpawnPoint, deadId: number): void {
  if (point.options.spawnPool !== undefined) {
    point.missing++;
    sim.points.toFill.add(point);
    return;
  }
  if (populate(sim, point, 1, sim.dice.at(sim.tick, deadId, Purpose.spawnPoint)) === 1) return;
  if (point.missing++ === 0) retryLater(sim, point);
}

export function fillSpawnPoints(sim: Sim): void {
  const { toFill } = sim.points;
  if (toFill.size === 0) return;
  const points = [...toFill].sort((a, b) => byCodeUnit(a.name, b.name));
  const pools = new Set<string>();
  for (const point of points) {
    if (point.options.spawnPool === undefined) fill(sim, point, point.missing);
    else pools.add(point.options.spawnPool);
  }
  for (const name of [...pools].sort(byCodeUnit)) fillPool(sim, name, (point, count) => fill(sim, point, count));
  for (const point of points) point.cause = 0;
  sim.log.cause = 0;
  toFill.clear();
}

/** Returns how many it spawned. If that is too few, it tries again later. */
function fill(sim: Sim, point: SpawnPoint, count: number): number {
  sim.log.cause = point.cause;
  const made = populate(sim, point, count, sim.dice.at(sim.tick, nameKey(point.name), Purpose.spawnPoint));
  point.missing -= made;
  if (made < count) retryLater(sim, point);
  else {
    point.retryTick = point.retryTicks = 0;
    sim.points.forget(point);
  }
  return made;
}

/** Returns how many it found room for. */
function populate(sim: Sim, point: SpawnPoint, wanted: number, dice: Dice): number {
  const count = Math.min(wanted, roomForCreatures(sim));
  if (count > 0 && sim.points.barrenAt.get(point) === sim.terrain.version) return 0;
  // All drawn first, since spawning draws from the same dice.
  const finder = new SpotFinder(sim, point);
  const spots = [];
  for (let at; spots.length < count && (at = finder.draw(dice));) spots.push(at);
  for (const at of spots) {
    const born = spawnCreature(sim, {
      template: point.template,
      at,
      kind: 'point',
      source: point,
      rule: null,
      leader: 0,
    });
    if (point.options.encounter !== undefined && enlist(sim, born)) joinOwnPack(sim, born.id);
  }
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
