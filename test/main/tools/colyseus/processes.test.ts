import { RedisDriver } from '@colyseus/redis-driver';
import { describe, expect, test } from 'vitest';
import { queryPostgres } from '../../../support/postgres.ts';
import { grant, kill, storedPlayers } from '../../persistence/store/support.ts';
import { enter, progressOf, until } from './client.ts';
import { apply, canRun, movesOf, startRealm } from './realm.ts';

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
    const snapshots = new Set();
    await until(async () => {
      await ada.ask('flush', null, 'flushed');
      const rows = await queryPostgres(store, "select md5(snapshot) from zone_snapshots where zone = 'east'");
      return rows.length > 0 && snapshots.add(rows[0].md5).size > 2;
    });
    await apply(ada, kill('lair', 'ada'));
    await ada.ask('flush', null, 'flushed');
    await apply(ada, grant('ada', 1));
    await east.end();

    await until(() => west.said.includes('opened east'));
    const again = await enter([west.url], 'east', 'ada');
    expect(progressOf(again)).toEqual(['east', 2, 180]);
    expect([...again.creatures.values()].filter(({ state }) => state !== 'dead')).toMatchObject([{ health: 75 }]);
    expect((await apply(again, grant('ada', 1))).tick).toBeGreaterThan(tick);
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
    expect(east.said).toContainEqual(expect.stringContaining('Another room has taken the zone over'));
    expect((await storedPlayers(store)).get('ada')).toEqual([4, 30]);
    expect(await movesOf(store)).toBe('0');
    expect(again.farewell).toBeNull();
  });

  test('a room that Redis has forgotten keeps its zone, and is found again', async () => {
    const { redis, west, ada } = await startRealm();
    const driver = new RedisDriver(redis);
    driver.clear();
    expect(await driver.query({})).toEqual([]);
    await driver.shutdown();
    expect((await enter([west.url], 'east', 'cy')).room.roomId).toBe(ada.room.roomId);
    expect(west.said).toEqual(['listening', 'opened west']);
  });
});
