import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ContentError, createWorld, type WorldOptions } from '../../../src/index.ts';
import { FLAT, only, stage } from '../../support/world.ts';

const herd: WorldOptions = {
  templates: { Deer: {} },
  spawnPoints: [{ name: 'herd', template: 'Deer', at: [0, 64, 0], radius: 100, count: 3000 }],
};

describe('inputs', () => {
  test('are numbered from 1, apply on the next tick in order, and mark the events that they cause', async () => {
    const { world, run } = await stage({ templates: { Deer: {} } });
    expect(world.send({ type: 'spawn', template: 'Deer', at: [1, 64, 1] })).toBe(1);
    expect(world.movePlayer('nobody', 0, 64, 0)).toBe(2);
    expect(world.send({ type: 'kill', creature: 1 })).toBe(3);
    expect(world.creatures()).toEqual([]);
    expect((await run()).map(({ tick, seq, type, input }) => [tick, seq, type, input])).toEqual([
      [1, 0, 'spawned', 1],
      [1, 1, 'refused', 2],
      [1, 2, 'damaged', 3],
      [1, 3, 'killed', 3],
    ]);
  });

  test('that are malformed throw at once, name the field and take no number', async () => {
    const { world } = await stage();
    const before = world.hash();
    expect(() => world.send({ type: 'join', player: 'ada', at: [0, NaN, 0] })).toThrow(/input\.at\[1\]/);
    expect(() => world.movePlayer('ada', 0, 64, 1e9)).toThrow(/input\.at\[2\]/);
    expect(() => world.movePlayer('ada', '1' as never, 64, 0)).toThrow(/input\.at\[0\]/);
    expect(world.hash()).toBe(before);
    expect(world.send({ type: 'leave', player: 'ada' })).toBe(1);
  });

  test('are copied, so the host may reuse its objects', async () => {
    const { world, run } = await stage();
    const at: [number, number, number] = [1, 64, 1];
    world.send({ type: 'join', player: 'ada', at });
    at[0] = 99;
    await run();
    expect(world.player('ada')!.at).toEqual([1, 64, 1]);
  });

  test('sent while a tick runs wait for the next', async () => {
    const { world } = await stage();
    const ticking = world.tick();
    world.send({ type: 'leave', player: 'ada' });
    expect((await ticking).events).toEqual([]);
    expect((await world.tick()).events).toEqual([{ tick: 2, seq: 0, type: 'refused', reason: 'unknown', input: 1 }]);
  });

  test('past a limit are refused, and the world goes on', async () => {
    const { world, run, step } = await stage({ limits: { inputsPerTick: 3, players: 2 } });
    for (const player of ['a', 'b', 'c', 'd']) world.send({ type: 'join', player, at: [0, 64, 0] });
    world.movePlayer('a', 5, 64, 5);
    expect(only(await run(), 'refused').map(({ input, reason }) => [input, reason])).toEqual([
      [3, 'limit'],
      [4, 'limit'],
      [5, 'limit'],
    ]);
    expect(await step({ type: 'move', player: 'a', at: [1, 64, 1] })).toEqual([]);
    expect(world.players().map(({ key, at }) => [key, at[0]])).toEqual([
      ['a', 1],
      ['b', 0],
    ]);
  });
});

describe.each([0, 2])('while a tick runs on %i workers', (threads) => {
  test('reads see the world as intake left it', async () => {
    const { world, run } = await stage({ ...herd, threads });
    await run(80);
    const before = world.creatures();
    world.send({ type: 'hit', creature: 1, damage: 30 });
    const ticking = world.tick();
    // Without yielding, so that the workers finish while this thread is still reading.
    for (let i = 0; i < 10; i++) expect(world.creatures()).toEqual([{ ...before[0], health: 70 }, ...before.slice(1)]);
    await ticking;
    expect(world.creatures().slice(1)).not.toEqual(before.slice(1));
  });

  test('hash throws, a second tick rejects, and findPath waits for the end', async () => {
    const { world } = await stage({ threads });
    world.send({ type: 'patch', min: [5, 0], max: [6, 1], solid: true });
    const ticking = world.tick();
    expect(() => world.hash()).toThrow(/while a tick is running/);
    const second = world.tick();
    const path = world.findPath([0, 64, 0], [5, 64, 0]);
    await expect(second).rejects.toThrow(/already running/);
    expect(await path).toBeNull();
    expect((await ticking).tick).toBe(1);
    expect((await world.tick()).tick).toBe(2);
  });

  test('close lets it finish', async () => {
    const { world } = await stage({ ...herd, threads });
    const [{ events }] = await Promise.all([world.tick(), world.close(), world.close()]);
    expect(events).toHaveLength(3000);
    expect(world.creatures()).toHaveLength(3000);
    await expect(world.tick()).rejects.toThrow('The world is closed');
    expect(() => world.movePlayer('ada', 0, 0, 0)).toThrow('The world is closed');
  });
});

test.each([1, 4, 1_000_000])('creaturesNear agrees with a plain search, with regions of %i', async (regionSize) => {
  const { world, run } = await stage({ ...herd, templates: { Deer: { roamRadius: 60, speedWalk: 20 } }, regionSize });
  await run(200);
  const all = world.creatures();
  for (const radius of [0, 7, 40, 1e5, Infinity]) {
    for (const { at } of all.slice(0, 5)) {
      const near = all.filter((other) => Math.hypot(...other.at.map((value, axis) => value - at[axis])) <= radius);
      expect(world.creaturesNear(at, radius).map(({ id }) => id)).toEqual(near.map(({ id }) => id));
    }
  }
});

