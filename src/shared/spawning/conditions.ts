import { moonPhase } from '../base/time.ts';
import type { ReadableWorld } from '../jobs/shared-state.ts';
import type { SpawnCondition, SpawnPlace } from '../scripting/script-api.ts';
import type { Spot } from './gates.ts';

/** Asks one of the user's spawn conditions about a spot. Whatever it throws is the caller's to deal with. */
export function askCondition(
  world: ReadableWorld,
  names: readonly string[],
  condition: SpawnCondition,
  spot: Spot,
): boolean {
  const { state, moment } = world;
  const place: SpawnPlace = {
    at: [spot.x, spot.y, spot.z],
    environment: names[spot.environment] || null,
    block: names[spot.block],
    skyLight: spot.skyLight,
    blockLight: spot.blockLight,
    tick: moment.tick,
    hour: moment.hour,
    day: moment.day,
    moonPhase: moonPhase(moment),
    published: (key) => state.published.get(key),
  };
  const answer: unknown = condition.allows(place);
  refusePromise(answer);
  return Boolean(answer);
}

/** An async function would finish after the tick has, on whichever thread it happened to run. */
export function refusePromise(result: unknown): void {
  if (!(result instanceof Promise)) return;
  result.catch(() => {});
  throw new TypeError('It returned a promise; scripts and conditions cannot be async');
}
