import { describe, expect, test, vi } from 'vitest';
import type { Input, Position } from '../../../../src/index.ts';
import { UndoLog } from '../../../../src/shared/jobs/undo-log.ts';
import { diceOf } from '../../../simulation/dice.ts';
import { distance, FLAT, only, stage } from '../../../support/world.ts';
import { at, den, hit, join, move, type Template, ticksOf, wall } from './support.ts';

const SPELLS = {
  Bolt: { damage: 1, range: 12, cooldownMs: 2000, castMs: 500 },
  Mend: { heal: 5, range: 8, cooldownMs: 2000 },
};

describe('a chaser catches a slower player, and keeps striking', () => {
  /** The player's heading and height on a tick. */
  const PATHS: Record<string, (tick: number) => [heading: number, y: number]> = {
    'runs straight': () => [0.3, 64],
    'runs in circles': (tick) => [tick / 40, 64],
    'turns corners': (tick) => [(Math.floor(tick / 45) * Math.PI) / 2, 64],
    zigzags: (tick) => [tick % 24 < 12 ? 0.7 : -0.7, 64],
    jumps: (tick) => [0.3, 64 + 1.1 * Math.sin(((tick % 12) * Math.PI) / 12)],
  };
  /** Whether the host sends a move on a tick. */
  const HOSTS: Record<string, (tick: number, unit: () => number) => boolean> = {
    'every tick': () => true,
    'every second tick': (tick) => tick % 2 === 0,
    'every third tick': (tick) => tick % 3 === 0,
    'every fourth tick': (tick) => tick % 4 === 0,
    unevenly: (tick, unit) => tick % 3 === 0 || unit() < 0.4,
  };

  test.each(Object.keys(PATHS).flatMap((path) => Object.keys(HOSTS).map((host) => [path, host])))(
    'who %s, and is moved %s',
    async (path, host) => {
      const wolf = { speedRun: 5, attackIntervalMs: 1000, maxChaseDistance: 500 };
      const { step, seen } = await den(wolf, {}, { ada: at(4) });
      const { unit } = diceOf(path);
      const place = at(4);
      await step(hit('ada'));
      for (let tick = 0; tick < 500; tick++) {
        const [heading, y] = PATHS[path](tick);
        place[0] += 0.215 * Math.cos(heading);
        place[2] += 0.215 * Math.sin(heading);
        await step(...(HOSTS[host](tick, unit) ? [move('ada', [place[0], y, place[2]])] : []));
      }
      const blows = ticksOf(seen('attack'));
      const waits = [...blows.slice(1), 502].map((tick, i) => tick - blows[i]);
      expect(blows[0]).toBeLessThan(130);
      expect(Math.max(...waits)).toBeLessThanOrEqual(30);
    },
  );
});

test('creatures on long walks in different places do not all think on one tick', async () => {
  const spawnPoints = Array.from({ length: 100 }, (_, i) => {
    const [x, z] = [(i % 10) * 130, Math.floor(i / 10) * 130];
    return { name: `road-${i}`, template: 'Guard', at: at(x, z), waypoints: [at(x + 100, z), at(x, z)] };
  });
  const terrain = { min: [0, 0], max: [1312, 1312], floor: 64 } as typeof FLAT;
  const { run } = await stage({ terrain, spawnPoints, templates: { Guard: { script: 'patrol' } } });
  await run(100);
  const thinks = vi.spyOn(UndoLog.prototype, 'savePrivate');
  const totals = [0];
  await run(256, () => totals.push(thinks.mock.calls.length));
  expect(totals.at(-1)).toBeGreaterThanOrEqual(300);
  expect(Math.max(...totals.slice(1).map((total, i) => total - totals[i]))).toBeLessThan(15);
});

