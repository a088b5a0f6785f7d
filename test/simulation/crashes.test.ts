import { expect, test } from 'vitest';
import { keepThreadRunning, onBoth } from '../main/persistence/store/support.ts';
import { simulateCrashes } from './crashes.ts';

keepThreadRunning();

onBoth((fresh) => {
  test('no crash pays a life twice, or loses what flush or save confirmed', async () => {
    const tally = await simulateCrashes('crashes', await fresh(), 6);
    expect(Math.min(...Object.values(tally))).toBeGreaterThan(0);
  });
});
