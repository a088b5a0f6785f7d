import { join as joinPath } from 'node:path';
import { expect, test, vi } from 'vitest';
import { replay } from '../../../../dist/index.js';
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

const NEVER = 1e9;
const WAIT = { timeout: 60_000, interval: 20 };
const join = (player, fields = {}) => ({ type: 'join', player, at: AT, ...fields });
const leave = (player) => ({ type: 'leave', player });
const refusals = (events) =>
  events.filter(({ type }) => type === 'refused').map(({ input, reason }) => [input, reason]);

keepThreadRunning();

onBoth((fresh) => {
  test("progress is written on close and read on joining, and a join's own fields beat it", async () => {
    const url = await fresh();
    const first = await open({ url, writeEveryMs: NEVER }, LAIR);
    expect(await first.enter('ada', 'bob', 'cy')).toEqual([
      [1, 0],
      [1, 0],
      [1, 0],
    ]);
    await first.step(kill('lair', 'ada'), grant('bob', 320), grant('cy', 120), join('di', { level: 9, experience: 4 }));
    await first.step(join('ada', { level: 70 }), join('max', { level: 100, experience: Number.MAX_SAFE_INTEGER }));
    expect(await storedPlayers(url)).toEqual(new Map());
    await first.world.close();

    const { world, step, enter } = await open(url);
    world.send(join('bob', { level: 7 }));
    world.send(join('cy', { experience: 1 }));
    expect(await enter('ada', 'di', 'max')).toEqual([
      [2, 50],
      [9, 4],
      [100, Number.MAX_SAFE_INTEGER],
    ]);
    await step();
    await world.flush();
    expect(['bob', 'cy'].map((key) => progressOf(world.player(key)))).toEqual([
      [7, 0],
      [2, 1],
    ]);
    expect(Object.fromEntries(await storedPlayers(url))).toMatchObject({ bob: [7, 0], cy: [2, 1] });
  });

  test('progress is written on leaving, and on a schedule in one batch', async () => {
    const url = await fresh();
    const rare = await open({ url, writeEveryMs: NEVER });
    await rare.step(join('ada', { level: 1 }), grant('ada', 30), leave('ada'));
    await vi.waitFor(async () => expect((await storedPlayers(url)).get('ada')).toEqual([1, 30]), WAIT);

    const { world, step } = await open({ url, world: 'busy', writeEveryMs: 20 });
    const crowd = Array.from({ length: 1200 }, (_, i) => `p${i}`);
    await step(...crowd.flatMap((player) => [join(player, { level: 1 }), grant(player, 5), grant(player, 6)]));
    await vi.waitFor(() => expect(world.stats().store).toMatchObject({ unwrittenPlayers: 0, writes: 1 }), WAIT);
    const stored = await storedPlayers(url);
    expect(crowd.map((player) => stored.get(player))).toEqual(crowd.map(() => [1, 11]));
  });

  test('a join waits with its later inputs, which keep their numbers, and replay needs no database', async () => {
    const url = await fresh();
    const { world, step, untilTold } = await open(url, LAIR);
    await query(url, `insert into player_progress values ('ada', 4, 10)`);
    const recording = joinPath(tempFolder(), 'run.rec');
    await world.record(recording);
    await step(join('bob', { level: 1 }));
    await world.flush();
    const mend = await breakPlayers(url);

    world.send(join('ada'));
    for (let x = 1; x <= 5; x++) world.movePlayer('ada', x, 64, 0);
    const blow = world.send(kill('lair', 'ada'));
    const pet = world.send({ type: 'spawn', template: 'Boss', at: AT, owner: 'ada' });
    const again = world.send(join('ada'));
    expect(await step(grant('bob', 1))).toMatchObject([{ type: 'experience', player: 'bob' }]);
    await untilTold();
    expect(world.player('ada')).toBeUndefined();
    expect(world.stats().store).toMatchObject({ state: 'down', waitingPlayers: 1, heldInputs: 5 });

    await mend();
    await world.flush();
    const events = await step();
    expect(world.player('ada')).toMatchObject({ at: [5, 64, 0], level: 4, experience: 160 });
    expect(events.find(({ type }) => type === 'killed')).toMatchObject({ input: blow, by: 'ada' });
    expect(events.find(({ type }) => type === 'spawned')).toMatchObject({ input: pet });
    expect(refusals(events)).toEqual([[again, 'duplicate']]);
    expect(world.stats().store).toMatchObject({ state: 'up', error: null, waitingPlayers: 0, heldInputs: 0 });

    await world.close();
    await breakPlayers(url);
    expect(await replay(recording)).toMatchObject({ difference: null, hash: world.hash() });
  });

  test('a host that never yields to the event loop still gets its rows', async () => {
    const { world, step } = await open(await fresh());
    await step(join('ada'));
    for (const end = performance.now() + 60_000; !world.player('ada') && performance.now() < end;) await step();
    expect(world.player('ada')).toBeDefined();
  });

  test('what is not yet written beats the row, even within one tick', async () => {
    const url = await fresh();
    const { world, step, enter } = await open(url);
    await query(url, `insert into player_progress values ('ada', 4, 10)`);
    await enter('ada');
    const mend = await breakPlayers(url);
    await step(grant('ada', 1), leave('ada'));
    await step(join('ada'));
    expect(progressOf(world.player('ada'))).toEqual([4, 11]);

    await step(grant('ada', 1), leave('ada'), join('ada'), grant('ada', 1), leave('ada'), join('ada'), grant('ada', 1));
    await step();
    await step();
    expect(progressOf(world.player('ada'))).toEqual([4, 14]);
    await step(grant('ada', 1), leave('ada'), join('ada', { level: 2 }), leave('ada'));
    expect(world.stats().store.unwrittenPlayers).toBe(1);
    await mend();
    await world.flush();
    expect((await storedPlayers(url)).get('ada')).toEqual([2, 0]);
  });

  test('while the database is down the host is told once, what is kept is bounded, and none of it is lost', async () => {
    const url = await fresh();
    const { world, step, run, untilTold } = await open({
      url,
      maxHeldInputs: 3,
      maxUnwrittenPlayers: 2,
      writeEveryMs: 1,
    });
    const recording = joinPath(tempFolder(), 'run.rec');
    await world.record(recording);
    const mend = await breakPlayers(url);
    const full = await step(join('ada'), grant('ada', 1), grant('ada', 2), grant('ada', 4), join('bob'), leave('ada'));
    expect(refusals(full)).toEqual([
      [4, 'limit'],
      [5, 'limit'],
    ]);
    expect(await untilTold()).toMatchObject({ what: 'store', message: expect.stringContaining('player_progress') });
    await step(join('cy', { level: 2 }), join('di', { level: 3 }));
    expect(refusals(await step(join('ed', { level: 4 })))).toEqual([[9, 'limit']]);
    for (let i = 0; i < 50; i++) await step(grant('cy', 1));
    expect(await run(20)).toEqual([]);
    expect(world.stats().store).toMatchObject({ state: 'down', unwrittenPlayers: 2, heldInputs: 4 });

    await mend();
    await world.flush();
    await step();
    await world.close();
    expect(Object.fromEntries(await storedPlayers(url))).toEqual({ ada: [1, 3], cy: [2, 50], di: [3, 0] });
    expect(await replay(recording)).toMatchObject({ difference: null, hash: world.hash() });
  });

  test('close gives up in the end, and says what was lost', async () => {
    const url = await fresh();
    const { world, step, untilTold } = await open({ url, closeTimeoutMs: 50 });
    await breakPlayers(url);
    await step(join('ada', { level: 2 }));
    const flushed = world.flush().catch((error) => error.message);
    await untilTold();
    await expect(world.close()).rejects.toThrow(/progress of 1 player.* could not be written.*player_progress/);
    expect(await flushed).toMatch(/could not be written/);
  });

  test('a newer store beats a snapshot, a join beats both, and a join that was waiting still enters', async () => {
    const url = await fresh();
    const first = await open(url);
    await first.enter('ada', 'bob');
    await query(url, `insert into player_progress values ('late', 6, 0)`);
    const mend = await breakPlayers(url);
    await first.step(grant('ada', 10), grant('bob', 10), join('late'), grant('late', 5));
    const restore = await first.world.save();
    await first.step(grant('ada', 10), grant('bob', 10));
    await mend();
    await first.world.close();

    const { world, step } = await open(url, { restore });
    expect(progressOf(world.player('ada'))).toEqual([1, 20]);
    await world.flush();
    await step(join('ada'), join('bob', { level: 5 }));
    expect(world.players().map(progressOf)).toEqual([
      [1, 20],
      [5, 0],
      [6, 5],
    ]);

    const other = await fresh();
    await (await open(other, { restore })).world.close();
    expect((await storedPlayers(other)).get('ada')).toEqual([1, 10]);
  });
});
