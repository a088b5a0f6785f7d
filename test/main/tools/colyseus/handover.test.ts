import { describe, expect, test } from 'vitest';
import { grant, storedPlayers } from '../../persistence/store/support.ts';
import { enter, progressOf, until } from './client.ts';
import { apply, canRun, catchAt, living, movesOf, nextSnapshot, startRealm } from './realm.ts';

describe.skipIf(!canRun)('kill -9 in the middle of a move', () => {
  test('the source is killed inside the handover: the player has not moved, and then moves once', async () => {
    const { store, east, west, ada } = await startRealm();
    // Her progress is written by then, and her place is not.
    const { caught, release } = await catchAt(store, 'lock table player_places in share mode');
    ada.room.send('go', 'west');
    await caught();
    await east.end();
    await release();
    const again = await enter([west.url], 'west', 'ada');
    expect(progressOf(again)).toEqual(['east', 2, 30]);
    again.room.send('go', 'west');
    await again.closed;
    expect(progressOf(await enter([west.url], 'east', 'ada'))).toEqual(['west', 2, 30]);
    expect(await movesOf(store)).toBe('1');
  });

  test('the source is killed before it tells the client: the player has moved, and its old self is gone', async () => {
    const { store, east, west, ada } = await startRealm();
    ada.room.send('input', { type: 'spawn', template: 'Dog', at: [0, 64, 0], owner: 'ada' });
    await until(() => living(ada, 'Dog').length > 0);
    await nextSnapshot(store, ada);
    ada.room.send('input', grant('ada', 15));
    ada.room.send('goAndDie', 'west');
    expect(await east.exited).toEqual([null, 'SIGKILL']);
    expect((await ada.closed).code).toBe(1006);
    const again = await enter([west.url], 'east', 'ada');
    expect(progressOf(again)).toEqual(['west', 2, 45]);

    const bo = await enter([west.url], 'east', 'bo');
    bo.room.send('input', grant('ada', 1000));
    await apply(bo, grant('bo', 1));
    await bo.ask('flush', null, 'flushed');
    expect((await storedPlayers(store)).get('ada')).toEqual([2, 45]);
    expect(await movesOf(store)).toBe('1');

    // The east has come back from a snapshot that holds her dog, and she still has only one.
    expect(living(again, 'Dog')).toHaveLength(1);
    again.room.send('go', 'east');
    await again.closed;
    expect(living(await enter([west.url], 'east', 'ada'), 'Dog')).toHaveLength(1);
  });

  test('the target is killed as it admits the player, who arrives when it opens elsewhere', async () => {
    const { store, east, west, ada } = await startRealm();
    ada.room.send('input', grant('ada', 15));
    ada.room.send('go', 'west');
    await ada.closed;
    const { caught, release } = await catchAt(store, "select 1 from player_places where player = 'ada' for update");
    const arriving = enter([east.url], 'west', 'ada');
    await caught();
    await west.end();
    await release();
    expect(progressOf(await arriving)).toEqual(['west', 2, 45]);
    expect(east.said).toContain('opened west');
    expect(await movesOf(store)).toBe('1');
  });
});
