import type { Limits } from '../../shared/base/limits.ts';
import { TaskStatus } from '../../shared/jobs/jobs.ts';

const CHECKS = 4;
/** A worker that must first start has at least this long to reach its first job. */
export const START_TIMEOUT_MS = 30_000;
const MIN_IMPORT_TIMEOUT_MS = 5000;

export type Timeouts = Pick<Limits, 'scriptTimeoutMs' | 'jobTimeoutMs'>;

/** How long the top level of one of the user's modules may take. */
export function importTimeoutMs({ scriptTimeoutMs, jobTimeoutMs }: Timeouts): number {
  return Math.max(scriptTimeoutMs, jobTimeoutMs, MIN_IMPORT_TIMEOUT_MS);
}

export interface Hang {
  /** As in `TaskStatus`. */
  userCode: number;
  afterMs: number;
}

/** Calls `onHang` once if a task's heartbeat stops for longer than its limit. Returns what stops the watchdog. */
export function startWatchdog(
  status: Int32Array,
  timeouts: Timeouts,
  isSetUp: boolean,
  onHang: (hang: Hang) => void,
): () => void {
  const { scriptTimeoutMs, jobTimeoutMs } = timeouts;
  const everyMs = Math.max(1, Math.min(scriptTimeoutMs, jobTimeoutMs) / CHECKS);
  const firstHeartbeat = Atomics.load(status, TaskStatus.heartbeat);
  let seen = { heartbeat: -1, userCode: 0 };
  let checks = 0;
  // Counting checks, and not time, so that a pause of the whole process is not blamed on a worker.
  const timer = setInterval(() => {
    const userCode = Atomics.load(status, TaskStatus.userCode);
    const heartbeat = Atomics.load(status, TaskStatus.heartbeat);
    checks = heartbeat === seen.heartbeat && userCode === seen.userCode ? checks + 1 : 0;
    seen = { heartbeat, userCode };
    const isStarting = !isSetUp && heartbeat === firstHeartbeat;
    const outsideMs = Math.max(jobTimeoutMs, isStarting ? START_TIMEOUT_MS : 0);
    const afterMs = userCode > 0 ? scriptTimeoutMs : userCode < 0 ? importTimeoutMs(timeouts) : outsideMs;
    if (checks * everyMs < afterMs) return;
    clearInterval(timer);
    onHang({ userCode, afterMs });
  }, everyMs);
  return () => clearInterval(timer);
}
