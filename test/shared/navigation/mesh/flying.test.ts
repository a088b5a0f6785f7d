import { describe, expect, test } from 'vitest';
import { chase, longestStep, Solids, twoRooms, yard } from '../../../support/mesh.ts';
import { distance, stage } from '../../../support/world.ts';

const BAT = { moves: ['fly'], height: 1, flyHeight: [1, 2] };
const roofed = (level: Solids) => level.box([0, 6, 0], [20, 7, 20]);
const wall = () => new Solids().floor(20).box([9.75, 0, 0], [10.25, 6, 20]);
const withWindow = () =>
  new Solids()
    .floor(20)
    .box([9.75, 0, 0], [10.25, 6, 12])
    .box([9.75, 0, 15], [10.25, 6, 20])
    .box([9.75, 0, 12], [10.25, 2.5, 15])
    .box([9.75, 5, 12], [10.25, 6, 15]);

describe('on a mesh, a flier', () => {
  test.each([
    ['over a wall', wall(), [16, 0, 4]],
    ['over a pit with no bottom', new Solids().box([0, -1, 0], [8, 0, 8]).box([14, -1, 0], [20, 0, 8]), [16, 0, 4]],
    ['to a player on a pillar', new Solids().floor(20).box([15, 0, 3], [17, 9, 5]), [16, 9, 4]],
    ['to a player in the air', new Solids().floor(20), [16, 15, 4]],
    ['through a narrow door', roofed(twoRooms(1.4, 2.2)), [16, 0, 4]],
    ['through a window', roofed(withWindow()), [16, 0, 4]],
    ['to a player who hugs a wall', wall(), [10.3, 0, 4]],
    ['under a bridge', yard(), [25, 0, 21.5]],
  ])('goes %s, and returns', async (_, level, to) => {
    const { world, pull, follow, track } = await chase({ mesh: level.mesh }, [2, 0, 2], to, BAT);
    expect(await pull()).toBe('attack');
    expect(distance(track.at(-1), to)).toBeLessThan(3);
    world.send({ type: 'leave', player: 'ada' });
    expect(await follow('returned')).toBe('returned');
    expect(track.filter((at) => level.touches(at, 0.1, 0.9, 0.1))).toEqual([]);
    expect(longestStep(track)).toBeLessThan(0.6);
  });

  test('gives up at a door that is shut, and at one that is too narrow', async () => {
    const links = [{ kind: 'door', from: [9, 0, 10], to: [11, 0, 10], open: false }];
    const shut = await chase({ mesh: { ...roofed(twoRooms()).mesh, links } }, [2, 0, 2], [16, 0, 4], BAT);
    expect(await shut.pull()).toBe('returned');
    const narrow = await chase({ mesh: roofed(twoRooms()).mesh }, [4, 0, 4], [16, 0, 4], { ...BAT, width: 3 });
    expect(await narrow.pull()).toBe('returned');
  });

  test('roams at its flyHeight over a slope, and falls when it dies', async () => {
    const level = new Solids().box([0, -1, 0], [40, 12, 40], 0);
    const { world, run, step } = await stage({
      terrain: { mesh: level.mesh },
      templates: { Bat: { ...BAT, flyHeight: [3, 5], roamRadius: 12 } },
      spawnPoints: [{ name: 'roost', template: 'Bat', at: [20, 6, 20], radius: 0 }],
    });
    const track = [];
    await run(1500, () => track.push(world.creatures()[0].at));
    const altitudes = track.map((at) => level.gapToSurface(at));
    expect(Math.min(...altitudes)).toBeGreaterThan(2.9);
    expect(Math.max(...altitudes)).toBeLessThan(5.1);
    expect(Math.max(...track.map((at) => distance(at, track[0])))).toBeGreaterThan(6);
    await step({ type: 'kill', creature: 1 });
    await run(40);
    expect(level.gapToSurface(world.creature(1).at)).toBeLessThan(0.01);
  });
});
