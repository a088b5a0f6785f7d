import { readFileSync } from 'node:fs';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import type { Input } from '../../../../src/index.ts';
import { dataPath, hasData } from '../../../support/shared-data.ts';
import { distance, stage } from '../../../support/world.ts';
import { at, den, flatWith, hit, join, serpentine, strides, stun, ticksOf, wall } from './support.ts';

const hunter = { maxChaseDistance: 200 };

test('it chases through a maze of forty turns, and walks all the way back', async () => {
  const { world, step, trail, seen } = await den(
    hunter,
    { terrain: { rows: serpentine(30, 21) } },
    { ada: at(29, 40) },
  );
  world.send(hit('ada'));
  const out = await trail(2700);
  const { length } = (await world.findPath(at(0), at(29, 40)))!;
  expect(seen('attack')[0].tick).toBeLessThan(length * 4 + 10);
  expect(world.stats().paths.queuedSearches).toBe(1);
  await step({ type: 'leave', player: 'ada' });
  const back = await trail(2700);
  expect(back.at(-1)).toEqual(at(0));
  expect(Math.max(...strides([...out, ...back]))).toBeCloseTo(0.25, 9);
});

test('it goes round a lone post with one turn, and expands no node', async () => {
  const { world, trail, seen } = await den({}, { terrain: flatWith(wall([5, 0], [6, 1])) }, { ada: at(10) });
  world.send(hit('ada'));
  const places = await trail(45);
  expect(seen('attack')).toHaveLength(1);
  expect(places.filter(([x, , z]) => Math.floor(x) === 5 && Math.floor(z) === 0)).toEqual([]);
  expect(world.stats().paths).toMatchObject({ searches: 1, nodes: 0 });
});

/** A maze with one way between any two places, and walls one block thick. */
function maze(size: number, corridor: number) {
  const random = seedrandom('maze');
  const pitch = corridor + 1;
  const rooms = Math.floor(size / pitch);
  const rows = Array.from({ length: size }, () => Array<string>(size).fill('#'));
  const seen = new Set([0]);
  for (const stack = [[0, 0]]; stack.length > 0;) {
    const [x, z] = stack.at(-1)!;
    const ways = [
      [x + 1, z],
      [x - 1, z],
      [x, z + 1],
      [x, z - 1],
    ].filter(([a, b]) => a >= 0 && b >= 0 && a < rooms && b < rooms && !seen.has(a * rooms + b));
    if (ways.length === 0) {
      stack.pop();
      continue;
    }
    const [toX, toZ] = ways[Math.floor(random() * ways.length)];
    for (let row = Math.min(z, toZ) * pitch; row < Math.max(z, toZ) * pitch + corridor; row++) {
      rows[row].fill('.', Math.min(x, toX) * pitch, Math.max(x, toX) * pitch + corridor);
    }
    seen.add(toX * rooms + toZ);
    stack.push([toX, toZ]);
  }
  const room = () => at(Math.floor(random() * rooms) * pitch, Math.floor(random() * rooms) * pitch);
  return { rows: rows.map((row) => row.join('')), room };
}

test.each([
  { name: '512 blocks with corridors 8 wide', size: 512, corridor: 8, chases: 30 },
  { name: 'two storeys, where no search can jump', size: 512, corridor: 8, chases: 4, hasCellar: true },
  { name: '128 blocks, on a budget of 200 nodes', size: 128, corridor: 3, chases: 3, pathNodesPerTick: 200 },
])('every chase finds its way in a maze of $name', async ({ size, corridor, chases, hasCellar, pathNodesPerTick }) => {
  const { rows, room } = maze(size, corridor);
  const keys = Array.from({ length: chases }, (_, i) => `p${i}`);
  const spans = [{ floor: 50, ceiling: 53 }, { floor: 64 }];
  const { world, step, seen } = await den(
    { maxChaseDistance: 1000, speedRun: 100 },
    {
      terrain: { rows, ...(hasCellar && { spans }) },
      spawnPoints: keys.map((name) => ({ name, template: 'Wolf', at: room() })),
      limits: { pathNodesPerTick },
    },
    Object.fromEntries(keys.map((key) => [key, room()])),
  );
  await step(...world.creatures().map(({ id, source }) => hit(source!, 1, id)));
  const arrived = () => new Set(seen('attack').map(({ creature }) => creature)).size;
  for (let tick = 0; tick < 8000 && arrived() < chases && seen('returning').length === 0; tick += 50) {
    for (let i = 0; i < 50; i++) await step();
  }
  expect(seen('returning')).toEqual([]);
  expect(arrived()).toBe(chases);
});

