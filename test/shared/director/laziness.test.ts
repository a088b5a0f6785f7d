import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  minimumEnemyDistance,
  notOccupied,
  outOfSight,
  SpawnDirector,
  type Condition,
  type DirectorOptions,
  type Site,
  type Spot,
} from '../../../src/director.ts';
import { isLong } from '../../support/long.ts';
import { apart, MODES, pick, row } from './support.ts';

type Point = readonly number[];

function watched(options: DirectorOptions, sees: (x: number) => boolean = () => false) {
  const looked: number[] = [];
  const enemies = vi.fn<() => Point[]>(() => [[0, 0, 0]]);
  const canSee = (_: Point, [x]: Point): boolean => (looked.push(x), sees(x));
  const director = new SpawnDirector({ sites: row({ a: 10, b: 20, c: 30, d: 40 }), enemies, canSee, ...options });
  return { director, looked, enemies };
}

test.each(MODES)('%s asks for enemies and rays only if it scores them', (mode) => {
  const { director, looked, enemies } = watched({ rules: { mode }, conditions: [notOccupied(1)] });
  pick(director);
  expect(enemies).toHaveBeenCalledTimes(mode === 'safest' || mode === 'furthest' ? 1 : 0);
  expect(looked).toEqual(mode === 'safest' ? [40] : []);
});

test.each(MODES)('%s with outOfSight looks at one site when that one is hidden', (mode) => {
  const { director, looked } = watched({ rules: { mode }, conditions: [outOfSight()] });
  pick(director);
  expect(looked).toHaveLength(1);
});

test('safest goes down the ranking only until a site is hidden', () => {
  const { director, looked } = watched({ rules: { mode: 'safest' } }, (x) => x === 40);
  expect(pick(director)).toBe('c');
  expect(looked).toEqual([40, 30]);
});

test('no ray goes to a site that is crowded out or vetoed, or when sight weighs nothing', () => {
  const crowded = watched({
    rules: { mode: 'safest' },
    conditions: [outOfSight(), { name: 'notC', allows: ({ site }) => site.id !== 'c' }],
    occupants: () => [[40, 0, 0]],
  });
  const blind = watched({ rules: { mode: 'safest', weights: { seen: 0 } } });
  expect([pick(crowded.director), pick(blind.director)]).toEqual(['b', 'd']);
  expect([crowded.looked, blind.looked]).toEqual([[20], []]);
});

test('the nearest enemy looks first, and one witness is enough', () => {
  const canSee = vi.fn<() => boolean>(() => true);
  const enemies = () => [9, 2, 5].map((x) => [x, 0, 0]);
  pick(new SpawnDirector({ rules: { mode: 'safest' }, sites: row({ a: 0 }), enemies, canSee }));
  expect(canSee.mock.calls).toEqual([
    [
      [2, 0, 0],
      [0, 0, 0],
    ],
  ]);
});

// Small whole numbers, so that ties are common.
const point = fc.array(fc.integer({ min: -8, max: 8 }), { minLength: 3, maxLength: 3 });
const shape = fc.oneof(
  point.map((at) => ({ at })),
  point.map((min) => ({ box: { min, max: min.map((low) => low + 6) } })),
  point.map((center) => ({ sphere: { center, radius: 4 } })),
);
const extras: Condition[] = [
  outOfSight(),
  minimumEnemyDistance(4),
  notOccupied(2),
  { name: 'east', bonus: ({ at }) => 3 * at[0] },
  { name: 'showOff', needs: ['canSee'], bonus: ({ seen }) => (seen ? 9 : 0) },
];
const match = fc.record({
  mode: fc.constantFrom('safest' as const, ...MODES),
  sites: fc
    .array(fc.tuple(shape, fc.integer({ min: 0, max: 1 })), { minLength: 1, maxLength: 8 })
    .map((list): Site[] => list.map(([place, priority], i) => ({ id: `s${i}`, priority, ...place }))),
  weights: fc.record({
    priority: fc.constantFrom(0, 3, 100),
    enemyDistance: fc.constantFrom(1, 2, 0, -1),
    seen: fc.constantFrom(-500, -3, 0, 4),
    occupants: fc.constantFrom(-400, -2, 2),
  }),
  conditions: fc.subarray(extras),
  enemies: fc.array(point, { maxLength: 3 }),
  friends: fc.array(point, { maxLength: 2 }),
  occupants: fc.array(point, { maxLength: 4 }),
  settles: fc.boolean(),
  tick: fc.nat(1000),
});
type Match = typeof match extends fc.Arbitrary<infer Value> ? Value : never;

