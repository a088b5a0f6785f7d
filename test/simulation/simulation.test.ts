import { expect, test } from 'vitest';
import { stage } from '../support/world.ts';
import { simulate } from './simulate.ts';

test('random worlds keep every rule', async () => {
  let events = 0;
  for (let i = 0; i < 12; i++) events += (await simulate(`calm ${i}`, { ticks: 300, faults: false })).events;
  expect(events).toBeGreaterThan(10_000);
});

test('random worlds are none the worse for worker kills and restores', async () => {
  const tallies = [];
  for (let i = 0; i < 3; i++) tallies.push(await simulate(`rough ${i}`, { ticks: 250 }));
  expect(tallies.some(({ restores }) => restores > 0)).toBe(true);
  expect(tallies.some(({ workersKilled }) => workersKilled > 0)).toBe(true);
});

test("a pet's last hit is its owner's, even on itself", async () => {
  const { step } = await stage({ templates: { Dog: {} } });
  const events = await step(
    { type: 'join', player: 'ada', at: [0, 64, 0] },
    { type: 'spawn', template: 'Dog', at: [0, 64, 0], owner: 'ada', rewards: true },
    { type: 'kill', creature: 1, by: 1 },
  );
  expect(events.slice(2)).toMatchObject([
    { damageBy: [{ by: 'ada' }] },
    { type: 'experience', player: 'ada', gain: 20 },
  ]);
});