test('chases through a maze that keeps changing go the same way on workers, and in a world just restored', async () => {
  const { rows, room } = maze(128, 3);
  const keys = ['ada', 'bo', 'cy', 'di'];
  const options = {
    templates: { Wolf: { maxChaseDistance: 100, speedRun: 20 } },
    terrain: { rows },
    spawnPoints: keys.map((name) => ({ name, template: 'Wolf', at: room(), radius: 2, count: 5 })),
    limits: { pathNodesPerTick: 600 },
  };
  const scenes = [await stage(options), await stage({ ...options, threads: 2, regionSize: 32 })];
  const all = (...inputs: Input[]) => Promise.all(scenes.map(({ step }) => step(...inputs)));
  await all(...keys.map((key) => join(key, room())));
  for (let round = 0; round < 8; round++) {
    // It has worked out nothing about the ground, where the others have a history.
    scenes[2] = await stage({ ...options, restore: await scenes[0].world.save() });
    const [x, , z] = room().map(Math.floor);
    const pulls = scenes[0].world.creatures().map(({ id, source }) => hit(source!, 0, id));
    await all({ type: 'patch', min: [x, z], max: [x + 11, z + 3], solid: round % 2 === 0 }, ...pulls);
    for (let i = 0; i < 25; i++) await all();
    expect(new Set(scenes.map(({ world }) => world.hash())).size).toBe(1);
  }
  expect(scenes[1].world.stats().paths).toEqual(scenes[0].world.stats().paths);
  expect(scenes[0].world.stats().paths.queuedSearches).toBeGreaterThan(20);
});

test('a walk home is made in parts when no search can see all of it', async () => {
  const options = { terrain: { rows: serpentine(100, 3) }, limits: { pathNodesPerTick: 8 } };
  const { step, until, trail } = await den(hunter, options, { ada: at(99, 4) });
  await step(hit('ada'));
  await until('attack', 2000);
  await step({ type: 'leave', player: 'ada' });
  const back = await trail(1400);
  expect(back.at(-1)).toEqual(at(0));
  expect(Math.max(...strides(back))).toBeCloseTo(0.25, 9);
});

test('a wall built across its route turns it at once', async () => {
  const { step, until, creature } = await den({}, {}, { ada: at(30) });
  await step(hit('ada'));
  await step({ type: 'patch', ...wall([15, -5], [16, 6]) });
  expect(creature().at[2]).not.toBe(0.5);
  expect((await until('attack')).tick).toBeLessThan(135);
});

test('one built far ahead is gone round too', async () => {
  const { step, until, creature } = await den(hunter, {}, { ada: at(120) });
  await step(hit('ada'));
  await step({ type: 'patch', ...wall([100, -5], [101, 6]) });
  await until('attack');
  expect(distance(creature().at, at(120))).toBeLessThanOrEqual(1.5);
});

test('a door that opens lets the chase go on', async () => {
  const { step, run, until, seen } = await den({}, { terrain: { rows: ['...#...'] } }, { ada: at(6) });
  await step(hit('ada'));
  await run(60);
  await step({ type: 'patch', min: [3, 0], max: [4, 1], solid: false });
  await until('attack');
  expect(seen('returning')).toEqual([]);
});

test('a target on a pillar is asked after once a second, and costs no nodes', async () => {
  const terrain = flatWith({ min: [6, 0], max: [7, 1], floor: 70 });
  const { world, step, until } = await den(hunter, { terrain }, { ada: at(6, 0, 70) });
  await step(hit('ada'));
  await until('returning');
  expect(world.stats().paths).toMatchObject({ searches: 6, queuedSearches: 0, nodes: 0 });
});

test('500 whose target is on high ground too wide to search give up without queueing, over a second', async () => {
  const terrain = flatWith({ min: [30, -128], max: [128, 128], floor: 80 });
  const spawnPoints = [{ name: 'mob', template: 'Wolf', at: at(15), radius: 10, count: 500 }];
  const { world, step, run, seen } = await den(hunter, { terrain, spawnPoints }, { ada: at(40, 0, 80) });
  await step(...world.creatures().map(({ id }) => hit('ada', 1, id)));
  await run(125);
  const ticks = ticksOf(seen('returning').filter(({ reason }) => reason === 'unreachable'));
  expect([ticks.length, new Set(ticks).size, ticks.at(-1)! - ticks[0]]).toEqual([500, 20, 19]);
  expect(world.stats().paths).toMatchObject({ queuedSearches: 0, nodes: 0 });
});

