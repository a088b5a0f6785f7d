import { describe, expect, test } from 'vitest';
import { chase, longestStep, Solids, twoRooms, yard } from '../../../support/mesh.ts';
import { distance, only, stage } from '../../../support/world.ts';

describe('on a mesh', () => {
  test.each([
    ['up a ramp', [2, 0, 6], [17, 4, 6]],
    ['up stairs', [2, 0, 22], [17, 4, 22]],
    ['to the storey above its own place', [17, 0, 14], [17, 4, 14]],
    ['over a bridge', [25, 0, 21.5], [33, 4, 22]],
    ['down, to under a bridge', [25, 4, 21.5], [25, 0, 21.5]],
    ['to a player who hugs a wall', [2, 0, 2], [29.95, 0, 24]],
  ])('a creature chases %s and returns, with its feet on the surface', async (_, from, to) => {
    const level = yard();
    const { world, id, track, pull, follow } = await chase({ mesh: level.mesh }, from, to, { roamRadius: 0 });
    expect(await pull()).toBe('attack');
    expect(distance(track.at(-1), to)).toBeLessThan(3);
    world.send({ type: 'leave', player: 'ada' });
    expect(await follow('returned')).toBe('returned');
    expect(distance(world.creature(id).at, from)).toBeLessThan(0.01);
    expect(Math.max(...track.map((at) => level.gapToSurface(at)))).toBeLessThanOrEqual(0.25);
    expect(longestStep(track)).toBeLessThan(0.8);
  });

  test('a floor stops sight', async () => {
    const { world, run, step } = await chase({ mesh: yard().mesh }, [17, 0, 14], [17, 4, 14], {
      detectionRange: 10,
      roamRadius: 0,
    });
    await run(60);
    expect(world.creatures()[0].state).toBe('idle');
    await step({ type: 'move', player: 'ada', at: [17, 0, 19] });
    await run(60);
    expect(world.creatures()[0].state).toBe('combat');
  });

  test('a creature gives up on a player that no way leads to, without a search', async () => {
    const { pull, world } = await chase(
      { mesh: new Solids().floor(20).box([10, 0, 10], [14, 5, 14]).mesh },
      [2, 0, 2],
      [12, 5, 12],
    );
    expect(await pull()).toBe('returned');
    expect(world.stats().paths.nodes).toBe(0);
  });

  test('a creature flees, and stays on the level', async () => {
    const level = yard();
    const { world, id, track, follow } = await chase({ mesh: level.mesh }, [17, 4, 14], [17, 4, 12], {
      fleeBelow: 1,
      maxChaseDistance: 10,
    });
    world.send({ type: 'hit', creature: id, by: 'ada', damage: 1 });
    await follow('returned');
    expect(Math.max(...track.map((at) => distance(at, [17, 4, 12])))).toBeGreaterThan(7);
    expect(Math.max(...track.map((at) => level.gapToSurface(at)))).toBeLessThanOrEqual(0.25);
  });

  test('a patroller reaches a waypoint that is too near a wall to stand on', async () => {
    const { world, run } = await stage({
      terrain: { mesh: twoRooms().mesh },
      templates: { Guard: { script: 'patrol' } },
      spawnPoints: [
        {
          name: 'post',
          template: 'Guard',
          at: [2, 0, 2],
          radius: 0,
          waypoints: [
            [10.3, 0, 2],
            [2, 0, 2],
          ],
        },
      ],
    });
    const track = [];
    await run(600, () => track.push(world.creatures()[0].at));
    const there = track.findIndex((at) => distance(at, [10.8, 0, 2]) < 0.4);
    expect(there).toBeGreaterThan(0);
    expect(track.slice(there).some((at) => distance(at, [2, 0, 2]) < 0.1)).toBe(true);
  });

  test.each([
    [{ width: 1 }, 1.3, 4, 'attack'],
    [{ width: 1 }, 0.9, 4, 'returned'],
    [{ width: 3 }, 3.5, 4, 'attack'],
    [{ width: 3 }, 2.8, 4, 'returned'],
    [{ height: 2 }, 2, 2, 'attack'],
    [{ height: 3 }, 2, 2.7, 'returned'],
    [{ height: 0.5, width: 0.5 }, 0.9, 0.6, 'attack'],
  ])('a body of %o, at a doorway %d wide and %d high: %s', async (body, gap, lintel, outcome) => {
    const { pull } = await chase({ mesh: twoRooms(gap, lintel).mesh }, [4, 0, 4], [16, 0, 4], body);
    expect(await pull()).toBe(outcome);
  });

  test.each([
    [{ stepHeight: 0.6 }, 0.6, 'attack'],
    [{ stepHeight: 0.6 }, 0.8, 'returned'],
    [{ height: 0.5 }, 0.9, 'attack'],
  ])('a body of %o, at a step of %d: %s', async (body, height, outcome) => {
    const level = new Solids().floor(20).box([10, 0, 0], [20, height, 20]);
    const { pull, track } = await chase({ mesh: level.mesh }, [4, 0, 4], [16, height, 4], body);
    expect(await pull()).toBe(outcome);
    expect(Math.max(...track.map((at) => level.gapToSurface(at)))).toBeLessThanOrEqual(0.25);
  });

  test('a push takes a creature only where it can walk away from', async () => {
    const level = new Solids().floor(20).box([10, 0, 0], [20, 0.8, 20]);
    const { world, id, step, run } = await chase({ mesh: level.mesh }, [8, 0, 4], [2, 0, 18], {
      dropHeight: 0.5,
      roamRadius: 0,
    });
    await step({ type: 'push', creature: id, offset: [4, 0, 0] });
    await run(15);
    expect(world.creature(id).at).toEqual([expect.closeTo(9.4, 0), 0, 4]);
  });

  test('a creature goes round a block that it avoids', async () => {
    const level = new Solids().floor(20).box([8, 0, 0], [12, 0.05, 14]);
    const mesh = { ...level.mesh, parts: [{ triangles: [12, 24], block: 'Lava' }] };
    const { pull, track } = await chase({ mesh }, [4, 0, 4], [16, 0, 4]);
    expect(await pull()).toBe('attack');
    expect(track.filter(([x, , z]) => x > 8.3 && x < 11.7 && z < 13.7)).toEqual([]);
  });

  test('a level far from the origin is walked as well', async () => {
    const { positions, indices } = yard();
    const far = [1_000_000, 20_000, -1_000_000];
    const moved = (at) => at.map((value, i) => value + far[i % 3]);
    const { pull } = await chase(
      { mesh: { positions: moved(positions), indices } },
      moved([17, 0, 14]),
      moved([33, 4, 22]),
    );
    expect(await pull()).toBe('attack');
  });
});

