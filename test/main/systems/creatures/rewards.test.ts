import { describe, expect, test } from 'vitest';
import type { Input, WorldOptions } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';
import { at, den, hit, join, kill } from './support.ts';

const grant = (amount: number): Input => ({ type: 'grantExperience', player: 'ada', amount });

describe('levels', () => {
  test('a large gain carries through several', async () => {
    const { step } = await den({}, { levels: [100, 200, 300] });
    expect(await step(grant(350))).toMatchObject([
      { type: 'experience', gain: 350, level: 3, experience: 50 },
      { type: 'levelUp', level: 2, required: 200 },
      { type: 'levelUp', level: 3, required: 300 },
    ]);
  });

  test('reaching the figure is enough', async () => {
    const { step } = await den();
    expect(await step(grant(99))).toHaveLength(1);
    expect(await step(grant(1))).toMatchObject([{ level: 2, experience: 0 }, { type: 'levelUp' }]);
  });

  test('at level 100 XP keeps adding up', async () => {
    const { world, step, seen } = await stage();
    await step(join('ada', at(0), { level: 99, experience: 9899 }), grant(1), grant(1e6));
    expect(seen('levelUp')).toMatchObject([{ level: 100, required: null }]);
    expect(world.player('ada')).toMatchObject({ level: 100, experience: 1e6, required: null });
  });
});

describe('credit', () => {
  /** Ada hits first, Bo hardest and Cy last. */
  async function brawl(credit: WorldOptions['credit'], ...beforeTheKill: Input[]) {
    const players = { ada: at(1), bo: at(1), cy: at(1) };
    const { step, seen } = await den({ experience: 10, loot: [{ item: 'Pelt' }] }, { credit }, players);
    await step(hit('ada', 25), hit('bo', 30), hit('bo', 30), ...beforeTheKill, hit('cy', 500));
    const gains = Object.fromEntries(seen('experience').map(({ player, gain }) => [player, gain]));
    return { gains, looter: seen('loot')[0].player, faults: seen('fault') };
  }

  test.each([
    [undefined, { cy: 10 }, 'cy'],
    ['firstHit', { ada: 10 }, 'ada'],
    ['mostDamage', { bo: 10 }, 'bo'],
    ['shared', { ada: 3, bo: 6, cy: 1 }, 'bo'],
  ] as const)('%s gives %j, and the loot to %s', async (policy, gains, looter) => {
    expect(await brawl(policy)).toEqual({ gains, looter, faults: [] });
  });

  test('one who has left since hitting gets none, even on coming back', async () => {
    const away: Input[] = [{ type: 'leave', player: 'bo' }, join('bo', at(1))];
    expect(await brawl('mostDamage', ...away)).toMatchObject({ looter: null });
    expect((await brawl('mostDamage', ...away)).gains).toEqual({});
    expect((await brawl('shared', ...away)).gains).toEqual({ ada: 6, cy: 4 });
  });

  test('a function shares it out as it likes', async () => {
    const { gains } = await brawl(({ damageBy, experience }) =>
      damageBy.map(({ by, damage }) => ({ player: String(by), experience: damage * experience })),
    );
    expect(gains).toEqual({ ada: 250, bo: 600, cy: 150 });
  });

  test('a function that answers badly costs the XP, and not the world', async () => {
    const { gains, faults } = await brawl(() => [{ player: 'ada', experience: 0.5 }]);
    expect(gains).toEqual({});
    expect(faults).toMatchObject([{ what: 'credit', creature: 1 }]);
  });

  test('a fight that ended in a return counts for nothing', async () => {
    const { step, until, seen } = await den({}, { credit: 'firstHit' }, { ada: at(1), bo: at(1) });
    await step(hit('ada', 90));
    await step({ type: 'setPlayer', player: 'ada', targetable: false });
    await until('returned');
    await step(kill('bo'));
    expect(seen('killed')[0].damageBy).toEqual([{ by: 'bo', damage: 100 }]);
    expect(seen('experience')).toMatchObject([{ player: 'bo' }]);
  });

  test('damageBy lists creatures too, and leaves out overkill', async () => {
    const templates = { Flea: { hostileTo: ['dogs'], attackDamage: 1 } };
    const { step, until, seen } = await den({ groups: ['dogs'] }, { templates });
    await step({ type: 'spawn', template: 'Flea', at: at(-1) });
    await until('damaged');
    await step(hit('ada', 500));
    expect(seen('killed')[0].damageBy).toEqual([
      { by: 2, damage: 1 },
      { by: 'ada', damage: 99 },
    ]);
  });
});

describe('loot', () => {
  async function drops(seed: string) {
    const loot = [
      { item: 'Coin', count: [2, 4] as [number, number] },
      { item: 'Fang', chance: 0.25 },
      { item: 'Pelt', chance: 0.5 },
      { item: 'Crown', chance: 0 },
    ];
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count: 3000 }];
    const { world, step } = await den({ loot }, { seed, spawnPoints });
    const events = await step(...world.creatures().map(({ id }) => kill('ada', id)));
    return only(events, 'loot').map(({ items }) => Object.fromEntries(items.map(({ item, count }) => [item, count])));
  }

  test('each line drops at its own chance, with an even count', async () => {
    const all = await drops('loot');
    const share = (has: (drop: Record<string, number>) => unknown) => all.filter(has).length / 3000;
    expect(all).toHaveLength(3000);
    for (const count of [2, 3, 4]) expect(Math.abs(share(({ Coin }) => Coin === count) - 1 / 3)).toBeLessThan(0.03);
    expect(Math.abs(share(({ Fang }) => Fang) - 0.25)).toBeLessThan(0.03);
    expect(Math.abs(share(({ Fang, Pelt }) => Fang && Pelt) - 0.125)).toBeLessThan(0.02);
    expect(share(({ Crown }) => Crown)).toBe(0);
  });

  test('the seed decides it', async () => {
    expect(await drops('one')).toEqual(await drops('one'));
    expect(await drops('one')).not.toEqual(await drops('two'));
  });
});
