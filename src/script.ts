/** `teeming/script`: all that a module of scripts needs. Every worker loads it, so it brings in nothing else. */
export { defineCondition, defineScript } from './shared/scripting/script-api.ts';

export type { Position } from './shared/base/geometry.ts';
export type {
  Attack,
  CreatureScript,
  Hit,
  NearbyPlayer,
  Neighbour,
  ScriptContext,
  SpawnCondition,
  SpawnPlace,
  SummonOptions,
  ThreatEntry,
} from './shared/scripting/script-api.ts';
