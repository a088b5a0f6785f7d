import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { ARRIVED, Leg } from '../../../src/shared/motion/leg.ts';
import { Line, PLAYER_BODY as BODY } from '../../../src/shared/navigation/navigation.ts';
import { stage } from '../../support/world.ts';

test('a leg that takes its steps from the line just tried is the leg that a look at each tick gives', async () => {
  const random = seedrandom('legs');
  const between = (min: number, max: number) => min + Math.floor(random() * (max - min));
  const patches = Array.from({ length: 500 }, () => {
    const min: [number, number] = [between(-40, 36), between(-40, 36)];
    const column = random() < 0.15 ? { solid: true } : { floor: between(63, 66), solid: false };
    return { min, max: [min[0] + between(1, 5), min[1] + between(1, 5)] as [number, number], ...column };
  });
  const { world } = await stage({ terrain: { min: [-64, -64], max: [64, 64], floor: 64, patches } });
  const { navigation } = world.internals.sim.state;
  // Quarters of a block put steps exactly on edges, where rounding decides.
  const place = (round: number) => (round % 2 === 0 ? between(-120, 120) / 4 : random() * 60 - 30);
  const [tried, untried] = [new Line(0.35), new Line(0.35)];
  const differences: string[][] = [];
  let withSteps = 0;
  for (let round = 0; round < 40_000; round++) {
    const from = { x: place(round), y: 64, z: place(round) };
    if (!navigation.stand(from, BODY)) continue;
    const [dx, dz] = [place(round) / 3, round % 6 === 0 ? 0 : place(round) / 3];
    Object.assign(tried, { fromX: from.x, fromZ: from.z, y: from.y, toX: from.x + dx, toZ: from.z + dz });
    const share = navigation.trace(tried, BODY) ? 1 : tried.share * 0.9;
    const length = Math.hypot(dx, dz) * share;
    if (length < 0.1) continue;
    const [copied, stepped] = [tried, untried].map((line) => {
      const leg = new Leg();
      leg.stand(from, 0);
      const rate = Math.min(1, (round % 4 < 2 ? 0.25 : 0.1) / length);
      Object.assign(leg, { toX: from.x + dx * share, toZ: from.z + dz * share, rate });
      leg.ticks = navigation.traceLeg(leg, BODY, Math.ceil(ARRIVED / rate), line);
      return JSON.stringify(leg);
    });
    if (copied !== stepped) differences.push([copied, stepped]);
    if (tried.stepCount > 0) withSteps++;
  }
  expect(differences.slice(0, 3)).toEqual([]);
  expect(withSteps).toBeGreaterThan(2000);
});
