import { expect, test } from 'vitest';
import { CHEATS, FAIR, play, simulateCheat } from './cheats.ts';

test.each(Object.keys(CHEATS))('a bot earns nothing %s', async (name) => {
  await expect(simulateCheat(name, { faults: false }, name)).resolves.toBeUndefined();
});

test.each(Object.keys(FAIR))('a bot earns its pay %s', async (name) => {
  const { experience, loot } = await play(name, FAIR[name], { faults: false, ticks: 250 });
  expect(experience).toBeGreaterThanOrEqual(100);
  expect(loot).toBeGreaterThan(0);
});

test('worker kills and restores give a cheat no opening', async () => {
  await expect(simulateCheat('rough', { ticks: 200 }, 'touching the ground now and then')).resolves.toBeUndefined();
});
