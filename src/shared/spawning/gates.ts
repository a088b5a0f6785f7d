/** The checks that stand between a rule and a spawn. Workers and `explainSpawn` both run these. */
import { distanceSquared, type Located, rowPoint } from '../base/geometry.ts';
import { type Moment, moonPhase, sunlight, withinHours, withinPhases } from '../base/time.ts';
import type {
  CompiledBeaconRule,
  CompiledHabitat,
  CompiledMarkerRule,
  CompiledWorldRule,
  SpawnEntry,
} from '../content/compiled.ts';
import { radiusAgainstMarkers, radiusAgainstPlayers } from '../content/radii.ts';
import type { LightRange, TimeWindow } from '../content/rules.ts';
import type { ReadableWorld } from '../jobs/shared-state.ts';
import type { Body } from '../navigation/navigation.ts';
import { EXCLUSION_TIERS } from '../tables/sources.ts';
import { modesFor, suitsMode } from './modes.ts';
import { fluidsNear, type Spawner, type Spot, suppressorOf } from './surroundings.ts';

export type { Spawner, Spot };

/** Every gate. An intent names one by its place here. */
export const GATES = [
  'floor',
  'environment',
  'dayTime',
  'moonPhase',
  'playerRange',
  'playerDistance',
  'light',
  'condition',
  'weight',
  'gameTime',
  'headroom',
  'deepFluid',
  'body',
  'blockSet',
  'fluid',
  'suppression',
  'exclusion',
  'cap',
  'occupied',
  'timer',
  'manual',
  'unplaced',
  'room',
  'limit',
] as const;

export type Gate = (typeof GATES)[number];

export interface GateContext extends ReadableWorld {
  /** Runs one of the user's spawn conditions. */
  conditionAllows(name: string, spot: Spot): boolean;
}

export function timeGate(window: TimeWindow, moment: Moment): Gate | null {
  if (window.hours && !withinHours(window.hours, moment.hour)) return 'dayTime';
  return withinPhases(window.moonPhases, moonPhase(moment)) ? null : 'moonPhase';
}

export function lightAt({ moment }: ReadableWorld, { skyLight, blockLight }: Spot, reads: LightRange['reads']): number {
  if (reads === 'block') return blockLight;
  if (reads === 'sky') return skyLight;
  const sun = sunlight(skyLight, moment.hour);
  return reads === 'sun' ? sun : Math.max(sun, blockLight);
}

export function failingLight(world: ReadableWorld, rule: CompiledHabitat, spot: Spot): LightRange | undefined {
  return rule.light.find(({ reads, levels }) => {
    const level = lightAt(world, spot, reads);
    return level < levels[0] || level > levels[1];
  });
}

export function failingCondition(world: GateContext, conditions: readonly string[], spot: Spot): string | undefined {
  return conditions.find((name) => !world.conditionAllows(name, spot));
}

function habitatGate(world: GateContext, rule: CompiledHabitat, spot: Spot): Gate | null {
  if (rule.environmentIds.size > 0 && !rule.environmentIds.has(spot.environment)) return 'environment';
  const gate = timeGate(rule, world.moment);
  if (gate) return gate;
  if (failingLight(world, rule, spot)) return 'light';
  return failingCondition(world, rule.conditions, spot) === undefined ? null : 'condition';
}

function playerDistanceGate({ state }: ReadableWorld, spot: Spot, minDistance: number): Gate | null {
  return state.players.nearestDistance(spot, minDistance) < minDistance ? 'playerDistance' : null;
}

export function worldRuleGate(world: GateContext, rule: CompiledWorldRule, spot: Spot): Gate | null {
  // A world rule with no environments has none to match.
  if (rule.environmentIds.size === 0) return 'environment';
  return habitatGate(world, rule, spot) ?? (rule.moonWeights[moonPhase(world.moment)] > 0 ? null : 'moonPhase');
}

