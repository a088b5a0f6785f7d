import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { replay } from '../../../../dist/index.js';
import {
  AT,
  breakPlayers,
  DIST,
  grant,
  keepThreadRunning,
  kill,
  LAIR,
  onBoth,
  open,
  storedPlayers,
  tempFolder,
} from './support.ts';

const JOIN = { type: 'join', player: 'ada', at: AT };
const LEAVE = { type: 'leave', player: 'ada' };
const rowOf = async (url) => (await storedPlayers(url)).get('ada');

keepThreadRunning();

onBoth((fresh) => {
  test('close applies what was sent, even for a player who waits for a row, and its recording replays', async () => {
    const url = await fresh();
    const path = join(tempFolder(), 'recording');
    const { world, enter } = await open(url);
    await world.record(path);
    await enter('ada');
    for (const input of [grant('ada', 10), LEAVE, JOIN, grant('ada', 20), LEAVE, JOIN]) world.send(input);
    world.send({ ...JOIN, player: 'bob' });
    world.send(grant('bob', 5));
    const closed = world.close();
    expect(world.send(grant('ada', 40))).toBeGreaterThan(0);
    await closed;
    expect(Object.fromEntries(await storedPlayers(url))).toEqual({ ada: [1, 70], bob: [1, 5] });
    expect(await replay(path)).toMatchObject({ matches: true, ending: 'whole', hash: world.hash() });
  });

  test.each([
    ['applied by close', true],
    ['never applied', false],
  ])('inputs in a snapshot count once, if they were then %s', async (_, isApplied) => {
    const url = await fresh();
    const { world, enter } = await open(url, LAIR);
    await enter('ada');
    const inputs = [grant('ada', 10), kill('lair', 'ada'), { ...JOIN, player: 'bob' }, grant('bob', 5)];
    for (const input of inputs) world.send(input);
    const restore = await world.save();
    // As if the process had ended before its next tick.
    if (!isApplied) world.internals.inputs.take();
    await world.close();
    const again = await open(url, { ...LAIR, restore });
    await again.world.close();
    expect(Object.fromEntries(await storedPlayers(url))).toEqual({ ada: [2, 60], bob: [1, 5] });
  });

  test('XP that is granted while a join with a level waits for its row adds to that row', async () => {
    const url = await fresh();
    const first = await open(url);
    for (const input of [JOIN, grant('ada', 30), LEAVE]) first.world.send(input);
    await first.world.close();
    const { world } = await open(url);
    for (const input of [{ ...JOIN, level: 1 }, grant('ada', 5), LEAVE]) world.send(input);
    await world.close();
    expect(await rowOf(url)).toEqual([1, 35]);
  });

  test('while it closes, send never throws, and each input that gets a number is applied', async () => {
    const url = await fresh();
    const { world, enter } = await open(url, { levels: [] });
    await enter('ada');
    const numbers = [];
    const client = setInterval(() => numbers.push(world.send(grant('ada', 1))), 0);
    numbers.push(world.send(grant('ada', 1)));
    await world.close().finally(() => clearInterval(client));
    expect(await rowOf(url)).toEqual([1, numbers.filter(Boolean).length]);
    expect(() => world.send(LEAVE)).toThrow('The world is closed');
  });

  test('a signal handler that closes the world keeps the last write while a client moves', async () => {
    const url = await fresh();
    const host = fileURLToPath(new URL('closing-host.js', import.meta.url));
    await promisify(execFile)(process.execPath, [host, DIST, url]);
    expect(await rowOf(url)).toEqual([1, 70]);
  });

  test('close says so if inputs still wait for a row when its time is up', async () => {
    const url = await fresh();
    const { world } = await open({ url, closeTimeoutMs: 200 });
    await breakPlayers(url);
    world.send(JOIN);
    world.send(grant('ada', 10));
    await expect(world.close()).rejects.toThrow('1 input could not be applied');
  });

  test('done rejects only after a flush, when onTick throws', async () => {
    const url = await fresh();
    const { world, enter } = await open({ url, writeEveryMs: 1e9 });
    await enter('ada');
    world.send(grant('ada', 10));
    await expect(world.start(() => Promise.reject(new Error('no socket'))).done).rejects.toThrow('no socket');
    expect(world.stats().store.unwrittenPlayers).toBe(0);
    expect(await rowOf(url)).toEqual([1, 10]);
  });

  test('done rejects only after a flush when a tick fails, and a client may move until then', async () => {
    const url = await fresh();
    const { world, enter, step } = await open({ url, writeEveryMs: 1e9 });
    await enter('ada');
    await step(grant('ada', 10));
    world.internals.observers.add({ beforeTick: () => JSON.parse('{') });
    const client = setInterval(() => world.movePlayer('ada', 1, 64, 1), 0);
    await expect(world.start().done.finally(() => clearInterval(client))).rejects.toThrow(SyntaxError);
    expect(world.stats().store.unwrittenPlayers).toBe(0);
    expect(await rowOf(url)).toEqual([1, 10]);
    expect(() => world.send(LEAVE)).toThrow('The world has stopped');
  });
});

test("a loop's onTick hears of the tick that close runs", async () => {
  const { world } = await open(undefined);
  const types = [];
  world.send(JOIN);
  await world.start(async ({ tick, events }) => {
    types.push(...events.map(({ type }) => type));
    if (tick === 1) world.send(grant('ada', 1));
    await world.close();
  }).done;
  expect(types).toEqual(['experience']);
});

test('a close that gives up names the cause of the outage, even if its own tries failed in another way', async () => {
  const url = join(tempFolder(), 'realm.db');
  const { world, step, untilTold } = await open({ url, closeTimeoutMs: 400 });
  await breakPlayers(url);
  await step({ ...JOIN, level: 2 });
  await untilTold();
  [...world.internals.observers][0].client.call = () => Promise.reject(new Error('its connection was lost'));
  await expect(world.close()).rejects.toThrow(/could not be written.*player_progress/);
});
