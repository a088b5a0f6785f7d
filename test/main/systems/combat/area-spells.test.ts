import { describe, expect, test } from 'vitest';
import { createMirror } from '../../../../src/client.ts';
import type { Input } from '../../../../src/index.ts';
import { distance, only } from '../../../support/world.ts';
import { at, den, flatWith, hit, join, kill, move, strides, ticksOf, wall } from '../creatures/support.ts';

const effects = { chill: { durationMs: 1000, speedFactor: 0.5 }, hush: { durationMs: 60_000, silence: true } };
const mage = { spellIds: ['spell'], speedRun: 0 };
const spawn = (template: string, x: number, more = {}): Input => ({ type: 'spawn', template, at: at(x, 1), ...more });
const still = { roamRadius: 0, whenHit: 'ignore' } as const;

test('a radius strikes enemies near the target, and spares friends, bystanders and the hidden', async () => {
  const { step } = await den(
    { ...mage, friendlyTo: ['Cult'] },
    { effects, spells: { spell: { damage: 4, radius: 3, applies: 'chill' } }, templates: { Deer: still } },
    { ada: at(8), bob: at(10), far: at(12), hidden: at(9) },
  );
  const events = await step(
    join('cultist', at(9), { groups: ['Cult'] }),
    { type: 'setPlayer', player: 'hidden', targetable: false },
    spawn('Deer', 8),
    spawn('Deer', 9, { owner: 'bob' }),
    hit('ada'),
  );
  expect(only(events, 'attack').map(({ target }) => target)).toEqual(['ada', 3, 'bob']);
  expect(only(events, 'effectStarted').map(({ creature, player }) => creature ?? player)).toEqual(['ada', 3, 'bob']);
});

test("a guard's spell spares the players whom it is not fighting", async () => {
  const spells = { spell: { damage: 4, radius: 3 } };
  const { step } = await den({ ...mage, attacksPlayers: false }, { spells }, { ada: at(8), bob: at(9) });
  expect(only(await step(hit('ada')), 'attack')).toMatchObject([{ target: 'ada' }]);
});

test('a heal with a radius reaches allies', async () => {
  const options = {
    spells: { spell: { heal: 5, radius: 4 } },
    templates: { Cub: { ...still, groups: ['Pack'] }, Deer: still },
  };
  const { step } = await den({ ...mage, groups: ['Pack'] }, options);
  const events = await step(spawn('Cub', 2), spawn('Deer', 2), ...[1, 2, 3].map((id) => hit('ada', 9, id)));
  expect(only(events, 'healed').map(({ creature }) => creature)).toEqual([1, 2]);
});

test('a spell that only applies an effect is no blow', async () => {
  const { step } = await den(mage, { effects, spells: { spell: { applies: 'chill' } } }, { ada: at(8) });
  expect((await step(hit('ada'))).slice(2)).toMatchObject([{ type: 'effectStarted', player: 'ada', by: 1 }]);
});

describe('ground that lingers', () => {
  const spells = { spell: { damage: 4, radius: 2, lingerMs: 3000, cooldownMs: 60_000 } };

  test("strikes whoever stands there, even after its caster's death, and is in the feed", async () => {
    const { world, step, run, seen } = await den(mage, { spells, viewRadius: 16 }, { ada: at(8), bob: at(14) });
    await step(hit('ada'));
    const area = { type: 'areaStarted', creature: 1, spell: 'spell', at: at(8), radius: 2, endsTick: 62 };
    expect(createMirror().apply(world.feed('bob')!)).toContainEqual(expect.objectContaining(area));
    await run(25);
    await step(move('ada', at(4)), move('bob', at(9)), kill());
    await run(100);
    expect(seen('attack').map(({ tick, target }) => [tick, target])).toEqual([
      [2, 'ada'],
      [22, 'ada'],
      [42, 'bob'],
      [62, 'bob'],
    ]);
    expect(ticksOf(seen('areaEnded'))).toEqual([62]);
  });

  test.each<Input>([
    { type: 'die', player: 'ada' },
    { type: 'despawn', creature: 1 },
  ])('ends with a reset or a removal: $type', async (input) => {
    const { step, run, seen } = await den(mage, { spells }, { ada: at(8), bob: at(14) });
    await step(hit('ada'));
    expect(only(await step(input, move('bob', at(8))), 'areaEnded')).toHaveLength(1);
    await run(100);
    expect(seen('attack')).toHaveLength(1);
  });

  test('a caster keeps at most 16', async () => {
    const spell = { ...spells.spell, cooldownMs: 0, lingerMs: 60_000 };
    const { step, run, seen } = await den(mage, { spells: { spell } }, { ada: at(8) });
    await step(hit('ada'));
    await run(30);
    expect([seen('areaStarted').length, seen('areaEnded').length]).toEqual([31, 15]);
  });
});

describe('keepDistance', () => {
  const spells = { bolt: { damage: 1, range: 12, cooldownMs: 3000, castMs: 500 } };
  const caster = { spellIds: ['bolt'], keepDistance: 8 };

  test.each([
    ['a caster', caster],
    ['an archer', { attackRange: 12, keepDistance: 8 }],
  ])('%s comes into range, holds it, and backs away', async (_, template) => {
    const { step, run, trail, creature, seen } = await den(template, { spells }, { ada: at(25) });
    await step(hit('ada'));
    await run(100);
    expect(distance(creature().at, at(25))).toBeGreaterThan(10);
    expect(Math.max(...strides(await trail(100)))).toBe(0);
    expect(seen('attack').length).toBeGreaterThan(1);
    await step(move('ada', at(16)));
    await run(60);
    expect(distance(creature().at, at(16))).toBeCloseTo(8, 1);
  });

  test('it does not back past its leash, and fights where it is cornered', async () => {
    const terrain = flatWith(wall([-2, -2], [0, 3]), wall([0, -2], [9, 0]), wall([0, 1], [9, 3]));
    for (const [template, options] of [
      [{ maxChaseDistance: 3 }, {}],
      [{}, { terrain }],
    ] as const) {
      const { step, run, seen } = await den({ ...caster, ...template }, { spells, ...options });
      await step(hit('ada'));
      await run(150);
      expect(seen('returning')).toEqual([]);
      expect(new Set(seen('attack').map(({ spell }) => spell))).toEqual(new Set(['bolt', null]));
    }
  });

  test('a silenced caster closes in', async () => {
    const { step, until } = await den(caster, { spells, effects }, { ada: at(9) });
    await step(hit('ada'), { type: 'effect', creature: 1, effect: 'hush' });
    expect(await until('attack', 60)).toMatchObject({ spell: null });
  });

  test('a poisoned caster sleeps until its next spell', async () => {
    const poison = { durationMs: 9000, everyMs: 100, damage: 1 };
    const { world, step, run } = await den(caster, { spells, effects: { poison } }, { ada: at(9) });
    await step({ type: 'effect', creature: 1, effect: 'poison', by: 'ada' });
    await run(20);
    const { hot, slotById } = (world as any).internals.sim.state.creatures;
    expect(hot.wakeTick[slotById.get(1)]).toBe(72);
  });
});
