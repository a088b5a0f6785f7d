import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { defineZones } from '../../../../dist/colyseus.js';
import { createPool } from '../../../../dist/index.js';
import { pinoLog } from '../../../support/log.ts';
import { useMetrics } from '../../../support/metrics.ts';
import { grant, query, storedPlayers } from '../../persistence/store/support.ts';
import { until } from './client.ts';
import { AT, caughtUp, FIELD, openZones, server, tickOf } from './support.ts';

const FAR = [100.5, 64, 100.5];
const WOLF = { templates: { Wolf: { detectionRange: 5, roamRadius: 0, attackDamage: 7 } } };

test('a client that applies its updates holds what the world does, wherever it goes', async () => {
  const spawnPoints = [{ name: 'herd', template: 'Deer', min: [-40, -40], max: [40, 40], count: 200 }];
  const { join, rooms } = await openZones({ templates: { Deer: {} }, spawnPoints, tickRate: 50 });
  const ada = await join('ada');
  const { world } = rooms.east;
  await rooms.east.travel('ada', 'east', [25, 64, 10]);
  const { mirror } = ada;
  const hasMoved = ({ id }) =>
    String(mirror.positionAt(id, mirror.tick)) !== String(mirror.positionAt(id, mirror.tick + 5));
  await until(() => [...ada.creatures.values()].some(hasMoved));
  for (const { id } of world.creatures()) world.send({ type: 'control', creature: id, stun: true, durationMs: 1e7 });
  await caughtUp(rooms.east, ada);

  const near = world.creaturesNear([25, 64, 10], 20).map(({ id }) => id);
  expect(near.length).toBeGreaterThan(10);
  expect([...ada.creatures.keys()]).toEqual(expect.arrayContaining(near));
  for (const [id, held] of ada.creatures) {
    const { template, at, health, maxHealth, state } = world.creature(id);
    expect(held).toMatchObject({ template, health, maxHealth, state, effects: ['control'] });
    expect(mirror.positionAt(id, tickOf(rooms.east))).toEqual(at.map((value) => expect.closeTo(value, 1)));
  }
});

test('a zone reports its clients and every byte that it sends them, and logs whom it drops', async () => {
  const collect = useMetrics();
  const { logger, of } = pinoLog();
  const { join, rooms } = await openZones({}, { logger, messagesPerSecond: 5 });
  const [ada] = [await join('ada'), await join('bo')];
  const read = async () => {
    await caughtUp(rooms.east, ada);
    const { value } = await collect();
    return ['clients', 'sent'].map((name) => value(`teeming.zone.${name}`, { world: 'east' }));
  };
  const [clients, before] = await read();
  expect([clients, before > 0]).toEqual([2, true]);
  rooms.east.broadcast('news', 'x'.repeat(100_000));
  rooms.east.clientOf('bo').sendBytes('picture', new Uint8Array(50_000));
  expect((await read())[1] - before).toBeCloseTo(250_000, -4);

  for (let i = 0; i < 50; i++) ada.room.send('poke');
  await ada.closed;
  expect(of('clientDropped')).toMatchObject([{ world: 'east', player: 'ada', level: 'warn' }]);
  expect((await collect()).value('teeming.zone.clients', { world: 'east' })).toBe(1);
});

test('the bytes that a zone counts for its updates are those that its clients get', async () => {
  const collect = useMetrics();
  const spawnPoints = [{ name: 'herd', template: 'Deer', min: [-10, -10], max: [10, 10], count: 20 }];
  const { join, rooms } = await openZones({ templates: { Deer: {} }, spawnPoints, tickRate: 100 });
  const clients = await Promise.all(['ada', 'bo', 'cy'].map((player) => join(player)));
  const { world } = rooms.east;
  let received = 0;
  for (const { room } of clients)
    room.connection.transport.ws.addEventListener('message', ({ data }) => (received += data.byteLength));
  const counted = async () => (await collect()).value('teeming.zone.sent', { world: 'east' });
  const before = await counted();
  for (let step = 1; step <= 50; step++) {
    for (const { room } of clients) room.send('move', { to: [0.5 + step / 1000, 0.5] });
    await sleep(20);
  }
  await until(() => world.player('cy').at[0] > 0.549);
  await Promise.all(clients.map((client) => caughtUp(rooms.east, client)));
  // Some are on their way at either end.
  expect(Math.abs(((await counted()) - before) / received - 1)).toBeLessThan(0.25);
});