describe('between decisions, a fighter sleeps', () => {
  test.each<[string, Template, Position, number]>([
    ['a plain fighter', {}, at(1), 1],
    ['one that is hostile to a group', { hostileTo: ['Prey'] }, at(1), 1],
    ['a caster', { spellIds: ['Bolt'] }, at(1), 2],
    ['a healer with nobody to heal', { spellIds: ['Mend'] }, at(1), 1],
  ])('%s', async (_, wolf, place, thinksPerBlow) => {
    const { step, run } = await den({ attackIntervalMs: 2000, ...wolf }, { spells: SPELLS }, { ada: place });
    await step(hit('ada', 0));
    await run(20);
    // Every think starts by saving the creature to the undo log.
    const thinks = vi.spyOn(UndoLog.prototype, 'savePrivate');
    const blows = only(await run(400), 'attack').length;
    expect(blows).toBeGreaterThanOrEqual(8);
    expect(thinks.mock.calls.length).toBeGreaterThanOrEqual(blows);
    expect(thinks.mock.calls.length).toBeLessThanOrEqual(blows * thinksPerBlow + 1);
  });

  test('one that keeps pace with a player who runs straight', async () => {
    const { step } = await den({ attackIntervalMs: 2000, maxChaseDistance: 500 });
    await step(hit('ada'));
    const thinks = vi.spyOn(UndoLog.prototype, 'savePrivate');
    for (let tick = 1; tick <= 400; tick++) await step(move('ada', at(1 + tick * 0.2)));
    expect(thinks.mock.calls.length).toBeLessThan(40);
  });
});

describe('a sleeping fighter wakes', () => {
  const slow = { attackIntervalMs: 60_000, groups: ['Pack'] };
  const spawn = (template: string, where: Position): Input => ({ type: 'spawn', template, at: where });

  async function healer(allyAt: Position) {
    const templates = { Cub: { ...slow, roamRadius: 0, maxChaseDistance: 100 } };
    const scene = await den({ ...slow, spellIds: ['Mend'] }, { spells: SPELLS, templates });
    await scene.step(hit('ada', 0), spawn('Cub', allyAt));
    await scene.run(50);
    return scene;
  }

  test('to heal itself at once, and a hurt ally within a second', async () => {
    const { step, run, seen } = await healer(at(0, 5));
    await step({ type: 'hit', creature: 2, damage: 5 });
    await run(20);
    expect(seen('healed')).toMatchObject([{ creature: 2 }]);
    await run(100);
    expect(only(await step(hit('ada', 5)), 'healed')).toMatchObject([{ creature: 1 }]);
  });

  test.each([15, 60])('to heal an ally that was hurt %i blocks off, and has come near', async (x) => {
    const { step, run, seen, creature } = await healer(at(x));
    await step(hit('ada', 5, 2));
    while (distance(creature(2).at, creature(1).at) > 8) await run();
    await run(21);
    expect(seen('healed')).toMatchObject([{ creature: 2 }]);
  });

  test('to heal a hurt ally that is pushed near', async () => {
    const { step, run, seen } = await healer(at(40));
    await step({ type: 'hit', creature: 2, damage: 5 });
    await run(5);
    await step({ type: 'push', creature: 2, offset: [-35, 0, 0] });
    await run(21);
    expect(seen('healed')).toMatchObject([{ creature: 2 }]);
  });

  test('when its target steps away, or leaves', async () => {
    const { step, run, creature } = await den(slow);
    await step(hit('ada'));
    await run(10);
    await step(move('ada', at(6)));
    await run(30);
    expect(distance(creature().at, at(6))).toBeLessThanOrEqual(2);
    expect(only(await step({ type: 'leave', player: 'ada' }), 'returning')).toHaveLength(1);
  });

  test('when the creature that it fights walks off, even if it is the last of a crowd', async () => {
    const templates = {
      Wolf: { ...slow, roamRadius: 0, radius: 1 },
      Ox: { roamRadius: 0, health: 10_000, speedRun: 3 },
    };
    const { world, step, run } = await stage({ templates });
    const ids = Array.from({ length: 20 }, (_, i) => i + 2);
    await step(join('ada', at(25)), spawn('Ox', at(0)), ...ids.map(() => spawn('Wolf', at(1))));
    await step({ type: 'control', creature: 1, stun: true, durationMs: 2000 }, ...ids.map((id) => hit(1, 1, id)));
    await run(20);
    await step(...ids.slice(0, -1).map((creature): Input => ({ type: 'despawn', creature })));
    await step(hit('ada', 5000));
    await run(200);
    expect(world.creature(1)!.at[0]).toBeGreaterThan(20);
    expect(distance(world.creature(21)!.at, world.creature(1)!.at)).toBeLessThan(4);
  });
});

