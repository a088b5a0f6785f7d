import { expect, test } from 'vitest';
import type { Input, WorldOptions } from '../../../dist/index.js';
import { open } from './support.ts';

const at: [number, number, number] = [0, 64, 0];
const spawn: Input = { type: 'spawn', template: 'Deer', at };
const join = (player: string): Input => ({ type: 'join', player, at });
const point = (name: string): Input => ({ type: 'place', spawnPoint: { name, template: 'Deer', at, count: 0 } });
const chunk = (x: number): Input => ({
  type: 'loadChunk',
  chunk: { at: [x, 0], palette: [{}], columns: new Uint16Array(1024) },
});
const base: WorldOptions = { threads: 2, terrain: { min: [0, 0], max: [32, 32] }, templates: { Deer: {} } };

test.each<[string, Input[], Input[]]>([
  ['creatures', [spawn, spawn, spawn], [{ type: 'despawn', creature: 1 }]],
  ['players', ['a', 'b', 'c'].map(join), [{ type: 'leave', player: 'a' }]],
  ['sources', ['a', 'b', 'c'].map(point), [{ type: 'remove', name: 'a' }]],
  ['chunks', [1, 0, 2].map(chunk), [{ type: 'unloadChunk', chunk: [1, 0] }]],
  ['inputsPerTick', ['a', 'b', 'c'].map(join), []],
])(
  'limits.%s refuses the excess, which changes nothing and is taken once there is room',
  async (limit, inputs, room) => {
    const options = { ...base, limits: { [limit]: 2 } };
    const [modest, { world, run }] = [await open({ ...options, threads: 0 }), await open(options)];
    for (const input of inputs) world.send(input);
    for (const input of inputs.slice(0, 2)) modest.world.send(input);
    const refusals = async () => (await run(1)).events.filter(({ type }) => type === 'refused');
    expect(await refusals()).toMatchObject([{ input: 3, reason: 'limit' }]);
    expect(world.hash()).toBe((await modest.run(1)).hash);
    for (const input of [...room, inputs[2]]) world.send(input);
    expect(await refusals()).toEqual([]);
  },
);

test('a spawn point that limits.creatures holds back says so, and fills when there is room', async () => {
  const spawnPoints = [{ name: 'herd', template: 'Deer', at, count: 2 }];
  const { world, run } = await open({ ...base, spawnPoints, limits: { creatures: 2 } });
  world.send(spawn);
  expect((await run(1)).events).toMatchObject([{ kind: 'host' }, { kind: 'point' }, { reason: 'limit' }]);
  world.send({ type: 'despawn', creature: 1 });
  expect((await run(20)).events).toMatchObject([{ type: 'removed' }, { tick: 21, kind: 'point' }]);
});
