import { type Located, Point, rowPoint } from '../../shared/base/geometry.ts';
import { Purpose } from '../../shared/base/random.ts';
import type { CompiledBeaconRule } from '../../shared/content/compiled.ts';
import { IntentKind } from '../../shared/jobs/intents.ts';
import {
  beaconSpawner,
  beaconSpotGate,
  furthestGate,
  type Gate,
  hasLapsed,
  isParked,
  lackingBeacons,
  type Spot,
  timeGate,
  withinBeacon,
} from '../../shared/spawning/gates.ts';
import { type Admits, beaconAdmits } from '../../shared/spawning/room.ts';
import { JUST_JOINED } from '../../shared/tables/players.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { countRefusal, CRAMPED_TRIES, drawFlockSize, gatherFlock, requestFlock, weigh } from './draw.ts';

/** Places tried for each draw. */
const TRIES = 24;
/** A round makes no more draws once it has done this much work. An entry weighed counts 1, and a spot `SPOT_WORK`. */
const ROUND_WORK = 1 << 20;
const SPOT_WORK = 32;

interface Round {
  /** How many more the cap allows. */
  room: number;
  /** The cells that it has used. */
  taken: Set<number>;
  work: number;
}

const at = new Point();

export function runBeacons(ctx: ThinkContext, from: number, to: number): void {
  const { table } = ctx.state.sources.beacons;
  const { tick } = ctx;
  const { players } = ctx.state;
  for (let row = from; row < to; row++) {
    if (table.rule[row] === 0) continue;
    const rule = ctx.content.beacons[table.rule[row] - 1];
    if (!rule) {
      // A reload has taken its rule. An automatic one goes with the last of its creatures.
      const isSpent = table.automatic[row] === 1 && table.living[row] === 0;
      if (isSpent) ctx.intents.add(IntentKind.beaconExpired, row, table.rule[row] - 1);
      continue;
    }
    at.x = table.x[row];
    at.y = table.y[row];
    at.z = table.z[row];
    const vacantSince = table.vacantSinceTick[row];
    if (isParked(ctx, at)) {
      // Time spent parked is not time spent vacant, or its creatures would not come back as they were.
      if (vacantSince !== 0) ctx.intents.add(IntentKind.beaconActivity, row, rule.index, 1);
      continue;
    }
    const attended = players.anyWithin(at, rule.vacancyRadius);
    if (attended !== (vacantSince === 0)) ctx.intents.add(IntentKind.beaconActivity, row, rule.index, +attended);
    if (!attended && hasLapsed(ctx, rule, row)) {
      if (table.living[row] + table.automatic[row] > 0) ctx.intents.add(IntentKind.beaconExpired, row, rule.index);
      continue;
    }
    if (
      rule.despawn &&
      table.living[row] > 0 &&
      tick % ctx.content.pollTicks === 0 &&
      !timeGate(rule.despawn, ctx.moment)
    )
      ctx.intents.add(IntentKind.beaconDespawn, row, rule.index);
    if (tick < table.retryTick[row]) continue;
    if (rule.vacancyRadius === rule.beaconRadius ? attended : players.anyWithin(at, rule.beaconRadius))
      ctx.intents.add(IntentKind.beaconRound, row, rule.index, +holdRound(ctx, rule, row));
  }
}

/** Returns false if nothing could spawn for a reason that may soon pass. A round at the cap is simply missed. */
function holdRound(ctx: ThinkContext, rule: CompiledBeaconRule, row: number): boolean {
  const { table } = ctx.state.sources.beacons;
  const free = rule.maxSpawned - table.living[row];
  const round: Round = { room: free, taken: new Set(), work: 0 };
  let gate = free <= 0 ? 'cap' : timeGate(rule, ctx.moment);
  if (!gate) {
    const draws = ctx.dice.at(ctx.tick, table.key[row], Purpose.beaconRound).between(...rule.concurrentSpawns);
    for (let draw = 0; draw < draws && round.room > 0 && round.work < ROUND_WORK; draw++) {
      gate = drawOnce(ctx, rule, row, round) ?? gate;
    }
  }
  if (gate) countRefusal(ctx, 'beacons', rule.index, gate);
  return !gate || gate === 'cap' || round.room < free;
}

