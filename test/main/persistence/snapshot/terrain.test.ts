import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Input, World, WorldOptions } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';

type Terrain = NonNullable<WorldOptions['terrain']>;
const FIELD: Terrain = { min: [0, 0], max: [64, 40] };
const box = (x: number, z: number, size = 1) => ({
  min: [x, z] as [number, number],
  max: [x + size, z + size] as [number, number],
});
const templates = { Ox: { roamRadius: 0 } };

function columnAt(world: World, x: number, z: number) {
  const { terrain } = world.internals.sim;
  const chunk = terrain.chunkAt(x >> 5, z >> 5);
  if (!chunk) return 'unloaded';
  const { palette, columns } = terrain.read(chunk);
  const { solid, spans } = palette[columns[(z & 31) * 32 + (x & 31)]];
  return `${solid ? 'solid' : 'open'} ${spans.map(({ block, floor }) => `${block} ${floor}`).join()}`;
}

async function saved(terrain: Terrain, ...inputs: Input[]) {
  const { world, step } = await stage({ terrain, templates });
  await step(...inputs);
  return world.save();
}

test('a new wall stands, and a new spawn point on new ground spawns', async () => {
  const restore = await saved(FIELD, { type: 'spawn', template: 'Ox', at: [10.5, 64, 10.5] });
  const { world, run } = await stage({
    restore,
    templates,
    terrain: { min: [0, 0], max: [96, 64], patches: [{ min: [10, 0], max: [11, 64], solid: true }] },
    spawnPoints: [
      { name: 'new chunk', template: 'Ox', at: [80, 64, 5] },
      { name: 'old chunk', template: 'Ox', at: [20, 64, 50] },
    ],
  });
  expect(only(await run(), 'spawned').map(({ source }) => source)).toEqual(['new chunk', 'old chunk']);
  expect(await world.findPath([5, 64, 5], [20, 64, 5])).toBeNull();
  expect(Math.floor(world.creature(1)!.at[0])).not.toBe(10);
});

test.each<[string, Terrain, Terrain]>([
  ['grown', FIELD, { min: [-5, -40], max: [100, 70], floor: 70 }],
  ['shrunk', { ...FIELD, patches: [{ ...box(3, 3, 50), block: 'Rock' }] }, box(2, 2, 20)],
  ['redrawn', { rows: ['..#', '#..'] }, { rows: ['#..', '.#.', '...'], block: 'Sand' }],
  ['hollowed', FIELD, { ...FIELD, spans: [{ floor: 10, ceiling: 14 }, { floor: 64 }] }],
])('%s terrain that the host never edited is that of a new world', async (_, before, after) => {
  const { world } = await stage({ terrain: after, templates, restore: await saved(before) });
  const fresh = await stage({ terrain: after, templates, restore: await saved(after) });
  expect(world.hash()).toBe(fresh.world.hash());
});

test("the host's edits stay, through one changed option after another", async () => {
  const chunk = { at: [2, 0] as [number, number], palette: [{ block: 'Ice' }], columns: new Uint16Array(1024) };
  const restore = await saved(
    { ...FIELD, patches: [{ ...box(4, 4), solid: true }] },
    { type: 'patch', ...box(1, 1), floor: 60 },
    { type: 'patch', ...box(2, 2), block: 'Road' },
    { type: 'patch', ...box(4, 4), solid: false },
    { type: 'patch', ...box(5, 35), block: 'Road' },
    { type: 'unloadChunk', chunk: [1, 0] },
    { type: 'loadChunk', chunk },
  );
  const patches = [{ ...box(2, 2, 3), solid: true }];
  const first = await stage({ terrain: { min: [0, 0], max: [96, 32], floor: 66, patches }, restore });
  const places = [
    [0, 0],
    [1, 1],
    [2, 2],
    [4, 4],
    [40, 0],
    [70, 0],
    [5, 35],
    [40, 35],
  ];
  const seen = ({ world }) => places.map(([x, z]) => columnAt(world, x, z));
  const rest = ['unloaded', 'open Ice 64', 'open Road 64', 'unloaded'];
  expect(seen(first)).toEqual(['open Soil 66', 'open Soil 60', 'solid Road 66', 'open Soil 66', ...rest]);

  // A restore with no option keeps the terrain, and what is known of its option.
  const second = await stage({ terrain: undefined, restore: await first.world.save() });
  const third = await stage({ terrain: { min: [0, 0], max: [96, 32] }, restore: await second.world.save() });
  expect(seen(third)).toEqual(['open Soil 64', 'open Soil 60', 'open Road 64', 'open Soil 64', ...rest]);
});

test('with the same option nothing changes, whatever the host has unloaded', async () => {
  const { world, step } = await stage({ terrain: FIELD });
  await step({ type: 'unloadChunk', chunk: [1, 0] }, { type: 'patch', ...box(1, 1), solid: true });
  const again = await stage({ terrain: { max: FIELD.max, min: FIELD.min }, restore: await world.save() });
  expect(again.world.hash()).toBe(world.hash());
});

test('more chunks than the limit are refused', async () => {
  const restore = await saved(FIELD, {
    type: 'loadChunk',
    chunk: { at: [9, 9], palette: [{}], columns: new Uint16Array(1024) },
  });
  await expect(stage({ terrain: { min: [0, 0], max: [96, 64] }, limits: { chunks: 6 }, restore })).rejects.toThrow(
    /limits.chunks/,
  );
});

test('a format 1 snapshot keeps its terrain, and gains only the chunks that it lacks', async () => {
  const restore = join(import.meta.dirname, '../../../fixtures/stored/format-1.snapshot');
  const kept = await stage({ terrain: undefined, restore });
  const { world } = await stage({ terrain: { min: [-64, -64], max: [96, 64], block: 'Ice', floor: 30 }, restore });
  const row = (from: World) => Array.from({ length: 96 }, (_, i) => columnAt(from, i - 48, 0));
  expect(row(world)).toEqual(row(kept.world).map((column) => (column === 'unloaded' ? 'open Ice 30' : column)));
  expect(row(world)).toContain('open Soil 64');
  expect(columnAt(world, 80, 0)).toBe('open Ice 30');
});

test('taking the last spawn point out of its list removes it', async () => {
  const first = await stage({ templates, spawnPoints: [{ name: 'pen', template: 'Ox', at: [0, 64, 0] }] });
  await first.run();
  const restore = await first.world.save();
  expect((await stage({ templates, restore })).world.creatures()).toHaveLength(1);
  expect((await stage({ templates, spawnPoints: [], restore })).world.creatures()).toEqual([]);
});

test.each([256, 257])('a chunk of %d kinds of column that waits in a snapshot loads whole', async (kinds) => {
  const palette = Array.from({ length: kinds }, (_, floor) => ({ floor }));
  const columns = Uint16Array.from({ length: 1024 }, (_, i) => kinds - 1 - (i % kinds));
  const { world } = await stage({ terrain: FIELD });
  world.send({ type: 'loadChunk', chunk: { at: [0, 0], palette, columns } });
  const again = await stage({ terrain: FIELD, restore: await world.save() });
  await again.step();
  expect([0, 1].map((x) => columnAt(again.world, x, 0))).toEqual([`open Soil ${kinds - 1}`, `open Soil ${kinds - 2}`]);
});
