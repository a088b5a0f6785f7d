import { expect, test } from 'vitest';
import type { WorldOptions } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';

const DAY_MS = 86_400_000;
const still = { roamRadius: 0 };
const lair = (Name: string) => ({ NPCs: [{ Name, RealtimeRespawnTime: 1 }], RealtimeRespawn: true });
const options: WorldOptions = {
  templates: { Wolf: { ...still, health: 60 }, Boss: { ...still, respawnTimerMs: DAY_MS }, Deer: still },
  spawnPoints: [
    { name: 'den', template: 'Wolf', at: [20, 64, 0], count: 2, radius: 4 },
    { name: 'throne', template: 'Boss', at: [-20, 64, 0] },
  ],
  rules: { markers: { Glade: lair('Deer'), Cave: lair('Wolf') } },
  markers: [{ name: 'glade', rule: 'Glade', at: [0, 64, 20] }],
};
const [den, throne] = options.spawnPoints!;

async function saved(...inputs) {
  const { world, step, run } = await stage(options);
  await step({ type: 'join', player: 'ada', at: [0, 64, 0], level: 3, experience: 7, health: 50 });
  await run(30);
  await step(...inputs);
  return { restore: await world.save(), world };
}

test("a boss's one-day timer has the same time left, and no id is issued twice", async () => {
  const { restore, world: before } = await saved({ type: 'kill', creature: { source: 'throne' } });
  const { step, run } = await stage({ ...options, restore });
  const early = await step({ type: 'skipTime', durationMs: DAY_MS - 1000 });
  expect(only([...early, ...(await run(18))], 'spawned')).toEqual([]);
  const highest = Math.max(...before.creatures().map(({ id }) => id));
  expect(only(await run(), 'spawned')).toMatchObject([{ source: 'throne', creature: highest + 1, tick: 52 }]);
});

test('templates and rules may be added and reordered', async () => {
  const { restore, world: before } = await saved();
  const { Wolf, Boss, Deer } = options.templates!;
  const { world, step, until } = await stage({
    ...options,
    templates: { Ant: {}, Deer, Boss, Wolf },
    rules: { markers: { Anthill: lair('Ant'), Cave: lair('Wolf'), Glade: lair('Deer') } },
    restore,
  });
  expect(world.creatures()).toEqual(before.creatures());
  await step({ type: 'kill', creature: { source: 'glade' } });
  expect(await until('spawned')).toMatchObject({ source: 'glade', rule: 'Glade', template: 'Deer' });
});

test('a changed template applies to the creatures that are made of it', async () => {
  const { restore } = await saved();
  const { world } = await stage({ ...options, templates: { ...options.templates, Wolf: { health: 90 } }, restore });
  expect(world.creatures().filter(({ template }) => template === 'Wolf')).toMatchObject([
    { health: 90 },
    { health: 90 },
  ]);
});

test('with no other options, everything is there as it was saved, and a warning names each lost template', async () => {
  const { restore, world: before } = await saved();
  const { world, run } = await stage({ terrain: undefined, restore });
  expect([world.creatures(), world.players()]).toEqual([before.creatures(), before.players()]);
  expect(world.warnings.map(({ message }) => message.match(/"(\w+)"/)![1]).sort()).toEqual(['Boss', 'Deer', 'Wolf']);
  expect(await run(100)).toEqual([]);
});

test('a lost template whose script is gone too just roams', async () => {
  const scripts = [new URL('../../threads/busy-scripts.js', import.meta.url)];
  const templates = { Jester: { script: 'clumsy' } };
  const spells = Object.fromEntries(
    ['Bolt', 'Nova', 'Mend'].map((id) => [id, { damage: 1, range: 1, cooldownMs: 50 }]),
  );
  const first = await stage({ scripts, spells, templates });
  await first.step({ type: 'spawn', template: 'Jester', at: [0, 64, 0] });
  const { world, run } = await stage({ restore: await first.world.save() });
  expect(await run(400)).toEqual([]);
  expect(world.creature(1)!.at).not.toEqual([0, 64, 0]);
});

