/** How to get through a pack's waits in a short run. */
import { LIMITS } from '../../../../shared/base/limits.ts';
import { SECONDS_IN_A_DAY } from '../../../../shared/base/time.ts';
import type { SpawnRules, Wait } from '../../../../shared/content/rules.ts';
import { DEFAULT_RESPAWN_SECONDS } from '../../../content/compile/compile.ts';

export const USUAL_DAY_SECONDS = 2880;
/** What the longest wait in game time is cut to. */
const SHORT_WAIT_SECONDS = 15;
const VISIT_SECONDS = { least: 90, most: 1800 };

export interface Timing {
  daySeconds: number;
  /** How long the clock stays at each time that it is set to. */
  visitSeconds: number;
  /** A skip that ends any marker's respawn timer. */
  skipMs: number;
}

/** `skipTime` reaches only respawn timers. Other waits in game time need a shorter day, and real ones are sat out. */
export function timingOf({ beacons, world, markers }: SpawnRules): Timing {
  const waits = beacons.flatMap((rule) => [rule.firstWait, rule.wait]);
  const longest = (clock: Wait['clock']): number =>
    largest(waits.filter((wait) => wait.clock === clock).map(({ seconds }) => seconds[1]));
  const aging = [...beacons, ...world, ...markers.filter((rule) => rule.delaysFirstSpawn)].flatMap(
    (rule) => rule.entries,
  );
  const gameWait = Math.max(longest('game'), largest(aging.map((entry) => entry.afterGameSeconds ?? 0)));
  const shortDay = (SECONDS_IN_A_DAY * SHORT_WAIT_SECONDS) / gameWait;
  const daySeconds = Math.max(0.001, Math.min(USUAL_DAY_SECONDS, shortDay));

  const respawns = markers.flatMap(({ entries, blanks, realtimeRespawn }) =>
    [...entries, ...blanks].map(({ realtimeRespawnSeconds, afterGameSeconds }) => {
      const inGameTime = afterGameSeconds === null ? null : (afterGameSeconds * daySeconds) / SECONDS_IN_A_DAY;
      return (realtimeRespawn ? realtimeRespawnSeconds : inGameTime) ?? DEFAULT_RESPAWN_SECONDS;
    }),
  );
  return {
    daySeconds,
    visitSeconds: Math.min(VISIT_SECONDS.most, VISIT_SECONDS.least + Math.ceil(longest('real') * 2)),
    skipMs: Math.min(LIMITS.durationMs, Math.ceil(largest(respawns)) * 1000),
  };
}

function largest(values: number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}
