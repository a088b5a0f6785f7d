import { expect, onTestFinished, test } from 'vitest';
import { createWorld, type WorldOptions } from '../../../../src/index.ts';
import { distance, FLAT, only, stage } from '../../../support/world.ts';

const templates = {
  Dog: { loot: [{ item: 'collar' }] },
  Golem: { script: 'combat' },
  Rat: { roamRadius: 0, health: 25 },
};
const join = (x: number) => ({ type: 'join', player: 'ada', at: [x, 64, 0] as [number, number, number] }) as const;
const move = (x: number, y = 64) =>
  ({ type: 'move', player: 'ada', at: [x, y, 0] as [number, number, number] }) as const;

/** Creature 1 is ada's pet, and 2 a rat. */
async function kennel(template = 'Dog', options: WorldOptions = {}) {
  const staged = await stage({ templates, ...options });
  await staged.step(
    join(0),
    { type: 'spawn', template, at: [1, 64, 0], owner: 'ada' },
    { type: 'spawn', template: 'Rat', at: [6, 64, 0] },
  );
  const gap = () => distance(staged.world.creature(1)!.at, staged.world.player('ada')!.at);
  return { ...staged, gap };
}

test('a pet leaves the world with its owner, and comes back as it was, even through a snapshot', async () => {
  const { world, step, gap } = await kennel();
  await step({ type: 'hit', creature: 1, by: 2, damage: 30 });
  expect(only(await step({ type: 'leave', player: 'ada' }), 'parked')).toMatchObject([{ creature: 1 }]);
  await step({ type: 'patch', min: [-8, -8], max: [8, 8], floor: 64 });
  expect(await step({ type: 'hit', creature: 1, damage: 1 })).toMatchObject([{ reason: 'parked' }]);
  const copy = await createWorld({ threads: 0, terrain: FLAT, templates, restore: await world.save() });
  onTestFinished(() => copy.close());
  copy.send(join(100));
  await Promise.all([copy.tick(), step(join(100))]);
  expect(world.creature(1)).toMatchObject({ state: 'idle', health: 70 });
  expect(gap()).toBeLessThan(3);
  expect(copy.hash()).toBe(world.hash());
});

test.each(['Dog', 'Golem'])('%s follows on foot, and out of a fight when its owner teleports', async (template) => {
  const { world, step, run, gap, seen } = await kennel(template);
  await step(move(-20));
  await run(140);
  expect([gap() < 5, seen('changed')]).toEqual([true, []]);
  await step({ type: 'hit', creature: 2, by: 'ada', damage: 1 });
  expect(world.creature(1)!.state).toBe('combat');
  await step(move(110));
  expect([gap() < 3, world.creature(1)!.state]).toEqual([true, 'idle']);
});

test('a pet is fetched over a wall, and waits out of the world while its owner has no ground', async () => {
  const { world, step, run, gap } = await kennel();
  await step({ type: 'patch', min: [-24, -4], max: [-16, 4], floor: 80 }, move(-20, 80));
  await run(100);
  expect(gap()).toBeLessThan(5);
  await step(move(5000));
  expect(world.creature(1)!.state).toBe('parked');
  await step(move(50));
  expect([gap() < 3, world.creature(1)!.state]).toEqual([true, 'idle']);
});

test('a pet ends a fight neither immune nor healed', async () => {
  const { world, step, until, seen } = await kennel();
  await step({ type: 'hit', creature: 1, by: 2, damage: 30 });
  await until('disengaged');
  expect(seen('returning').filter(({ creature }) => creature === 1)).toEqual([]);
  const { health } = world.creature(1)!;
  expect(health).toBeLessThanOrEqual(70);
  expect(await step({ type: 'hit', creature: 1, damage: 1 })).toMatchObject([{ health: health - 1 }]);
});

test('a passive pet follows and never fights', async () => {
  const { step, run, seen, gap } = await kennel();
  await step({ type: 'setCreature', creature: 1, stance: 'passive' }, move(-15));
  await step({ type: 'hit', creature: 2, by: 'ada', damage: 1 }, { type: 'hit', creature: 1, by: 2, damage: 1 });
  await run(120);
  expect([seen('aggro').filter(({ creature }) => creature === 1), gap() < 5]).toEqual([[], true]);
});

test('a pet told to stay holds its place without its owner, and walks back after defending itself', async () => {
  const { world, step, run, until, gap } = await kennel();
  await step({ type: 'setCreature', creature: 1, stance: 'stay' }, move(100));
  await step({ type: 'leave', player: 'ada' }, { type: 'control', creature: 2, stun: true, durationMs: 60_000 });
  await step({ type: 'hit', creature: 1, by: 2, damage: 1 });
  await until('killed');
  await run(60);
  expect(world.creature(1)).toMatchObject({ state: 'idle', at: [1, 64, 0], owner: 'ada', stance: 'stay' });
  await step(join(100), { type: 'setCreature', creature: 1, stance: 'assist' });
  expect(gap()).toBeLessThan(3);
});

test('taming ends the fight on both sides, and setting free makes it wild where it stands', async () => {
  const { world, step, run } = await kennel();
  await step({ type: 'hit', creature: 2, by: 'ada', damage: 1 });
  await step({ type: 'setCreature', creature: 2, owner: 'ada' });
  await run(5);
  expect(world.creatures().map(({ state }) => state)).toEqual(['idle', 'idle']);
  await step(move(100));
  await step({ type: 'setCreature', creature: 2, owner: null }, { type: 'leave', player: 'ada' });
  expect(world.creature(2)).toMatchObject({ state: 'idle', home: [100, 64, 0] });
});

test('pets pay nothing unless the host says so, and an ownerless spawn pays', async () => {
  const { step } = await kennel();
  const dog = { type: 'spawn', template: 'Dog', at: [0, 64, 0] as [number, number, number] } as const;
  await step({ ...dog, owner: 'ada', rewards: true }, dog, { ...dog, rewards: false }, dog);
  await step({ type: 'setCreature', creature: 1, owner: null }, { type: 'setCreature', creature: 6, owner: 'ada' });
  const events = await step(...[1, 3, 4, 5, 6].map((creature) => ({ type: 'kill', creature, by: 'ada' }) as const));
  expect(only(events, 'loot').map(({ creature }) => creature)).toEqual([3, 4]);
  expect(only(events, 'experience')).toHaveLength(2);
});
