export const MOON_PHASES = 5;

/** When a tick is, on each of the world's clocks. */
export interface Moment {
  tick: number;
  /** The tick plus all time skipped. Respawn and corpse timers run on this. */
  timerTick: number;
  hour: number;
  day: number;
}

/** Rounds up, but not for the rounding error in a figure such as 0.1 s × 30. */
export function secondsToTicks(seconds: number, tickRate: number): number {
  const ticks = seconds * tickRate;
  return Math.ceil(ticks - ticks * 1e-14);
}

export function msToTicks(ms: number, tickRate: number): number {
  return secondsToTicks(ms / 1000, tickRate);
}

export function moonPhase(moment: Moment): number {
  return moment.day % MOON_PHASES;
}

export function withinHours([start, end]: readonly [number, number], hour: number): boolean {
  return start <= end ? hour >= start && hour < end : hour >= start || hour < end;
}

/** Inclusive, and wrapping like hours. No range holds every phase. */
export function withinPhases(range: readonly [number, number] | null, phase: number): boolean {
  if (!range) return true;
  return range[0] <= range[1] ? phase >= range[0] && phase <= range[1] : phase >= range[0] || phase <= range[1];
}

/** Sky light as the hour leaves it: full from 7 to 17, none from 19 to 5, and even steps between. */
export function sunlight(skyLight: number, hour: number): number {
  const share = Math.min(hour - 5, 19 - hour) / 2;
  return Math.round(skyLight * Math.max(0, Math.min(1, share)));
}

export const SECONDS_IN_A_DAY = 86_400;