/** What `worldSpawns` asks of a spot, whatever the rule. */
export function worldSpotGate(world: ReadableWorld, spot: Spot): Gate | null {
  const { minPlayerDistance, nearPlayers } = world.content.worldSpawns;
  const { players } = world.state;
  if (nearPlayers) {
    if (!players.anyWithin(spot, nearPlayers.distance)) return 'playerRange';
    if (players.nearest(spot, nearPlayers.distance, nearPlayers.cap) < 0) return 'cap';
  }
  return playerDistanceGate(world, spot, minPlayerDistance);
}

export function beaconSpotGate(world: GateContext, rule: CompiledBeaconRule, spot: Spot): Gate | null {
  return habitatGate(world, rule, spot) ?? playerDistanceGate(world, spot, rule.minPlayerDistance);
}

export function withinBeacon(rule: CompiledBeaconRule, beacon: Located, spot: Located): boolean {
  const rise = spot.y - beacon.y;
  const inHeight = rise >= rule.yRange[0] && rise <= rule.yRange[1];
  return inHeight && distanceSquared(beacon, spot) <= rule.spawnRadius * rule.spawnRadius;
}

/** Whether a vacant beacon has been so for too long. It then holds no round until a player comes. */
export function hasLapsed({ state, moment }: ReadableWorld, rule: CompiledBeaconRule, row: number): boolean {
  const { table } = state.sources.beacons;
  if (moment.tick < (table.vacantSinceTick[row] || moment.tick) + rule.vacantTicks) return false;
  if (rule.vacantGameSeconds !== null) return true;
  const isEmpty = table.automatic[row] === 1 && table.living[row] === 0;
  return isEmpty && !state.players.anyWithin(rowPoint(table, row), rule.beaconRadius);
}

/** Where a marker's creature would stand. */
export function markerSpot({ state }: ReadableWorld, rule: CompiledMarkerRule, marker: Located): Spot | null {
  const spot = state.navigation.spotBelow(marker);
  return spot && marker.y - spot.y <= rule.maxDropHeight ? spot : null;
}

export function markerSpotGate(world: GateContext, rule: CompiledMarkerRule, spot: Spot): Gate | null {
  return failingCondition(world, rule.conditions, spot) === undefined ? null : 'condition';
}

/** The row of a marker with a living creature that holds back one at `at`, or -1. */
export function excludingMarker(
  { state, content }: ReadableWorld,
  rule: CompiledMarkerRule,
  at: Located,
  own: number,
): number {
  const { markers, occupiedMarkers } = state.sources;
  if (content.maxExclusionRadius === 0) return -1;
  const ownRadius = radiusAgainstMarkers(rule);
  for (const [tier, grid] of occupiedMarkers.entries()) {
    const reach = Math.max(ownRadius, Math.min(EXCLUSION_TIERS[tier], content.maxExclusionRadius));
    for (const row of reach === 0 ? [] : grid.around(at, reach)) {
      const radius = Math.max(ownRadius, radiusAgainstMarkers(content.markers[markers.table.rule[row] - 1]));
      if (row !== own && radius > 0 && distanceSquared(at, rowPoint(markers.table, row)) <= radius * radius) return row;
    }
  }
  return -1;
}

export function exclusionGate(world: ReadableWorld, rule: CompiledMarkerRule, at: Located, own: number): Gate | null {
  const radius = radiusAgainstPlayers(rule);
  const excluded =
    (radius > 0 && world.state.players.anyWithin(at, radius)) || excludingMarker(world, rule, at, own) >= 0;
  return excluded ? 'exclusion' : null;
}

/** Whether it can spawn this deep in fluid, or this far out of it. */
function depthGate(entry: SpawnEntry, body: Body, spot: Spot, { modeRoll }: Spawner): Gate | null {
  const closed = spot.isDeep ? 'deepFluid' : 'fluid';
  if (spot.isDeep && spot.fluid !== entry.fluid && body.avoids.includes(spot.fluid)) return closed;
  if (entry.modes.length > 0) return modesFor(entry, modeRoll).some((mode) => suitsMode(mode, spot)) ? null : closed;
  if (!body.walks && !body.flies) return spot.isDeep ? null : closed;
  return spot.isDeep && spot.fluid !== entry.fluid ? closed : null;
}

