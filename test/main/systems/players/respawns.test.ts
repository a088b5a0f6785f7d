import { expect, test } from 'vitest';
import { minimumEnemyDistance, notOccupied, presets } from '../../../../src/director.ts';
import { distance, only, stage } from '../../../support/world.ts';

const camp = { id: 'camp', at: [50, 64, 0] };
const join = (player, at = [0, 64, 0], more = {}) => ({ type: 'join', player, at, health: 10, ...more });
const die = (player) => ({ type: 'die', player });
const templates = { Wolf: { script: 'rangeDetector', attackDamage: 50 } };
const wolves = (at, count = 1) => ({ templates, spawnPoints: [{ name: 'den', template: 'Wolf', at, count }] });

/** Ada joins and dies on tick 1. */
async function mourn(rules, director = {}, options = {}) {
  const staged = await stage({ director: { rules, sites: [camp], ...director }, ...options });
  await staged.step(join('ada'), die('ada'));
  const isProtected = async () =>
    only(await staged.step({ type: 'hit', player: 'ada', damage: 0 }), 'refused')[0]?.reason === 'protected';
  return { ...staged, isProtected };
}

test('a player killed by a creature comes back safe, grounded and protected, at any thread count', async () => {
  const results = [];
  for (const threads of [0, 1, 2, 4]) {
    const { step, run, until, events, world } = await stage({
      threads,
      templates: { ...templates, Hare: {} },
      spawnPoints: [
        { name: 'den', template: 'Wolf', at: [1, 64, 0] },
        { name: 'hares', template: 'Hare', min: [-100, -100], max: [100, 100], count: 2000 },
      ],
      director: {
        rules: 'teamDeathmatch',
        sites: [
          { id: 'byTheDen', at: [4, 64, 0] },
          { id: 'meadow', box: { min: [60, 70, 0], max: [70, 80, 10] } },
        ],
      },
    });
    await step(join('ada'));
    const died = await until('playerDied');
    const back = await until('playerSpawned');
    expect(back).toMatchObject({
      tick: died.tick + 100,
      site: 'meadow',
      at: [expect.anything(), 64, expect.anything()],
    });
    expect(world.player('ada')).toMatchObject({ alive: true, health: 10, at: back.at });
    expect(await step({ type: 'hit', player: 'ada', damage: 99 })).toMatchObject([{ reason: 'protected' }]);
    await run(60);
    expect(world.stats().jobsPerWorker.filter((jobs) => jobs > 0).length).toBeGreaterThanOrEqual(Math.min(threads, 2));
    results.push(JSON.stringify([world.hash(), events]));
  }
  expect(new Set(results).size).toBe(1);
});

test('three lethal attacks on one tick are one death, even if the player is back on that tick', async () => {
  const { step, run, seen } = await stage({
    ...wolves([1, 64, 0], 3),
    director: { rules: 'singleStart', sites: [camp] },
  });
  await step(join('ada'));
  await step(...[1, 2, 3].map((creature) => ({ type: 'hit', creature, by: 'ada', damage: 1 })));
  await run(5);
  expect(seen('attack')).toHaveLength(1);
  expect(seen('playerDied')).toMatchObject([{ tick: 2, by: 1 }]);
  expect(seen('playerSpawned')).toMatchObject([{ tick: 2 }]);
  expect(seen('returning').map(({ reason }) => reason)).toEqual(['targetLost', 'targetLost', 'targetLost']);
});

