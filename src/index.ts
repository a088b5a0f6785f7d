export { createWorld } from './main/open.ts';
export { ContentError } from './main/problems/problem.ts';
export { defineCondition, defineScript } from './shared/script-api.ts';
export { CHUNK_SIZE } from './shared/terrain/layout.ts';

export type { CreditFunction, WorldEvent } from './main/events.ts';
export type { Loop } from './main/loop.ts';
export type { Problem } from './main/problems/problem.ts';
export type { CreatureInfo, PlayerInfo } from './main/reads/creatures.ts';
export type { Explanation } from './main/reads/explain.ts';
export type { Path } from './main/reads/find-path.ts';
export type { Stats } from './main/reads/stats.ts';
export type { Position } from './main/schema/fields.ts';
export type { Input } from './main/schema/inputs.ts';
export type { WorldOptions } from './main/schema/options.ts';
export type { Chunk, Column } from './main/schema/terrain.ts';
export type { TickResult } from './main/tick.ts';
export type { World } from './main/world.ts';
export type { CreatureScript, ScriptContext, SpawnCondition, SpawnPlace } from './shared/script-api.ts';
