import { expect, test } from 'vitest';
import { createWorld } from '../../../../src/index.ts';
import { stage } from '../../../support/world.ts';
import { moduleOf } from '../../../workers/scripts/support.ts';
import { readWorldFile } from '../../content/load/support.ts';

const camp = { id: 'camp', at: [5, 64, 0] };

test('a world file gives rules and conditions as JSON', async () => {
  const director = {
    rules: { preset: 'singleStart', respawnSeconds: 1 },
    sites: [camp, { id: 'inn', at: [9, 64, 0], yaw: 2, meta: { safe: true } }],
    conditions: [{ type: 'metaEquals', key: 'safe', value: true }],
  };
  const { options } = await readWorldFile(moduleOf(JSON.stringify({ director }), 'world.json'));
  const { step, until } = await stage(options);
  await step({ type: 'join', player: 'ada', at: [0, 64, 0] }, { type: 'die', player: 'ada' });
  expect(await until('playerSpawned')).toMatchObject({ tick: 21, site: 'inn', yaw: 2, protectedUntil: 21 });
});

test.each([
  [{ rules: 'deathmach' }, /director\.rules[^]*deathmatch/],
  [{ rules: { respawnSeconds: -1 } }, /director\.rules\.respawnSeconds/],
  [{ sites: [{ id: 'flat', at: [1, 2] }] }, /director\.sites\[0\]\.at/],
  [{ sites: [{ id: 'nowhere' }] }, /director\.sites\[0\]/],
  [{ sites: [camp, camp] }, /director\.sites\[1\]\.id/],
  [{ conditions: [{ type: 'notOccupied', blocks: -1 }] }, /director\.conditions\[0\]\.blocks/],
  [{ conditions: [{ type: 'outOfSite' }] }, /director\.conditions\[0\]\.type[^]*outOfSight/],
  [{ conditions: [{ name: 'mine', allows: true }] }, /director\.conditions\[0\]\.allows.*function/],
  [{ conditions: [{ allows: () => true }] }, /director\.conditions\[0\]\.name/],
  [{ enemies: [] }, /director\.enemies.*function/],
])('%j is refused, with its field', async (director, message) => {
  await expect(createWorld({ director })).rejects.toThrow(message);
});

test('a bad site throws when it is sent, and a good one needs a director', async () => {
  const { world, step } = await stage();
  const box = { min: [5, 64, 5], max: [0, 64, 0] };
  expect(() => world.send({ type: 'place', site: { id: 'yard', box } })).toThrow(/site\.box/);
  expect(await step({ type: 'place', site: camp })).toMatchObject([{ type: 'refused', reason: 'noDirector' }]);
});

test('a setPlayer that is refused for too many stats changes nothing', async () => {
  const stats = (prefix) => Object.fromEntries(Array.from({ length: 200 }, (_, i) => [prefix + i, 1]));
  const [asked, untouched] = [await stage(), await stage()];
  for (const { step } of [asked, untouched])
    await step({ type: 'join', player: 'ada', at: [0, 64, 0], stats: stats('a') });
  const events = await asked.step({
    type: 'setPlayer',
    player: 'ada',
    targetable: false,
    team: 'red',
    stats: stats('b'),
  });
  await untouched.run();
  expect(events).toMatchObject([{ type: 'refused', reason: 'limit' }]);
  expect(asked.world.hash()).toBe(untouched.world.hash());
});
