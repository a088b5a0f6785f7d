import { setTimeout as sleep } from 'node:timers/promises';

const STEP_MS = 100;

/**
 * Whether a server's `answer` comes within `ms`, and it rejects if that does. It counts steps and not time, so that a
 * pause of this process is not taken for the server's silence. It does not keep the process alive.
 */
export async function comesWithin(ms: number, answer: Promise<unknown>): Promise<boolean> {
  const came = answer.then(() => true);
  for (let waited = 0; waited < ms; waited += STEP_MS) {
    if (await Promise.race([came, sleep(STEP_MS, false, { ref: false })])) return true;
  }
  return false;
}
