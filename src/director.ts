export { metaEquals, minimumEnemyDistance, notOccupied, outOfSight } from './shared/director/conditions.ts';
export { SpawnDirector } from './shared/director/director.ts';
export { presets } from './shared/director/rules.ts';
export type { Point } from './shared/director/geometry.ts';
export type { DirectorRules } from './shared/director/rules.ts';
export type { Site } from './shared/director/site.ts';
export type { DirectorState } from './shared/director/state.ts';
export type {
  Choice,
  Condition,
  DirectorOptions,
  DirectorSignals,
  SiteReport,
  SpawnRequest,
  SpawnResult,
  Spot,
} from './shared/director/types.ts';