test('sixteen who come back on one tick do not overlap, and are all protected', async () => {
  const keys = Array.from({ length: 16 }, (_, i) => `p${15 - i}`);
  const sites = [{ id: 'yard', box: { min: [0, 64, 0], max: [10, 64, 10] } }];
  const { step, run, seen } = await stage({
    director: { rules: presets.teamDeathmatch, sites, conditions: [notOccupied(1)] },
  });
  await step(...keys.flatMap((key) => [join(key), die(key)]));
  await run(100);
  const back = seen('playerSpawned');
  expect(back.map(({ tick, player }) => [tick, player])).toEqual(keys.toSorted().map((key) => [101, key]));
  expect(Math.min(...back.flatMap((a, i) => back.slice(0, i).map((b) => distance(a.at, b.at))))).toBeGreaterThan(1);
  const refused = await step(...keys.map((player) => ({ type: 'hit', player, damage: 99 })));
  expect(refused.map(({ reason }) => reason)).toEqual(keys.map(() => 'protected'));
});

test('a wave holds everybody until its tick', async () => {
  const { run, step, seen } = await mourn('objective');
  await run(100);
  await step(join('bob'), die('bob'));
  await run(80);
  await step(join('cy'), die('cy'));
  await run(220);
  expect(seen('playerSpawned').map(({ tick, player }) => `${tick} ${player}`)).toEqual([
    '200 ada',
    '200 bob',
    '400 cy',
  ]);
});

const shielded = { respawnSeconds: 0, protectionSeconds: 3, protectionRadius: 2 };

test('protection lasts its time exactly', async () => {
  const { run, isProtected } = await mourn(shielded);
  await run(59);
  expect([await isProtected(), await isProtected()]).toEqual([true, false]);
});

test.each([
  ['a short step', true, { type: 'move', player: 'ada', at: [52, 64, 0] }],
  ['a long one', false, { type: 'move', player: 'ada', at: [53, 64, 0] }],
  ['hitting a creature', false, { type: 'hit', creature: 1, by: 'ada', damage: 1 }],
  ['killing one', false, { type: 'kill', creature: 1, by: 'ada' }],
  ['hitting a player', false, { type: 'hit', player: 'bob', by: 'ada', damage: 1 }],
  ['a hit that is refused', true, { type: 'hit', creature: 99, by: 'ada', damage: 1 }],
])('after %s, protection is %s', async (_, expected, input) => {
  const { step, isProtected } = await mourn(shielded, {}, wolves([-90, 64, 0]));
  await step(join('bob'), input);
  expect(await isProtected()).toBe(expected);
});

test('creatures ignore the protected until it ends', async () => {
  const { until } = await mourn(shielded, {}, wolves([51, 64, 0]));
  const { tick } = await until('aggro');
  expect(tick).toBeGreaterThan(61);
  expect(tick).toBeLessThanOrEqual(81);
});

test('with every site vetoed the player waits, is told why, and comes back when one is safe', async () => {
  const conditions = [minimumEnemyDistance(20)];
  const { run, step, seen, until } = await mourn('singleStart', { conditions }, wolves([55, 64, 0]));
  await run(45);
  const vetoes = [{ site: 'camp', condition: 'minimumEnemyDistance' }];
  expect(seen('playerWaiting')).toMatchObject(
    [1, 21, 41].map((tick) => ({ tick, player: 'ada', reason: 'vetoed', vetoes })),
  );
  await step({ type: 'kill', creature: 1 });
  expect(await until('playerSpawned')).toMatchObject({ tick: 61, site: 'camp' });
});

test('enemies are the other teams, and walls hide a site from them', async () => {
  const terrain = { min: [-32, -32], max: [32, 32], patches: [{ min: [-5, -32], max: [-4, 32], solid: true }] };
  const sites = [
    { id: 'open', at: [20, 64, 0], priority: 2 },
    { id: 'rock', at: [-4.5, 64, 0], priority: 1 },
    { id: 'hidden', at: [-9, 64, 0] },
  ];
  const director = { rules: 'singleStart', sites, conditions: [{ type: 'outOfSight' }] };
  const { step, seen } = await stage({ terrain, director });
  await step(join('ada', [0, 64, 0], { team: 'red' }), join('bob', [0, 64, 0], { team: 'red' }), die('ada'));
  await step({ type: 'setPlayer', player: 'bob', team: 'blue' }, die('ada'));
  expect(seen('playerSpawned').map(({ site }) => site)).toEqual(['open', 'hidden']);
});

