/** What `world.health()` gives. */
export interface Health {
  /** Whether `state` is `ticking`. */
  ticking: boolean;
  /**
   * `starting` until the first tick has ended, `stalled` when a tick hangs or none has ended lately, `stopped` after
   * `loop.stop()`, `failed` once a tick has rejected for a fault, and `closed` from the call to `close()`.
   */
  state: 'starting' | 'ticking' | 'stalled' | 'stopped' | 'failed' | 'closed';
  /** Milliseconds since the last tick ended, or since the world opened. */
  sinceTickMs: number;
  /** Null without a store. A world goes on ticking while its store is down. */
  store: 'up' | 'down' | null;
  /** Why the world failed, or else why its store is down. */
  error: string | null;
}

/** Longer than a world waits, by default, for a script that hangs. */
const STALLED_MS = 5000;
const STALLED_TICKS = 5;

export function stalledAfterMs(tickRate: number): number {
  return Math.max(STALLED_MS, (STALLED_TICKS * 1000) / tickRate);
}
