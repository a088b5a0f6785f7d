import { expect, test } from 'vitest';
import type { WorldOptions } from '../../../../src/index.ts';
import { rollLoot } from '../../../../src/main/systems/combat/loot.ts';
import { stage } from '../../../support/world.ts';
import { brief } from '../load/support.ts';
import { load, modOf, single, variant } from './support.ts';

const DEATHS = 20_000;
const roles = { Elk: variant('Template_Livestock', { DropList: 'Top' }) };
const choice = (Containers, more = {}) => ({ Type: 'Choice', Containers, ...more });
const multiple = (Containers, more = {}) => ({ Type: 'Multiple', Containers, ...more });
const list = (DroplistId: string, Weight?: number) => ({ Type: 'Droplist', DroplistId, Weight });

/** The share of deaths that gave each outcome, written as its items in order of name. */
async function outcomes(Container: unknown, others = {}, options: WorldOptions = {}) {
  const { world } = await stage({ assets: modOf({ roles, drops: { Top: { Container }, ...others } }), ...options });
  const { sim } = world.internals;
  const template = sim.content.templates[sim.content.templateByName.get('Elk')!];
  const shares: Record<string, number> = {};
  for (let id = 1; id <= DEATHS; id++) {
    const items = rollLoot(sim, id, template).map(({ item, count }) => item.repeat(count));
    const outcome = items.toSorted().join('');
    shares[outcome] = (shares[outcome] ?? 0) + 1 / DEATHS;
  }
  return shares;
}

const about = (shares: Record<string, number>) =>
  Object.fromEntries(Object.entries(shares).map(([outcome, share]) => [outcome, expect.closeTo(share, 1.6)]));

test.each<[string, unknown, Record<string, number>]>([
  ['nothing', undefined, { '': 1 }],
  ['Empty', { Type: 'Empty' }, { '': 1 }],
  ['Single, whatever its own Weight', single('a', 5), { a: 1 }],
  [
    'Single with a range',
    single('a', 100, { QuantityMin: 0, QuantityMax: 3 }),
    { '': 0.25, a: 0.25, aa: 0.25, aaa: 0.25 },
  ],
  ['Single with only a least', single('a', 100, { QuantityMin: 2 }), { aa: 1 }],
  [
    'Choice',
    choice([single('a'), single('b', 60), single('c', 0), { Type: 'Empty', Weight: 40 }]),
    { a: 0.5, b: 0.3, '': 0.2 },
  ],
  ['Choice of one light child', choice([single('a', 5)]), { a: 1 }],
  [
    'Choice with rolls',
    choice([single('a'), single('b')], { RollsMin: 0, RollsMax: 2 }),
    { '': 1 / 3, a: 1 / 6, b: 1 / 6, aa: 1 / 12, ab: 1 / 6, bb: 1 / 12 },
  ],
  ['Multiple', multiple([single('a', 250), single('b', 50), single('c', 20)]), { a: 0.4, ab: 0.4, ac: 0.1, abc: 0.1 }],
  [
    'Multiple with a count that its children share',
    multiple([single('a'), single('b')], { MaxCount: 2 }),
    { ab: 0.5, aabb: 0.5 },
  ],
  [
    'Multiple with a chance in each round',
    multiple([single('a', 50)], { MinCount: 2, MaxCount: 2 }),
    { '': 0.25, a: 0.5, aa: 0.25 },
  ],
  [
    'one chance for all the rolls of a Choice',
    multiple([choice([single('a')], { Weight: 30, RollsMin: 2, RollsMax: 2 })]),
    { '': 0.7, aa: 0.3 },
  ],
  ['chances inside chances', multiple([multiple([single('a', 50)], { Weight: 50 })]), { '': 0.75, a: 0.25 }],
  [
    'containers in a Choice',
    choice([
      multiple([single('a'), single('b')]),
      choice([single('c'), single('d', 300)], { Weight: 50 }),
      multiple([single('e', 40)], { Weight: 50 }),
    ]),
    { ab: 0.5, c: 1 / 16, d: 3 / 16, e: 0.1, '': 0.15 },
  ],
])('%s', async (_name, container, shares) => {
  expect(await outcomes(container)).toEqual(about(shares));
});

