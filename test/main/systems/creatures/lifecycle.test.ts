import { threadId } from 'node:worker_threads';
import { describe, expect, test } from 'vitest';
import type { Input } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';
import { at, den, hit, join, kill, ticksOf, typesOf } from './support.ts';

describe('the creature system', () => {
  test('ICreatureMetadata exposes experience, respawn, and body-remove fields', async () => {
    const { step, run, seen } = await den(
      {},
      { templates: { Rat: { experience: 7, respawnTimerMs: 1000, bodyRemoveTimerMs: 500 } } },
    );
    await step({ type: 'place', spawnPoint: { name: 'hole', template: 'Rat', at: at(9) } });
    await step(kill('ada', 1), kill('ada', 2));
    await run(3600);
    expect(seen('experience').map(({ gain }) => gain)).toEqual([20, 7]);
    expect(ticksOf(seen('removed'))).toEqual([3 + 10, 3 + 2400]);
    expect(ticksOf(seen('spawned'))).toEqual([1, 2, 3 + 20, 3 + 3600]);
  });

  test('Killing creature with Experience = 150 grants 150 XP', async () => {
    const { world, step } = await den({ experience: 150 }, { levels: [1000] });
    expect(await step(hit('ada', 100))).toMatchObject([
      { tick: 2, seq: 0, type: 'damaged', damage: 100, health: 0 },
      { tick: 2, seq: 1, type: 'killed', creature: 1, template: 'Wolf', source: 'den', at: at(0), by: 'ada' },
      { tick: 2, seq: 2, type: 'experience', player: 'ada', gain: 150, experience: 150, level: 1 },
    ]);
    expect(world.player('ada')).toMatchObject({ experience: 150, level: 1, required: 1000 });
  });

  test('Level-up triggers when XP exceeds threshold', async () => {
    const { world, step, seen } = await den({ experience: 150 });
    await step(kill('ada'));
    expect(seen('levelUp')).toMatchObject([{ tick: 2, player: 'ada', level: 2, required: 200 }]);
    expect(world.player('ada')).toMatchObject({ level: 2, experience: 50, required: 200 });
  });

  test('Thread-safety: OnCreatureKilled runs on main update thread', async () => {
    const pairs = Array.from({ length: 64 }, (_, i) => [(i % 8) * 32 - 112, (i >> 3) * 32 - 112]);
    const settled: object[] = [];
    const { world, step, run, seen } = await stage({
      threads: 2,
      regionSize: 1,
      templates: {
        Fox: { roamRadius: 0, hostileTo: ['hens'], attackDamage: 100 },
        Hen: { roamRadius: 0, groups: ['hens'] },
      },
      spawnPoints: pairs.flatMap(([x, z], i) => [
        { name: `fox${i}`, template: 'Fox', at: at(x, z) },
        { name: `hen${i}`, template: 'Hen', at: at(x + 5, z) },
      ]),
      credit: ({ creature, by }) => {
        settled.push({ thread: threadId, state: world.creature(creature)!.state, killer: typeof by });
        return [];
      },
    });
    await step(join('ada', at(0)));
    await step({ type: 'kill', creature: { source: 'hen0' }, by: 'ada' });
    await run(60);

    const here = { thread: threadId, state: 'dead' };
    expect(settled).toEqual([
      { ...here, killer: 'string' },
      ...pairs.slice(1).map(() => ({ ...here, killer: 'number' })),
    ]);
    expect(seen('attack')).toHaveLength(63);
    // No job ran on this thread, so it was workers that decided those attacks. The second may be slow to start.
    const bothWorked = () => world.stats().jobsPerWorker.filter((jobs) => jobs > 0).length === 2;
    for (let i = 0; i < 50_000 && !bothWorked(); i++) await run();
    expect(bothWorked()).toBe(true);
    expect(world.stats().jobsInline).toBe(0);
  });

  test('Respawn fires at creature.Metadata.RespawnTimer', async () => {
    const { step, until, creature } = await den({ respawnTimerMs: 5000 });
    await step(kill());
    expect(await until('spawned')).toMatchObject({ tick: 102, creature: 2, source: 'den', kind: 'point', at: at(0) });
    expect(creature(1).state).toBe('dead');
    expect(creature(2)).toMatchObject({ state: 'idle', health: 100 });
  });

  test('Body removed at creature.Metadata.BodyRemoveTimer', async () => {
    const { world, step, until } = await den({ bodyRemoveTimerMs: 3000 });
    await step(kill());
    expect(await until('removed')).toMatchObject({ tick: 62, creature: 1, reason: 'corpse' });
    expect(world.creature(1)).toBeUndefined();
  });

  test('Creature without spell → melee attack', async () => {
    const { step } = await den();
    expect(only(await step(hit('ada')), 'attack')).toEqual([
      { tick: 2, seq: 2, type: 'attack', creature: 1, target: 'ada', damage: 10, spell: null },
    ]);
  });
});

