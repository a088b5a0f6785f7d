import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { until } from './client.ts';
import { caughtUp, openZones } from './support.ts';

const durationMs = 1e7;
const ARENA = {
  effects: {
    stun: { durationMs, stun: true },
    fear: { durationMs, fear: true },
    hush: { durationMs, silence: true },
    root: { durationMs, speedFactor: 0 },
    slow: { durationMs, speedFactor: 0.25 },
    haste: { durationMs, speedFactor: 4 },
    rage: { durationMs, damageDealtFactor: 3 },
    poison: { durationMs, everyMs: 1e6, damage: 1, maxStacks: 3 },
  },
  templates: { Golem: { whenHit: 'ignore', roamRadius: 0, health: 1000, stats: { armour: 4 } } },
  spawnPoints: [{ name: 'plinth', template: 'Golem', at: [0.5, 64, 2.5] }],
};
const cast = {
  schema: z.unknown(),
  refusedWhile: ['stunned', 'silenced'],
  handle: (zone, player) => zone.clientOf(player).send('cast'),
};

async function enterArena(world = {}, options = {}) {
  const players = { speed: 8, attackIntervalMs: 0 };
  const { join, rooms } = await openZones({ ...ARENA, ...world }, { players, messages: { cast }, ...options });
  const ada = await join('ada');
  const { east } = rooms;
  async function bear(...names) {
    const change = (effect, remove) => east.world.send({ type: 'effect', player: 'ada', effect, remove });
    for (const { name } of ada.self.effects) change(name, true);
    for (const name of names) change(name, false);
    await caughtUp(east, ada);
  }
  return { join, ada, east, bear, creature: east.world.creatures()[0].id };
}

test("a player's blow goes through the world's effects and its damage function", async () => {
  const damage = ({ by, target, amount }) => ({ amount: amount + by.stats.might - target.stats.armour, tag: 'mighty' });
  const onJoin = (zone, player) => zone.world.send({ type: 'setPlayer', player, stats: { might: 100 } });
  const { ada, bear, creature } = await enterArena({ damage }, { onJoin });
  await bear('rage');
  expect(ada.self).toMatchObject({ stats: { might: 100 }, effects: [{ name: 'rage' }] });
  expect(await ada.ask('attack', { creature }, 'damaged')).toMatchObject({ by: 'ada', damage: 126, tag: 'mighty' });
});

test('a stun stops everything, fear stops blows, and silence stops the messages that ask for that', async () => {
  const { ada, bear, creature } = await enterArena();
  const reasonFor = async (type, message?) => (await ada.ask(type, message)).reason;
  await bear('stun');
  expect(ada.self.hindrances).toEqual(['stunned']);
  expect(await reasonFor('move', { to: [0.6, 0.5] })).toBe('stunned');
  expect(await reasonFor('attack', { creature })).toBe('stunned');
  expect(await reasonFor('cast')).toBe('stunned');
  expect(ada.all('placed')).toHaveLength(1);
  await bear('fear');
  expect(await reasonFor('attack', { creature })).toBe('afraid');
  await ada.ask('cast', null, 'cast');
  await bear('hush');
  expect(await reasonFor('cast')).toBe('silenced');
  await ada.ask('attack', { creature }, 'damaged');
});

test('effects set how fast a player walks', async () => {
  const { ada, east, bear } = await enterArena();
  const refusalOf = async (x) => (await ada.ask('move', { to: [x, 0.5] })).reason;
  await sleep(1000);
  await bear('root');
  expect([ada.self.speed, await refusalOf(0.6)]).toEqual([0, 'speed']);
  await bear('slow');
  expect([ada.self.speed, await refusalOf(3.5)]).toEqual([2, 'speed']);
  await bear('haste');
  ada.room.send('move', { to: [30.5, 0.5] });
  await until(() => east.world.player('ada').at[0] === 30.5);
});

test('joining again ends no harmful effect', async () => {
  const { join, bear } = await enterArena();
  await bear('stun', 'poison', 'poison', 'haste');
  expect((await join('ada')).self.effects).toMatchObject([{ name: 'stun' }, { name: 'poison', stacks: 2 }]);
});