describe('the budget', () => {
  /** The only way to Ada leads just outside the mob's leash, which takes a search to see. Wolf 1 has a long way round a wall to Bo. */
  async function siege(count: number, pathNodesPerTick: number) {
    const terrain = flatWith(wall([30, -128], [31, 127]), wall([-100, -25], [-99, 25]));
    const spawnPoints = [
      { name: 'a', template: 'Wolf', at: at(-103) },
      { name: 'mob', template: 'Wolf', at: at(15), radius: 10, count },
    ];
    const options = { terrain, spawnPoints, limits: { pathNodesPerTick } };
    const scene = await den({ maxChaseDistance: 115 }, options, { ada: at(40), bo: at(-96) });
    const mob = Array.from({ length: count }, (_, i) => i + 2);
    await scene.step(...mob.map((id) => hit('ada', 1, id)));
    return { ...scene, mob };
  }

  test('holds while 500 want what they cannot reach, and another search still finishes', async () => {
    const { world, run, seen } = await siege(500, 8192);
    const used: number[] = [];
    world.send(hit('bo'));
    await run(300, () => used.push(world.stats().paths.budgetUsed));
    expect(Math.max(...used)).toBeGreaterThan(6000);
    expect(Math.max(...used)).toBeLessThanOrEqual(8192);
    expect(seen('attack')[0]).toMatchObject({ creature: 1, target: 'bo' });
    expect(seen('returning').filter(({ reason }) => reason === 'unreachable')).toHaveLength(500);
    expect(world.stats().paths.waiting).toBe(0);
  });

  test('holds when stuns that began on different ticks end on one', async () => {
    const { world, step, run, mob } = await siege(40, 2048);
    for (const ms of [500, 450, 400]) {
      await run();
      await step(...mob.filter((id) => id % 3 === ms % 3).map((id) => stun(ms * 2, id)));
    }
    const used: number[] = [];
    await run(40, () => used.push(world.stats().paths.budgetUsed));
    expect(Math.max(...used)).toBeGreaterThan(1000);
    expect(Math.max(...used)).toBeLessThanOrEqual(2048);
  });

  test('a stream of small searches does not starve a large one', async () => {
    const { world, step, creature, mob } = await siege(1, 2048);
    world.send(hit('bo'));
    for (let i = 0; i < 20; i++) {
      const newcomer = mob[0] + 1 + i;
      await step({ type: 'spawn', template: 'Wolf', at: at(15) }, hit('ada', 1, newcomer));
    }
    expect(creature().at).not.toEqual(at(-103));
  });
});

describe('findPath', () => {
  test('gives every column on the way, and cuts no corner', async () => {
    const { world } = await stage({ terrain: { rows: ['.#..', '....'] } });
    expect(await world.findPath(at(0), at(3))).toEqual({
      points: [at(0), at(0, 1), at(1, 1), at(2, 1), at(3)],
      length: 3 + Math.SQRT2,
    });
    expect(await world.findPath(at(0), at(0))).toEqual({ points: [at(0)], length: 0 });
    expect(await world.findPath(at(0), at(1))).toBeNull();
    expect(await world.findPath(at(0), at(9999))).toBeNull();
  });

  test.skipIf(!hasData('movingai')).each(['arena', 'den520d', 'lak303d', 'brc202d'])(
    'finds every published length on the Moving AI map %s',
    async (name) => {
      const lines = (file: string) => readFileSync(dataPath('movingai', file), 'utf8').trim().split(/\r?\n/);
      const rows = lines(`${name}.map`)
        .slice(4)
        .map((row) => row.replace(/[^.GS]/g, '#').replace(/[GS]/g, '.'));
      const { world } = await stage({ terrain: { rows } });
      const scenarios = lines(`${name}.map.scen`).slice(1);
      const wrong = [];
      for (const scenario of scenarios) {
        const [fromX, fromZ, toX, toZ, length] = scenario.trim().split(/\s+/).slice(4).map(Number);
        const path = await world.findPath(at(fromX, fromZ), at(toX, toZ));
        if (!path || !(Math.abs(path.length - length) <= 0.01)) wrong.push([scenario, path?.length]);
      }
      expect(scenarios.length).toBeGreaterThan(100);
      expect(wrong).toEqual([]);
    },
  );
});
