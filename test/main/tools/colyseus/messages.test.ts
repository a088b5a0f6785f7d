import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { pinoLog } from '../../../support/log.ts';
import { proxyTo } from '../../../support/proxy.ts';
import { connect, until } from './client.ts';
import { AT, caughtUp, FIELD, openZones, tickOf, url } from './support.ts';

const terrain = { ...FIELD.terrain, patches: [{ min: [2, -3], max: [3, 3], solid: true }] };
const dummy = (name, at) => ({ name, template: 'Dummy', at });
const YARD = {
  terrain,
  templates: { Dummy: { whenHit: 'ignore', roamRadius: 0, health: 1000 } },
  spawnPoints: [dummy('near', [0.5, 64, 2.5]), dummy('walled', [3.4, 64, 0.5]), dummy('far', [0.5, 64, 9.5])],
};
const idOf = ({ world }, source) => world.creatures().find((creature) => creature.source === source).id;

test('a client is who authenticate says, and its options decide nothing', async () => {
  const { join, rooms } = await openZones({}, { authenticate: (token) => token === 'secret' && 'ada' });
  await expect(join('wrong')).rejects.toMatchObject({ code: 525 });
  expect(rooms).toEqual({});
  const ada = await join('secret', 'east', { player: 'bo', level: 99, at: [9, 64, 9], world: { tickRate: 1 } });
  expect(ada.self).toMatchObject({ key: 'ada', level: 1, at: AT });
  expect(ada.welcome.tickRate).toBe(20);
});

test('a player walks no faster than its speed, and not through walls', async () => {
  const { join, rooms } = await openZones(YARD, { players: { speed: 20 } });
  const ada = await join('ada');
  await sleep(500);
  ada.room.send('move', { to: [1.5, 0.5] });
  expect(await ada.ask('move', { to: [3.5, 0.5] })).toEqual({ type: 'move', reason: 'blocked' });
  expect(await ada.ask('move', { to: [-30, 0.5] })).toEqual({ type: 'move', reason: 'speed' });
  expect(ada.all('placed')).toEqual([{ at: [1.5, 64, 0.5] }, { at: [1.5, 64, 0.5] }]);
  // Nor in small steps.
  const start = performance.now();
  for (let i = 1; i <= 40; i++) ada.room.send('move', { to: [1.5 - 3 * i, 0.5] });
  await caughtUp(rooms.east, ada);
  const walked = 1.5 - rooms.east.world.player('ada').at[0];
  expect(walked).toBeGreaterThan(0);
  expect(walked).toBeLessThanOrEqual(20 + (20 * (performance.now() - start)) / 1000);
});

test("an attack needs reach, sight and its turn, and does the zone's damage", async () => {
  const players = { attackDamage: ({ level }) => 30 + level, attackIntervalMs: 1000 };
  const { join, rooms } = await openZones(YARD, { players });
  const ada = await join('ada');
  const { east } = rooms;
  const tick = tickOf(east);
  await until(() => tickOf(east) > tick + 20);
  for (const creature of [idOf(east, 'far'), idOf(east, 'walled'), 999]) {
    expect((await ada.ask('attack', { creature })).reason).toBe('reach');
  }
  const creature = idOf(east, 'near');
  ada.room.send('attack', { creature });
  expect((await ada.ask('attack', { creature })).reason).toBe('cooldown');
  await caughtUp(east, ada);
  expect(ada.all('damaged')).toMatchObject([{ creature, by: 'ada', damage: 31, health: 969 }]);
});

test('a malformed message is refused, and no message names a player or a damage', async () => {
  const { join, rooms, errors } = await openZones(YARD, { players: { attackIntervalMs: 0 } });
  const [ada] = [await join('ada'), await join('bo')];
  const creature = idOf(rooms.east, 'near');
  for (const [type, message] of [
    ['attack', { creature, damage: 1000 }],
    ['attack', { creature, by: 'bo' }],
    ['attack', { creature: { source: 'near' } }],
    ['move', { to: [0.6, 0.5], player: 'bo' }],
    ['move', { to: [NaN, 0] }],
    ['move', { to: [1e9, 0] }],
    ['move', null],
    ['move', undefined],
  ]) {
    expect(await ada.ask(type, message)).toEqual({ type, reason: 'invalid', detail: expect.any(String) });
  }
  for (const type of ['grantExperience', 'kill', '__proto__', 'constructor']) {
    expect(await ada.ask(type, { player: 'ada', amount: 500, creature })).toEqual({ type, reason: 'unknown' });
  }
  await caughtUp(rooms.east, ada);
  expect(rooms.east.world.creature(creature).health).toBe(1000);
  expect(rooms.east.world.players()).toMatchObject([{ at: AT, level: 1 }, { at: AT }]);
  expect(errors).toEqual([]);
});

