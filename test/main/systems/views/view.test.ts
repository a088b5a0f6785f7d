import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import type { Input, Position, WorldOptions } from '../../../../src/index.ts';
import { stage } from '../../../support/world.ts';
import { watchClients } from './client.ts';

const AT_PEACE = { target: null, casting: null, effects: [] };
const NO_NEWS = { entered: [], changed: [], left: [] };
const templates = { Post: { script: 'rangeDetector', speedWalk: 0, bodyRemoveTimerMs: 200 }, Deer: {} };
const join = (player: string, at: Position = [0, 64, 0]): Input => ({ type: 'join', player, at });
const move = (x: number, y = 64): Input => ({ type: 'move', player: 'ada', at: [x, y, 0] });
const herd = (count: number, radius: number) => [
  { name: 'herd', template: 'Deer', at: [0, 64, 0] as Position, count, radius },
];

/** Ada, and creature 1 standing still ten blocks from her. */
async function withPost(options: WorldOptions = {}) {
  const scene = await stage({ viewRadius: 10, templates, ...options });
  await scene.step(join('ada'), { type: 'spawn', template: 'Post', at: [10, 64, 0] });
  async function news(...inputs: Input[]) {
    await scene.step(...inputs);
    return scene.world.view('ada')!;
  }
  return { ...scene, news };
}

test('a creature enters at the radius, and leaves only beyond the margin', async () => {
  const { world, news } = await withPost();
  const { yaw } = world.creature(1)!;
  const post = { id: 1, template: 'Post', at: [10, 64, 0], yaw, health: 100, maxHealth: 100, state: 'idle' };
  expect(world.view('ada')).toEqual({ ...NO_NEWS, entered: [{ ...post, ...AT_PEACE, velocity: [0, 0, 0] }] });
  for (const x of [-1, 1, -2, 0]) expect(await news(move(x))).toEqual(NO_NEWS);
  expect(await news(move(-2.01))).toEqual({ ...NO_NEWS, left: [1] });
  expect(await news(move(-0.01))).toEqual(NO_NEWS);
  expect(await news(move(10, 74.5))).toEqual(NO_NEWS);
  expect(await news(move(10, 74))).toMatchObject({ entered: [post] });
});

test('wounds, healing and death are changes, and a corpse leaves when it is removed', async () => {
  const { news, until, world } = await withPost();
  expect((await news({ type: 'hit', creature: 1, damage: 30 })).changed).toMatchObject([{ health: 70 }]);
  expect((await news({ type: 'heal', creature: 1, amount: 5 })).changed).toMatchObject([{ health: 75 }]);
  expect(await news({ type: 'hit', creature: 1, damage: 0 })).toEqual(NO_NEWS);
  expect((await news({ type: 'kill', creature: 1 })).changed).toMatchObject([{ health: 0, state: 'dead' }]);
  await until('removed');
  expect(world.view('ada')).toEqual({ ...NO_NEWS, left: [1] });
});

test('a parked creature leaves, and enters when its ground is back', async () => {
  const { news } = await withPost();
  expect(await news({ type: 'unloadChunk', chunk: [0, 0] })).toEqual({ ...NO_NEWS, left: [1] });
  const chunk = { at: [0, 0] as [number, number], palette: [{}], columns: new Uint16Array(1024) };
  expect((await news({ type: 'loadChunk', chunk })).entered).toMatchObject([{ id: 1 }]);
});

test('a reload shows in the next view, and not in the one already given', async () => {
  const { world, news } = await withPost();
  await world.reload({ templates: { ...templates, Post: { ...templates.Post, health: 250 } } });
  expect(world.view('ada')!.entered).toMatchObject([{ health: 100, maxHealth: 100 }]);
  expect((await news()).changed).toMatchObject([{ health: 250, maxHealth: 250 }]);
});

test('the dead see, the absent have no view, and each join starts afresh', async () => {
  const { world, news } = await withPost();
  const leave: Input = { type: 'leave', player: 'ada' };
  const wound: Input = { type: 'hit', creature: 1, damage: 1 };
  expect((await news({ type: 'die', player: 'ada' }, wound)).changed).toMatchObject([{ health: 99 }]);
  expect(await news(leave)).toBeUndefined();
  expect(world.view('__proto__')).toBeUndefined();
  expect(await news(join('ada'))).toMatchObject({ ...NO_NEWS, entered: [{ id: 1 }] });
  // Within one tick, and with another player taking her row.
  expect(await news(leave, join('bob'), join('ada'))).toMatchObject({ ...NO_NEWS, entered: [{ id: 1 }] });
  expect(world.view('bob')).toMatchObject({ ...NO_NEWS, entered: [{ id: 1 }] });
  expect(await news(leave, join('ada', [-1, 64, 0]))).toEqual({ ...NO_NEWS, left: [1] });
});

