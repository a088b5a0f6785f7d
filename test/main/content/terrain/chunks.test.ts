import { describe, expect, test } from 'vitest';
import { type Chunk, chunkFromHeights, chunkFromTiles, chunkFromVoxels, type Voxels } from '../../../../src/index.ts';
import { stage } from '../../../support/world.ts';

const columnOf = ({ palette, columns }: Chunk, x: number, z: number) => palette[columns[(z & 31) * 32 + (x & 31)]];

describe('chunkFromTiles', () => {
  test('reads a list row by row, with . and # by default', () => {
    const chunk = chunkFromTiles([0, 0], '.#'.padEnd(1024, '.'));
    expect([columnOf(chunk, 1, 0), columnOf(chunk, 0, 1)]).toEqual([{ solid: true }, {}]);
    expect(chunk.palette).toHaveLength(2);
  });

  test('calls a function with world coordinates, and takes numbered tiles', () => {
    const chunk = chunkFromTiles([-1, 2], (x, z) => +(x === -3 && z === 70), { 0: {}, 1: { block: 'Gold' } });
    expect(columnOf(chunk, -3, 70)).toEqual({ block: 'Gold' });
    expect(Array.from(chunk.columns).filter(Boolean)).toHaveLength(1);
  });
});

test('chunkFromHeights rounds down, and describes a column by its floor', () => {
  const heights = Float32Array.from({ length: 1024 }, (_, i) => (i % 32) - 1.5);
  const chunk = chunkFromHeights([0, 0], heights, (floor) =>
    floor < 0 ? { fluid: { tag: 'Water', depth: -floor } } : {},
  );
  expect([columnOf(chunk, 0, 9), columnOf(chunk, 5, 9)]).toEqual([
    { floor: -2, fluid: { tag: 'Water', depth: 2 } },
    { floor: 3 },
  ]);
  expect(chunk.palette).toHaveLength(32);
});

describe('chunkFromVoxels', () => {
  /** Every column alike, drawn from the bottom up. */
  function stack(blocks: string, more: Partial<Voxels> = {}) {
    const blockAt = (_x: number, y: number) => (blocks[y] === '.' ? null : blocks[y]);
    return chunkFromVoxels([0, 0], {
      minY: 0,
      maxY: blocks.length,
      blockAt,
      fluids: { w: 'Water', l: 'Lava' },
      ...more,
    });
  }
  const spansOf = (...args: Parameters<typeof stack>) => stack(...args).palette[0].spans!;

  test('finds caves, fluid and the surface, and no floor over the void', () => {
    expect(spansOf('..RRww.wRG..')).toEqual([
      {
        floor: 4,
        ceiling: 8,
        block: 'R',
        fluid: { tag: 'Water', depth: 2 },
        skyLight: 0,
        blockLight: 0,
        environment: null,
      },
      { floor: 10, ceiling: null, block: 'G', skyLight: 15, blockLight: 0, environment: null },
    ]);
    expect(spansOf('..w.')).toEqual([]);
    expect(spansOf('Rlww')).toMatchObject([{ fluid: { tag: 'Lava', depth: 1 } }]);
  });

  test('reads light and environment above each floor, and no block or light past maxY', () => {
    const environmentAt = (_x: number, y: number, _z: number, ceiling: number | null) => `${y}-${ceiling}`;
    expect(
      spansOf('R..R', { skyLightAt: (_x, y) => y + 1, blockLightAt: (_x, y) => y + 5, environmentAt }),
    ).toMatchObject([
      { skyLight: 2, blockLight: 6, environment: '1-3' },
      { floor: 4, skyLight: 15, blockLight: 0, environment: '4-null' },
    ]);
  });

  test('past the limit on spans, keeps the surface and the roomiest caves, and the world takes it', async () => {
    const blocks = `R...${'R.'.repeat(50)}R`;
    const spans = spansOf(blocks);
    expect(spans).toHaveLength(32);
    expect([spans[0], spans[1], spans[31]]).toMatchObject([{ floor: 1, ceiling: 4 }, { floor: 45 }, { ceiling: null }]);
    const { step } = await stage();
    expect(await step({ type: 'loadChunk', chunk: JSON.parse(JSON.stringify(stack(blocks))) })).toEqual([]);
  });
});

test('all three, and the terrain option, give the same world', async () => {
  const chunks = [
    chunkFromTiles([-1, 0], () => '.', { '.': { floor: 3 } }),
    chunkFromHeights([-1, 0], () => 3),
    chunkFromVoxels([-1, 0], { minY: 0, maxY: 9, blockAt: (_x, y) => (y < 3 ? 'Soil' : null) }),
  ];
  const plain = await stage({ terrain: { min: [-32, 0], max: [0, 32], floor: 3 } });
  await plain.run();
  for (const chunk of chunks) {
    const { world, step } = await stage({ terrain: undefined });
    await step({ type: 'loadChunk', chunk });
    expect(world.hash()).toBe(plain.world.hash());
  }
});

const rock = { minY: 0, maxY: 4, blockAt: (_x: number, y: number) => (y === 0 ? 'Rock' : null) };

test.each([
  [/^at\[0\]/, () => chunkFromTiles([0.5, 0], () => '.')],
  [/^tiles: must be .* 1024/, () => chunkFromTiles([0, 0], ['..', '..'])],
  [/^tiles: "\?", at column \[32, 0\]/, () => chunkFromTiles([1, 0], () => '?')],
  [/^legend.*flor/, () => chunkFromTiles([0, 0], () => 'a', { a: { flor: 1 } as never })],
  [/^heights: NaN/, () => chunkFromHeights([0, 0], () => NaN)],
  [/^column\.ceiling/, () => chunkFromHeights([0, 0], () => 9, { ceiling: 5 })],
  [/^column: /, () => chunkFromHeights([0, 0], () => 9, { floor: 5 } as never)],
  [/^voxels\.maxY/, () => chunkFromVoxels([0, 0], { ...rock, maxY: 0 })],
  [/^voxels\.blockAt: gave 7 at \[0, 0, 0\]/, () => chunkFromVoxels([0, 0], { ...rock, blockAt: () => 7 as never })],
  [/^voxels\.skyLightAt: gave 16/, () => chunkFromVoxels([0, 0], { ...rock, skyLightAt: () => 16 })],
])('a bad argument is named: %s', (message, make) => {
  expect(make).toThrow(message);
});