test('an id that names nothing reads as undefined', async () => {
  const { world, run } = await stage(herd);
  await run();
  expect([0, -1, 1.5, NaN, 3001, 2 ** 32 + 1].map((id) => world.creature(id))).toEqual(Array(6).fill(undefined));
});

test('the hash covers what can affect the future, and not the order in which things were stored', async () => {
  async function hashAfter(options: WorldOptions, ...inputs: Parameters<Awaited<ReturnType<typeof stage>>['step']>) {
    const { world, step } = await stage({ templates: { Deer: {} }, ...options });
    await step({ type: 'spawn', template: 'Deer', at: [0, 64, 0] }, ...inputs);
    return world.hash();
  }
  const ada = { type: 'join', player: 'ada', at: [9, 64, 9] } as never;
  const bo = { type: 'join', player: 'bo', at: [3, 64, 3] } as never;
  const hashes = await Promise.all([
    hashAfter({}, ada, bo),
    hashAfter({}, ada),
    hashAfter({ seed: 2 }, ada, bo),
    hashAfter({ templates: { Deer: { experience: 21 } } }, ada, bo),
    hashAfter({ levels: [5] }, ada, bo),
    hashAfter({}, ada, bo, { type: 'grantExperience', player: 'bo', amount: 1 }),
    hashAfter({}, ada, bo, { type: 'hit', creature: 1, by: 'ada', damage: 1 }),
    hashAfter({}, ada, bo, { type: 'hit', creature: 1, by: 'ada', damage: 1, threat: 50 }),
    hashAfter({}, ada, bo, { type: 'kill', creature: 1 }),
    hashAfter({}, ada, bo, { type: 'skipTime', durationMs: 50 }, { type: 'kill', creature: 1 }),
    hashAfter({}, ada, bo, { type: 'patch', min: [50, 50], max: [51, 51], blockLight: 1 }),
    hashAfter({}, ada, bo, { type: 'setClock', hour: 3 }),
    hashAfter({}, ada, bo, { type: 'publish', key: 'rain', value: true }),
  ]);
  expect(new Set(hashes).size).toBe(hashes.length);
  expect(await hashAfter({}, bo, ada)).toBe(hashes[0]);
  const [dig, fill] = [60, 64].map((floor) => ({ type: 'patch', min: [50, 50], max: [70, 70], floor }) as never);
  expect(await hashAfter({}, ada, bo, dig, fill)).toBe(hashes[0]);
});

test('an unknown option is refused, with the nearest known one', async () => {
  const failure = createWorld({ sead: 1 } as never);
  await expect(failure).rejects.toBeInstanceOf(ContentError);
  await expect(failure).rejects.toThrow(/sead.*seed/);
});

test("'auto' keeps a small world inline", async () => {
  const { world, run } = await stage({
    threads: 'auto',
    ...herd,
    spawnPoints: [{ ...herd.spawnPoints![0], count: 100 }],
  });
  await run(200);
  expect(world.stats()).toMatchObject({ threads: 0, jobsPerWorker: [], alive: 100, ticks: 200 });
});

describe('start', () => {
  async function startOnFakeTime(onTick: (tick: number) => unknown) {
    const world = await createWorld({ threads: 0, terrain: FLAT });
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const calls: [tick: number, atMs: number, overrunMs: number][] = [];
    const began = performance.now();
    const loop = world.start(({ tick, overrunMs }) => {
      calls.push([tick, performance.now() - began, overrunMs]);
      return onTick(tick);
    });
    return { world, loop, calls };
  }
  const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

  test('awaits onTick, reports an overrun, and gets back on its timetable', async () => {
    const { loop, calls } = await startOnFakeTime((tick) => sleep(tick === 2 ? 120 : 10));
    await vi.advanceTimersByTimeAsync(290);
    await loop.stop();
    await vi.advanceTimersByTimeAsync(500);
    expect(calls.slice(0, 3)).toEqual([
      [1, 0, 0],
      [2, 50, 0],
      // A faked setImmediate may take a millisecond.
      [3, expect.closeTo(170, -1), expect.closeTo(20, -1)],
    ]);
    expect(calls.slice(4)).toEqual([
      [5, 200, 0],
      [6, 250, 0],
    ]);
    expect(loop.overruns).toBe(1);
  });

  test('can be stopped, or the world closed, from inside onTick', async () => {
    const { world, loop, calls } = await startOnFakeTime((tick) => tick === 3 && world.close());
    expect(() => world.start()).toThrow('already started');
    await vi.advanceTimersByTimeAsync(1000);
    await loop.done;
    expect(calls).toHaveLength(3);
  });

  test('ends with what onTick threw, and can then be started again', async () => {
    const { world, loop } = await startOnFakeTime(() => Promise.reject(new Error('no socket')));
    const ended = loop.done.catch((error: Error) => error.message);
    await vi.advanceTimersByTimeAsync(100);
    expect(await ended).toBe('no socket');
    await world.start().stop();
  });
});
