import { RedisDriver } from '@colyseus/redis-driver';
import { describe, expect, test } from 'vitest';
import { soon } from '../../../support/browsers.ts';
import { freshDatabase } from '../../../support/postgres.ts';
import { privateRedis } from '../../../support/redis.ts';
import { grant, kill, storedPlayers } from '../../persistence/store/support.ts';
import { enter, progressOf, until } from './client.ts';
import { apply, canRun, living, movesOf, nextSnapshot, startProcess, startRealm } from './realm.ts';

describe.skipIf(!canRun)('two processes, Redis and PostgreSQL', () => {
  test('a player goes to and fro between them, and a shutdown loses nothing', async () => {
    const { store, east, west, ...realm } = await startRealm();
    let { ada } = realm;
    for (const [i, zone] of ['west', 'east', 'west', 'east'].entries()) {
      ada.room.send('input', grant('ada', 10));
      for (let retry = 0; retry < 3; retry++) ada.room.send('go', zone);
      expect(await ada.closed).toEqual({ code: 4300, reason: zone });
      ada = await enter([east.url], zone, 'ada');
      expect(progressOf(ada)).toEqual([zone, 2, 40 + 10 * i]);
    }
    expect(await movesOf(store)).toBe('4');
    await apply(ada, grant('ada', 5));
    expect(await east.end('SIGTERM')).toEqual([0, null]);
    expect(progressOf(await enter([west.url], 'east', 'ada'))).toEqual(['east', 2, 75]);
    expect([...east.said, ...west.said].filter((text) => !/^(listening|opened)/.test(text))).toEqual([]);
  });

  test('a dead zone comes back unasked, from its last snapshot and the timers written since', async () => {
    const { store, east, west, ada } = await startRealm(200);
    await apply(ada, { type: 'hit', creature: { source: 'post' }, damage: 25 }, 'damaged');
    const { tick } = ada.all('damaged')[0];
    await nextSnapshot(store, ada);
    await apply(ada, kill('lair', 'ada'));
    await ada.ask('flush', null, 'flushed');
    await apply(ada, grant('ada', 1));
    await east.end();

    await until(() => west.said.includes('opened east'));
    const again = await enter([west.url], 'east', 'ada');
    expect(progressOf(again)).toEqual(['east', 2, 180]);
    expect(living(again, 'Boss')).toMatchObject([{ health: 75 }]);
    expect((await apply(again, grant('ada', 1))).tick).toBeGreaterThan(tick);
  });

  test('of the creatures of one spawn point, the one that was killed after the snapshot stays dead', async () => {
    const [store, { url: redis }] = await Promise.all([freshDatabase(), privateRedis()]);
    const settings = { store, redis, snapshotEveryMs: 1e9 };
    const first = await startProcess(settings);
    await enter([first.url], 'east', 'ada');
    await first.end('SIGTERM');
    const [second, third] = await Promise.all([startProcess(settings), startProcess(settings)]);
    const ada = await enter([second.url], 'east', 'ada');
    const idsOf = (client) =>
      living(client, 'Sheep')
        .map(({ id }) => id)
        .sort((a, b) => a - b);
    const flock = idsOf(ada);
    await apply(ada, { type: 'kill', creature: flock[2], by: 'ada' });
    await ada.ask('flush', null, 'flushed');
    await second.end();
    expect(idsOf(await enter([third.url], 'east', 'ada'))).toEqual([flock[0], flock[1], flock[3]]);
    expect(third.logged).toContain('zoneTakenOver');
  });

  test('a process that hung, and wakes to find its zone taken, overwrites nothing', async () => {
    const { store, east, west, ada } = await startRealm();
    await apply(ada, grant('ada', 1));
    east.child.kill('SIGSTOP');
    const again = await enter([west.url], 'east', 'ada');
    await apply(again, grant('ada', 500));
    await again.ask('flush', null, 'flushed');
    ada.room.send('go', 'west');
    east.child.kill('SIGCONT');
    await ada.closed;
    await soon(() => east.said).toContainEqual(expect.stringContaining('Another room has taken the zone over'));
    expect((await storedPlayers(store)).get('ada')).toEqual([4, 30]);
    expect(await movesOf(store)).toBe('0');
    expect(again.farewell).toBeNull();
  });

  test('a room that Redis has forgotten keeps its zone, and is found again', async () => {
    const { redis, west, ada } = await startRealm();
    const driver = new RedisDriver(redis);
    await driver.clear();
    expect(await driver.query({})).toEqual([]);
    await driver.shutdown();
    expect((await enter([west.url], 'east', 'cy')).room.roomId).toBe(ada.room.roomId);
    expect(west.said).toEqual(['listening', 'opened west']);
  });
});