describe('death', () => {
  const loot = [{ item: 'Pelt' }];

  test('three lethal hits on one tick make one death', async () => {
    const { world, run, seen } = await den({ loot, respawnTimerMs: 1000 }, {}, { ada: at(1), bo: at(1), cy: at(1) });
    const inputs = ['bo', 'ada', 'cy'].map((by) => world.send(hit(by, 100)));
    expect(await run()).toMatchObject([
      { type: 'damaged', input: inputs[0] },
      { type: 'killed', by: 'bo', input: inputs[0] },
      { type: 'experience', player: 'bo', input: inputs[0] },
      { type: 'loot', player: 'bo', items: [{ item: 'Pelt', count: 1 }], input: inputs[0] },
      { type: 'refused', reason: 'dead', input: inputs[1] },
      { type: 'refused', reason: 'dead', input: inputs[2] },
    ]);
    await run(100);
    expect(ticksOf(seen('spawned'))).toEqual([1, 22]);
  });

  test('a corpse refuses everything as dead, and a removed one as unknown', async () => {
    const { step, until, seen } = await den({ loot, bodyRemoveTimerMs: 500 });
    const inputs: Input[] = [
      kill('ada'),
      hit('ada'),
      { type: 'hit', creature: { source: 'den' }, damage: 1 },
      { type: 'heal', creature: 1, amount: 5 },
      { type: 'taunt', creature: 1, by: 'ada', durationMs: 100 },
      { type: 'control', creature: 1, stun: true, durationMs: 100 },
      { type: 'push', creature: 1, offset: [1, 0, 0] },
    ];
    await step(kill('ada'));
    expect(await step(...inputs)).toMatchObject(inputs.map(() => ({ reason: 'dead' })));
    await until('removed');
    expect(await step(...inputs)).toMatchObject(inputs.map(() => ({ reason: 'unknown' })));
    expect(seen('loot')).toHaveLength(1);
  });

  test('the timer runs from the death, however long the life was', async () => {
    const { step, run, until } = await den({ respawnTimerMs: 30_000 });
    await run(72_000);
    await step(kill());
    expect((await until('spawned')).tick).toBe(72_002 + 600);
  });

  test('a creature that the host kills does not act on that tick, and its corpse lies still', async () => {
    const { step, run, trail, creature, seen } = await den({}, {}, { ada: at(9) });
    await step(hit('ada'));
    await run(5);
    const fell = creature().at;
    await step({ type: 'move', player: 'ada', at: fell }, kill());
    expect(await trail(3)).toEqual([fell, fell, fell]);
    expect(seen('attack')).toEqual([]);
    expect(creature()).toMatchObject({ state: 'dead', health: 0, target: null });
  });

  test.each([
    ['a corpse leaves its respawn as it was', [kill()], 22],
    ['a living creature starts its respawn', [], 23],
  ])('despawning %s', async (_, before, tick) => {
    const { step, until } = await den({ respawnTimerMs: 1000 });
    await step(...before);
    expect(await step({ type: 'despawn', creature: 1 })).toMatchObject([{ type: 'removed', reason: 'host' }]);
    expect((await until('spawned')).tick).toBe(tick);
  });

  test('one that the host spawned does not come back', async () => {
    const { step, run } = await den({ respawnTimerMs: 100, bodyRemoveTimerMs: 100, data: { model: 'wolf' } });
    expect(await step({ type: 'spawn', template: 'Wolf', at: at(5), name: 'stray' })).toMatchObject([
      { type: 'spawned', creature: 2, kind: 'host', source: 'stray', data: { model: 'wolf' } },
    ]);
    await step({ type: 'kill', creature: { source: 'stray' } });
    expect(typesOf(await run(50))).toEqual(['removed']);
  });

  test('a source names its living creature with the lowest id', async () => {
    const { step, seen } = await den({}, { spawnPoints: [{ name: 'den', template: 'Wolf', at: at(0), count: 3 }] });
    await step(kill(undefined, 2), { type: 'kill', creature: { source: 'den' } });
    await step({ type: 'kill', creature: { source: 'den' } });
    expect(seen('killed').map(({ creature }) => creature)).toEqual([2, 1, 3]);
  });

  test('skipTime comes off corpse and respawn timers', async () => {
    const { step, until } = await den();
    await step(kill());
    expect(await step({ type: 'skipTime', durationMs: 170_000 })).toMatchObject([{ tick: 3, type: 'removed' }]);
    expect((await until('spawned')).tick).toBe(2 + 200);
  });

  test.each([
    [1, 3, 2],
    [7.5, 17, 9],
    [60, 135, 66],
  ])('at %d ticks a second, durations round up and speeds hold', async (tickRate, attackTicks, respawnTicks) => {
    const { step, run, until, seen, creature } = await den({ respawnTimerMs: 1100 }, { tickRate }, { ada: at(20) });
    await step(hit('ada'));
    expect(creature().at[0]).toBeCloseTo(0.5 + 5 / tickRate);
    await until('attack');
    await run(attackTicks);
    expect(seen('attack')[1].tick - seen('attack')[0].tick).toBe(attackTicks);
    const [{ tick }] = await step(kill());
    expect((await until('spawned')).tick).toBe(tick + respawnTicks);
  });
});