/** Returns the gate that stopped it, if one did. */
function drawOnce(ctx: ThinkContext, rule: CompiledBeaconRule, row: number, round: Round): Gate | null {
  const { dice } = ctx;
  const { navigation } = ctx.state;
  const beacon = rowPoint(ctx.state.sources.beacons.table, row);
  const spawner = beaconSpawner(ctx, rule, row);
  if (rule.entries.some(({ modes }) => modes.length > 1)) spawner.modeRoll = dice.unit();
  const passes = beaconAdmits(ctx, rule, beacon, spawner);
  const isFree = (spot: Spot): boolean => !round.taken.has(navigation.cellOf(spot));
  const admits: Admits = (entry, spot) => {
    round.work += SPOT_WORK;
    return isFree(spot) && passes(entry, spot);
  };
  const spots = sampleSpots(ctx, rule, beacon).filter((spot) => withinBeacon(rule, beacon, spot) && isFree(spot));
  round.work += spots.length * SPOT_WORK;
  const gates: Gate[] = [];
  let cramped = 0;
  for (const leader of byNearnessToIdeal(ctx, rule, beacon, spots)) {
    const spotGate = beaconSpotGate(ctx, rule, leader);
    const { weights, gate } = spotGate ? { weights: [], gate: spotGate } : weigh(ctx, rule.entries, leader, spawner);
    round.work += weights.length;
    if (gate) {
      gates.push(gate);
      continue;
    }
    const index = dice.weighted(weights);
    const entry = rule.entries[index];
    const flock = gatherFlock(ctx, entry, leader, Math.min(round.room, drawFlockSize(ctx, entry)), admits);
    if (flock.length < Math.min(round.room, entry.flock.minSize)) {
      gates.push('room');
      if (++cramped === CRAMPED_TRIES) break;
      continue;
    }
    for (const spot of flock) round.taken.add(navigation.cellOf(spot));
    round.room -= flock.length;
    requestFlock(ctx, IntentKind.beaconSpawn, row, rule.index, index, flock);
    return null;
  }
  return furthestGate(gates, 'floor');
}

function sampleSpots(ctx: ThinkContext, rule: CompiledBeaconRule, beacon: Located): Spot[] {
  const { navigation } = ctx.state;
  const near = (centre: number): number => Math.floor(centre + (ctx.dice.unit() * 2 - 1) * rule.spawnRadius) + 0.5;
  const spots: Spot[] = [];
  for (let i = 0; i < TRIES; i++) spots.push(...navigation.spotsAt(near(beacon.x), near(beacon.z)));
  // A radius too small to hold the middle of any block still holds the beacon's own place.
  return rule.spawnRadius >= 1 ? spots : navigation.spotsAt(beacon.x, beacon.z);
}

function byNearnessToIdeal(ctx: ThinkContext, rule: CompiledBeaconRule, beacon: Located, spots: Spot[]): Spot[] {
  const { players } = ctx.state;
  const reach = players.nearestDistance(beacon, rule.beaconRadius) + rule.spawnRadius + 1;
  return spots
    .map((spot) => ({ spot, miss: Math.abs(players.nearestDistance(spot, reach) - rule.targetPlayerDistance) }))
    .sort((a, b) => a.miss - b.miss)
    .map(({ spot }) => spot);
}

/** Once a second, asks for a beacon wherever a player stands in a rule's environment with none near. */
export function raiseBeacons(ctx: ThinkContext, from: number, to: number): void {
  const { content } = ctx;
  const { table } = ctx.state.players;
  const phase = ctx.tick % content.pollTicks;
  for (let row = from; row < to; row++) {
    if (table.alive[row] === 0 || (table.phase[row] !== phase && table.phase[row] !== JUST_JOINED)) continue;
    const player = rowPoint(table, row);
    const spot = ctx.state.navigation.spotBelow({ ...player, y: player.y + 0.5 });
    if (!spot || player.y >= spot.y + spot.headroom) continue;
    const rules = content.autoBeaconsByEnvironment.get(spot.environment);
    for (const rule of rules ? lackingBeacons(ctx, rules, player) : []) {
      ctx.intents.add(IntentKind.raiseBeacon, row, rule.index).at(player);
    }
  }
}
