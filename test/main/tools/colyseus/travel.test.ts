import { expect, test } from 'vitest';
import { breakPlayers, grant, kill, onBoth, query, storedPlayers } from '../../persistence/store/support.ts';
import { enter, progressOf, until } from './client.ts';
import { AT, openZones, url } from './support.ts';

const LAIR = {
  templates: { Boss: { whenHit: 'ignore', roamRadius: 0, regenPerSecond: 0 } },
  spawnPoints: [{ name: 'lair', template: 'Boss', at: [3, 64, 3] }],
};

onBoth((fresh) => {
  test('a player moves once, however often asked, with all that the last tick gave', async () => {
    const store = await fresh();
    const { join, rooms, errors } = await openZones({}, { store });
    const ada = await join('ada');
    const { east } = rooms;
    east.world.send(grant('ada', 130));
    east.world.send({ type: 'hit', player: 'ada', damage: 40 });
    const asked = [east.travel('ada', 'west', [7, 70, 8]), east.travel('ada', 'west'), east.travel('ada', 'east')];
    expect(await Promise.all(asked)).toEqual([true, true, false]);
    expect(await ada.closed).toEqual({ code: 4300, reason: 'west' });
    expect(ada.all('levelUp')).toHaveLength(1);
    expect(await east.travel('ada', 'west')).toBe(false);
    await expect(east.travel('ada', 'north')).rejects.toThrow('no zone "north"');

    expect((await join('ada', 'east')).farewell).toEqual({ code: 4300, reason: 'west' });
    expect((await join('ada', 'west')).self).toMatchObject({ level: 2, experience: 30, health: 60, at: [7, 64, 8] });
    rooms.west.world.send({ type: 'heal', player: 'ada', amount: 500 });
    await rooms.west.travel('ada', 'east');
    expect((await join('ada', 'east')).self).toMatchObject({ level: 2, experience: 30, health: 100, at: AT });
    expect(await query(store, 'select cast(moves as integer) as moves from player_places')).toEqual([{ moves: 2 }]);
    expect(errors).toEqual([]);
  });

  test('a zone that has closed opens again as it was, without its players', async () => {
    const { join, rooms, errors } = await openZones(LAIR, { store: await fresh() });
    const [ada] = [await join('ada'), await join('bo')];
    const before = rooms.east;
    await before.travel('ada', 'east', [5, 64, 5]);
    before.world.send({ type: 'hit', creature: { source: 'lair' }, damage: 25 });
    before.world.send(grant('ada', 50));
    await before.disconnect();
    expect((await ada.closed).code).toBe(4303);

    const again = await join('ada');
    expect(rooms.east).not.toBe(before);
    expect(again.self).toMatchObject({ experience: 50, at: [5, 64, 5] });
    expect([...again.creatures.values()]).toMatchObject([{ template: 'Boss', health: 75 }]);
    expect(rooms.east.world.players()).toMatchObject([{ key: 'ada' }]);
    expect(errors).toEqual([]);
  });
});

test('a new player, or one whose zone is gone, starts in the first zone', async () => {
  const { join, store } = await openZones();
  expect((await join('ada', 'west')).farewell).toEqual({ code: 4300, reason: 'east' });
  await query(store, "insert into player_places (player, zone, x, y, z) values ('bo', 'atlantis', 9, 64, 9)");
  await query(store, "insert into player_progress values ('bo', 7, 5)");
  expect((await enter([url], 'west', 'bo')).self).toMatchObject({ level: 7, experience: 5, at: AT });
});

test('a second connection takes over from the first, and loses nothing', async () => {
  const { join, rooms } = await openZones();
  const first = await join('ada');
  rooms.east.world.send(grant('ada', 70));
  const rivals = await Promise.allSettled([join('ada'), join('ada'), join('ada')]);
  expect((await first.closed).code).toBe(4301);
  const live = () => rivals.map(({ value }) => value).filter((client) => client && !client.farewell);
  await until(() => live().length === 1);
  expect(progressOf(live()[0])).toEqual(['east', 1, 70]);
});

test('while the store is down a move waits, and a client is told nothing of the database', async () => {
  const { join, rooms, store, errors } = await openZones();
  const ada = await join('ada');
  const mend = await breakPlayers(store);
  rooms.east.world.send(grant('ada', 70));
  const moved = rooms.east.travel('ada', 'west');
  await until(() => errors.length > 0);
  await expect(join('bo')).rejects.toMatchObject({ code: 4303, message: 'The zone cannot reach its store' });
  expect(ada.farewell).toBeNull();
  await mend();
  expect(await moved).toBe(true);
  expect(progressOf(await join('ada', 'west'))).toEqual(['west', 1, 70]);
});

test('a room that has lost its zone writes nothing, and closes', async () => {
  const { join, rooms, store, errors } = await openZones(LAIR);
  const ada = await join('ada');
  await rooms.east.world.flush();
  await query(store, "update zones set room = 'another'");
  rooms.east.world.send(kill('lair', 'ada'));
  expect(await rooms.east.travel('ada', 'west')).toBe(false);
  await ada.closed;
  expect(await storedPlayers(store)).toEqual(new Map([['ada', [1, 0]]]));
  expect(await query(store, 'select source from respawn_timers union select zone from zone_snapshots')).toEqual([]);
  expect(progressOf(await enter([url], 'west', 'ada'))).toEqual(['east', 1, 0]);
  expect(errors).toEqual([expect.stringContaining('Another room has taken the zone over')]);
});

test('a damaged snapshot keeps its zone shut, says why, and is left as it is', async () => {
  const { join, rooms, store, errors } = await openZones();
  await join('ada');
  await rooms.east.disconnect();
  await query(store, 'update zone_snapshots set snapshot = substr(snapshot, 1, 100)');
  await expect(join('ada')).rejects.toMatchObject({ code: 4303 });
  expect(errors).toEqual([expect.stringMatching(/snapshot.*zone_snapshots/s)]);
  expect(await query(store, 'select length(snapshot) as bytes from zone_snapshots')).toEqual([{ bytes: 100 }]);
  await query(store, 'delete from zone_snapshots');
  expect((await join('ada')).self.key).toBe('ada');
});

test('a snapshot that the database refuses holds nobody up', async () => {
  const { join, rooms, store, errors } = await openZones({}, { snapshotEveryMs: 1000 });
  await join('ada');
  await query(store, 'alter table zone_snapshots rename to away');
  await until(() => errors.length > 0);
  expect(await rooms.east.travel('ada', 'west')).toBe(true);
  await query(store, 'alter table away rename to zone_snapshots');
});
