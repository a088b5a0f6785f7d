import { expect, test } from 'vitest';
import { createWorld } from '../../../src/index.ts';
import { stage } from '../../support/world.ts';
import { moduleOf } from './support.ts';

const AT = [0, 64, 0] as const;
const scripts = () => [
  moduleOf(`export const lich = { spells: ['nova'], onUpdate: (c) => c.cast('nova') };
    export const rat = { onSpawn: (c) => c.emit('squeak') };`),
];

test.each([0, 1])('on %i threads, a script that no template uses needs none of its spells', async (threads) => {
  const { step } = await stage({ threads, scripts: scripts(), templates: { Rat: { script: 'rat' } } });
  expect(await step({ type: 'spawn', template: 'Rat', at: AT })).toMatchObject([
    { type: 'spawned' },
    { name: 'squeak' },
  ]);
});

test('every way of using that script is refused while its spell is missing', async () => {
  const options = { threads: 0, scripts: scripts(), templates: { Rat: {} } };
  const templates = { Rat: { script: 'lich' } };
  const missing = /templates\.Rat\.script: script "lich" lists the unknown spell "nova"/;
  await expect(createWorld({ ...options, templates })).rejects.toThrow(missing);
  const point = { name: 'hole', template: 'Rat', at: AT, with: { script: 'lich' } };
  await expect(createWorld({ ...options, spawnPoints: [point] })).rejects.toThrow(/with\.script.*"nova"/);

  const { world, step } = await stage(options);
  await expect(world.reload({ templates })).rejects.toThrow(missing);
  const events = await step(
    { type: 'spawn', template: 'Rat', at: AT, with: point.with },
    { type: 'place', spawnPoint: point },
  );
  expect(events).toMatchObject([{ type: 'refused' }, { type: 'refused' }]);
});

test('a creature that was spawned with that script outlives the spell, through a restore and a reload', async () => {
  const options = { scripts: scripts(), templates: { Rat: {} } };
  const { world, step, run } = await stage({ ...options, spells: { nova: { damage: 1 } } });
  await step({ type: 'spawn', template: 'Rat', at: AT, with: { script: 'lich' } });
  const restored = await stage({ ...options, restore: await world.save() });
  await world.reload({ spells: {} });
  expect([await run(3), await restored.run(3)]).toEqual([[], []]);
  expect([world.creature(1)?.template, restored.world.creature(1)?.template]).toEqual(['Rat', 'Rat']);
});
