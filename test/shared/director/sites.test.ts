import { describe, expect, test } from 'vitest';
import { notOccupied, presets, SpawnDirector, type Site } from '../../../src/director.ts';
import { apart, choiceOf, MODES, pick, row } from './support.ts';

function samples(site: Site, count: number): number[][] {
  const director = new SpawnDirector({ sites: [site] });
  return Array.from({ length: count }, (_, tick) => choiceOf(director.choose({ key: 'ada', tick })).at);
}

const share = (points: number[][], test: (at: number[]) => boolean): number =>
  points.filter(test).length / points.length;

describe('areas', () => {
  test.each([2, 3])('a box in %iD is filled evenly', (dimensions) => {
    const min = [-4, 10, 0].slice(0, dimensions);
    const max = [4, 12, 100].slice(0, dimensions);
    const points = samples({ id: 'yard', box: { min, max } }, 8000);
    expect(share(points, (at) => at.every((value, axis) => value >= min[axis] && value <= max[axis]))).toBe(1);
    expect(share(points, (at) => at.length === dimensions)).toBe(1);
    expect(share(points, ([x]) => x < -2)).toBeCloseTo(0.25, 1);
    expect(share(points, ([x, y]) => x < 0 && y < 11)).toBeCloseTo(0.25, 1);
  });

  test.each([
    [[5, 5], 1 / 4],
    [[5, 5, 5], 1 / 8],
  ])('a sphere at %j is filled evenly, not crowded at its centre', (center, inner) => {
    const points = samples({ id: 'pit', sphere: { center, radius: 10 } }, 8000);
    expect(share(points, (at) => apart(at, center) <= 10)).toBe(1);
    expect(Math.abs(share(points, (at) => apart(at, center) < 5) - inner)).toBeLessThan(0.02);
    expect(share(points, ([x]) => x < 5)).toBeCloseTo(0.5, 1);
  });

  test('an area is vetoed after 32 refused samples', () => {
    const judged = new Set<string>();
    const director = new SpawnDirector({
      sites: [{ id: 'yard', box: { min: [0, 0], max: [9, 9] } }],
      conditions: [{ name: 'never', allows: ({ at }) => !judged.add(String(at)) }],
    });
    expect(director.choose({ key: 'ada', tick: 0 })).toMatchObject({ vetoes: [{ site: 'yard', condition: 'never' }] });
    expect(judged.size).toBe(32);
  });

  test.each(MODES)('sixteen players respawn on one tick, apart and protected from that tick (%s)', (mode) => {
    const director = new SpawnDirector({
      rules: { ...presets.teamDeathmatch, mode },
      sites: [{ id: 'yard', box: { min: [-4, 0, -4], max: [4, 0, 4] } }],
      conditions: [notOccupied(1)],
    });
    for (let player = 0; player < 16; player++) director.queueRespawn(`p${player}`, 7);
    const keys = director.advance(107);
    const places = keys.map((key) => choiceOf(director.choose({ key, tick: 107 })).at);
    expect(keys.filter((key) => director.isProtected(key, 107))).toHaveLength(16);
    expect(Math.min(...places.flatMap((a, i) => places.slice(0, i).map((b) => apart(a, b))))).toBeGreaterThan(1);
  });
});

describe('settle', () => {
  test('moves a position before conditions judge it, and leaves the site alone', () => {
    const director = new SpawnDirector({
      sites: row({ a: 3 }),
      settle: (at) => Object.assign(at, { 1: at[1] + 64 }),
      conditions: [{ name: 'high', allows: ({ at }) => at[1] === 64 }],
    });
    for (const tick of [0, 1]) expect(choiceOf(director.choose({ key: 'ada', tick })).at).toEqual([3, 64, 0]);
  });

  test('refuses a sample, or a whole site', () => {
    const settle = (at: readonly number[]) => (at[0] > 5 ? at : undefined);
    const director = new SpawnDirector({ sites: row({ pit: 0 }), settle });
    expect(director.choose({ key: 'ada', tick: 0 })).toMatchObject({ vetoes: [{ site: 'pit', condition: 'settle' }] });
    director.addSite({ id: 'ledge', box: { min: [0, 0, 0], max: [10, 0, 0] } });
    for (let tick = 0; tick < 20; tick++) {
      expect(choiceOf(director.choose({ key: 'ada', tick })).at[0]).toBeGreaterThan(5);
    }
  });
});

describe('the site list', () => {
  test('a site admits only the teams and classes it names', () => {
    const director = new SpawnDirector({
      rules: { mode: 'first' },
      sites: [
        { id: 'a', at: [0, 0], team: ['blue', 'green'], class: 'sniper' },
        { id: 'b', at: [1, 0], team: 'blue' },
        { id: 'c', at: [2, 0] },
      ],
    });
    expect(pick(director, { team: 'green', class: 'sniper' })).toBe('a');
    expect(pick(director, { team: 'blue', class: 'medic' })).toBe('b');
    expect(pick(director, { team: 'blu', class: 'sniper' })).toBe('c');
    expect(pick(director)).toBe('c');
  });

  test('sites are added, switched, removed and replaced while running', () => {
    const director = new SpawnDirector({ rules: presets.singleStart });
    expect(director.choose({ key: 'ada', tick: 0 })).toEqual({ ok: false, reason: 'noSites', vetoes: [] });
    director.addSite({ id: 'b', at: [1, 2], yaw: 90 });
    expect(choiceOf(director.choose({ key: 'ada', tick: 4 }))).toEqual({
      site: 'b',
      at: [1, 2],
      yaw: 90,
      score: 0,
      protectedUntil: 4,
    });
    director.addSite({ id: 'a', at: [0, 0] });
    expect(pick(director)).toBe('a');
    director.setSiteEnabled('a', false);
    expect(pick(director)).toBe('b');
    expect([director.removeSite('b'), director.removeSite('b')]).toEqual([true, false]);
    expect(director.choose({ key: 'ada', tick: 0 })).toEqual({
      ok: false,
      reason: 'noSites',
      vetoes: [{ site: 'a', condition: 'disabled' }],
    });
    director.refresh(row({ z: 0 }));
    expect(director.sites()).toEqual(row({ z: 0 }));
  });

  test('a site that outlives a refresh keeps its turn', () => {
    const director = new SpawnDirector({ rules: { mode: 'roundRobin' }, sites: row({ a: 0, b: 9 }) });
    pick(director);
    director.refresh(row({ a: 1, b: 8 }));
    expect(pick(director)).toBe('b');
  });

  test('editing what was passed in or handed out does not move a site', () => {
    const at = [1, 2, 3];
    const director = new SpawnDirector({
      rules: { mode: 'safest' },
      sites: [{ id: 'a', at }],
      enemies: () => [[9, 9, 9]],
      canSee: (_, to) => Object.assign(to, { 1: 50 }).length === 0,
    });
    at[0] = 99;
    choiceOf(director.choose({ key: 'ada', tick: 0 })).at[2] = 99;
    expect(choiceOf(director.choose({ key: 'ada', tick: 0 })).at).toEqual([1, 2, 3]);
  });
});