describe('links', () => {
  const cliff = () => new Solids().floor(20).box([10, 0, 0], [20, 5, 20]);
  const ladder = { kind: 'ladder', from: [9.5, 0, 10], to: [10.5, 5, 10] };

  test('a ladder is climbed at a walker’s pace, up and down', async () => {
    const level = cliff();
    const { world, pull, follow, track } = await chase(
      { mesh: { ...level.mesh, links: [ladder] } },
      [4, 0, 4],
      [16, 5, 4],
    );
    expect(await pull()).toBe('attack');
    world.send({ type: 'leave', player: 'ada' });
    expect(await follow('returned')).toBe('returned');
    expect(track.filter(([, y]) => y > 0.5 && y < 4.5).length).toBeGreaterThan(20);
    expect(longestStep(track)).toBeLessThan(0.6);
    expect(track.filter((at) => level.touches(at, 0.25, 2))).toEqual([]);
  });

  test('a creature that changes its mind on a ladder goes on from where it is', async () => {
    const { world, id, run, track, follow } = await chase(
      { mesh: { ...cliff().mesh, links: [ladder] } },
      [4, 0, 10],
      [16, 5, 4],
    );
    world.send({ type: 'hit', creature: id, by: 'ada', damage: 1 });
    for (let i = 0; i < 200 && world.creature(id).at[1] < 3; i++) await run();
    track.push(world.creature(id).at);
    world.send({ type: 'move', player: 'ada', at: [2, 0, 2] });
    expect(await follow('attack', 'returned')).toBe('attack');
    expect(track[0][1]).toBeGreaterThanOrEqual(3);
    expect(longestStep(track)).toBeLessThan(0.6);
  });

  test('a pack follows a player up a ladder and down again, and all of it gets home', async () => {
    const level = cliff();
    const { world, step, run, seen } = await stage({
      terrain: { mesh: { ...level.mesh, links: [ladder] } },
      templates: { Wolf: { maxChaseDistance: 100, attackDamage: 0 } },
      spawnPoints: [{ name: 'den', template: 'Wolf', at: [4, 0, 10], radius: 4, count: 12 }],
    });
    await step({ type: 'join', player: 'ada', at: [15, 5, 10] });
    await step(...world.creatures().map(({ id }) => ({ type: 'hit', creature: id, by: 'ada', damage: 1 })));
    const heights = () => new Set(world.creatures().map(({ at }) => at[1]));
    await run(300);
    expect(heights()).toEqual(new Set([5]));
    await step({ type: 'move', player: 'ada', at: [4, 0, 16] });
    await run(300);
    expect(heights()).toEqual(new Set([0]));
    await step({ type: 'move', player: 'ada', at: [15, 5, 10] });
    await run(45);
    await step({ type: 'leave', player: 'ada' });
    await run(300);
    expect([seen('returned').length, heights()]).toEqual([12, new Set([0])]);
  });

  test('a jump crosses a pit in an arc, and only its own way', async () => {
    const level = new Solids().box([0, -1, 0], [10, 0, 10]).box([14, -1, 0], [24, 0, 10]);
    const links = [{ from: [9.5, 0, 5], to: [14.5, 0, 5], bothWays: false }];
    const { world, pull, track } = await chase({ mesh: { ...level.mesh, links } }, [2, 0, 2], [22, 0, 8]);
    expect(await pull()).toBe('attack');
    expect(Math.max(...track.map(([, y]) => y))).toBeGreaterThan(0.3);
    expect(await world.findPath([2, 0, 2], [22, 0, 8])).not.toBeNull();
    expect(await world.findPath([22, 0, 8], [2, 0, 2])).toBeNull();
  });

  const door = { kind: 'door', name: 'gate', from: [9, 0, 10], to: [11, 0, 10], open: false };

  test.each([
    ['an open doorway', twoRooms(4)],
    ['a solid wall', new Solids().floor(20).box([9.75, 0, 0], [10.25, 6, 20])],
  ])('a door in %s lets creatures through only while it is open', async (_, level) => {
    const { world, pull, step } = await chase({ mesh: { ...level.mesh, links: [door] } }, [4, 0, 4], [16, 0, 4]);
    expect(await pull()).toBe('returned');
    expect(await world.findPath([4, 0, 4], [16, 0, 4])).toBeNull();
    await step({ type: 'setLink', name: 'gate', open: true });
    expect((await world.findPath([4, 0, 4], [16, 0, 4])).length).toBeLessThan(18);
    expect(await pull()).toBe('attack');
  });

  test('a door that shuts stops a creature that is running at it, and its sight', async () => {
    const mesh = { ...twoRooms(4).mesh, links: [{ ...door, open: true }] };
    const { world, run, track, follow } = await chase({ mesh }, [4, 0, 10], [16, 0, 10], {
      detectionRange: 20,
      roamRadius: 0,
    });
    for (let i = 0; i < 200 && world.creatures()[0].at[0] < 7; i++) await run();
    world.send({ type: 'setLink', name: 'gate', open: false });
    expect(await follow('attack', 'returned')).toBe('returned');
    expect(Math.max(...track.map(([x]) => x))).toBeLessThan(10);
    await run(100);
    expect(world.creatures()[0].state).toBe('idle');
  });

  test('an unknown link, and an edit of blocks, are refused', async () => {
    const { step } = await stage({ terrain: { mesh: twoRooms().mesh } });
    const events = await step({ type: 'setLink', name: 'gate', open: true }, { type: 'unloadChunk', chunk: [0, 0] });
    expect(only(events, 'refused').map(({ reason }) => reason)).toEqual(['unknown', 'noBlocks']);
  });
});
