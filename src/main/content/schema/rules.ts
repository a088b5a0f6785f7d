/** The four kinds of spawn rule, as their files spell them. */
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { distance, name } from './fields.ts';
import { isFields } from './introspect.ts';
import {
  checkFlock,
  duration,
  flockFields,
  gameFields,
  names,
  parent,
  range,
  seconds,
  timeFields,
  weight,
} from './rule-fields.ts';

const entrySchema = z
  .strictObject({
    Id: name.optional().describe('The role to spawn: the name of a template. Name means the same.'),
    Name: name.optional().describe('The role to spawn: the name of a template. Id means the same.'),
    Weight: weight.default(1).describe('Its share of the draw among the entries that fit. 0 never spawns.'),
    Flock: z
      .union([name, z.strictObject(flockFields).superRefine(checkFlock)])
      .optional()
      .describe('How many come together: the name of a flock, or a flock written in place.'),
    SpawnBlockSet: name.optional().describe('The block set that the floor must be in.'),
    SpawnFluidTag: name.optional().describe('A fluid that must lie within 4 blocks.'),
    RealtimeRespawnTime: seconds.optional().describe('Real seconds to respawn, on a marker with RealtimeRespawn.'),
    SpawnAfterGameTime: duration
      .optional()
      .describe('Game time before this entry is eligible. On a marker, the wait to respawn.'),
    ...gameFields,
  })
  .refine((entry) => entry.Id !== undefined || entry.Name !== undefined, {
    path: ['Id'],
    message: 'is required',
    params: { code: 'missing', fix: 'Name the role to spawn, as Id or Name.' },
    when: ({ value }) => isFields(value),
  })
  .meta({ anyOf: [{ required: ['Id'] }, { required: ['Name'] }] });

const NPCs = z.array(entrySchema).max(LIMITS.entriesPerRule).describe('What may spawn. Each spawn draws one entry.');
const Model = z.string().optional().describe("The game's model for the spawner. It has no effect here.");
const Conditions = names
  .default([])
  .describe("Teeming's own: spawn conditions, from `scripts`, that must allow the spot.");
const light = range(z.number().min(0).max(100)).optional();

const habitatFields = {
  Parent: parent,
  NPCs,
  Conditions,
  ...timeFields,
  LightRanges: z
    .strictObject({
      Light: light.describe('Block light. In the game dialect, the larger of block light and Sunlight.'),
      SkyLight: light.describe('Sky light, whatever the hour.'),
      Sunlight: light.describe('Sky light scaled by the hour: full from 7 to 17, none from 19 to 5.'),
      RedLight: light.describe('Block light.'),
      GreenLight: light.describe('Block light.'),
      BlueLight: light.describe('Block light.'),
    })
    .optional()
    .describe('Inclusive ranges of light at the spot: levels 0 to 15, or percent in the game dialect.'),
};

export const beaconSchema = z.strictObject({
  Environments: names.describe('Where it applies. Empty: anywhere, but only where a beacon is placed.'),
  ...habitatFields,
  Model,
  BeaconRadius: distance.default(20).describe('A living player within this makes the beacon active.'),
  SpawnRadius: distance.default(15).describe('Spots lie within this of the beacon.'),
  YRange: range(z.number().min(-LIMITS.radius).max(LIMITS.radius))
    .default([-5, 5])
    .describe("Spots lie within these heights of the beacon's own."),
  MinDistanceFromPlayer: distance.default(5).describe('Spots lie at least this far from every player.'),
  TargetDistanceFromPlayer: distance.default(15).describe('Of the spots tried, the one nearest this distance wins.'),
  MaxSpawnedNPCs: z.int().min(0).max(LIMITS.spawnCap).default(1).describe('The most living creatures it may have.'),
  ConcurrentSpawnsRange: range(z.int().min(0).max(LIMITS.concurrentSpawns))
    .default([1, 1])
    .describe('Draws in one round.'),
  SpawnAfterGameTimeRange: range(duration).optional().describe('Game time before the first round and between rounds.'),
  SpawnAfterRealTimeRange: range(duration)
    .default(['PT5S', 'PT10S'])
    .describe('Real time before the first round and between rounds, without SpawnAfterGameTimeRange.'),
  InitialSpawnDelayRange: range(z.union([seconds, duration]))
    .refine(([min, max]) => typeof min === typeof max, {
      message: 'mixes seconds and a duration',
      params: { fix: 'Write two numbers, or two durations.' },
    })
    .optional()
    .describe('Replaces the first wait: real seconds, or durations on the clock of the wait between rounds.'),
  NPCIdleDespawnTime: seconds.optional().describe('Real seconds without a fight after which a creature goes.'),
  BeaconVacantDespawnGameTime: duration
    .default('PT15M')
    .describe('Game time with no player near after which its creatures go.'),
  OverrideSpawnSuppressors: z.boolean().default(false).describe('Whether it ignores suppression.'),
  SpawnSuppression: name.optional().describe('A suppression rule that the beacon applies to other sources.'),
  ...gameFields,
});

export const worldSchema = z.strictObject({
  Environments: names.describe('The environments that it fills.'),
  ...habitatFields,
  MoonPhaseWeightModifiers: z
    .array(weight)
    .max(LIMITS.entriesPerRule)
    .default([1, 1, 1, 1, 1])
    .describe('A factor on its weights for each of the five moon phases.'),
  Despawn: z.strictObject(timeFields).optional().describe('When its idle creatures go. Every range given must hold.'),
  ...gameFields,
});

export const markerSchema = z.strictObject({
  Parent: parent,
  Model,
  NPCs,
  Conditions,
  ExclusionRadius: distance
    .default(0)
    .describe('Holds back other markers within it. In the game dialect, a player within it holds this one back.'),
  RealtimeRespawn: z.boolean().default(false).describe('Whether to respawn by RealtimeRespawnTime, not by game time.'),
  MaxDropHeight: distance.default(2).describe('How far below the marker its floor may be.'),
  DeactivationDistance: distance.default(40).describe('A living player within this makes the marker active.'),
  ManualTrigger: z.boolean().default(false).describe('Whether it spawns only on a trigger input.'),
  ...gameFields,
});

export const suppressionSchema = z.strictObject({
  Parent: parent,
  SuppressionRadius: distance.describe('The radius of the sphere in which it blocks spawns.'),
  SuppressedGroups: names.describe('The groups whose roles it blocks.'),
  SuppressSpawnMarkers: z.boolean().default(false).describe('Whether it blocks markers too.'),
  ...gameFields,
});

export type EntryFile = z.output<typeof entrySchema>;
export type BeaconFile = z.output<typeof beaconSchema>;
export type WorldRuleFile = z.output<typeof worldSchema>;
export type MarkerFile = z.output<typeof markerSchema>;
export type SuppressionFile = z.output<typeof suppressionSchema>;
