import { expect, test, vi } from 'vitest';
import {
  metaEquals,
  minimumEnemyDistance,
  notOccupied,
  outOfSight,
  SpawnDirector,
  type Condition,
  type Spot,
} from '../../../src/director.ts';
import { MODES, pick, row } from './support.ts';

const ada = { key: 'ada', tick: 0 };
const allowed = (director: SpawnDirector, tick = 0): string[] =>
  director.explain({ key: 'bo', tick }).flatMap(({ site, vetoes }) => (vetoes.length > 0 ? [] : [site]));

test.each(MODES)('a veto holds for the last site left, where a penalty does not (%s)', (mode) => {
  const base = { rules: { mode }, sites: row({ base: 0 }), enemies: () => [[1, 0, 0]] };
  expect(new SpawnDirector({ ...base, conditions: [minimumEnemyDistance(12)] }).choose(ada)).toEqual({
    ok: false,
    reason: 'vetoed',
    vetoes: [{ site: 'base', condition: 'minimumEnemyDistance' }],
  });
  expect(pick(new SpawnDirector({ ...base, conditions: [{ name: 'dread', bonus: () => -1e12 }] }))).toBe('base');
});

test('minimumEnemyDistance allows exactly that distance, and anything when no enemy is left', () => {
  const enemies = new Set([[0, 0, 0]]);
  const sites = row({ a: 11.9, b: 12 });
  const director = new SpawnDirector({ sites, conditions: [minimumEnemyDistance(12)], enemies: () => enemies });
  expect(allowed(director)).toEqual(['b']);
  enemies.clear();
  expect(allowed(director)).toEqual(['a', 'b']);
});

test('outOfSight refuses what any enemy sees, looking from the enemy', () => {
  const director = new SpawnDirector({
    sites: row({ a: 1, b: 2 }),
    conditions: [outOfSight()],
    enemies: () => [
      [5, 0, 0],
      [50, 0, 0],
    ],
    canSee: (from, to) => from[0] === 50 && to[0] === 1,
  });
  expect(allowed(director)).toEqual(['b']);
});

test("notOccupied counts the host's occupants, and the director's own choices for a second", () => {
  const director = new SpawnDirector({
    rules: { mode: 'first' },
    sites: row({ a: 0, b: 10, c: 20 }),
    conditions: [notOccupied(2)],
    occupants: () => [[2, 0, 0]],
  });
  expect(pick(director, { tick: 5 })).toBe('b');
  expect(allowed(director, 24)).toEqual(['c']);
  expect(allowed(director, 25)).toEqual(['b', 'c']);
});

test('metaEquals compares strictly', () => {
  const sites = [{ zone: 1 }, { zone: '1' }, undefined].map((meta, x) => ({ id: `s${x}`, at: [x, 0], meta }));
  expect(allowed(new SpawnDirector({ sites, conditions: [metaEquals('zone', 1)] }))).toEqual(['s0']);
});

test('a condition of your own may be a class, and sees the request', () => {
  class NearSquad implements Condition {
    readonly name = 'nearSquad';
    readonly needs = ['friends'] as const;
    readonly #blocks = 5;
    allows(spot: Spot, request: { class?: string }): boolean {
      return request.class === 'scout' || spot.friendDistance <= this.#blocks;
    }
  }
  const director = new SpawnDirector({
    rules: { mode: 'first' },
    sites: row({ a: 0, b: 20 }),
    conditions: [new NearSquad()],
    friends: () => [[18, 0, 0]],
  });
  expect([pick(director), pick(director, { class: 'scout' })]).toEqual(['b', 'a']);
});

test('a failure lists what refused each site; explain adds what would take a ray', () => {
  const canSee = vi.fn<() => boolean>(() => true);
  const director = new SpawnDirector({
    sites: [...row({ a: 1 }), { id: 'b', at: [50, 0, 0], meta: { open: true } }, { id: 'c', at: [9, 9, 9], team: 'x' }],
    conditions: [outOfSight(), minimumEnemyDistance(5), metaEquals('open', true)],
    enemies: () => [[0, 0, 0]],
    canSee,
  });
  expect(director.choose(ada)).toEqual({
    ok: false,
    reason: 'vetoed',
    vetoes: [
      { site: 'a', condition: 'minimumEnemyDistance' },
      { site: 'a', condition: 'metaEquals' },
      { site: 'b', condition: 'outOfSight' },
      { site: 'c', condition: 'team' },
    ],
  });
  expect(canSee).toHaveBeenCalledTimes(1);
  expect(director.explain(ada)[0].vetoes).toEqual(['minimumEnemyDistance', 'metaEquals', 'outOfSight']);
});

test('choose signals what it returns; explain changes and signals nothing', () => {
  const director = new SpawnDirector({ sites: row({ a: 0 }), conditions: [notOccupied(1)] });
  const heard: unknown[] = [];
  const stop = director.on('chosen', (event) => heard.push(event));
  director.on('failed', (event) => heard.push(event));
  const before = director.save();
  director.explain(ada);
  expect(director.save()).toEqual(before);
  director.choose(ada);
  director.choose(ada);
  stop();
  director.choose({ key: 'ada', tick: 99 });
  expect(heard).toEqual([
    { request: ada, choice: { site: 'a', at: [0, 0, 0], yaw: 0, score: 0, protectedUntil: 0 } },
    { request: ada, reason: 'vetoed', vetoes: [{ site: 'a', condition: 'notOccupied' }] },
  ]);
});
