import { LaneStatus } from '../../shared/jobs.ts';
import type { Limits } from '../../shared/limits.ts';

const CHECKS = 4;
/** A worker that must first start, or load a world's scripts, has at least this long to reach its first job. */
const START_TIMEOUT_MS = 30_000;

export interface Hang {
  /** The script or condition that it was in, plus one; or 0. */
  userCode: number;
  afterMs: number;
}

/** Calls `onHang` once if a task's lane stops beating for longer than its limit. Returns what stops the watch. */
export function watch(
  status: Int32Array,
  { scriptTimeoutMs, jobTimeoutMs }: Limits,
  isSetUp: boolean,
  onHang: (hang: Hang) => void,
): () => void {
  const everyMs = Math.max(1, Math.min(scriptTimeoutMs, jobTimeoutMs) / CHECKS);
  const firstBeats = Atomics.load(status, LaneStatus.beats);
  let seen = { beats: -1, userCode: 0 };
  let checks = 0;
  // Counting checks, and not time, so that a pause of the whole process is not blamed on a worker.
  const timer = setInterval(() => {
    const userCode = Atomics.load(status, LaneStatus.userCode);
    const beats = Atomics.load(status, LaneStatus.beats);
    checks = beats === seen.beats && userCode === seen.userCode ? checks + 1 : 0;
    seen = { beats, userCode };
    const isStarting = !isSetUp && beats === firstBeats;
    const afterMs = userCode ? scriptTimeoutMs : Math.max(jobTimeoutMs, isStarting ? START_TIMEOUT_MS : 0);
    if (checks * everyMs < afterMs) return;
    clearInterval(timer);
    onHang({ userCode, afterMs });
  }, everyMs);
  return () => clearInterval(timer);
}
