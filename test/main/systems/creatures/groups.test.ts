import { describe, expect, test } from 'vitest';
import type { Input, Position } from '../../../../src/index.ts';
import { distance, only, stage } from '../../../support/world.ts';
import { at, den, flatWith, hit, join, kill, move, wall } from './support.ts';

const spawn = (template: string, where: Position, owner?: string): Input => ({
  type: 'spawn',
  template,
  at: where,
  owner,
});

test('a call for help reaches idle creatures of its group in range and in sight, and goes no further', async () => {
  const templates = { Cub: { roamRadius: 0, groups: ['pack'], helpRange: 10 }, Cow: { roamRadius: 0 } };
  const terrain = flatWith(wall([-3, 2], [4, 3]));
  const { step } = await den({ groups: ['pack'], helpRange: 10 }, { templates, terrain });
  await step(spawn('Cub', at(-10)), spawn('Cub', at(-15)), spawn('Cub', at(0, 4)), spawn('Cow', at(-2)));
  expect(only(await step(hit('ada')), 'aggro')).toMatchObject([1, 2].map((creature) => ({ creature, target: 'ada' })));
});

describe('a flock', () => {
  async function flock() {
    const scene = await stage({
      templates: { Boar: { roamRadius: 30, maxChaseDistance: 100 } },
      rules: { markers: { Sounder: { NPCs: [{ Name: 'Boar', Flock: { Size: [4, 4] } }], DeactivationDistance: 200 } } },
      markers: [{ name: 'wallow', rule: 'Sounder', at: at(0) }],
    });
    await scene.step(join('ada', at(40)));
    await scene.run(40);

    /** How far the others are from this one, on average over two minutes in which it ranges widely. */
    async function lagBehind(leader: number) {
      const gaps: number[] = [];
      let furthest = 0;
      await scene.run(2400, () => {
        const lead = scene.world.creature(leader)!.at;
        furthest = Math.max(furthest, distance(lead, at(0)));
        for (const boar of scene.world.creatures()) if (boar.id > leader) gaps.push(distance(boar.at, lead));
      });
      expect(furthest).toBeGreaterThan(18);
      return gaps.reduce((a, b) => a + b) / gaps.length;
    }
    return { ...scene, lagBehind };
  }

  test('follows its leader', async () => {
    const { seen, lagBehind } = await flock();
    expect(seen('spawned').map((event) => event.flock)).toEqual([1, 1, 1, 1]);
    expect(await lagBehind(1)).toBeLessThan(7);
  });

  test('fights together', async () => {
    const { step } = await flock();
    expect(only(await step(hit('ada', 1, 3)), 'aggro').map(({ creature }) => creature)).toEqual([3, 1, 2, 4]);
  });

  test('follows its lowest id once the leader dies', async () => {
    const { step, lagBehind } = await flock();
    await step(kill());
    expect(await lagBehind(2)).toBeLessThan(7);
  });
});

describe('creatures against creatures', () => {
  const Guard = { script: 'rangeDetector', hostileTo: ['beasts'], attacksPlayers: false, attackDamage: 50 };

  test('a guard kills a beast, which fights back; it spares players, and nobody gets XP', async () => {
    const { step, until, seen, creature } = await den({ groups: ['beasts'] }, { templates: { Guard } }, { ada: at(7) });
    await step(spawn('Guard', at(8)));
    expect(await until('killed')).toMatchObject({ creature: 1, by: 2, damageBy: [{ by: 2, damage: 100 }] });
    expect(creature(2)).toMatchObject({ health: 90, target: null });
    await until('returned');
    expect(seen('aggro').map((event) => [event.creature, event.target])).toEqual([
      [2, 1],
      [1, 2],
    ]);
    expect(seen('experience')).toEqual([]);
  });

  test('of two lethal blows on one tick, that of the lower id lands', async () => {
    const { step, seen } = await den({ attackDamage: 100 });
    await step(spawn('Wolf', at(-1)));
    await step(hit(1, 0, 2), hit(2, 0, 1));
    expect(seen('killed')).toMatchObject([{ tick: 3, creature: 2, by: 1 }]);
    expect(seen('attack')).toHaveLength(1);
  });

  test("the target's radius adds to the reach", async () => {
    const { step, until, creature } = await den(
      { groups: ['beasts'], radius: 3, whenHit: 'ignore' },
      { templates: { Guard } },
    );
    await step(spawn('Guard', at(8)));
    await until('attack');
    expect(distance(creature(2).at, at(0))).toBeCloseTo(4.5);
  });
});

describe('a pet', () => {
  async function withDog(ada = at(6)) {
    const scene = await den({}, { templates: { Dog: { attackDamage: 60, detectionRange: 10 } } }, { ada });
    await scene.step(spawn('Dog', at(7), 'ada'));
    return scene;
  }

  test('follows its owner far from where it was spawned, and turns on no player', async () => {
    const { step, run, seen, creature } = await withDog();
    await step(join('bo', at(8)), hit('ada', 1, 2));
    for (let x = 6; x <= 100; x += 0.125) await step(move('ada', at(x)));
    await run(60);
    expect(distance(creature(2).at, at(100))).toBeLessThanOrEqual(4);
    expect(seen('aggro')).toEqual([]);
  });

  test('attacks what its owner hits, and the owner has the credit', async () => {
    const { step, until, seen } = await withDog();
    await step(hit('ada'));
    expect(await until('killed')).toMatchObject({ creature: 1, by: 2, damageBy: [{ by: 'ada', damage: 100 }] });
    expect(seen('experience')).toMatchObject([{ player: 'ada', gain: 20 }]);
  });

  test('defends its owner', async () => {
    const { step } = await withDog();
    expect(await step({ type: 'hit', player: 'ada', by: 1, damage: 1 })).toMatchObject([
      { type: 'aggro', creature: 2, target: 1 },
    ]);
  });

  test('waits for an owner who has left, and follows again on their return', async () => {
    const { step, run, creature } = await withDog();
    await step({ type: 'leave', player: 'ada' }, join('bo', at(20)));
    await run(200);
    expect(creature(2).at).toEqual(at(7));
    await step(join('ada', at(-20)));
    await run(200);
    expect(distance(creature(2).at, at(-20))).toBeLessThanOrEqual(4);
  });
});
