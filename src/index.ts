export { createWorld } from './main/open.ts';
export { ContentError } from './main/problems/problem.ts';
export { replay } from './main/recording/replay.ts';
export { chunkFromHeights, chunkFromTiles, chunkFromVoxels } from './main/terrain/chunks.ts';
export { createPool } from './main/threads/shared-pool.ts';
export { defineCondition, defineScript } from './shared/script-api.ts';
export { CHUNK_SIZE } from './shared/terrain/layout.ts';

export type { Actor, CreditFunction, EventOf, WorldEvent } from './main/events.ts';
export type { Inspector, InspectorOptions } from './main/inspector/options.ts';
export type { Loop, OnTick } from './main/loop.ts';
export type { Problem } from './main/problems/problem.ts';
export type { CreatureInfo, CreatureState, PlayerInfo } from './main/reads/creatures.ts';
export type { Explanation } from './main/reads/explain.ts';
export type { Path } from './main/reads/find-path.ts';
export type { Stats } from './main/reads/stats.ts';
export type { Recorder } from './main/recording/recorder.ts';
export type { ReplayOptions, ReplayResult } from './main/recording/replay.ts';
export type { ReloadOptions } from './main/reload.ts';
export type { Input } from './main/schema/inputs.ts';
export type { WorldOptions } from './main/schema/options.ts';
export type { PlacedRule, SpawnPoint } from './main/schema/placed.ts';
export type { Spell, Template } from './main/schema/templates.ts';
export type { Chunk, Column, Span } from './main/schema/terrain.ts';
export type { ChunkGrid } from './main/terrain/chunks.ts';
export type { Voxels } from './main/terrain/voxels.ts';
export type { WorkerPool } from './main/threads/shared-pool.ts';
export type { TickResult } from './main/tick.ts';
export type { PackedView, SeenCreature, View } from './main/views/read.ts';
export type { World } from './main/world.ts';
export type { Gate } from './shared/spawning/gates.ts';
export type {
  CreatureScript,
  Hit,
  NearbyPlayer,
  Neighbour,
  Position,
  ScriptContext,
  SpawnCondition,
  SpawnPlace,
} from './shared/script-api.ts';