test("a Droplist rolls another file, its Parent, or a table of the options, and the game's own give nothing", async () => {
  const top = choice([list('Child'), list('Mine'), list('Game', 200)]);
  const others = { Child: { Parent: 'Bones' }, Bones: { Container: single('b') }, Mine: { Container: single('x') } };
  const shares = await outcomes(top, others, { lootTables: { Mine: [{ item: 'm' }] } });
  expect(shares).toEqual(about({ b: 0.25, m: 0.25, '': 0.5 }));
});

test("a template's loot may name a drop list", async () => {
  const templates = { Elk: { loot: [{ table: 'Other', rolls: [1, 2] as [number, number] }] } };
  const shares = await outcomes(single('a'), { Other: { Container: single('b') } }, { templates });
  expect(shares).toEqual(about({ b: 0.5, bb: 0.5 }));
});

const chainOf = (length: number) =>
  Object.fromEntries(
    Array.from({ length }, (_, i) => [
      i === 0 ? 'Top' : `L${i}`,
      { Container: i < length - 1 ? list(`L${i + 1}`) : single('a') },
    ]),
  );
const nested = (depth: number) =>
  depth === 0 ? single('a') : multiple([single('b'), nested(depth - 1)], { Weight: 50 });
const hundred = (inner) => multiple([inner], { MaxCount: 101 });

test.each<[unknown, string, string]>([
  [chainOf(17), 'limit Container.DroplistId', '"L16" is nested more than 16 deep in "Top"'],
  [{ Top: { Container: nested(17) } }, 'limit Container', 'drop list "Top" nests more than 16 deep'],
  [{ Top: { Container: hundred(hundred(single('a'))) } }, 'limit Container', 'more than 10000 rolls'],
  [{ Top: { Container: { Type: 'Singel' } } }, 'bad-value Container.Type', 'unknown type "Singel"'],
  [
    { Top: { Container: single('a', 1, { QuantityMin: 3, QuantityMax: 2 }) } },
    'reversed-range Container.Item.QuantityMax',
    'is 2',
  ],
])('faulty list %# is refused once, in its file', async (drops, fault, message) => {
  const { errors, warnings } = await load({ roles, drops: drops as Record<string, unknown> });
  expect(brief([...errors, ...warnings])).toEqual([fault]);
  expect(errors[0]).toMatchObject({
    file: expect.stringMatching(/Drops.\w+\.json$/),
    message: expect.stringContaining(message),
  });
});

test('lists may nest 16 deep, and a faulty one that no role drops only warns', async () => {
  const { errors, warnings } = await load({ roles, drops: { ...chainOf(16), Ore: { Container: list('Ore') } } });
  expect([brief(errors), brief(warnings)]).toEqual([[], ['cycle Container.DroplistId']]);
});

test.each([
  [list('Top', 300), 'cycle Container.Containers[1].DroplistId'],
  [{ Type: 'RandomGear', Weight: 300, Tier: 2 }, 'unknown-container Container.Containers[1].Type'],
])('%j, which the game loads, draws a warning and leaves the other odds as they are', async (odd, fault) => {
  const Container = choice([single('a'), odd]);
  const { errors, warnings } = await load({ roles, drops: { Top: { Container } } });
  expect([brief(errors), brief(warnings)]).toEqual([[], [fault]]);
  expect(await outcomes(Container)).toEqual(about({ a: 0.25, '': 0.75 }));
});

test('a file as people save it gives the same table', async () => {
  const Typed = `{ "container": { "type": "choice", "$Comment": "", "rollsmax": "2", "containers": [
    { "TYPE": "Single", "weight": "5", "item": { "itemid": "a", "quantitymax": 2.0 } }, { "Type": " Empty ", "Weight": null }, ] } } // mine`;
  const Clean = { Container: choice([single('a', 5, { QuantityMax: 2 }), { Type: 'Empty' }], { RollsMax: 2 }) };
  const { options, warnings } = await load({ drops: { Typed, Clean } });
  expect(warnings).toEqual([]);
  expect(options.lootTables.Typed).toEqual(options.lootTables.Clean);
});
