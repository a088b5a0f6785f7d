import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { freshDatabase } from '../../../support/postgres.ts';
import { proxyTo } from '../../../support/proxy.ts';
import { privateRedis } from '../../../support/redis.ts';
import { freePort } from '../../../support/servers.ts';
import { grant, storedPlayers } from '../../persistence/store/support.ts';
import { connect, enter, progressOf, until } from './client.ts';
import { apply, canRun, living, spawnProcess, startProcess } from './realm.ts';

/** Twice as long as Colyseus's Redis client tries before it gives up. */
const OUTAGE_MS = 22_000;

/** East and west run in a process each, which has its own routes to Redis and the store. Ada has 10 XP and a dog. */
async function startRoutedRealm() {
  const [store, redis] = await Promise.all([freshDatabase(), privateRedis()]);
  const [east, west] = await Promise.all(
    [0, 1].map(async () => {
      const [toStore, toRedis] = await Promise.all([proxyTo(store), proxyTo(redis.url)]);
      const settings = { store: toStore.url, redis: toRedis.url, checkEveryMs: 1000, snapshotEveryMs: 5000 };
      return { ...(await startProcess(settings)), toStore, toRedis };
    }),
  );
  const [ada, bo] = [await enter([east.url], 'east', 'ada'), await enter([east.url], 'east', 'bo')];
  await connect(west.url, 'west', 'di');
  await until(() => west.said.includes('opened west'));
  ada.room.send('input', { type: 'spawn', template: 'Dog', at: [0, 64, 0], owner: 'ada' });
  await apply(ada, grant('ada', 10));
  await ada.ask('flush', null, 'flushed');
  return { store, redis, east, west, ada, bo };
}

async function expectToTravel({ ada, east, west }, experience) {
  ada.room.send('go', 'west');
  expect(await ada.closed).toEqual({ code: 4300, reason: 'west' });
  const there = await enter([east.url], 'west', 'ada');
  expect([...progressOf(there), living(there, 'Dog').length]).toEqual(['west', 1, experience, 1]);
  for (const { url } of [east, west]) expect((await enter([url], 'east', 'newcomer')).welcome.zone).toBe('east');
}

const openings = ({ said }) => said.filter((text) => text.startsWith('opened'));

const STORIES = {
  async 'Redis stops, and comes back empty'(realm) {
    const { redis, east, west, ada, bo } = realm;
    for (const { toRedis } of [east, west]) toRedis.cut();
    await redis.stop();
    const outage = sleep(OUTAGE_MS);
    // Colyseus writes to Redis for a leave, and reads it for a join.
    const early = enter([west.url], 'east', 'early');
    await bo.room.leave(false);
    await until(() => west.logged.includes('redisDown'));
    await expect(connect(west.url, 'east', 'late')).rejects.toMatchObject({ code: 503 });
    await outage;
    await apply(ada, grant('ada', 5));
    await redis.start();
    for (const { toRedis } of [east, west]) toRedis.mend();
    await early;
    await expectToTravel(realm, 15);
    expect([east, west].map(openings)).toEqual([['opened east'], ['opened west']]);
    expect(west.logged).toContain('redisUp');
  },

  async 'one process loses Redis, and keeps its zone'(realm) {
    const { east, west, ada } = realm;
    east.toRedis.cut();
    const waiting = enter([west.url], 'east', 'early');
    await sleep(OUTAGE_MS);
    await apply(ada, grant('ada', 5));
    east.toRedis.mend();
    expect((await waiting).room.roomId).toBe(ada.room.roomId);
    await expectToTravel(realm, 15);
    expect(openings(west)).toEqual(['opened west']);
  },

  async 'the store falls silent for one process, and refuses the other'(realm) {
    const { store, east, west, ada, bo } = realm;
    east.toStore.silence();
    west.toStore.cut();
    await apply(bo, grant('bo', 7));
    bo.room.send('go', 'west');
    await sleep(OUTAGE_MS);
    await apply(ada, grant('ada', 5));
    expect(bo.farewell).toBeNull();
    for (const { toStore } of [east, west]) toStore.mend();
    expect(await bo.closed).toEqual({ code: 4300, reason: 'west' });
    await expectToTravel(realm, 15);
    expect((await storedPlayers(store)).get('bo')).toEqual([1, 7]);
    expect(east.logged).toEqual(expect.arrayContaining(['storeDown', 'storeUp']));
  },

  async 'one process loses everything, and its players go on in the other'(realm) {
    const { east, west, ada } = realm;
    for (const route of [east.toStore, east.toRedis]) route.silence();
    const outage = sleep(OUTAGE_MS);
    expect((await ada.closed).code).toBe(4303);
    const again = await enter([east.url, west.url], 'east', 'ada');
    await apply(again, grant('ada', 5));
    await outage;
    for (const route of [east.toStore, east.toRedis]) route.mend();
    await until(() => east.said.some((text) => text.includes('Another room has taken the zone over')));
    await expectToTravel({ ...realm, ada: again }, 15);
  },

  async 'a process is shut down while Redis is away'({ store, east, ada }) {
    east.toRedis.cut();
    await apply(ada, grant('ada', 5));
    expect(await east.end('SIGTERM')).toEqual([0, null]);
    expect((await ada.closed).code).toBe(4303);
    expect((await storedPlayers(store)).get('ada')).toEqual([1, 15]);
  },
};

describe.skipIf(!canRun)('outages', () => {
  // One test, so that the waits overlap: the helpers clean up after the current test, which concurrent tests confuse.
  test('play resumes by itself after each, and nothing is lost', { timeout: 400_000 }, async () => {
    const stories = Object.entries(STORIES);
    const realms = [];
    for (const _ of stories) realms.push(await startRoutedRealm());
    const outcomes = await Promise.allSettled(stories.map(([, story], i) => story(realms[i])));
    for (const [i, { reason }] of outcomes.entries()) expect.soft(reason?.stack, stories[i][0]).toBeUndefined();
  });

  test('a process that starts without Redis says so and exits, and heeds SIGTERM before that', async () => {
    const settings = { store: await freshDatabase(), redis: `redis://127.0.0.1:${await freePort()}` };
    const [patient, stopped] = await Promise.all([spawnProcess(settings), spawnProcess(settings)]);
    await until(() => stopped.stderr().includes('ECONNREFUSED'));
    expect(await stopped.end('SIGTERM')).toEqual([expect.any(Number), null]);
    expect(await patient.exited).toEqual([1, null]);
    expect(patient.stderr()).toContain('Redis has not answered');
  });
});