test('sites come and go by input', async () => {
  const { step, seen, until } = await mourn('singleStart', { sites: [] });
  await step({ type: 'place', site: camp }, { type: 'place', site: camp });
  expect(await until('playerSpawned')).toMatchObject({ site: 'camp' });
  await step({ type: 'remove', name: 'camp' }, { type: 'remove', name: 'camp' }, die('ada'));
  expect(seen('refused').map(({ reason }) => reason)).toEqual(['duplicate', 'unknown']);
  expect(seen('playerWaiting').map(({ reason }) => reason)).toEqual(['noSites', 'noSites']);
});

test.each([
  ['leaving', [{ type: 'leave', player: 'ada' }], []],
  ['leaving and joining', [{ type: 'leave', player: 'ada' }, join('ada')], []],
  ['a revive', [{ type: 'revive', player: 'ada', at: [1, 64, 1] }], [{ tick: 2, site: null }]],
  ['a second skipped', [{ type: 'skipTime', durationMs: 1000 }], [{ tick: 41, site: 'camp' }]],
  ['an hour skipped', [{ type: 'skipTime', durationMs: 3_600_000 }], [{ tick: 2, site: 'camp' }]],
])('%s while queued', async (_, inputs, expected) => {
  const { step, run, seen } = await mourn('deathmatch');
  await step(...inputs);
  await run(100);
  expect(seen('playerSpawned')).toMatchObject(expected);
});

test('under elimination nobody comes back, whatever time is skipped', async () => {
  const { step, run, world } = await mourn('elimination');
  await step({ type: 'skipTime', durationMs: 3_600_000 });
  await run(100);
  expect(world.player('ada').alive).toBe(false);
});

test.each(['enemies', 'canSee', 'occupants', 'allows'])(
  'a throwing %s is a fault, and is tried again',
  async (name) => {
    let isBroken = true;
    const sound = { enemies: [[0, 64, 0]], canSee: false, occupants: [], allows: true };
    const callback = (key) => () => {
      if (isBroken && key === name) throw new Error('not yet');
      return sound[key];
    };
    const { seen, until } = await mourn(
      { mode: 'safest', respawnSeconds: 0 },
      {
        enemies: callback('enemies'),
        canSee: callback('canSee'),
        occupants: callback('occupants'),
        conditions: [{ name: 'mine', allows: callback('allows') }],
      },
    );
    expect(seen('fault')).toMatchObject([
      { what: 'director', message: 'not yet', stack: [expect.stringContaining('respawns.test')] },
    ]);
    isBroken = false;
    expect(await until('playerSpawned')).toMatchObject({ tick: 21 });
  },
);

test.each([
  [0, 0],
  [1, 0],
  [5, 0.3],
  [30, 0],
])('one who came back %i ticks ago, and has moved %d blocks, is one occupant', async (ticks, moved) => {
  // The camp is worth more than one occupant and less than two.
  const { step, run, seen } = await stage({
    director: {
      rules: { mode: 'safest', respawnSeconds: 0, weights: { recentlyUsed: 0 } },
      sites: [
        { ...camp, priority: 6 },
        { id: 'ditch', at: [-50, 64, 0] },
      ],
    },
  });
  await step(...['ada', 'bo', 'cy'].map((key) => join(key, [0, 64, 0], { team: 'red' })));
  const first = [die('ada')];
  if (ticks > 0) {
    await step(first.pop());
    await run(ticks - 1);
    first.push({ type: 'move', player: 'ada', at: [50 + moved, 64, 0] });
  }
  await step(...first, die('bo'), die('cy'));
  expect(seen('playerSpawned').map(({ site }) => site)).toEqual(['camp', 'camp', 'ditch']);
});
