import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { comesWithin } from '../../../src/main/database/patience.ts';

test('a pause of the process does not use up the time for an answer', async () => {
  // The second wait begins only after the pause, as an exchange with a server would go on.
  const answer = sleep(1).then(() => sleep(1));
  const outcome = comesWithin(300, answer);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 350);
  expect(await outcome).toBe(true);
});

test('silence is given up on, and a refusal is passed on', async () => {
  expect(await comesWithin(100, new Promise(() => {}))).toBe(false);
  await expect(comesWithin(100, Promise.reject(new Error('refused')))).rejects.toThrow('refused');
});
