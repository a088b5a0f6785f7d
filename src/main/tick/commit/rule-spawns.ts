/** Spawns that workers have found spots for. Only what an earlier spawn could have changed is checked again. */
import { rowPoint } from '../../../shared/base/geometry.ts';
import { byCodeUnit } from '../../../shared/base/order.ts';
import { Purpose } from '../../../shared/base/random.ts';
import type { CompiledMarkerRule, SpawnEntry } from '../../../shared/content/compiled.ts';
import { type Intent, IntentKind, RULE_KINDS } from '../../../shared/jobs/intents.ts';
import { excludingMarker, type Gate, GATES, lackingBeacons } from '../../../shared/spawning/gates.ts';
import type { Creature } from '../../../shared/tables/creatures/record.ts';
import type { Sim } from '../../state/sim.ts';
import type { Beacon, ChunkSource, Marker } from '../../state/sources.ts';
import { markIfTransient, reportLimit, roomForCreatures, spawnCreature } from '../../systems/creatures/birth.ts';
import { linkPlayer } from '../../systems/creatures/owners.ts';
import { settle } from '../../systems/creatures/states.ts';
import { chunkSource, placeBeacon } from '../../systems/spawning/placing.ts';
import { limitIdleTime } from './despawns.ts';
import type { Intents } from './intents.ts';

type Rule = { id: string; entries: readonly SpawnEntry[] };

/** Each flock's intents as one list, and each other intent as a list of one. */
function intoFlocks(intents: Intent[]): Intent[][] {
  const flocks: Intent[][] = [];
  for (const intent of intents) {
    if (intent.detail === 0) flocks.push([intent]);
    else flocks.at(-1)!.push(intent);
  }
  return flocks;
}

/** Spawns as much of a flock as `limits.creatures` allows. */
function spawnFlock(sim: Sim, source: Marker | Beacon | ChunkSource, rule: Rule, flock: Intent[]): Creature[] {
  const { template, flock: sizes } = rule.entries[flock[0].value];
  const leader = sizes.minSize + sizes.weights.length > 2 ? sim.nextId : 0;
  const room = roomForCreatures(sim);
  const spawned = flock
    .slice(0, room)
    .map((at) => spawnCreature(sim, { template, at, kind: source.kind, source, rule: rule.id, leader }));
  if (room < flock.length) reportLimit(sim);
  if (room <= 0) countRefusal(sim, rule.id, GATES.indexOf('limit'));
  return spawned;
}

export function spawnFromMarkers(sim: Sim, intents: Intents): void {
  if (!intents.has('markers')) return;
  const { table } = sim.state.sources.markers;
  const { markers } = sim.sources;
  const byName = intents.of('markers').sort((a, b) => byCodeUnit(markers[a.who]!.label, markers[b.who]!.label));
  for (const flock of intoFlocks(byName)) {
    const [{ kind, who: row, slot, value }] = flock;
    const marker = markers[row]!;
    const rule = sim.content.markers[slot]!;
    sim.log.cause = marker.cause;
    marker.cause = table.triggered[row] = 0;
    const gate = kind === IntentKind.markerRefused ? GATES[value] : closedSince(sim, rule, row);
    if (gate) refuseMarker(sim, marker, rule, gate);
    else if (kind === IntentKind.markerBlank) table.dueTimerTick[row] = sim.moment.timerTick + rule.blankTicks[value];
    else {
      marker.respawnTicks = rule.entries[value].respawnTicks;
      // It may have spawned with no player near.
      for (const creature of spawnFlock(sim, marker, rule, flock)) if (table.active[row] === 0) settle(sim, creature);
    }
  }
  sim.log.cause = 0;
}

function closedSince(sim: Sim, rule: CompiledMarkerRule, row: number): Gate | null {
  if (excludingMarker(sim, rule, rowPoint(sim.state.sources.markers.table, row), row) >= 0) return 'exclusion';
  return roomForCreatures(sim) > 0 ? null : 'limit';
}

