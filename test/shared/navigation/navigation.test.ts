import { expect, test } from 'vitest';
import { Line, PLAYER_BODY } from '../../../src/shared/navigation/navigation.ts';
import { stage } from '../../support/world.ts';

/** Flat land at 64, with a pillar at 5,5, a pond from 10,10 and a roofed cellar from 20,20. */
async function ground() {
  const patches = [
    { min: [5, 5], max: [6, 6], solid: true },
    { min: [10, 10], max: [12, 12], floor: 61, fluid: { tag: 'Water', depth: 3 } },
    { min: [20, 20], max: [22, 22], spans: [{ floor: 50, ceiling: 53, skyLight: 0 }, { floor: 64 }] },
  ];
  const { world } = await stage({ terrain: { min: [0, 0], max: [32, 32], patches } });
  return world.internals.sim.state.navigation;
}

test('a body stands on the storey that its height means, and only where it fits', async () => {
  const navigation = await ground();
  expect(navigation.standingPlace([20.5, 52, 20.5], PLAYER_BODY)).toEqual([20.5, 50, 20.5]);
  expect(navigation.standingPlace([20.5, 52, 20.5], { ...PLAYER_BODY, height: 4 })).toEqual([20.5, 64, 20.5]);
  expect(navigation.standingPlace([10.5, 64, 10.5], { ...PLAYER_BODY, swims: false })).toBeNull();
  expect(navigation.standingPlace([5.5, 64, 5.5], PLAYER_BODY)).toBeNull();
});

test('a spot carries its habitat', async () => {
  const navigation = await ground();
  expect(navigation.spotsAt(20.25, 20.75)).toMatchObject([
    { x: 20.25, y: 50, z: 20.75, headroom: 3, skyLight: 0 },
    { y: 64, headroom: Infinity, skyLight: 15 },
  ]);
  expect(navigation.spotBelow({ x: 10.5, y: 70, z: 10.5 })).toMatchObject({ y: 61, depth: 3, isDeep: true });
  expect(navigation.spotBelow({ x: 10.5, y: 60, z: 10.5 })).toBeNull();
});

test('no line and no search cuts a corner', async () => {
  const navigation = await ground();
  const line = Object.assign(new Line(0), { fromX: 4.5, y: 64, fromZ: 5.5, toX: 5.5, toZ: 4.5 });
  expect(navigation.trace(line, PLAYER_BODY)).toBe(false);
  const round = [
    [4.5, 64, 4.5],
    [5.5, 64, 4.5],
  ];
  expect(navigation.findPath([4.5, 64, 5.5], [5.5, 64, 4.5])!.points.slice(1)).toEqual(round);
  expect(navigation.approach([4.5, 64, 5.5], [6.5, 64, 3.5], PLAYER_BODY, 50).at(-1)).toEqual(round[0]);
});