test('velocity is the step just taken, in blocks a second', async () => {
  const { world, step, run } = await stage({ viewRadius: 60, tickRate: 10, templates, spawnPoints: herd(20, 10) });
  const { clients, check } = watchClients(60);
  await step(join('ada'));
  check(world);
  let moves = 0;
  let before = new Map(clients.get('ada'));
  await run(150, () => {
    check(world);
    for (const { id, at, velocity } of clients.get('ada')!.values()) {
      const from = before.get(id)!.at;
      expect(velocity).toEqual(at.map((value, axis) => expect.closeTo((value - from[axis]) * 10, 9)));
      if (velocity[0] !== 0) moves++;
    }
    before = new Map(clients.get('ada'));
  });
  expect(moves).toBeGreaterThan(300);
});

test('those that fall asleep and wake are shown so', async () => {
  const { world, run } = await stage({ viewRadius: 70, sleepDistance: 20, templates, spawnPoints: herd(150, 100) });
  const { tally, check } = watchClients(70);
  world.send(join('ada', [-120, 64, 0]));
  await run(240, (tick) => {
    check(world);
    world.send(move(tick - 120));
  });
  expect([...tally.states].sort()).toEqual(['asleep', 'idle']);
});

test('the packed form holds the same as the objects', async () => {
  const { world, step, run } = await stage({ viewRadius: 20, templates, spawnPoints: herd(300, 40) });
  await step(join('ada'));
  await run(80);
  await step(move(10));
  const view = world.view('ada')!;
  const { entered, changed, left, stride, fields, states, templates: kinds } = view.packed;
  const unpack = (values: Float64Array) =>
    Array.from({ length: values.length / stride }, (_, i) => {
      const get = (field: keyof typeof fields) => values[i * stride + fields[field]];
      const { name: template, maxHealth } = kinds[get('template')];
      const [at, velocity] = [
        [get('x'), get('y'), get('z')],
        [get('velocityX'), 0, get('velocityZ')],
      ];
      const state = states[get('state')];
      return {
        id: get('id'),
        template,
        at,
        yaw: get('yaw'),
        velocity,
        health: get('health'),
        maxHealth,
        state,
        ...AT_PEACE,
      };
    });
  const expected = { entered: unpack(entered), changed: unpack(changed), left: [...left] };
  expect(Math.min(entered.length, changed.length, left.length)).toBeGreaterThan(0);
  for (const copy of [{ ...view }, structuredClone(view), JSON.parse(JSON.stringify(view))])
    expect(copy).toEqual(expected);
  expect(inspect(view)).toBe(inspect(expected));
});

test('a view that is read too late says so, but lists already read are the host’s to keep', async () => {
  const { world, news } = await withPost();
  const view = world.view('ada')!;
  const { entered } = view;
  await news({ type: 'kill', creature: 1 });
  expect(() => view.changed).toThrow('earlier tick');
  expect(() => view.packed).toThrow('earlier tick');
  expect(entered).toMatchObject([{ state: 'idle' }]);
});

test('without viewRadius there are no views, and no memory is taken for them', async () => {
  const { world, step } = await stage();
  await step(join('ada'));
  expect(() => world.view('ada')).toThrow('viewRadius');
  expect(Object.keys(world.internals.sim.state.memory.buffers).join()).not.toMatch(/view|shown|feed/);
});

test('after a restore, everything enters on the first tick', async () => {
  const options = { viewRadius: 30, templates, spawnPoints: herd(400, 60) };
  const first = await stage(options);
  await first.step(join('ada'));
  await first.run(60);
  const { world, run } = await stage({ ...options, regionSize: 1, restore: await first.world.save() });
  expect(world.view('ada')).toEqual(NO_NEWS);
  expect(world.view('ada')!.packed.entered).toHaveLength(0);
  const { check, tally } = watchClients(30);
  await run(20, () => check(world));
  expect(tally.entered).toBeGreaterThan(50);
});

test('a crowd of 30,000 comes and goes whole', async () => {
  const { world, step, run } = await stage({ threads: 2, viewRadius: 50, templates, spawnPoints: herd(30_000, 40) });
  const { check, tally } = watchClients(50);
  world.send(join('ada'));
  await run(1, () => check(world));
  await step(move(5000), join('bob'));
  check(world);
  await step(move(0), { type: 'remove', name: 'herd' });
  check(world);
  expect(tally).toMatchObject({ entered: 60_000, left: 60_000 });
});
