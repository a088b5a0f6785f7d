/** Other programs' locks. Waiting for one happens here, with no connection held, so that it stalls nobody else. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Database } from './tables.ts';

/** How long PostgreSQL itself waits for a lock. */
export const SET_LOCK_TIMEOUT = `set local lock_timeout = '100ms'`;
const MAX_PAUSE_MS = 100;
const NOTABLE_WAIT_MS = 100;
/** PostgreSQL's lock_not_available and deadlock_detected. */
const LOCK_CODES = ['55P03', '40P01'];

export function isLocked(error: unknown): boolean {
  return LOCK_CODES.includes((error as { code: string }).code) || String(error).includes('database is locked');
}

/** `onWait` is told of a wait that has ended well, unless it was as brief as programs that share a database must expect. */
export async function whileLocked<Result>(
  patienceMs: number,
  onWait: (ms: number) => void,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const end = performance.now() + patienceMs;
  let lockedAt = Infinity;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
    try {
      const waitedMs = performance.now() - lockedAt;
      const result = await attempt();
      if (waitedMs >= NOTABLE_WAIT_MS) onWait(waitedMs);
      return result;
    } catch (error) {
      if (!isLocked(error) || performance.now() >= end) throw error;
      lockedAt = Math.min(lockedAt, performance.now());
      await sleep(pauseMs);
    }
  }
}

/** In a transaction on PostgreSQL: null, with nothing done and the transaction still sound, if it meets a lock. */
export async function unlessLocked<Result>(db: Database, attempt: () => Promise<Result>): Promise<Result | null> {
  await sql`savepoint attempt; set local lock_timeout = '2ms'`.execute(db);
  const result = await attempt().catch(async (error: unknown) => {
    if (!isLocked(error)) throw error;
    await sql`rollback to attempt`.execute(db);
    return null;
  });
  await sql.raw(`release attempt; ${SET_LOCK_TIMEOUT}`).execute(db);
  return result;
}
