/** Other programs' locks. Waiting for one happens here, with no connection held, so that it stalls nobody else. */
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_PAUSE_MS = 100;
/** PostgreSQL's lock_not_available and deadlock_detected. */
const LOCK_CODES = ['55P03', '40P01'];

export function isLocked(error: unknown): boolean {
  return LOCK_CODES.includes((error as { code: string }).code) || String(error).includes('database is locked');
}

export async function whileLocked<Result>(patienceMs: number, attempt: () => Promise<Result>): Promise<Result> {
  const end = performance.now() + patienceMs;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!isLocked(error) || performance.now() >= end) throw error;
      await sleep(pauseMs);
    }
  }
}