test('what one player earns is written without the rows of those who only walk, and those still follow', async () => {
  let x = 0.5;
  const onTick = ({ world }) => {
    if (!world.player('ada') || !world.player('bo')) return;
    world.movePlayer('ada', (x += 1 / 64), 64, 0.5);
    world.send(grant('bo', 1));
  };
  const { join, rooms, store } = await openZones({}, { onTick });
  await Promise.all([join('ada'), join('bo')]);
  await query(store, 'create table writes (player text)');
  const note = 'insert into writes values (new.player)';
  const start = performance.now();
  await query(store, `create trigger noted after update on player_places begin ${note}; end`);
  const writesOf = async (player) => (await query(store, `select * from writes where player = '${player}'`)).length;
  await until(async () => (await writesOf('bo')) >= 15 && (await writesOf('ada')) >= 2);
  expect(await writesOf('ada')).toBeLessThanOrEqual(2 + (performance.now() - start) / 900);

  const [reached] = rooms.east.world.player('ada').at;
  await rooms.east.world.flush();
  const [row] = await query(store, "select x from player_places where player = 'ada'");
  expect(row.x).toBeGreaterThanOrEqual(reached);
});

test('levelUp goes to its player alone, and attack to those who see it', async () => {
  const { join, rooms } = await openZones(WOLF);
  const [ada, bo, cy] = await Promise.all(['ada', 'bo', 'cy'].map((player) => join(player)));
  const { east } = rooms;
  await east.travel('bo', 'east', [12, 64, 0]);
  await east.travel('cy', 'east', FAR);
  east.world.send({ type: 'spawn', template: 'Wolf', at: [1, 64, 1] });
  east.world.send(grant('ada', 120));
  await until(() => ada.all('attack').length > 0);
  await Promise.all([ada, bo, cy].map((client) => caughtUp(east, client)));

  expect(ada.all('levelUp')).toMatchObject([{ player: 'ada', level: 2, required: 200 }]);
  expect(ada.self).toMatchObject({ level: 2, experience: 20, health: 100 - 7 * ada.all('attack').length });
  expect(bo.all('attack')[0]).toMatchObject({ target: 'ada', damage: 7 });
  expect([bo.all('levelUp'), cy.all('levelUp'), cy.all('attack')]).toEqual([[], [], []]);
});

test('players see those who are near, and joins and leaves reach the world and the game', async () => {
  const told = [];
  const tell = (what) => (zone, player) => told.push([what, zone.roomName, player]);
  const { join, rooms } = await openZones({}, { onJoin: tell('in'), onLeave: tell('out') });
  const ada = await join('ada');
  const bo = await join('bo');
  expect([...bo.players.values()]).toEqual([{ key: 'ada', at: AT, level: 1, alive: true }]);
  rooms.east.world.send({ type: 'move', player: 'ada', at: [-21, 64, 0.5] });
  await until(() => bo.players.get('ada').at[0] === -21 && ada.all('placed').length > 0);
  await rooms.east.travel('ada', 'east', FAR);
  await until(() => bo.players.size + ada.players.size === 0);

  await bo.room.leave();
  rooms.east.world.send({ type: 'leave', player: 'ada' });
  expect((await ada.closed).code).toBe(4304);
  await until(() => rooms.east.world.players().length === 0);
  expect(told.map(String).sort()).toEqual(['in,east,ada', 'in,east,bo', 'out,east,ada', 'out,east,bo']);
});

test('two hundred clients who come at once share one room, and all are stored', async () => {
  const { join, rooms, store, errors } = await openZones();
  const clients = await Promise.all(Array.from({ length: 200 }, (_, i) => join(`player ${i}`)));
  expect(new Set(clients.map(({ room }) => room.roomId)).size).toBe(1);
  await until(() => clients.every(({ players }) => players.size === 199));
  for (const { self } of clients) rooms.east.world.send(grant(self.key, 7));
  await rooms.east.disconnect();
  expect([...(await storedPlayers(store)).values()]).toEqual(clients.map(() => [1, 7]));
  expect(errors).toEqual([]);
});