describe('players', () => {
  test('three lethal attacks on one tick make one death, and none lands on the dead', async () => {
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count: 3 }];
    const { world, step, run, seen } = await den({}, { spawnPoints }, {});
    await step(join('ada', at(1), { health: 10 }), hit('ada', 1, 3), hit('ada', 1, 2), hit('ada', 1, 1));
    await run(100);
    expect(seen('attack')).toMatchObject([{ tick: 2, creature: 1 }]);
    expect(seen('playerDied')).toMatchObject([{ tick: 2, player: 'ada', by: 1 }]);
    expect(seen('returning')).toMatchObject([1, 2, 3].map((creature) => ({ tick: 3, creature, reason: 'targetLost' })));
    expect(world.player('ada')).toMatchObject({ alive: false, health: 0 });
  });

  test('one who joined without health is attacked and never dies', async () => {
    const { world, step } = await den({ attackDamage: 1e6 });
    expect(typesOf(await step(hit('ada')))).toEqual(['damaged', 'aggro', 'attack']);
    expect(world.player('ada')).toMatchObject({ alive: true, health: null });
  });

  test('health follows hits, heals, a new maximum, death and revival', async () => {
    const { world, step } = await stage();
    const player = 'ada';
    const after = async (input: Input) => (await step(input), world.player(player)!.health);
    expect(await after(join(player, at(0), { health: 50 }))).toBe(50);
    expect(await after({ type: 'hit', player, damage: 20 })).toBe(30);
    expect(await after({ type: 'heal', player, amount: 99 })).toBe(50);
    expect(await after({ type: 'setPlayer', player, maxHealth: 40 })).toBe(40);
    expect(await step({ type: 'hit', player, damage: 99 })).toMatchObject([{ type: 'playerDied', by: null }]);
    expect(await step({ type: 'revive', player, at: at(7) })).toMatchObject([{ type: 'playerSpawned', at: at(7) }]);
    expect(world.player(player)).toMatchObject({ health: 40, alive: true, at: at(7) });
  });

  test('dying ends a fight, even for one who is revived on the same tick', async () => {
    const { step } = await den();
    await step(hit('ada'));
    const events = await step({ type: 'die', player: 'ada' }, { type: 'revive', player: 'ada', at: at(1) });
    expect(typesOf(events)).toEqual(['playerDied', 'playerSpawned', 'returning']);
  });
});

test.each<[string, Input]>([
  ['duplicate', join('ada', at(0))],
  ['unknown', { type: 'leave', player: 'nobody' }],
  ['unknown', { type: 'move', player: 'nobody', at: at(0) }],
  ['unknown', { type: 'grantExperience', player: 'nobody', amount: 1 }],
  ['unknown', hit('nobody')],
  ['unknown', hit(99)],
  ['unknown', { type: 'despawn', creature: { source: 'nowhere' } }],
  ['unknown', { type: 'spawn', template: 'Yeti', at: at(0) }],
  ['unknown', { type: 'spawn', template: 'Wolf', at: at(0), owner: 'nobody' }],
  ['duplicate', { type: 'spawn', template: 'Wolf', at: at(0), name: 'den' }],
  ['room', { type: 'spawn', template: 'Wolf', at: at(5000) }],
  ['alive', { type: 'revive', player: 'ada', at: at(0) }],
  ['dead', { type: 'die', player: 'ghost' }],
  ['dead', { type: 'hit', player: 'ghost', damage: 1 }],
  ['dead', { type: 'heal', player: 'ghost', amount: 1 }],
  ['untargetable', { type: 'taunt', creature: 1, by: 'ghost', durationMs: 1000 }],
])('refused as %s, changing nothing: %j', async (reason, input) => {
  const [sent, spared] = [await den(), await den()];
  for (const { step } of [sent, spared]) await step(join('ghost', at(2)), { type: 'die', player: 'ghost' });
  const number = sent.world.send(input);
  expect(await sent.run()).toEqual([{ tick: 3, seq: 0, type: 'refused', reason, input: number }]);
  await spared.run();
  expect(sent.world.hash()).toBe(spared.world.hash());
});
