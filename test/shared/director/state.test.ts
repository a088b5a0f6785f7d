import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { notOccupied, SpawnDirector, type DirectorState } from '../../../src/director.ts';
import { MODES, pick, row } from './support.ts';

// Never regenerate this file: it stands for what users have stored.
const stored = JSON.parse(readFileSync(new URL('state-v1.json', import.meta.url), 'utf8')) as DirectorState;

test('a version 1 state opens, means what it did, and saves back the same', () => {
  const director = new SpawnDirector({ rules: { mode: 'safest' } });
  director.restore(stored);
  expect(JSON.stringify(director.save())).toBe(JSON.stringify(stored));
  expect(director.explain({ key: 'cy', tick: 105 }).map(({ score, vetoes }) => score ?? vetoes[0])).toEqual([
    'disabled',
    -250,
    -650,
    'team',
  ]);
  expect([director.isProtected('ada', 139), director.respawnIn('bo', 100)]).toEqual([true, 60]);
});

test.each(MODES)('a director restored on every tick plays like one that never stopped (%s)', (mode) => {
  const play = (interrupt: boolean): unknown[] => {
    const log: unknown[] = [];
    const create = (): SpawnDirector => {
      const rules = { mode, protectionSeconds: 1, respawnSeconds: 0.5 };
      const created = new SpawnDirector({ rules, conditions: [notOccupied(2)] });
      created.on('protectionEnded', (event) => log.push(event));
      return created;
    };
    let director = create();
    director.refresh([...row({ a: 0, b: 10, c: 20 }), { id: 'd', sphere: { center: [0, 9, 0], radius: 2 } }]);
    for (let tick = 0; tick < 200; tick++) {
      if (tick % 4 === 0) director.queueRespawn(`p${tick % 7}`, tick);
      if (tick === 90) director.removeSite('b');
      for (const key of director.advance(tick)) log.push(director.choose({ key, tick }));
      if (!interrupt) continue;
      const text = JSON.stringify(director.save());
      director = create();
      director.restore(JSON.parse(text) as DirectorState);
    }
    return [...log, director.save()];
  };
  expect(play(true)).toEqual(play(false));
});

test('equal states print alike, however they came about', () => {
  const one = new SpawnDirector({
    sites: [
      { id: 'a', at: [0, 0], meta: { x: 1, y: 2 } },
      { id: 'b', at: [1, 1] },
    ],
  });
  const other = new SpawnDirector({ sites: [{ at: [1, 1], id: 'b', priority: 0 }] });
  other.addSite({ meta: { y: 2, x: 1 }, at: [-0, 0], id: 'a', enabled: false });
  other.setSiteEnabled('a', true);
  for (const key of ['ada', 'bo']) one.queueRespawn(key, 1);
  for (const key of ['bo', 'ada']) other.queueRespawn(key, 1);
  expect(JSON.stringify(other.save())).toBe(JSON.stringify(one.save()));
});

test('old choices are forgotten', () => {
  const director = new SpawnDirector({ sites: row({ a: 0 }) });
  for (let tick = 0; tick < 500; tick++) pick(director, { tick });
  expect(director.save().arrivals).toHaveLength(20);
});

test.each([
  [{ version: 2, somethingNew: [] }, 'state.version: is 2'],
  [{ respawns: [{ key: 'bo', tick: 'soon' }] }, 'state.respawns[0].tick'],
  [{ sites: [{ id: 'a' }] }, 'state.sites[0].at'],
  [{ used: [{ site: 'gone', tick: 1 }] }, 'state.used[0].site'],
])('a state with %j is refused, and changes nothing', (change, message) => {
  const director = new SpawnDirector({ sites: row({ kept: 0 }) });
  const before = director.save();
  expect(() => director.restore({ ...stored, ...change } as never)).toThrow(message);
  expect(director.save()).toEqual(before);
});