test('the dead can do nothing, stay dead if they join again, and come back at the entrance', async () => {
  const { join, rooms } = await openZones({}, { players: { respawnMs: 2000 } });
  const first = await join('ada');
  await rooms.east.travel('ada', 'east', FAR);
  rooms.east.world.send({ type: 'die', player: 'ada' });
  await until(() => !first.self.alive);
  expect((await first.ask('move', { to: [100.5, 100.6] })).reason).toBe('dead');
  const ada = await join('ada');
  expect(ada.self).toMatchObject({ alive: false, at: FAR });
  await until(() => ada.self.alive);
  expect(ada.self).toMatchObject({ health: 100, at: AT });
  await until(() => ada.all('playerSpawned').length === 1);
});

test('rooms share a pool, and a slow tick never overlaps the next', async () => {
  const pool = createPool({ threads: 1 });
  onTestFinished(() => pool.close());
  const ticks = { east: [], west: [] };
  const spawnPoints = [{ name: 'herd', template: 'Deer', min: [-99, -99], max: [99, 99], count: 5000 }];
  const { join, rooms, errors } = await openZones(
    { threads: 1, tickRate: 1000, templates: { Deer: {} }, spawnPoints, viewRadius: 2 },
    { pool, onTick: (zone, { tick, overrunMs }) => ticks[zone.roomName].push({ tick, overrunMs }) },
  );
  await Promise.all([join('ada'), join('bo', 'west')]);
  await until(() => ticks.east.length > 50 && ticks.west.length > 50);
  for (const list of Object.values(ticks)) {
    expect(list.map(({ tick }) => tick)).toEqual(list.map((_, i) => i + 1));
    expect(list.some(({ overrunMs }) => overrunMs > 0)).toBe(true);
  }
  expect(errors).toEqual([]);
  await pool.close();
  await until(() => errors.length >= 2);
  expect(rooms.west.clients).toHaveLength(0);
});

test('without a pool of their own, the zones of a process still share one', async () => {
  const { join, rooms } = await openZones();
  await Promise.all([join('ada'), join('bo', 'west')]);
  const [east, west] = [rooms.east, rooms.west].map(({ world }) => world.internals.sim.options.pool);
  expect(east.threads).toBeGreaterThan(0);
  expect(west).toBe(east);
});

test("a fault in the game's code is reported, and the zone goes on", async () => {
  const onTick = async (_, { tick }) => {
    if (tick === 1) throw new Error('in onTick');
    await sleep(1e6, null, { ref: false });
  };
  const onJoin = () => JSON.parse('{');
  const { join, rooms, errors } = await openZones({}, { onTick, onJoin });
  await caughtUp(await join('ada').then(() => rooms.east), await join('bo'));
  expect(errors).toEqual(['in onTick', expect.stringContaining('JSON'), expect.stringContaining('JSON')]);
});

test.each([
  [{ authenticate: undefined }, 'options.authenticate'],
  [{ zones: {} }, 'at least one zone'],
  [{ zones: { 'a b': { world: {}, entrance: AT } } }, 'a b'],
  [{ zones: { east: { world: { store: 'x.db' }, entrance: AT } } }, 'options.zones.east.world.store'],
  [{ zones: { east: { world: { tickRate: 0 }, entrance: AT } } }, /In the zone east: .*tickRate/s],
  [{ store: ':memory:' }, 'zones can share'],
  [{ messages: { say: { handle() {} } } }, 'options.messages.say'],
  [{ messages: { receipt: null } }, 'receipt'],
  [{ messages: { say: { schema: z.any(), handle() {}, refusedWhile: ['stun'] } } }, 'say.refusedWhile'],
  [{ players: { sped: 1 } }, 'speed'],
])('bad options are refused at once: %j', async (options, message) => {
  const good = { zones: { east: { world: FIELD, entrance: AT } }, store: 'never.db', authenticate: () => 'ada' };
  await expect(defineZones(server, { ...good, ...options })).rejects.toThrow(message);
});
