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
  ignored,
  model,
  moonPhase,
  names,
  parent,
  range,
  seconds,
  timeFields,
  weight,
} from './rule-fields.ts';

const mode = weight.optional();

const entrySchema = z.strictObject({
  Id: name.optional().describe('The role to spawn: the name of a template. Name means the same.'),
  Name: name
    .optional()
    .describe('The role to spawn. Id means the same. In the game dialect, a marker entry with neither spawns nothing.'),
  Weight: weight.default(1).describe('Its share of the draw among the entries that fit. 0 never spawns.'),
  Flock: z
    .union([name, z.strictObject(flockFields).superRefine(checkFlock)])
    .optional()
    .describe('How many come together: the name of a flock, or a flock written in place.'),
  SpawnBlockSet: name.optional().describe('The block set that the floor must be in.'),
  SpawnFluidTag: z
    .union([name, z.literal('')])
    .optional()
    .describe('A fluid that must lie within 4 blocks. In the game dialect, the fluid to spawn in.'),
  RealtimeRespawnTime: seconds.optional().describe('Real seconds to respawn, on a marker with RealtimeRespawn.'),
  SpawnAfterGameTime: duration
    .optional()
    .describe('Game time before this entry is eligible. On a marker, the wait to respawn.'),
  ...gameFields,
  MovementModes: z
    .strictObject({ Walk: mode, Wade: mode, UnderwaterWalk: mode, Dive: mode, Fly: mode })
    .optional()
    .describe('In the game dialect, weights for where it spawns: on land, in the shallows, under water or in the air.'),
});

function listOf<Entry extends z.ZodType>(entry: Entry): z.ZodArray<Entry> {
  return z.array(entry).max(LIMITS.entriesPerRule).describe('What may spawn. Each spawn draws one entry.');
}

function withRole<Entry extends z.ZodType<{ Id?: string; Name?: string }>>(entry: Entry): Entry {
  return entry
    .refine(({ Id, Name }) => Id !== undefined || Name !== undefined, {
      path: ['Id'],
      message: 'is required',
      params: { code: 'missing', fix: 'Name the role to spawn, as Id or Name.' },
      when: ({ value }) => isFields(value),
    })
    .meta({ anyOf: [{ required: ['Id'] }, { required: ['Name'] }] });
}

const Conditions = names
  .default([])
  .describe("Teeming's own: spawn conditions, from `scripts`, that must allow the spot.");
const light = range(z.number().min(0).max(100)).optional();

const habitatFields = {
  Parent: parent,
  NPCs: listOf(withRole(entrySchema)),
  Conditions,
  ...timeFields,
  Despawn: z.strictObject(timeFields).optional().describe('When its idle creatures go. Every range given must hold.'),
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
  Environments: names.default([]).describe('Where it applies. Empty: anywhere, but only where a beacon is placed.'),
  ...habitatFields,
  Model: model,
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
    .optional()
    .describe('The same in real time. With neither, 5 to 10 s: of real time, or in the game dialect of game time.'),
  InitialSpawnDelayRange: range(z.union([seconds, duration]))
    .refine(([min, max]) => typeof min === typeof max, {
      message: 'mixes seconds and a duration',
      params: { fix: 'Write two numbers, or two durations.' },
    })
    .optional()
    .describe('Replaces the first wait: real seconds, or durations on the clock of the wait between rounds.'),
  NPCIdleDespawnTime: seconds
    .optional()
    .describe(
      'Real seconds without a fight after which a creature goes. In the game dialect it needs NPCSpawnState, and is then 10 by default.',
    ),
  BeaconVacantDespawnGameTime: duration
    .optional()
    .describe(
      'Game time with no player near after which its creatures go: by default PT15M, or in the game dialect never.',
    ),
  OverrideSpawnSuppressors: z.boolean().default(false).describe('Whether it ignores suppression.'),
  SpawnSuppression: name.optional().describe('A suppression rule that the beacon applies to other sources.'),
  ...gameFields,
  NPCSpawnState: z.string().optional().describe('In the game dialect, any state turns NPCIdleDespawnTime on.'),
});

export const worldSchema = z.strictObject({
  Environments: names.describe('The environments that it fills.'),
  ...habitatFields,
  MoonPhaseWeightModifiers: z
    .array(weight)
    .max(LIMITS.entriesPerRule)
    .default([1, 1, 1, 1, 1])
    .describe('A factor on its weights for each of the five moon phases.'),
  ...gameFields,
});

export const markerSchema = z.strictObject({
  Parent: parent,
  Model: model,
  NPCs: listOf(entrySchema),
  Conditions,
  ExclusionRadius: distance
    .default(0)
    .describe('Holds back other markers within it. In the game dialect, a player within it holds this one back.'),
  RealtimeRespawn: z.boolean().default(false).describe('Whether to respawn by RealtimeRespawnTime, not by game time.'),
  MaxDropHeight: distance.default(2).describe('How far below the marker its floor may be.'),
  DeactivationDistance: distance.default(40).describe('A living player within this makes the marker active.'),
  ManualTrigger: z.boolean().default(false).describe('Whether it spawns only on a trigger input.'),
  DeactivationTime: ignored,
  ...gameFields,
});

export const suppressionSchema = z.strictObject({
  Parent: parent,
  SuppressionRadius: distance
    .default(10)
    .describe('The radius in which it blocks spawns. The docs dialect requires it.'),
  SuppressedGroups: names
    .default([])
    .describe('The groups whose roles it blocks. The docs dialect requires it; in the game dialect, none means all.'),
  SuppressSpawnMarkers: z.boolean().default(false).describe('Whether it blocks markers too.'),
  ...gameFields,
});

const docsFields = { NPCs: listOf(withRole(entrySchema.extend({ MovementModes: ignored }))) };
const inOrder = { MoonPhaseRange: range(moonPhase).optional() };
const docsHabitat = {
  ...docsFields,
  ...inOrder,
  Environments: names,
  Despawn: z.strictObject({ ...timeFields, ...inOrder }).optional(),
};

/** The schemas above are the game's. Its documentation asks for more, and knows less. */
export const DOCS_RULE_SCHEMAS = {
  beacons: beaconSchema.extend({ ...docsHabitat, NPCSpawnState: ignored }),
  world: worldSchema.extend(docsHabitat),
  markers: markerSchema.extend(docsFields),
  suppression: suppressionSchema.extend({ SuppressionRadius: distance, SuppressedGroups: names }),
};

export type EntryFile = z.output<typeof entrySchema>;
export type BeaconFile = z.output<typeof beaconSchema>;
export type WorldRuleFile = z.output<typeof worldSchema>;
export type MarkerFile = z.output<typeof markerSchema>;
export type SuppressionFile = z.output<typeof suppressionSchema>;