test("the game's own messages are checked too, and are given their sender", async () => {
  const say = {
    schema: z.object({ text: z.string().trim() }),
    handle(zone, player, { text }) {
      if (text === 'oops') throw new Error('in handle');
      zone.clientOf(player).send('said', { player, text });
    },
  };
  const { join, errors } = await openZones({}, { messages: { say, attack: null } });
  const ada = await join('ada');
  ada.room.send('say', { text: 'oops' });
  expect(await ada.ask('say', { text: ' hi ', player: 'bo' }, 'said')).toEqual({ player: 'ada', text: 'hi' });
  expect((await ada.ask('say', { text: 5 })).detail).toMatch(/^text: /);
  expect((await ada.ask('attack', { creature: 1 })).reason).toBe('unknown');
  expect(errors).toEqual(['in handle']);
});

test('messages past the rate are dropped, and a flood ends the connection', async () => {
  let handled = 0;
  const messages = { poke: { schema: z.unknown(), handle: () => handled++ } };
  const { join } = await openZones({}, { messages, messagesPerSecond: 10 });
  const start = performance.now();
  const [ada, bo] = [await join('ada'), await join('bo')];
  for (let i = 0; i < 30; i++) ada.room.send('poke');
  expect(await until(() => ada.all('refused')[0])).toEqual({ type: null, reason: 'rate' });
  expect(ada.farewell).toBeNull();
  for (let i = 0; i < 500; i++) ada.room.send('poke');
  expect(await ada.closed).toEqual({ code: 4302, reason: 'Too many messages' });
  expect(handled).toBeGreaterThanOrEqual(9);
  expect(handled).toBeLessThanOrEqual(10 + (performance.now() - start) / 100);
  expect((await bo.ask('other')).reason).toBe('unknown');
});

test('a flood of frames that are no messages ends the connection too, and is logged', async () => {
  const { logger, of } = pinoLog();
  const { join } = await openZones({}, { logger, messagesPerSecond: 1 });
  const ada = await join('ada');
  for (let i = 0; i < 1000; i++) ada.room.ping(() => {});
  expect((await ada.closed).code).toBe(4302);
  expect(of('clientDropped')).toMatchObject([{ player: 'ada' }]);
});

test('no frame troubles anyone but its sender', async () => {
  const { join, rooms, errors } = await openZones({}, { messagesPerSecond: 10_000 });
  const bo = await join('bo');
  const longName = [13, 0xdb, 0xff, 0xff, 0xff, 0x7f];
  const cutShort = [13, 0xa1, 0x78, 0xdc, 0xff];
  const wildcard = [13, 0xa1, 0x2a, 0x80];
  const random = fc.tuple(fc.constantFrom(10, 13, 17, 18, 19, 20, 21, 141), fc.uint8Array({ maxLength: 12 }));
  const frames = fc.sample(random, { seed: 1, numRuns: 30 }).map(([code, rest]) => [code, ...rest]);
  let ada;
  for (const frame of [longName, [13], [], cutShort, wildcard, ...frames]) {
    if (!ada || ada.farewell) ada = await join('ada');
    const answered = () => ada.all('refused').filter(({ type }) => type === 'next').length;
    const before = answered();
    ada.room.connection.send(Uint8Array.from(frame));
    ada.room.send('next');
    await until(() => ada.farewell || answered() > before);
  }
  await caughtUp(rooms.east, bo);
  expect([bo.farewell, errors]).toEqual([null, []]);
});

test('a client that does not read is let go, and one that reads is not, however much it is sent', async () => {
  const { join, rooms } = await openZones({}, { maxUnsentBytes: 100_000 });
  const proxy = await proxyTo(url);
  const [ada, bo] = [await connect(proxy.url, 'east', 'ada'), await join('bo')];
  proxy.silence();
  // So little that the system's buffers take it all, and no transport could tell.
  for (const player of ['ada', 'bo']) rooms.east.clientOf(player).send('ballast', 'x'.repeat(150_000));
  await until(() => !rooms.east.world.player('ada'));
  proxy.mend();
  expect(await ada.closed).toEqual({ code: 4302, reason: 'The client does not keep up' });
  await caughtUp(rooms.east, bo);
  expect(bo.farewell).toBeNull();
});