describe('a leg is cut', () => {
  const cuts: [string, Input][] = [
    ['an edit', { type: 'patch', ...wall([32, -128], [33, 128]) }],
    ['an unload', { type: 'unloadChunk', chunk: [1, 0] }],
  ];

  test.each(cuts.flatMap(([name, input]) => [0, 0.1].map((speed) => [name, speed, input] as const)))(
    'by %s, in a chase after a player who moves %f blocks a tick',
    async (_, speed, input) => {
      const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(26, 16) }];
      const { step, creature } = await den({ maxChaseDistance: 14 }, { spawnPoints }, { ada: at(36, 16) });
      await step(hit('ada'));
      const xs = [];
      for (let tick = 1; tick <= 60; tick++) {
        await step(move('ada', at(36 + tick * speed, 16)), ...(tick === 20 ? [input] : []));
        xs.push(creature().at[0]);
      }
      expect(Math.max(...xs)).toBeGreaterThan(31);
      expect(Math.max(...xs)).toBeLessThan(32);
    },
  );

  test('so that no creature in a changing maze is ever in a wall or an unloaded chunk', async () => {
    const { between, pick, chance } = diceOf('maze');
    const kinds = {
      Walker: { speedWalk: 6 },
      Runner: { speedWalk: 45, speedRun: 90 },
      Hare: { whenHit: 'flee' },
    } as const;
    const { world, step } = await stage({
      terrain: { ...FLAT, min: [-32, -32], max: [32, 32] },
      templates: Object.fromEntries(Object.entries(kinds).map(([name, kind]) => [name, { roamRadius: 25, ...kind }])),
      spawnPoints: Object.keys(kinds).map((name) => ({ name, template: name, at: at(0), count: 25, radius: 25 })),
    });
    const solid = new Set<string>();
    const trespasses = [];
    await step(join('ada', at(0)));
    for (let tick = 1; tick <= 300; tick++) {
      const inputs = [move('ada', at(20 * Math.cos(tick / 100), 20 * Math.sin(tick / 100)))];
      if (chance(0.2)) inputs.push(hit('ada', 1, between(1, 75)));
      const [x, z, [width, depth]] = [
        between(-32, 28),
        between(-32, 28),
        pick([
          [4, 1],
          [1, 4],
          [1, 1],
        ]),
      ];
      inputs.push({ type: 'patch', ...wall([x, z], [x + width, z + depth]) });
      for (let i = 0; i < width * depth; i++) solid.add([x + (i % width), z + Math.floor(i / width)].join());
      if (tick === 200) inputs.push({ type: 'unloadChunk', chunk: [0, 0] });
      await step(...inputs);
      for (const { id, state, at: place } of world.creatures()) {
        const isUnloaded = tick >= 200 && place[0] >= 0 && place[2] >= 0;
        const isInWall = solid.has([Math.floor(place[0]), Math.floor(place[2])].join());
        if (state !== 'parked' && (isUnloaded || isInWall)) trespasses.push({ tick, id, place });
      }
    }
    expect(trespasses).toEqual([]);
    expect(world.creatures().filter(({ state }) => state !== 'parked').length).toBeGreaterThan(30);
  });
});