const sees = (from: Point, to: Point): boolean => Math.floor(from[0] + to[0] + to[2]) % 3 === 0;
const settle = ([x, y, z]: Point): Point | undefined => (y > 7 ? undefined : [x, Math.floor(z) * 4, z]);

/** Every position that a request can sample at a site, found by refusing them all. */
function samplesOf(site: Site, tick: number): Point[] {
  const found: Point[] = [];
  new SpawnDirector({ sites: [site], settle: (at) => void found.push(at) }).choose({ key: 'ada', tick });
  return found;
}

/** Measures everything about every sample, and returns each allowed site's choice, best first. */
function bruteForce({ mode, sites, weights, conditions, enemies, friends, occupants, settles, tick }: Match) {
  const request = { key: 'ada', tick };
  const nearest = (others: Point[], at: Point): number => Math.min(...others.map((other) => apart(other, at)));
  const finite = (blocks: number): number => (blocks === Infinity ? 0 : blocks);
  const choices = sites.flatMap((site) => {
    const spots = samplesOf(site, tick)
      .flatMap((at) => [settles ? settle(at) : at].filter((settled) => settled !== undefined))
      .map((at): Spot => ({
        site,
        at,
        enemyDistance: nearest(enemies, at),
        friendDistance: nearest(friends, at),
        occupantDistance: nearest(occupants, at),
        seen: enemies.some((enemy) => sees(enemy, at)),
      }));
    const spot = spots.find((sample) => conditions.every((condition) => condition.allows?.(sample, request) ?? true));
    if (!spot) return [];
    const bonus = conditions.reduce((sum, condition) => sum + (condition.bonus?.(spot, request) ?? 0), 0);
    const scores = {
      safest:
        weights.priority * site.priority! +
        weights.enemyDistance * finite(spot.enemyDistance) +
        (spot.seen ? weights.seen : 0) +
        weights.occupants * occupants.filter((other) => apart(other, spot.at) <= 5).length +
        bonus,
      furthest: finite(spot.enemyDistance),
      nearestFriend: -finite(spot.friendDistance),
      random: bonus,
      roundRobin: 0,
      first: 0,
    };
    return [{ priority: site.priority!, choice: { site: site.id, at: spot.at, score: scores[mode] + 0 } }];
  });
  return choices.sort((a, b) => b.choice.score - a.choice.score || b.priority - a.priority).map(({ choice }) => choice);
}

test('choose and explain agree with a reference that measures everything, and choose traces no more rays', () => {
  const property = fc.property(match, (game) => {
    const rays: string[] = [];
    const enemies = game.enemies.map((at) => [...at]);
    const director = new SpawnDirector({
      rules: { mode: game.mode, weights: game.weights, occupantRadius: 5 },
      sites: game.sites,
      conditions: game.conditions,
      enemies: () => enemies,
      friends: () => game.friends,
      occupants: () => game.occupants,
      canSee: (from, to) => (rays.push(`${enemies.indexOf(from as number[])} ${String(to)}`), sees(from, to)),
      settle: game.settles ? settle : undefined,
    });
    const request = { key: 'ada', tick: game.tick };
    const expected = bruteForce(game);

    const reports = director.explain(request).filter(({ vetoes }) => vetoes.length === 0);
    expect(new Set(reports.map(({ site, at, score }) => ({ site, at, score })))).toEqual(new Set(expected));
    const everyRay = rays.splice(0);

    const result = director.choose(request);
    const answer = result.ok ? { site: result.choice.site, at: result.choice.at, score: result.choice.score } : 'none';
    const acceptable = game.mode === 'random' ? expected : expected.slice(0, 1);
    expect(expected.length > 0 ? acceptable : ['none']).toContainEqual(answer);
    expect(rays.length).toBeLessThanOrEqual(everyRay.length);
  });
  fc.assert(property, { seed: 5, numRuns: isLong ? 3000 : 300 });
});
