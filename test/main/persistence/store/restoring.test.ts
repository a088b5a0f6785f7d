import { copyFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import pg from 'pg';
import { expect, test } from 'vitest';
import { replay } from '../../../../dist/index.js';
import { freshDatabase, hasPostgres } from '../../../support/postgres.ts';
import {
  AT,
  breakPlayers,
  grant,
  keepThreadRunning,
  kill,
  LAIR,
  onBoth,
  open,
  progressOf,
  query,
  storedPlayers,
  tempFolder,
} from './support.ts';

const join = (player, fields = {}) => ({ type: 'join', player, at: AT, ...fields });
const spawn = { type: 'spawn', template: 'Boss', at: AT };
const slay = (creature) => ({ type: 'kill', creature, by: 'ada' });
const living = (world) => world.creatures().flatMap(({ id, state }) => (state === 'dead' ? [] : [id]));
const FLAT = { templates: LAIR.templates, levels: [] };

keepThreadRunning();

onBoth((fresh) => {
  test('a snapshot from an outage brings what the rows lack, once, even for a player who has left', async () => {
    const url = await fresh();
    const options = { ...LAIR, levels: [] };
    const first = await open({ url, closeTimeoutMs: 200 }, options);
    await first.enter('ada', 'bob');
    await first.step(grant('ada', 1));
    await first.world.flush();
    const mend = await breakPlayers(url);
    await first.step(kill('lair', 'ada'), grant('bob', 9), { type: 'leave', player: 'bob' });
    await first.untilTold();
    await first.step(grant('ada', 2));
    const restore = await first.world.save();
    await expect(first.world.close()).rejects.toThrow(/could not be written/);
    await mend();

    for (let i = 0; i < 2; i++) {
      const { world } = await open(url, { ...options, restore });
      expect(world.hash()).toBe(first.world.hash());
      await world.close();
      expect(Object.fromEntries(await storedPlayers(url))).toEqual({ ada: [1, 153], bob: [1, 9] });
    }
  });

  test('the very creatures that were killed stay dead, and their ids do not condemn later ones', async () => {
    const url = await fresh();
    const options = { ...FLAT, spawnPoints: [{ name: 'den', template: 'Boss', at: AT, count: 3, radius: 5 }] };
    const first = await open(url, options);
    await first.enter('ada');
    await first.step(spawn);
    const early = await first.world.save();
    await first.step(spawn, spawn, spawn);
    await first.world.save();
    await first.step(slay(2), slay(4), slay(5), slay(6), slay(7));
    await first.world.close();

    const second = await open(url, { ...options, restore: early });
    expect(living(second.world)).toEqual([1, 3]);
    await second.step(spawn, spawn);
    const alive = living(second.world);
    expect(alive).toContain(6);
    const late = await second.world.save();
    await second.step(slay(1));
    await second.world.close();

    const third = await open(url, { ...options, restore: late });
    expect(living(third.world)).toEqual(alive.slice(1));
    expect(progressOf(third.world.player('ada'))).toEqual([1, 900]);
    await third.world.close();
    expect(living((await open(url, { ...options, restore: early })).world)).toEqual([3]);
  });

  test('a snapshot with no stamp yields to the rows, and its creatures pay once too', async () => {
    const url = await fresh();
    const bare = await open(undefined, FLAT);
    await bare.step(join('ada', { level: 1, experience: 500 }), spawn, spawn);
    const restore = await bare.world.save();
    await (await open(url)).world.close();
    await query(url, `insert into player_progress values ('ada', 1, 10)`);
    const first = await open(url, { ...FLAT, restore });
    await first.step(slay(2));
    await first.world.close();
    const { world } = await open(url, { ...FLAT, restore });
    expect([living(world), progressOf(world.player('ada'))]).toEqual([[1], [1, 160]]);
  });

  test('an input that was queued in a snapshot, and has paid since, counts once', async () => {
    const url = await fresh();
    const first = await open(url, FLAT);
    for (const input of [join('ada', { level: 1, experience: 1 }), grant('ada', 10), spawn, spawn])
      first.world.send(input);
    const restore = await first.world.save();
    await first.step(slay(1));
    await first.world.close();
    const { world, step } = await open(url, { ...FLAT, restore });
    await step();
    await world.close();
    expect(living(world)).toHaveLength(1);
    expect((await storedPlayers(url)).get('ada')).toEqual([1, 161]);
  });

  test('payouts take a bit each, only in a world that is saved, and the oldest are dropped', async () => {
    const url = await fresh();
    const { world, step, enter } = await open(url, FLAT);
    await enter('ada');
    const cull = async (saves) => {
      await step(...Array(500).fill(spawn));
      const snapshot = saves && (await world.save());
      await step(...living(world).map(slay));
      await world.flush();
      return snapshot;
    };
    await cull(false);
    expect(await query(url, 'select page from payouts')).toEqual([]);
    const oldest = await cull(true);
    expect(await query(url, 'select page from payouts')).toHaveLength(1);
    const rows = Array.from({ length: 5000 }, (_, i) => `('default', 'old ${i}', '', (select writes from worlds))`);
    await query(url, `insert into payouts values ${rows.join()}`);
    let restore;
    for (let i = 0; i < 3; i++) restore = await cull(true);
    await world.close();
    expect((await query(url, 'select page from payouts')).length).toBeLessThan(4);
    await expect(open(url, { ...FLAT, restore: oldest })).rejects.toThrow(/snapshot is too old/);
    expect(living((await open(url, { ...FLAT, restore })).world)).toEqual([]);
  });

  test('gains in two worlds add up, through levels too', async () => {
    const url = await fresh();
    const options = { levels: [1000, 4005] };
    const worlds = await Promise.all(
      ['north', 'south'].map((world) => open({ url, world, writeEveryMs: 1e9 }, options)),
    );
    for (const { world, step } of worlds) {
      await step(join('ada'), join('bob', { level: 1 }), join('cy', { level: 1, experience: 0 }));
      while (!world.player('ada')) await step();
    }
    for (const [i, { world, step }] of worlds.entries()) {
      await step(...['ada', 'bob', 'cy'].map((player) => grant(player, [5000, 10][i])));
      await world.close();
    }
    expect(Object.fromEntries(await storedPlayers(url))).toEqual({ ada: [3, 5], bob: [3, 5], cy: [3, 5] });
  });

  test("a join with the row's level enters at once, and gets the row's XP as a recorded input", async () => {
    const url = await fresh();
    const { world, step, untilTold } = await open(url, { levels: [100, 100, 100, 1000, 1000] });
    await query(url, `insert into player_progress values ('ada', 4, 650), ('bob', 4, 650), ('cy', 4, 650)`);
    const recording = joinPath(tempFolder(), 'run.rec');
    await world.record(recording);
    const mend = await breakPlayers(url);
    await step(join('ada', { level: 4 }), join('bob', { level: 2 }), join('cy', { level: 4 }), grant('ada', 400));
    await step(grant('cy', 1), { type: 'leave', player: 'cy' });
    expect(world.players().map(progressOf)).toEqual([
      [4, 400],
      [2, 0],
    ]);
    await untilTold();
    await mend();
    await world.flush();
    expect(await step()).toMatchObject([{ type: 'experience', gain: 650, input: 1 }, { type: 'levelUp' }]);
    expect(await step()).toEqual([]);
    await world.close();
    expect(progressOf(world.player('ada'))).toEqual([5, 50]);
    expect(Object.fromEntries(await storedPlayers(url))).toEqual({ ada: [5, 50], bob: [2, 0], cy: [4, 651] });
    expect(await replay(recording)).toMatchObject({ difference: null, hash: world.hash() });
  });
});

test.skipIf(!hasPostgres)('a change to a locked row is durable, counts for a join, and is applied later', async () => {
  const url = await freshDatabase();
  const first = await open(url);
  await query(url, `insert into player_progress values ('ada', 1, 1)`);
  await first.enter('ada', 'bob');
  const operator = new pg.Client(url);
  await operator.connect();
  await operator.query(`begin; update player_progress set experience = 20 where player = 'ada'`);
  for (let i = 0; i < 2; i++) {
    await first.step(grant('ada', 2), grant('bob', 2));
    await first.world.flush();
  }
  await first.world.close();
  expect(await query(url, 'select player from player_changes')).toEqual([{ player: 'ada' }]);
  const { world, enter, step } = await open(url);
  expect(await enter('ada', 'bob')).toEqual([
    [1, 5],
    [1, 4],
  ]);
  await operator.query('commit').finally(() => operator.end());
  await step(grant('bob', 1));
  await world.flush();
  expect(Object.fromEntries(await storedPlayers(url))).toEqual({ ada: [1, 24], bob: [1, 5] });
});

test('a snapshot is newer than a database that has come from an earlier backup', async () => {
  const [url, backup] = ['realm.db', 'backup.db'].map((name) => joinPath(tempFolder(), name));
  const first = await open(url);
  await first.enter('ada');
  await first.step(grant('ada', 1));
  const early = await first.world.save();
  await first.world.close();
  copyFileSync(url, backup);
  const second = await open(url, { restore: early });
  await second.step(grant('ada', 10));
  await second.world.flush();
  const { world } = await open(backup, { restore: await second.world.save() });
  await world.close();
  expect((await storedPlayers(backup)).get('ada')).toEqual([1, 11]);
});
