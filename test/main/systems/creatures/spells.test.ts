import { expect, test } from 'vitest';
import type { Input } from '../../../../src/index.ts';
import { only } from '../../../support/world.ts';
import { at, den, hit, kill, move, stun, ticksOf } from './support.ts';

const spells = {
  bolt: { damage: 7, range: 10, cooldownMs: 3000 },
  spark: { damage: 2, range: 5, cooldownMs: 4000 },
  blast: { damage: 30, range: 10, cooldownMs: 3000, castMs: 1000 },
  mend: { heal: 25, range: 10, cooldownMs: 3000, castMs: 500 },
};

test('it casts the first spell that is ready and in range, and otherwise closes in for melee', async () => {
  const { step, run, seen } = await den({ spellIds: ['spark', 'bolt'] }, { spells }, { ada: at(8) });
  await step(hit('ada'));
  await run(65);
  expect(seen('attack').map(({ tick, spell, damage }) => [tick, spell, damage])).toEqual([
    [2, 'bolt', 7],
    [15, 'spark', 2],
    [30, null, 10],
    [62, 'bolt', 7],
  ]);
});

test('each creature has its own cooldowns', async () => {
  const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count: 2 }];
  const { step, run, seen } = await den({ spellIds: ['bolt'], speedRun: 0 }, { spells, spawnPoints }, { ada: at(8) });
  await step(hit('ada', 1, 1));
  await step(hit('ada', 1, 2));
  await run(130);
  expect(ticksOf(seen('attack'))).toEqual([2, 3, 62, 63, 122, 123]);
});

test('it stands still through a cast, and the cooldown runs from the landing', async () => {
  const { step, until, creature } = await den({ spellIds: ['blast'] }, { spells }, { ada: at(8) });
  expect((await step(hit('ada'))).at(-1)).toMatchObject({
    type: 'castStarted',
    spell: 'blast',
    target: 'ada',
    endsTick: 22,
  });
  expect(await until('attack')).toMatchObject({ tick: 22, spell: 'blast', damage: 30 });
  expect(creature().at).toEqual(at(0));
  expect((await until('castStarted')).tick).toBe(82);
});

test.each<[string, Input, number]>([
  ['its death', kill(), 3],
  ['a stun', stun(5000), 3],
  ['its target leaving', { type: 'leave', player: 'ada' }, 3],
  ['its target being out of range at the end', move('ada', at(35)), 22],
])('a cast is cancelled by %s', async (_, input, tick) => {
  const { step, run, seen } = await den({ spellIds: ['blast'] }, { spells }, { ada: at(8) });
  await step(hit('ada'));
  await step(input);
  await run(40);
  expect(seen('castCancelled')).toMatchObject([{ tick, creature: 1, spell: 'blast', endsTick: 22 }]);
  expect(seen('attack')).toEqual([]);
});

test('a cancelled cast costs no cooldown', async () => {
  const { step, until } = await den({ spellIds: ['blast'] }, { spells });
  await step(hit('ada'));
  await step(stun(500));
  expect((await until('castStarted')).tick).toBe(13);
});

test('it heals itself up to full, and a change of target does not interrupt that', async () => {
  const { step, run, seen } = await den({ spellIds: ['mend'] }, { spells }, { ada: at(1), bo: at(-1) });
  await step(hit('ada', 5));
  await step(hit('bo', 10));
  await run(200);
  expect(seen('castStarted')).toMatchObject([{ tick: 2, target: 1 }]);
  expect(seen('healed')).toMatchObject([{ tick: 12, creature: 1, amount: 15, health: 100 }]);
});

test('a heal lands on time even if the target is lost on that very tick', async () => {
  const { step, run, seen } = await den({ spellIds: ['mend'] }, { spells }, { ada: at(1), bo: at(-1) });
  await step(hit('ada', 10), hit('bo', 5));
  await run(9);
  await step({ type: 'leave', player: 'ada' });
  expect(seen('castStarted')).toMatchObject([{ endsTick: 12 }]);
  expect(seen('aggro').at(-1)).toMatchObject({ tick: 12, target: 'bo' });
  expect(seen('healed')).toMatchObject([{ tick: 12 }]);
});

test('unhurt, it heals the worst wounded of its group, and no stranger', async () => {
  const still = { roamRadius: 0, whenHit: 'ignore' as const };
  const templates = { Cub: { ...still, groups: ['pack'] }, Cow: still };
  const { step, run } = await den({ spellIds: ['mend'], groups: ['pack'] }, { spells, templates });
  await step(...['Cub', 'Cub', 'Cow'].map((template): Input => ({ type: 'spawn', template, at: at(-3) })));
  await step(hit('ada', 30, 2), hit('ada', 60, 3), hit('ada', 90, 4), hit('ada', 0));
  expect(only(await run(40), 'healed')).toMatchObject([{ creature: 3, amount: 25, health: 65 }]);
});