/** It tries again in a second, or sooner if an entry becomes eligible before then. */
function refuseMarker(sim: Sim, { row }: Marker, rule: Rule, gate: Gate): void {
  const { table } = sim.state.sources.markers;
  const eligibleAt = rule.entries.map(({ eligibleTicks }) => table.placedTick[row] + eligibleTicks);
  table.retryTick[row] = Math.min(sim.tick + sim.content.pollTicks, ...eligibleAt.filter((tick) => tick > sim.tick));
  countRefusal(sim, rule.id, GATES.indexOf(gate));
  if (sim.log.cause !== 0) sim.log.emit({ type: 'refused', reason: gate });
  else if (gate === 'limit') reportLimit(sim);
}

export function spawnFromBeacons(sim: Sim, intents: Intents): void {
  if (intents.has('beacons')) runRounds(sim, intents);
  if (intents.has('autoBeacons')) raiseBeacons(sim, intents);
}

function runRounds(sim: Sim, intents: Intents): void {
  const { table } = sim.state.sources.beacons;
  const { beacons } = sim.sources;
  const byName = intents.of('beacons').sort((a, b) => byCodeUnit(beacons[a.who]!.label, beacons[b.who]!.label));
  for (const flock of intoFlocks(byName)) {
    const [{ kind, who: row, slot, value: wasHeld }] = flock;
    const rule = sim.content.beacons[slot]!;
    if (kind === IntentKind.beaconRound) {
      const dice = sim.dice.at(sim.tick, table.key[row], Purpose.beaconWait);
      table.retryTick[row] = sim.tick + (wasHeld ? dice.between(...rule.waitTicks) : sim.content.pollTicks);
      continue;
    }
    for (const creature of spawnFlock(sim, beacons[row]!, rule, flock)) {
      if (rule.idleTicks !== null) limitIdleTime(sim, creature, rule.idleTicks);
    }
  }
}

function raiseBeacons(sim: Sim, intents: Intents): void {
  const { rank } = sim.roster.table;
  const byPlayer = new Map<number, Intent[]>();
  for (const intent of intents.of('autoBeacons').sort((a, b) => rank[a.who] - rank[b.who])) {
    if (!byPlayer.has(intent.who)) byPlayer.set(intent.who, []);
    byPlayer.get(intent.who)!.push(intent);
  }
  for (const wanted of byPlayer.values()) {
    const rules = wanted.map(({ slot }) => sim.content.beacons[slot]!);
    for (const rule of lackingBeacons(sim, rules, wanted[0])) {
      if (sim.sources.placed < sim.options.limits.sources) placeBeacon(sim, null, rule, wanted[0]);
      else reportLimit(sim);
    }
  }
}

export function spawnFromWorldRules(sim: Sim, intents: Intents): void {
  if (!intents.has('worldRules')) return;
  const { x, z } = sim.state.chunks;
  const { nearPlayers } = sim.content.worldSpawns;
  const byChunk = intents.of('worldRules').sort((a, b) => x[a.who] - x[b.who] || z[a.who] - z[b.who]);
  for (const flock of intoFlocks(byChunk)) {
    const [leader] = flock;
    const rule = sim.content.world[leader.slot]!;
    const row = nearPlayers ? sim.state.players.nearest(leader, nearPlayers.distance, nearPlayers.cap) : -1;
    if (nearPlayers && row < 0) {
      countRefusal(sim, rule.id, GATES.indexOf('cap'));
      continue;
    }
    const allowed = nearPlayers ? flock.slice(0, nearPlayers.cap - sim.roster.table.capCount[row]) : flock;
    for (const creature of spawnFlock(sim, chunkSource(sim, leader.who), rule, allowed)) {
      creature.worldRule = rule.index + 1;
      markIfTransient(sim, creature);
      if (nearPlayers) linkPlayer(sim, creature, sim.roster.byRow[row]);
    }
  }
}

export function countRefusals(sim: Sim, intents: Intents): void {
  for (const { who, slot, value } of intents.of('refusals'))
    countRefusal(sim, sim.catalogue[RULE_KINDS[who]].names[slot], value);
}

function countRefusal({ counts }: Sim, rule: string, gate: number): void {
  let byGate = counts.refusals.get(rule);
  if (!byGate) counts.refusals.set(rule, (byGate = GATES.map(() => 0)));
  byGate[gate]++;
}
