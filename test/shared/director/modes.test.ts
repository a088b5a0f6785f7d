import { describe, expect, test } from 'vitest';
import { SpawnDirector, type DirectorOptions, type Site } from '../../../src/director.ts';
import { choiceOf, MODES, pick, row } from './support.ts';

function shares(options: DirectorOptions): Record<string, number> {
  const director = new SpawnDirector(options);
  const counts: Record<string, number> = {};
  for (let tick = 0; tick < 10_000; tick++) {
    const site = pick(director, { tick });
    counts[site] = (counts[site] ?? 0) + 1 / 10_000;
  }
  return counts;
}

const about = (share: number): unknown => expect.toSatisfy((value: number) => Math.abs(value - share) < 0.02);

describe('random', () => {
  const sites: Site[] = [...row({ a: 0, b: 10, c: 20 }), { id: 'yard', box: { min: [0, 0, 0], max: [9, 0, 9] } }];

  test('is even among the allowed sites, whatever their priority', () => {
    const result = shares({
      sites: [...sites, { id: 'top', at: [5, 5, 5], priority: 9 }],
      conditions: [{ name: 'notB', allows: ({ site }) => site.id !== 'b' }],
    });
    expect(result).toEqual({ a: about(0.25), c: about(0.25), yard: about(0.25), top: about(0.25) });
  });

  test('is tilted by bonuses', () => {
    const bonuses: Record<string, number> = { a: 100, b: 0, c: -100, yard: 50 };
    const result = shares({ sites, conditions: [{ name: 'taste', bonus: ({ site }) => bonuses[site.id] }] });
    expect(result).toEqual({ a: about(0.4), b: about(0.2), c: about(0.1), yard: about(0.3) });
  });

  test('an answer does not depend on other requests', () => {
    const server = new SpawnDirector({ seed: 'match', sites });
    for (let tick = 0; tick < 200; tick++) {
      server.choose({ key: 'bo', tick });
      const client = new SpawnDirector({ seed: 'match', sites });
      expect(server.choose({ key: 'ada', tick })).toEqual(client.choose({ key: 'ada', tick }));
    }
  });

  test('seed, tick and key each matter, and never run together', () => {
    const triples = [
      ['1', 23, 'a'],
      ['12', 3, 'a'],
      ['1', 2, '3a'],
      ['1', 23, 'b'],
      ['2', 23, 'a'],
      ['1:2', 3, 'a'],
      ['1', 2, '3:a'],
    ] as const;
    const places = triples.map(([seed, tick, key]) =>
      String(choiceOf(new SpawnDirector({ seed, sites: [sites[3]] }).choose({ key, tick })).at),
    );
    expect(new Set(places).size).toBe(triples.length);
  });
});

describe('safest', () => {
  const options: DirectorOptions = {
    rules: { mode: 'safest' },
    sites: [{ id: 'a', at: [0, 0], priority: 2 }],
    conditions: [{ name: 'liked', bonus: () => 7 }],
    enemies: () => [
      [30, 40],
      [0, 90],
    ],
    occupants: () => [
      [0, 1],
      [0, 1.5],
    ],
    canSee: ([, y]) => y === 90,
  };

  test('adds up priority, distance, sight, recent use, occupants and bonuses', () => {
    const director = new SpawnDirector(options);
    expect(choiceOf(director.choose({ key: 'ada', tick: 10 })).score).toBe(200 + 50 - 500 - 400 + 7);
    expect(director.explain({ key: 'bo', tick: 10 })[0].terms).toEqual({
      priority: 200,
      enemyDistance: 50,
      friendDistance: 0,
      seen: -500,
      recentlyUsed: -250,
      occupants: -800,
      bonus: 7,
    });
  });

  test('a choice is an occupant for one second, and cools its site for two', () => {
    const director = new SpawnDirector({ rules: { mode: 'safest' }, sites: row({ a: 0 }) });
    pick(director, { tick: 10 });
    const scores = [9, 29, 30, 49, 50].map((tick) => director.explain({ key: 'bo', tick })[0].score);
    expect(scores).toEqual([0, -650, -250, -250, 0]);
  });

  test('every weight can be set', () => {
    const weights = { priority: 1, enemyDistance: 2, seen: 3, recentlyUsed: 4, occupants: 5 };
    const director = new SpawnDirector({ ...options, rules: { mode: 'safest', weights, occupantRadius: 2 } });
    pick(director);
    expect(director.explain({ key: 'bo', tick: 0 })[0].score).toBe(2 + 100 + 3 + 4 + 15 + 7);
  });
});

test('furthest looks at enemy distance alone', () => {
  const director = new SpawnDirector({
    rules: { mode: 'furthest' },
    sites: [{ id: 'near', at: [10, 0, 0], priority: 50 }, ...row({ far: 11 })],
    conditions: [{ name: 'taste', bonus: ({ site }) => (site.id === 'near' ? 1000 : 0) }],
    enemies: () => [[0, 0, 0]],
    canSee: (_, [x]) => x === 11,
  });
  expect([pick(director), pick(director)]).toEqual(['far', 'far']);
});

test('nearestFriend stays by the team, and its callback learns who asks', () => {
  const squad = { ada: [0, 0, 0], bo: [19, 0, 0] };
  const director = new SpawnDirector({
    rules: { mode: 'nearestFriend' },
    sites: row({ a: 0, b: 10, c: 20 }),
    friends: (team, { key }) => Object.entries(squad).flatMap(([who, at]) => (team && who !== key ? [at] : [])),
  });
  expect(['ada', 'bo'].map((key) => pick(director, { key, team: 'blue' }))).toEqual(['c', 'a']);
});

test('roundRobin visits every site in turn, even when teams alternate', () => {
  const sites = row({ a: 0, b: 1, c: 2, d: 3 }).map((site, i) => ({ ...site, team: i < 2 ? 'blue' : 'red' }));
  const director = new SpawnDirector({ rules: { mode: 'roundRobin' }, sites });
  const teams = ['blue', 'red', 'blue', 'red', 'blue', 'red'];
  expect(teams.map((team) => pick(director, { team })).join('')).toBe('acbdac');
});

test.each(MODES.filter((mode) => mode !== 'random'))('ties go to priority, then id by code unit (%s)', (mode) => {
  const sites = [{ id: 'A', at: [0, 0] }, ...['a', 'B'].map((id) => ({ id, at: [0, 0], priority: 1 }))];
  const rules = { mode, weights: { priority: 0 } };
  expect(pick(new SpawnDirector({ rules, sites, enemies: () => [], friends: () => [] }))).toBe('B');
});

test.each(MODES)('the order in which sites were added never matters (%s)', (mode) => {
  const sites: Site[] = [...row({ a: -5, b: 5, c: 0 }), { id: 'd', sphere: { center: [0, 0, 0], radius: 6 } }];
  const play = (list: Site[]) => {
    const director = new SpawnDirector({ rules: { mode }, enemies: () => [[0, 0, 0]], friends: () => [[1, 1, 1]] });
    for (const site of list) director.addSite(site);
    return Array.from({ length: 50 }, (_, tick) => director.choose({ key: 'ada', tick }));
  };
  expect(play(sites.toReversed())).toEqual(play(sites));
});
