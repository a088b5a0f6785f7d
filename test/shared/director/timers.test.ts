import { describe, expect, test } from 'vitest';
import { presets, SpawnDirector, type DirectorRules } from '../../../src/director.ts';
import { choiceOf, pick, row } from './support.ts';

describe('respawn timers', () => {
  test('a key is due on the exact tick, once', () => {
    const director = new SpawnDirector({ tickRate: 64 });
    expect(director.queueRespawn('ada', 10)).toBe(202);
    expect([10, 201, 300].map((tick) => director.respawnIn('ada', tick))).toEqual([192, 1, 0]);
    expect([201, 202, 202].map((tick) => director.advance(tick))).toEqual([[], ['ada'], []]);
    expect(director.respawnIn('ada', 202)).toBeUndefined();
  });

  test('seconds round up to ticks, but floating point adds none', () => {
    const due = (respawnSeconds: number) =>
      new SpawnDirector({ tickRate: 100, rules: { respawnSeconds } }).queueRespawn('ada', 0);
    expect([0.07, 0.071, 0.0001, 0].map(due)).toEqual([7, 8, 1, 0]);
  });

  test('queuing twice keeps the earlier time, in either order', () => {
    const director = new SpawnDirector();
    expect([10, 30, 5].map((tick) => director.queueRespawn('ada', tick))).toEqual([70, 70, 65]);
    expect([65, 90].map((tick) => director.takeDue(tick))).toEqual([['ada'], []]);
  });

  test('due keys come out sorted by code unit, even when ticks were skipped', () => {
    const director = new SpawnDirector();
    const heard: string[] = [];
    director.on('respawnDue', ({ key }) => heard.push(key));
    ['é', 'b', '__proto__', '9', 'Z', '10'].forEach((key, tick) => director.queueRespawn(key, tick));
    director.queueRespawn('later', 5000);
    expect(director.takeDue(1000)).toEqual(['10', '9', 'Z', '__proto__', 'b', 'é']);
    expect(heard).toEqual(['10', '9', 'Z', '__proto__', 'b', 'é']);
    expect(director.takeDue(5060)).toEqual(['later']);
  });

  test('a cancelled key never comes out', () => {
    const director = new SpawnDirector();
    director.queueRespawn('ada', 0);
    expect([director.cancelRespawn('ada'), director.cancelRespawn('ada')]).toEqual([true, false]);
    expect(director.advance(60)).toEqual([]);
  });

  test('a wave holds everybody until the first boundary at or after their own time', () => {
    const director = new SpawnDirector({ rules: presets.objective });
    Object.entries({ cy: 1, bo: 90, ada: 160, late: 161 }).forEach(([key, tick]) => director.queueRespawn(key, tick));
    const waves = Array.from({ length: 500 }, (_, tick) => [tick, ...director.advance(tick)]);
    expect(waves.filter((wave) => wave.length > 1)).toEqual([
      [200, 'ada', 'bo', 'cy'],
      [400, 'late'],
    ]);
  });

  test('queueRespawnAt ignores the delay and the waves', () => {
    const director = new SpawnDirector({ rules: presets.objective });
    director.queueRespawnAt('ada', 201);
    expect(director.advance(201)).toEqual(['ada']);
  });

  test('a listener that throws loses nobody', () => {
    const director = new SpawnDirector();
    for (const key of ['ada', 'bo']) director.queueRespawn(key, 0);
    const stop = director.on('respawnDue', () => {
      throw new Error('oops');
    });
    expect(() => director.advance(60)).toThrow('oops');
    stop();
    expect(director.advance(61)).toEqual(['ada', 'bo']);
  });
});

describe('protection', () => {
  function spawned(rules: DirectorRules = {}) {
    const director = new SpawnDirector({ rules: { protectionSeconds: 2, ...rules }, sites: row({ a: 0 }) });
    const ended: string[] = [];
    director.on('protectionEnded', ({ key, tick, reason }) => ended.push(`${key} ${reason} ${tick}`));
    pick(director, { tick: 10 });
    return { director, ended };
  }

  test('lasts its time, and advance says once that it expired', () => {
    const { director, ended } = spawned();
    expect([10, 49, 50].map((tick) => director.isProtected('ada', tick))).toEqual([true, true, false]);
    director.reportAttack('ada', 50);
    for (const tick of [49, 50, 51]) director.advance(tick);
    expect(ended).toEqual(['ada expired 50']);
  });

  test('ends on an attack', () => {
    const { director, ended } = spawned();
    director.reportAttack('bo', 11);
    director.reportAttack('ada', 12);
    expect(director.isProtected('ada', 12)).toBe(false);
    director.advance(50);
    expect(ended).toEqual(['ada attacked 12']);
  });

  test('ends beyond protectionRadius, if there is one', () => {
    const [tethered, free] = [spawned({ protectionRadius: 5 }), spawned()];
    for (const { director } of [tethered, free]) {
      director.reportMove('ada', [3, 0, 4], 11);
      director.reportMove('ada', [3, 1, 4], 12);
    }
    expect([tethered.ended, free.ended]).toEqual([['ada moved 12'], []]);
  });

  test('leaving ends both protection and the timer', () => {
    const { director, ended } = spawned();
    director.queueRespawn('ada', 11);
    director.reportLeave('ada', 12);
    expect(director.advance(1000)).toEqual([]);
    expect(ended).toEqual(['ada left 12']);
  });

  test('spawning again starts it afresh', () => {
    const { director, ended } = spawned();
    pick(director, { tick: 30 });
    for (const tick of [50, 70]) director.advance(tick);
    expect(ended).toEqual(['ada expired 70']);
  });
});

test.each([
  ['deathmatch', 'random', 61, 0],
  ['teamDeathmatch', 'safest', 101, 40],
  ['elimination', 'safest', undefined, 0],
  ['objective', 'nearestFriend', 200, 60],
  ['singleStart', 'first', 1, 0],
] as const)('the %s preset', (name, mode, due, protectedUntil) => {
  const director = new SpawnDirector({ rules: presets[name], sites: row({ a: 0 }) });
  expect(presets[name].mode).toBe(mode);
  expect(director.queueRespawn('ada', 1)).toBe(due);
  expect(choiceOf(director.choose({ key: 'bo', tick: 0 })).protectedUntil).toBe(protectedUntil);
});

test('teamDeathmatch counts enemy distance twice', () => {
  const director = new SpawnDirector({
    rules: presets.teamDeathmatch,
    sites: row({ a: 7 }),
    enemies: () => [[0, 0, 0]],
  });
  expect(choiceOf(director.choose({ key: 'ada', tick: 0 })).score).toBe(14);
});