/** Whether it is narrow enough for a spot, can swim or fly if it has to, and avoids nothing there but its own fluid. */
function hasRoom({ state, content }: ReadableWorld, entry: SpawnEntry, spot: Spot): boolean {
  const template = content.templates[entry.template];
  const body = spot.fluid !== 0 && spot.fluid === entry.fluid ? template.pushedBody : template.body;
  const at = { x: spot.x, y: spot.y, z: spot.z };
  const isThere = state.navigation.stand(at, body) && at.x === spot.x && at.z === spot.z;
  return isThere && at.y >= spot.y && at.y < spot.y + spot.headroom;
}

export function entryGate(world: ReadableWorld, entry: SpawnEntry, spot: Spot, spawner: Spawner): Gate | null {
  const { state, content } = world;
  if (entry.weight === 0) return 'weight';
  if (spawner.ageTicks < entry.eligibleTicks) return 'gameTime';
  const { body } = content.templates[entry.template];
  if (spot.headroom < body.height) return 'headroom';
  const depth = depthGate(entry, body, spot, spawner);
  if (depth) return depth;
  if (!hasRoom(world, entry, spot)) return 'body';
  const membership = spot.block * content.blockSets.length + entry.blockSet;
  if (entry.blockSet >= 0 && state.sources.blockSets.member[membership] === 0) return 'blockSet';
  if (entry.fluid !== 0 && !(entry.inFluid ? spot.fluid === entry.fluid : fluidsNear(world, spot).has(entry.fluid)))
    return 'fluid';
  return suppressorOf(world, entry, spot, spawner) < 0 ? null : 'suppression';
}

/** Of the gates that stopped several tries, the one that a try got furthest to; null if one got through. */
export function furthestGate(gates: readonly (Gate | null)[], first: Gate = 'weight'): Gate | null {
  if (gates.includes(null)) return null;
  return gates.reduce<Gate>((best, gate) => (GATES.indexOf(gate!) > GATES.indexOf(best) ? gate! : best), first);
}

export function worldSpawner({ moment }: ReadableWorld): Spawner {
  return { ageTicks: moment.tick - 1, suppressedAs: 'beaconOrWorld', beacon: -1 };
}

/** `row` is -1 for a beacon that is not there yet. */
export function beaconSpawner({ state, moment }: ReadableWorld, rule: CompiledBeaconRule, row: number): Spawner {
  const ageTicks = row < 0 ? 0 : moment.tick - state.sources.beacons.table.placedTick[row];
  return { ageTicks, suppressedAs: rule.overrideSuppressors ? 'nothing' : 'beaconOrWorld', beacon: row };
}

/** A trigger waits for nothing. */
export function markerSpawner({ state, moment }: ReadableWorld, rule: CompiledMarkerRule, row: number): Spawner {
  const age = row < 0 ? 0 : moment.tick - state.sources.markers.table.placedTick[row];
  return { ageTicks: rule.manual ? Infinity : age, suppressedAs: 'marker', beacon: -1 };
}

/** Of these rules, those with no beacon within their own `BeaconRadius` of a place. */
export function lackingBeacons(
  { state, content }: ReadableWorld,
  rules: readonly CompiledBeaconRule[],
  at: Located,
): CompiledBeaconRule[] {
  const { table, grid } = state.sources.beacons;
  const reach = rules.reduce((most, rule) => Math.max(most, rule.beaconRadius), 0);
  const near = new Set<CompiledBeaconRule>();
  for (const row of grid.around(at, reach)) {
    const rule = content.beacons[table.rule[row] - 1];
    if (rule && distanceSquared(at, rowPoint(table, row)) <= rule.beaconRadius * rule.beaconRadius) near.add(rule);
  }
  return rules.filter((rule) => !near.has(rule));
}

/** A source whose chunk is not loaded waits for it. */
export function isParked({ state }: ReadableWorld, source: Located): boolean {
  return state.navigation.chunkOf(source) === 0;
}
