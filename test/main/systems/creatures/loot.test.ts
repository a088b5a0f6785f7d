import { expect, test } from 'vitest';
import { createWorld } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';

test('tables nest, and oneOf picks one choice for each roll, by weight', async () => {
  const { step } = await stage({
    lootTables: {
      coins: [{ item: 'coin', count: [2, 2] }],
      hoard: [{ table: 'coins' }, { oneOf: [{ weight: 3, item: 'ruby' }, { item: 'opal' }], rolls: 2 }],
    },
    templates: { Rat: { loot: [{ table: 'hoard' }, { oneOf: [{ item: 'tail' }, { weight: 4 }] }] } },
    spawnPoints: [{ name: 'nest', template: 'Rat', at: [0, 64, 0], count: 1000 }],
  });
  const kills = only(await step(), 'spawned').map(({ creature }) => ({ type: 'kill', creature }) as const);
  const drops = only(await step(...kills), 'loot').map(({ items }) =>
    items.map(({ item, count }) => `${count} ${item}`),
  );
  expect(drops.filter((items) => /^2 coin(,1 (ruby|opal)){2}(,1 tail)?$/.test(items.join()))).toHaveLength(1000);
  const share = (item: string) => drops.flat().filter((each) => each === item).length / 1000;
  expect(share('1 ruby')).toBeCloseTo(1.5, 1);
  expect(share('1 tail')).toBeCloseTo(0.2, 1);
});

const chain = (length: number, line: object = {}) =>
  Object.fromEntries(
    Array.from({ length }, (_, i) => [`t${i}`, [i + 1 < length ? { table: `t${i + 1}`, ...line } : { item: 'x' }]]),
  );

test.each([
  [
    { a: [{ table: 'b' }], b: [{ oneOf: [{ table: 'a' }] }] },
    /lootTables\.b\[0\]\.oneOf\[0\]\.table.*cycle: "a" → "b" → "a"/,
  ],
  [{ gems: [], a: [{ table: 'gem' }] }, /unknown loot table "gem".*gems/s],
  [chain(17), /nested more than 16 deep/],
  [Object.fromEntries(Object.entries(chain(17)).reverse()), /nested more than 16 deep/],
  [chain(16, { rolls: 10 }), /100000 rolls for one death/],
  [{ a: [{ item: 'x', table: 'a' }] }, /exactly one of item, table, oneOf/],
  [{ a: [{ oneOf: [{ weight: 0 }] }] }, /lootTables\.a\[0\]\.oneOf\[0\]\.weight/],
])('bad loot tables are refused by name: %#', async (lootTables, message) => {
  await expect(createWorld({ threads: 0, lootTables } as never)).rejects.toThrow(message);
});

test('tables may nest to the limit, and a reload replaces them', async () => {
  const { world, step } = await stage({ lootTables: chain(16), templates: { Rat: { loot: [{ table: 't0' }] } } });
  const drop = async (creature: number) =>
    only(await step({ type: 'spawn', template: 'Rat', at: [0, 64, 0] }, { type: 'kill', creature }), 'loot')[0].items;
  expect(await drop(1)).toEqual([{ item: 'x', count: 1 }]);
  await world.reload({ lootTables: { t0: [{ item: 'y' }] } });
  expect(await drop(2)).toEqual([{ item: 'y', count: 1 }]);
});
