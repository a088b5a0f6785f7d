/** These compare what reads show, and what then happens, so that they hold however motion is stored. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { WorldOptions } from '../../../../src/index.ts';
import { distance, stage } from '../../../support/world.ts';
import { SAVED_AT, SCENES } from './under-way.ts';

const pathOf = (scene: string) =>
  join(import.meta.dirname, `../../../fixtures/stored/under-way/format-1-${scene}.snapshot`);

async function open(scene: keyof typeof SCENES, changes: WorldOptions = {}) {
  const staged = await stage({ ...SCENES[scene].options, restore: pathOf(scene), ...changes });
  const all = (source: string) => staged.world.creatures().filter((creature) => creature.source === source);
  const one = (source: string) => all(source)[0];
  const eventsOf = (source: string, type: string) => {
    const { id } = one(source);
    return staged.events.filter((event) => event.type === type && 'creature' in event && event.creature === id);
  };
  return { ...staged, all, one, eventsOf };
}

/** Rounded, so that positions may be stored in another way. */
const roughly = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value), (_, part) =>
    typeof part === 'number' && part % 1 ? expect.closeTo(part, 2) : part,
  );

test.each(['walks', 'fights', 'rests'] as const)('%s: reads show what they showed when it was saved', async (scene) => {
  // With no terrain option, a chunk that was unloaded stays so.
  const { world, run } = await open(scene, { terrain: undefined });
  const expected = JSON.parse(readFileSync(`${pathOf(scene)}.expected`, 'utf8'));
  expect({ creatures: world.creatures(), players: world.players() }).toMatchObject(roughly(expected) as object);
  expect([world.warnings, world.stats().ticks]).toEqual([[], SAVED_AT]);
  const again = await open(scene, { terrain: undefined, restore: await world.save() });
  expect(await again.run(60)).toEqual(await run(60));
  expect(again.world.hash()).toBe(world.hash());
});

test('walks go on from where they were, and arrive', async () => {
  const { world, run, all, one, eventsOf, seen } = await open('walks');
  const start = world.creatures();
  const moved = (id: number) => distance(world.creature(id)!.at, start.find((each) => each.id === id)!.at);
  await run(5);
  const walking = [5, 10, 15, 17, one('courier').id, one('winder').id];
  for (const id of walking) expect(moved(id), `creature ${id}`).toBeCloseTo(0.4, 0);
  expect(walking.filter((id) => moved(id) < 0.05)).toEqual([]);
  expect(moved(one('swimmer').id)).toBeCloseTo(0.375, 1);
  expect(moved(one('pet').id)).toBeCloseTo(1.25, 1);
  await run(70);
  expect(moved(one('waiter').id)).toBe(0);

  const furthest = { winder: 0, swimmer: 0, waiter: 0 };
  await run(1100, () => {
    for (const name of ['winder', 'swimmer', 'waiter'] as const)
      furthest[name] = Math.max(furthest[name], one(name).at[0]);
  });
  expect(furthest).toEqual({
    winder: expect.closeTo(44.5, 0),
    swimmer: expect.closeTo(32.5, 0),
    waiter: expect.closeTo(80.5, 0),
  });
  expect(eventsOf('courier', 'custom')).toMatchObject([{ name: 'delivered', data: { reached: true, arrivals: 1 } }]);
  expect(distance(one('courier').at, [30.5, 64, -39.5])).toBeLessThan(0.5);
  expect(distance(one('pet').at, world.player('ada')!.at)).toBeLessThan(5);
  for (const { id } of [...all('roamer'), ...all('flock')]) expect(moved(id)).toBeGreaterThan(0);
  for (const { at } of all('flock')) expect(distance(at, one('flock').at)).toBeLessThan(12);
  expect(seen('fault')).toEqual([]);
});

test('a flock still fights as one', async () => {
  const { step, run, all } = await open('walks');
  await step(
    { type: 'hit', creature: all('flock')[2].id, by: 'ada', damage: 1 },
    { type: 'move', player: 'ada', at: [-35, 64, -20] },
  );
  await run(2);
  expect(all('flock').map(({ target }) => target)).toEqual(Array(4).fill('ada'));
});

test('fights go on, with their casts, stuns, slows, flights and returns', async () => {
  const { run, step, one, eventsOf } = await open('fights');
  const x = (source: string) => one(source).at[0];
  const start = Object.fromEntries(
    ['chaser', 'stunned', 'slowed', 'coward', 'returner'].map((name) => [name, x(name)]),
  );
  await run(40);
  const gone = Object.fromEntries(Object.keys(start).map((name) => [name, Math.round(x(name) - start[name])]));
  expect(gone).toEqual({ chaser: 10, stunned: 0, slowed: 2, coward: -10, returner: -10 });
  expect(eventsOf('caster', 'attack')[0]).toMatchObject({ tick: 180, spell: 'bolt', target: 'foe of caster' });
  expect(eventsOf('brawler', 'attack')).toMatchObject([{ tick: 180, target: 'foe of brawler' }]);
  expect(eventsOf('pet', 'attack')[0]).toMatchObject({ target: one('quarry').id });
  await run(360);
  for (const name of ['chaser', 'stunned', 'slowed', 'quarry']) {
    expect(eventsOf(name, 'attack')[0]).toMatchObject({ target: `foe of ${name}` });
  }
  for (const name of ['coward', 'returner']) {
    expect(eventsOf(name, 'returned')).toHaveLength(1);
    expect(one(name)).toMatchObject({ state: 'idle', at: one(name).home, health: one(name).maxHealth });
  }
  const [killed] = await step({ type: 'kill', creature: { source: 'brawler' } }).then((events) =>
    events.filter(({ type }) => type === 'killed'),
  );
  expect(killed).toMatchObject({ damageBy: [{ by: 'foe of brawler', damage: 100 }] });
});

test('stuns and slows become effects, which can be dispelled', async () => {
  const { run, step, one } = await open('fights');
  const start = one('stunned').at[0];
  for (const name of ['stunned', 'slowed']) expect(one(name).effects).toMatchObject([{ name: 'control' }]);
  expect(one('chaser').effects).toEqual([]);
  await step({ type: 'effect', creature: { source: 'stunned' }, effect: 'control', remove: true });
  await run(19);
  expect(Math.round(one('stunned').at[0] - start)).toBe(5);
});

test('a corpse goes and respawns on time, a sleeper wakes, and a parked creature walks on', async () => {
  const { run, step, one, seen } = await open('rests', { terrain: undefined });
  const start = { sleeper: one('sleeper'), parked: one('parked') };
  await run(140);
  expect(seen('removed')).toMatchObject([{ tick: 240, creature: 1, reason: 'corpse' }]);
  expect(seen('spawned')).toMatchObject([{ tick: 300, source: 'corpse' }]);
  expect({ sleeper: one('sleeper'), parked: one('parked') }).toEqual(start);
  await step(
    { type: 'join', player: 'bo', at: [100, 64, 90] },
    { type: 'loadChunk', chunk: { at: [1, 0], palette: [{}], columns: new Uint16Array(1024) } },
  );
  await run(60);
  expect([one('sleeper').state, one('parked').state]).toEqual(['patrol', 'patrol']);
  expect(one('sleeper').at[2]).toBeLessThan(start.sleeper.at[2] - 2);
  expect(one('parked').at[2]).toBeGreaterThan(start.parked.at[2] + 2);
});

test('a chunk that the terrain option gives back unparks its creature', async () => {
  const { run, eventsOf } = await open('rests');
  await run();
  expect(eventsOf('parked', 'unparked')).toHaveLength(1);
});
