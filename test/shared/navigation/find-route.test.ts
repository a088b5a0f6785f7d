import { expect, test } from 'vitest';
import type { Position } from '../../../src/index.ts';
import { BlockNavigation } from '../../../src/shared/navigation/block-navigation.ts';
import {
  type Body,
  LAVA,
  Line,
  makeBody,
  Outcome,
  PLAYER_BODY,
  Route,
  Stretch,
} from '../../../src/shared/navigation/navigation.ts';
import type { Navigation } from '../../../src/shared/navigation/navigation.ts';
import { meetsGoal } from '../../../src/shared/navigation/search/goal.ts';
import { isLong } from '../../support/long.ts';
import { stage } from '../../support/world.ts';
import { dijkstra, landscaper, terrainOf } from './random-land.ts';

const bodiesFor = (thorns: number) =>
  [
    {},
    { height: 1, stepHeight: 0, dropHeight: 0 },
    { height: 3, stepHeight: 2, dropHeight: 1 },
    { dropHeight: 8, swims: false },
    { stepHeight: 0.5, dropHeight: 2 },
    { walks: false, flies: true, height: 1 },
    { width: 2 },
    { width: 3, stepHeight: 2 },
    { walks: false },
    { walks: false, flies: true, width: 2 },
    { avoids: [LAVA.number] },
    { avoids: [LAVA.number, thorns] },
    { walks: false, swims: false, flies: true },
  ].map((fields) => makeBody({ ...PLAYER_BODY, ...fields }));

const located = ([x, y, z]: Position) => ({ x, y, z });

function search(navigation: Navigation, route: Route, from: Position, body: Body, nodes: number, isLastTry = false) {
  route.isLastTry = isLastTry;
  const outcome = navigation.findRoute(route, located(from), body, nodes);
  const corners =
    outcome === Outcome.found
      ? Array.from({ length: route.length }, (_, i) => [
          route.x[i],
          route.z[i],
          route.hasHeights ? route.y[i] : Infinity,
        ])
      : [];
  return { outcome, corners, expanded: route.expanded, isPartial: route.isPartial };
}

/** Where a route leads. Every line of it must be open. */
function follow(navigation: Navigation, from: Position, corners: number[][], body: Body) {
  return corners.reduce<Position>(([fromX, y, fromZ], [toX, toZ, aimY]) => {
    const line = Object.assign(new Line(0.35), { fromX, y, fromZ, toX, toZ, aimY });
    expect(navigation.trace(line, body)).toBe(true);
    const end: Position = [toX, line.y, toZ];
    expect(body.isWalker ? end : float(navigation, [fromX, y, fromZ], [toX, aimY, toZ], body)).toEqual(end);
    return end;
  }, from);
}

/** Where stretch after stretch takes a flier. */
function float(navigation: Navigation, from: Position, [toX, aimY, toZ]: Position, body: Body) {
  for (let at = from, count = 0; count < 500; count++) {
    const line = Object.assign(new Line(0), { fromX: at[0], y: at[1], fromZ: at[2], toX, toZ, aimY });
    if (navigation.nextStretch(line, body) === Stretch.barred) return null;
    if (line.toX === at[0] && line.y === at[1] && line.toZ === at[2]) return at;
    at = [line.toX, line.y, line.toZ];
  }
  return null;
}

test.each(Array.from({ length: isLong ? 260 : 20 }, (_, seed) => seed))(
  'every size of search agrees with Dijkstra, for any body, fence and reach, and whatever was asked before, seed %i',
  async (seed) => {
    const { patches, place, edits, int } = landscaper(seed);
    const { world, step } = await stage({ terrain: { min: [-40, -40], max: [40, 40], floor: 64, patches } });
    const bodies = bodiesFor(world.internals.sim.terrain.names.numberOf('Thorns'));
    const terrain = terrainOf(world);
    const { navigation } = world.internals.sim.state;
    const route = new Route();
    const onFloor = (at: Position): Position => [at[0], navigation.spotBelow(located(at))!.y, at[2]];
    for (let round = 0; round < 6; round++) {
      const body = bodies[(seed + (round >> 1)) % bodies.length];
      let from: Position | null = null;
      // Some start on ground that they avoid, as after a push.
      const placed = round === 5 && body.isWalker ? makeBody({ ...body, avoids: [] }) : body;
      for (let tries = 0; !from && tries < 200; tries++) from = navigation.standingPlace(place(terrain), placed);
      if (!from) continue;
      const fence = { x: from[0] + int(-5, 5), z: from[2] + int(-5, 5), radius: [25, 60, Infinity][int(0, 2)] };
      Object.assign(route.fence, fence);
      const isInside = ([x, , z]: Position) => (x - fence.x) ** 2 + (z - fence.z) ** 2 <= fence.radius ** 2;
      const reached = [...dijkstra(terrain, onFloor(from), body, isInside).values()];
      const isGoal = ([x, y, z]: Position) =>
        meetsGoal(terrain, route.goal, x - 0.5, onFloor([x, y, z])[1], z - 0.5, body);
      for (let i = 0; i < 6; i++) {
        Object.assign(route.goal, located(place(terrain)), { reach: [0, 1.5, 7][int(0, 2)], eyes: 1.5, seekerEyes: 1 });
        navigation.groundGoal(route.goal, body);
        const hasWay = reached.some(({ at }) => isGoal(at));

        const short = search(navigation, route, from, body, 16);
        expect(search(navigation, route, from, body, 16)).toEqual(short);
        expect(search(new BlockNavigation(terrain), route, from, body, 16)).toEqual(short);
        const mustKnow = !hasWay && fence.radius === Infinity && placed === body;
        expect(hasWay && short.outcome === Outcome.noWay).toBe(false);
        expect(short).toMatchObject(mustKnow ? { outcome: Outcome.noWay, expanded: 0 } : {});
        const isWalked = short.outcome === Outcome.found && body.isPlain && !route.hasHeights;
        const last = route.endsOnGoal ? [[route.goal.x, route.goal.z, Infinity]] : [];
        expect(isWalked && isGoal(follow(navigation, from, [...short.corners, ...last], body))).toBe(isWalked);

        const long = search(navigation, route, from, body, 32_768);
        expect(long.outcome).toBe(hasWay ? Outcome.found : Outcome.noWay);
        expect(isGoal(follow(navigation, from, long.corners, body))).toBe(hasWay);

        let at = from;
        for (let parts = 0, isPartial = true; isPartial; parts++) {
          const part = search(navigation, route, at, body, 20, true);
          expect([part.outcome, parts < 200]).toEqual([long.outcome, true]);
          at = follow(navigation, at, part.corners, body);
          ({ isPartial } = part);
        }
        expect(isGoal(at)).toBe(hasWay);
      }
      if (round % 2 === 0) await step(...edits());
    }
  },
  60_000,
);
