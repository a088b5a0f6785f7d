import type { CompiledBeaconRule } from '../../shared/content.ts';
import { type Located, Point, rowPoint } from '../../shared/geometry.ts';
import { Want } from '../../shared/intents.ts';
import { JUST_JOINED } from '../../shared/players.ts';
import { Purpose } from '../../shared/random.ts';
import {
  beaconAsker,
  beaconNear,
  beaconSpotGate,
  entryGate,
  furthestGate,
  type Gate,
  type Spot,
  timeGate,
  withinBeacon,
} from '../../shared/spawning/gates.ts';
import type { Job } from '../job.ts';
import { countRefusal, drawFlockSize, gatherFlock, spotsIn, wantFlock, weigh } from './draw.ts';

/** Columns tried for each draw. */
const TRIES = 24;

const at = new Point();

export function runBeacons(job: Job, from: number, to: number): void {
  const { table } = job.state.sources.beacons;
  const { tick } = job;
  for (let row = from; row < to; row++) {
    const rule = table.rule[row] === 0 ? undefined : job.content.beacons[table.rule[row] - 1];
    if (!rule) continue;
    at.x = table.x[row];
    at.y = table.y[row];
    at.z = table.z[row];
    const active = job.state.players.anyWithin(at, rule.beaconRadius);
    const vacantSince = table.vacantSinceTick[row];
    if (active !== (vacantSince === 0)) job.intents.add(Want.beaconActivity, row, rule.index, +active);
    if (active) {
      if (tick >= table.retryTick[row]) job.intents.add(Want.beaconRound, row, rule.index, +holdRound(job, rule, row));
    } else if (tick >= (vacantSince || tick) + rule.vacantTicks && table.living[row] + table.automatic[row] > 0) {
      job.intents.add(Want.beaconExpired, row, rule.index);
    }
  }
}

/** Returns false if nothing could spawn for a reason that may soon pass. A round at the cap is simply missed. */
function holdRound(job: Job, rule: CompiledBeaconRule, row: number): boolean {
  const { table } = job.state.sources.beacons;
  const free = rule.maxSpawned - table.living[row];
  let room = free;
  let gate = free <= 0 ? 'cap' : timeGate(rule, job.moment);
  if (!gate) {
    const draws = job.dice.at(job.tick, table.key[row], Purpose.beaconRound).between(...rule.concurrentSpawns);
    const taken = new Set<number>();
    for (let draw = 0; draw < draws && room > 0; draw++) {
      const outcome = drawOnce(job, rule, row, room, taken);
      if (typeof outcome === 'number') room -= outcome;
      else gate = outcome;
    }
  }
  if (gate) countRefusal(job, 'beacons', rule.index, gate);
  return !gate || gate === 'cap' || room < free;
}

/** Returns how many it asked to spawn, or the gate that stopped it. */
function drawOnce(job: Job, rule: CompiledBeaconRule, row: number, room: number, taken: Set<number>): number | Gate {
  const { terrain, dice } = job;
  const beacon = rowPoint(job.state.sources.beacons.table, row);
  const asker = beaconAsker(job, rule, row);
  const isFree = (spot: Spot): boolean => withinBeacon(rule, beacon, spot) && !taken.has(terrain.columnUnder(spot));
  const gates: Gate[] = [];
  for (const leader of byNearnessToIdeal(job, rule, beacon, sampleSpots(job, rule, beacon).filter(isFree))) {
    const spotGate = beaconSpotGate(job, rule, leader);
    const { weights, gate } = spotGate ? { weights: [], gate: spotGate } : weigh(job, rule.entries, leader, asker);
    if (gate) {
      gates.push(gate);
      continue;
    }
    const index = dice.weighted(weights);
    const entry = rule.entries[index];
    const passes = (spot: Spot): boolean =>
      isFree(spot) && !beaconSpotGate(job, rule, spot) && !entryGate(job, entry, spot, asker);
    const flock = gatherFlock(job, entry, leader, Math.min(room, drawFlockSize(job, entry)), passes);
    if (flock.length < Math.min(room, entry.flock.minSize)) {
      gates.push('room');
      continue;
    }
    for (const spot of flock) taken.add(terrain.columnUnder(spot));
    wantFlock(job, Want.beaconSpawn, row, rule.index, index, flock);
    return flock.length;
  }
  return furthestGate(gates, 'floor')!;
}

function sampleSpots(job: Job, rule: CompiledBeaconRule, beacon: Located): Spot[] {
  const offset = (): number => (job.dice.unit() * 2 - 1) * rule.spawnRadius;
  const spots: Spot[] = [];
  for (let i = 0; i < TRIES; i++)
    spots.push(...spotsIn(job, Math.floor(beacon.x + offset()), Math.floor(beacon.z + offset())));
  // A radius too small to hold the middle of any column still holds the beacon's own place.
  if (rule.spawnRadius >= 1) return spots;
  return spotsIn(job, Math.floor(beacon.x), Math.floor(beacon.z)).map((spot) => ({
    ...spot,
    x: beacon.x,
    z: beacon.z,
  }));
}

function byNearnessToIdeal(job: Job, rule: CompiledBeaconRule, beacon: Located, spots: Spot[]): Spot[] {
  const { players } = job.state;
  const reach = players.nearestDistance(beacon, rule.beaconRadius) + rule.spawnRadius + 1;
  return spots
    .map((spot) => ({ spot, miss: Math.abs(players.nearestDistance(spot, reach) - rule.targetPlayerDistance) }))
    .sort((a, b) => a.miss - b.miss)
    .map(({ spot }) => spot);
}

/** Once a second, asks for a beacon wherever a player stands in a rule's environment with none near. */
export function raiseBeacons(job: Job, from: number, to: number): void {
  const { terrain, content } = job;
  const { table } = job.state.players;
  const phase = job.tick % content.watchTicks;
  for (let row = from; row < to; row++) {
    if (table.alive[row] === 0 || (table.phase[row] !== phase && table.phase[row] !== JUST_JOINED)) continue;
    const player = rowPoint(table, row);
    const span = terrain.spanBelow(terrain.columnUnder(player), player.y + 0.5);
    if (span < 0 || player.y >= terrain.spans.ceiling[span]) continue;
    for (const rule of content.autoBeaconsByEnvironment.get(terrain.spans.environment[span]) ?? []) {
      if (beaconNear(job, rule, player) < 0) job.intents.add(Want.raiseBeacon, row, rule.index).at(player);
    }
  }
}