test('edits to what the options place are applied, and what the host did meanwhile stands', async () => {
  const { restore } = await saved(
    { type: 'remove', name: 'glade' },
    { type: 'place', spawnPoint: { name: 'camp', template: 'Deer', at: [5, 64, 5] } },
  );
  const sourcesWith = async (...spawnPoints) => {
    const { world, run } = await stage({ ...options, spawnPoints, restore });
    await run(40);
    return world.creatures().map(({ source }) => source);
  };
  expect(await sourcesWith(den, throne)).toEqual(['den', 'den', 'throne', 'camp']);
  expect(await sourcesWith(den, { ...throne, name: 'crypt' })).toEqual(['den', 'den', 'camp', 'crypt']);
  expect(await sourcesWith({ ...den, count: 1 }, throne)).toEqual(['throne', 'camp', 'den']);
});

test("a restored player may join once more, and the join's fields beat the snapshot's", async () => {
  const { restore } = await saved();
  const { world, step } = await stage({ ...options, restore });
  expect(await step({ type: 'join', player: 'ada', at: [1, 64, 1] })).toEqual([]);
  expect(world.player('ada')).toMatchObject({ at: [1, 64, 1], level: 3, experience: 7, health: 50 });
  expect(await step({ type: 'join', player: 'ada', at: [1, 64, 1] })).toMatchObject([{ reason: 'duplicate' }]);
  const other = await stage({ ...options, restore });
  await other.step({ type: 'join', player: 'ada', at: [1, 64, 1], level: 9 });
  expect(other.world.player('ada')).toMatchObject({ level: 9, experience: 0 });
});

test('moves and joins that were queued in the snapshot do not stand in the way of those who reconnect', async () => {
  const { world: before } = await saved();
  before.movePlayer('ada', 2, 64, 2);
  before.send({ type: 'join', player: 'bo', at: [0, 64, 0] });
  const { world, step } = await stage({ ...options, restore: await before.save() });
  const joins = ['ada', 'bo'].map((player) => ({ type: 'join', player, at: [1, 64, 1] }));
  expect(await step(...joins)).toEqual([]);
  expect(world.players()).toMatchObject([{ at: [1, 64, 1] }, { at: [1, 64, 1] }]);

  const moved = await stage({ ...options, restore: await before.save() });
  await moved.step();
  await moved.step({ type: 'move', player: 'ada', at: [3, 64, 3] });
  expect(await moved.step(joins[0])).toMatchObject([{ reason: 'duplicate' }]);
});

test('sleepers wake if the world no longer has a sleepDistance', async () => {
  const first = await stage({ ...options, sleepDistance: 5 });
  await first.run(40);
  expect(first.world.stats().byState.asleep).toBe(3);
  const { world } = await stage({ ...options, restore: await first.world.save() });
  expect(world.stats().byState).toMatchObject({ asleep: 0, idle: 3 });
});

test('the seed is the saved one, and a tick rate or a limit that does not suit is refused', async () => {
  const { restore, world: before } = await saved();
  const { world } = await stage({ ...options, seed: 'other', restore });
  expect(world.hash()).toBe(before.hash());
  expect(world.warnings).toMatchObject([{ code: 'snapshot-seed' }]);
  await expect(stage({ ...options, tickRate: 30, restore })).rejects.toThrow(/Set tickRate to 20/);
  await expect(stage({ ...options, limits: { creatures: 2 }, restore })).rejects.toThrow(/holds 4 creatures/);
});

test('names with quotes, newlines and __proto__ come back as they were', async () => {
  const names = ['__proto__', 'a"b\'c', 'two\nlines', '\ud800', 'constructor'];
  const templates = Object.fromEntries(names.map((name) => [name, still]));
  const spawnPoints = names.map((name, i) => ({ name, template: name, at: [i, 64, 0] as never }));
  const first = await stage({ templates, spawnPoints });
  await first.step(...names.map((player) => ({ type: 'join', player, at: [0, 64, 0] }) as never));
  await first.step(...names.map((name) => ({ type: 'hit', creature: { source: name }, by: name, damage: 1 }) as never));
  const { world } = await stage({ templates, spawnPoints, restore: await first.world.save() });
  expect([world.creatures(), world.hash()]).toEqual([first.world.creatures(), first.world.hash()]);
  expect(world.players().map(({ key }) => key)).toEqual(names.toSorted());
});
