import { describe, expect, test } from 'vitest';
import { createWorld, type Input, type WorldOptions } from '../../../../src/index.ts';
import { FLAT, only, stage } from '../../../support/world.ts';
import { at, flatWith, hit, join, move, type Template } from './support.ts';

const hide = (player: string): Input => ({ type: 'setPlayer', player, targetable: false });

/** Three wolves, linked in one of the three ways. */
function linked(how: string, wolf: Template = {}, third: Template = {}): WorldOptions {
  const Wolf = { roamRadius: 0, health: 1000, groups: ['wolves'], helpRange: how === 'help' ? 10 : 0, ...wolf };
  const templates = { Wolf, Third: { ...Wolf, ...third } };
  if (how === 'flock') {
    const rules = { markers: { R: { NPCs: [{ Name: 'Wolf', Flock: 'Three' }] } } };
    return { templates, rules, flocks: { Three: { Size: [3, 3] } }, markers: [{ name: 'm', rule: 'R', at: at(0) }] };
  }
  const encounter = how === 'encounter' ? 'den' : undefined;
  const spawnPoints = [0, 1, 2].map((i) => ({
    name: `p${i}`,
    template: i < 2 ? 'Wolf' : 'Third',
    at: at(0, i * 2),
    encounter,
  }));
  return { templates, spawnPoints };
}

async function pack(options: WorldOptions) {
  const scene = await stage(options);
  await scene.step(join('ada', at(12)), join('bo', at(-12)));
  await scene.run(25);
  const field = (name: 'target' | 'state') => scene.world.creatures().map((creature) => creature[name]);
  return { ...scene, field };
}

describe.each(['encounter', 'flock', 'help'])('a pack linked by %s', (how) => {
  test('shares its enemies, and resets together', async () => {
    const { world, step, field } = await pack(linked(how));
    await step(hit('ada', 50, 1), hit('bo', 5, 3));
    expect(world.threat(2).map(({ by }) => by)).toEqual(['ada', 'bo']);
    await step(hide('ada'));
    expect(field('target')).toEqual(['bo', 'bo', 'bo']);
    expect(only(await step(hide('bo')), 'returning')).toHaveLength(3);
  });

  test('is roused by a kill with one blow', async () => {
    const { step, field } = await pack(linked(how));
    await step(hit('ada', 1000, 1));
    expect(field('target')).toEqual([null, 'ada', 'ada']);
  });

  test('resets when one is led away', async () => {
    const { step, until, seen } = await pack(linked(how, { maxChaseDistance: 20 }));
    await step(hit('ada', 50, 1), hit('bo', 50, 2), hit('bo', 50, 3), move('ada', at(60)));
    const { tick } = await until('returning');
    expect(seen('returning')).toMatchObject([1, 2, 3].map((creature) => ({ tick, creature, reason: 'leash' })));
  });
});

test.each(['encounter', 'help'])('one of a pack by %s that is still going home joins the next pull', async (how) => {
  const { step, run, until, field } = await pack(linked(how, { speedRun: 1 }, { speedRun: 4 }));
  await step(hit('ada', 1, 3));
  await run(30);
  await step(
    { type: 'control', creature: 1, stun: true, durationMs: 1 },
    { type: 'push', creature: 3, offset: [2, 0, 0] },
  );
  await step(hide('ada'));
  await until('returned');
  await step(hit('bo', 1, 1));
  expect(field('state')[2]).toBe('returning');
  await run(60);
  expect(field('target')).toEqual(['bo', 'bo', 'bo']);
});

test.each<[string, Template, number]>([
  ['cannot move', { speedRun: 0 }, 1],
  ['has fled', { fleeBelow: 0.5 }, 600],
])('a member that %s waits for the rest', async (_, third, damage) => {
  const { step, run, seen } = await pack(linked('encounter', {}, third));
  await step(hit('ada', damage, 3));
  await run(500);
  expect(seen('returning')).toEqual([]);
  expect(only(await step(hide('ada')), 'returning')).toHaveLength(3);
});

test('a pack with no way to anyone gives up together', async () => {
  const { step, until, seen } = await pack({
    ...linked('encounter'),
    terrain: flatWith({ min: [12, 0], max: [13, 1], floor: 70 }),
  });
  await step(move('ada', at(12, 0, 70)), hit('ada'));
  await until('returning', 110);
  expect(seen('returning')).toHaveLength(3);
});

test('one that respawns joins its encounter', async () => {
  const { world, step, run } = await pack(linked('encounter', { respawnTimerMs: 500 }));
  await step(hit('ada', 1000, 1));
  await run(12);
  expect(world.creature(4)).toMatchObject({ state: 'combat', target: 'ada' });
});

test('a pack survives a save', async () => {
  const options = { ...linked('encounter'), terrain: FLAT, threads: 0 };
  const { world, step } = await pack(options);
  await step(hit('ada', 50, 1), hit('bo', 5, 3), { type: 'setPlayer', player: 'bo', groups: ['x'] });
  const copy = await createWorld({ ...options, restore: await world.save() });
  for (const input of [{ type: 'heal', player: 'bo', amount: 9, by: 'ada' } as const, hide('ada'), hide('bo')]) {
    copy.send(input);
    expect((await copy.tick()).events).toEqual(await step(input));
    expect(copy.hash()).toBe(world.hash());
  }
  await copy.close();
});
