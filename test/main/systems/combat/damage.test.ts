import { join as joinPath } from 'node:path';
import { expect, test } from 'vitest';
import { type DamageFunction, type Input, replay, type WorldOptions } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';
import { tempFolder } from '../../persistence/store/support.ts';
import { at, den, hit, join, kill } from '../creatures/support.ts';

const effects = {
  poison: { durationMs: 3000, everyMs: 500, damage: 4 },
  chill: { durationMs: 2000, speedFactor: 0.5 },
};
const armour: DamageFunction = ({ target, amount, random }) => ({
  amount: (amount * 100) / (100 + (target.stats.armour ?? 0)),
  tag: random() < 0.3 ? 'crit' : undefined,
});

test('it is asked about every kind of blow, with both sides as they are', async () => {
  const blows: Parameters<DamageFunction>[0][] = [];
  const { step, run } = await den(
    { spellIds: ['bolt'], attackApplies: ['poison'], groups: ['Beasts'], stats: { power: 3 } },
    { effects, spells: { bolt: { damage: 7 } }, damage: (blow) => (blows.push(blow), 1) },
    {},
  );
  await step(
    join('ada', at(1), { level: 4, groups: ['Guild'], stats: { armour: 50, luck: 1 } }),
    { type: 'setPlayer', player: 'ada', stats: { luck: 2 } },
    hit('ada', 30),
  );
  await run(12);
  expect(blows.map(({ amount, spell, effect }) => [amount, spell, effect])).toEqual([
    [30, null, null],
    [7, 'bolt', null],
    [10, null, null],
    [4, null, 'poison'],
  ]);
  const ada = { id: null, key: 'ada', level: 4, health: null, groups: ['Guild'], stats: { armour: 50, luck: 2 } };
  const wolf = { id: 1, template: 'Wolf', key: null, maxHealth: 100, groups: ['Beasts'], stats: { power: 3 } };
  expect(blows[0]).toMatchObject({ by: ada, target: { ...wolf, health: 100 } });
  expect(blows[3]).toMatchObject({ by: { ...wolf, health: 99 }, target: { ...ada, effects: ['poison'] } });
});

test('its amount is rounded, and its tag and threat are used', async () => {
  const { world, step } = await den(
    {},
    { damage: ({ amount }) => ({ amount: amount / 4, threat: 99, tag: 'glance' }) },
  );
  const events = await step(hit('ada', 9), { type: 'hit', player: 'ada', damage: 20 });
  expect(only(events, 'damaged')).toMatchObject([{ damage: 2, health: 98, tag: 'glance' }]);
  expect(only(events, 'attack')).toMatchObject([
    { creature: 0, damage: 5, tag: 'glance' },
    { creature: 1, damage: 3, tag: 'glance' },
  ]);
  expect(world.threat(1)).toEqual([{ by: 'ada', threat: 99 }]);
});

test('leaving one health cancels a death, but not a kill', async () => {
  const { step, creature } = await den({}, { damage: ({ target, amount }) => Math.min(amount, target.health! - 1) });
  await step(hit('ada', 5000));
  expect(creature().health).toBe(1);
  await step(kill());
  expect(creature().state).toBe('dead');
});

test.each([
  [-5, 0],
  [Infinity, 100],
])('an answer of %d deals %d', async (answer, damage) => {
  const { step } = await den({}, { damage: () => answer });
  expect(only(await step(hit('ada')), 'damaged')).toMatchObject([{ damage }]);
});

test.each([
  () => {
    throw new Error('oops');
  },
  () => NaN,
  () => undefined,
  () => ({ amount: '3' }),
  () => ({ amount: 3, tag: 4 }),
  () => ({ amount: 3, threat: NaN }),
  () => Promise.reject(new Error('late')),
  ({ target }) => (target.stats.armour = 1),
])('a function that fails makes a fault, and the blow lands unchanged: %#', async (damage) => {
  const { step } = await den({ whenHit: 'ignore' }, { damage: damage as DamageFunction });
  expect(await step(hit('ada', 7))).toMatchObject([
    { type: 'fault', what: 'damage', creature: 1 },
    { type: 'damaged', damage: 7 },
  ]);
});

test('stats are limited to 256 names', async () => {
  const names = (from: number) => Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`s${from + i}`, i]));
  const { world, step } = await den();
  const set = (from: number): Input => ({ type: 'setPlayer', player: 'ada', stats: names(from) });
  expect(await step(set(0), set(100))).toMatchObject([{ type: 'refused', reason: 'limit' }]);
  expect(world.player('ada')!.stats).toEqual(names(0));
});

const BRAWL = {
  effects,
  spells: { fire: { damage: 3, radius: 3, lingerMs: 3000, everyMs: 500, applies: 'chill', cooldownMs: 1500 } },
  templates: {
    Wolf: { detectionRange: 12, attackApplies: 'poison', stats: { armour: 20 }, health: 400 },
    Mage: { detectionRange: 12, spellIds: ['fire'], keepDistance: 7, health: 400 },
  },
  spawnPoints: ['Wolf', 'Mage'].map((template) => ({ name: template, template, at: at(0), count: 3, radius: 4 })),
} satisfies WorldOptions;

async function brawl({ world, run }: Awaited<ReturnType<typeof stage>>, from: number, to: number) {
  const events = [];
  for (let tick = from; tick < to; tick++) {
    if (tick === 0) world.send(join('ada', at(2), { health: 5000, stats: { armour: 100 } }));
    if (tick % 7 === 1) world.send(hit('ada', 9, 1 + (tick % 6)));
    if (tick % 11 === 1)
      world.send({ type: 'effect', creature: 1 + (tick % 6), effect: tick % 2 ? 'poison' : 'chill', by: 'ada' });
    events.push(...(await run()));
  }
  return events.map(({ input: _input, ...event }) => event);
}

test('a fight is the same on workers, and after a save in its middle', async () => {
  const inline = await stage({ ...BRAWL, damage: armour });
  await brawl(inline, 0, 65);
  const resumed = await stage({
    ...BRAWL,
    damage: armour,
    threads: 2,
    regionSize: 1,
    restore: await inline.world.save(),
  });
  expect(resumed.world.hash()).toBe(inline.world.hash());
  const events = await brawl(inline, 65, 160);
  expect(await brawl(resumed, 65, 160)).toEqual(events);
  expect(resumed.world.hash()).toBe(inline.world.hash());
  expect(new Set(events.map((event) => ('tag' in event ? event.tag : event.type)))).toEqual(
    new Set(['attack', 'damaged', 'crit', 'effectStarted', 'effectEnded', 'areaStarted', 'areaEnded']),
  );
});

test("a recording holds the answers and faults of a function that reads the host's state", async () => {
  const path = joinPath(tempFolder(), 'brawl.rec');
  let calls = 0;
  const damage: DamageFunction = () => {
    if (++calls % 9 === 0) throw new Error(`call ${calls}`);
    return calls % 2 ? calls % 5 : { amount: 2, threat: calls, tag: `tag ${calls}` };
  };
  const scene = await stage({ ...BRAWL, damage });
  const recorder = await scene.world.record(path);
  await brawl(scene, 0, 80);
  await recorder.stop();
  expect(scene.seen('fault').length).toBeGreaterThan(1);
  expect(await replay(path, { threads: 0 })).toMatchObject({ matches: true, ticks: 80, hash: scene.world.hash() });
});
