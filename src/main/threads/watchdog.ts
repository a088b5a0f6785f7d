import { type Lane, LaneStatus } from '../../shared/jobs.ts';

const CHECKS = 4;

/** Calls `onStuck` for a lane that has been in one call of a user's code for `timeoutMs`. Returns what stops it. */
export function watch(
  lanes: readonly Lane[],
  timeoutMs: number,
  onStuck: (lane: Pick<Lane, 'status'>) => void,
): () => void {
  const seen = lanes.map(() => ({ beats: -1, checks: 0 }));
  // Counting checks, and not time, so that a pause of the whole process is not blamed on a script.
  const timer = setInterval(() => {
    lanes.forEach((lane, i) => {
      // A copy, since the call may yet return before it has been named.
      const status = lane.status.map((_, word) => Atomics.load(lane.status, word));
      const beats = status[LaneStatus.beats];
      const isInUserCode = status[LaneStatus.userCode] !== 0;
      seen[i] = { beats, checks: isInUserCode && beats === seen[i].beats ? seen[i].checks + 1 : 0 };
      if (seen[i].checks === CHECKS) onStuck({ status });
    });
  }, timeoutMs / CHECKS);
  return () => clearInterval(timer);
}
