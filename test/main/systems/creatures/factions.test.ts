import { describe, expect, test } from 'vitest';
import { createWorld, type Input } from '../../../../src/index.ts';
import { only, stage } from '../../../support/world.ts';
import { beaconWorld, HERE } from '../spawning/support.ts';
import { at, den, hit, join, type Template, typesOf } from './support.ts';

const threat = (by: string, change: object): Input => ({ type: 'threat', creature: 1, by, ...change });

describe('groups', () => {
  const guard = { attacksPlayers: false, hostileTo: ['horde'] };

  test.each<[Template, string[], boolean]>([
    [guard, ['horde'], true],
    [guard, ['town'], false],
    [guard, [], false],
    [{ hostileTo: ['horde'] }, ['town', 'horde'], true],
    [{ ...guard, friendlyTo: ['town'] }, ['horde', 'town'], false],
    [{ detectionRange: 9, friendlyTo: ['town'] }, ['town'], false],
    [{ detectionRange: 9, friendlyTo: ['town'] }, ['horde'], true],
  ])('%j attacks a player of %j: %s', async (wolf, groups, attacks) => {
    const { step, run, seen } = await den(wolf, {}, {});
    await step(join('ada', at(5), { groups }));
    await run(25);
    expect(seen('aggro').length > 0).toBe(attacks);
  });

  test('a change reaches the workers', async () => {
    const { world, step, run, seen } = await den(guard, { threads: 1 }, { bo: at(2), ada: at(5) });
    await step({ type: 'setPlayer', player: 'ada', groups: ['town'] });
    await run(25);
    await step({ type: 'setPlayer', player: 'ada', groups: ['horde'] });
    await run(25);
    expect(seen('aggro')).toMatchObject([{ target: 'ada' }]);
    expect(world.player('ada')!.groups).toEqual(['horde']);
  });

  test('it spares a friendly creature, answers no call against a friend, and fights back', async () => {
    const Guard = { roamRadius: 0, groups: ['beasts'], hostileTo: ['beasts'], friendlyTo: ['town'] };
    const { step, run, creature } = await den(
      { groups: ['beasts', 'town'], helpRange: 9 },
      { templates: { Guard } },
      {},
    );
    await step(join('ada', at(1), { groups: ['town'] }), { type: 'spawn', template: 'Guard', at: at(3) });
    await step(hit('ada'));
    await run(25);
    expect(creature(2).target).toBe(null);
    await step(hit('ada', 1, 2));
    expect(creature(2).target).toBe('ada');
  });
});

describe('threat', () => {
  const two = { ada: at(1), bo: at(-1) };

  test('is added, scaled and listed', async () => {
    const { world, step, creature } = await den({}, {}, two);
    expect(await step(threat('ada', { scale: 2 }), threat('ada', { add: -5 }))).toEqual([]);
    await step(threat('ada', { add: 100 }), threat('bo', { add: 105 }));
    expect(world.threat(1)).toEqual([
      { by: 'bo', threat: 105 },
      { by: 'ada', threat: 100 },
    ]);
    expect(creature().target).toBe('ada');
    await step(threat('ada', { scale: 0.5 }));
    expect(creature().target).toBe('bo');
    await step(threat('bo', { add: -1000 }));
    expect(world.threat(1)).toEqual([
      { by: 'ada', threat: 50 },
      { by: 'bo', threat: 0 },
    ]);
    expect(world.threat(99)).toEqual([]);
  });

  test('bad values are named', async () => {
    const { world } = await den();
    expect(() => world.send(threat('ada', {}))).toThrow(/add, scale/);
    expect(() => world.send(threat('ada', { scale: -1 }))).toThrow(/scale/);
    expect(() => world.send(join('cy', at(0), { groups: Array(65).fill('a') }))).toThrow(/groups/);
    await expect(createWorld({ templates: { Wolf: { regenPerSecond: 2 } } })).rejects.toThrow(/regenPerSecond/);
  });

  test('a heal shares half its amount among those who fight the one healed', async () => {
    const spawnPoints = [{ name: 'den', template: 'Wolf', at: at(0), count: 3 }];
    const { world, step } = await den({}, { spawnPoints }, { ...two, cy: at(5) });
    await step(hit('ada', 30, 1), hit('bo', 50, 2), hit('ada', 1, 2), hit('bo', 1, 3));
    await step({ type: 'heal', player: 'ada', amount: 80, by: 'cy' });
    expect([1, 2, 3].map((id) => world.threat(id).find(({ by }) => by === 'cy')?.threat)).toEqual([20, 20, undefined]);
  });

  test("a script's attack leaves each its own", async () => {
    const scripts = [new URL('./order-script.js', import.meta.url)];
    const { world, step, run, creature } = await den({ script: 'orderer', health: 10_000 }, { scripts }, two);
    await step(hit('ada', 5000), hit('bo', 10));
    await step({ type: 'tell', creature: 1, name: 'bo' });
    await step(hit('ada'));
    expect(creature().target).toBe('bo');
    expect(world.threat(1)).toEqual([
      { by: 'ada', threat: 5001 },
      { by: 'bo', threat: 10 },
    ]);
    await run(150);
    expect(creature().target).toBe('ada');
  });
});

describe('pay', () => {
  const boss = { health: 1000, experience: 1000, loot: [{ item: 'Hat' }] };

  test.each([
    ['shared', 1, 1, false],
    ['mostDamage', 499, 499, false],
    ['firstHit', 500, 500, true],
    ['lastHit', 1, 1000, true],
  ] as const)('under %s, %d damage beside a guard earns %d', async (credit, damage, gain, hasLoot) => {
    const { step, seen } = await den(boss, { credit, templates: { Guard: {} } });
    await step({ type: 'spawn', template: 'Guard', at: at(3) }, hit(2, 1000 - damage), hit('ada', damage));
    expect(seen('experience')).toMatchObject([{ gain }]);
    expect(seen('loot').length > 0).toBe(hasLoot);
  });

  test("a pet's damage cuts nothing", async () => {
    const { step, seen } = await den(boss, { credit: 'shared', templates: { Dog: {} } });
    await step({ type: 'spawn', template: 'Dog', at: at(3), owner: 'ada' }, hit(2, 999), hit('ada'));
    expect(seen('experience')).toMatchObject([{ gain: 1000 }]);
  });
});

describe('leaving', () => {
  const leave = (player: string): Input => ({ type: 'leave', player });

  test('a hit that was on its way lands for 10 s, and earns nothing', async () => {
    const { step, run } = await den({}, { credit: 'shared' }, { ada: at(1), bo: at(1) });
    expect(typesOf(await step(leave('ada'), leave('bo'), hit('ada', 100)))).toEqual(['damaged', 'killed']);
    await step({ type: 'spawn', template: 'Wolf', at: at(3) });
    await run(198);
    expect(typesOf(await step(hit('bo', 1, 2)))).toEqual(['damaged']);
    expect(await step(hit('bo', 1, 2))).toMatchObject([{ reason: 'unknown' }]);
  });

  test.each(['shared', 'firstHit', 'mostDamage'] as const)(
    'a long fight forgets those who left, under %s',
    async (credit) => {
      const { step, seen } = await den({ health: 3000 }, { credit }, { ada: at(1), first: at(1) });
      await step(hit('first', 2000), hit('ada'), leave('first'));
      for (let i = 0; i < 300; i++) await step(join(`p${i}`, at(2)), hit(`p${i}`), leave(`p${i}`));
      await step(hit('ada', 1000));
      expect(seen('killed')[0].damageBy.length).toBeLessThanOrEqual(16);
      expect(seen('experience').map(({ gain }) => gain)).toEqual(credit === 'shared' ? [20] : []);
    },
  );

  test.each(['vacancy', 'unloading'])("an automatic beacon's wait outlasts %s, and a save", async (how) => {
    const rule = {
      SpawnAfterRealTimeRange: ['PT30S', 'PT30S'],
      InitialSpawnDelayRange: [0, 0],
      BeaconVacantDespawnGameTime: 'PT30S',
      MaxSpawnedNPCs: 1,
    };
    const { world, step, run, until } = await beaconWorld(rule, { beacons: [], autoBeacons: true });
    await step(join('ada', HERE));
    const { tick } = await until('spawned');
    await step({ type: 'kill', creature: 1 }, leave('ada'));
    if (how === 'unloading') {
      const chunk = {
        at: [0, 0] as [number, number],
        palette: [{ environment: 'Env_Forest' }],
        columns: new Uint16Array(1024),
      };
      await step({ type: 'unloadChunk', chunk: [0, 0] }, { type: 'loadChunk', chunk });
    } else await run(100);
    expect(world.internals.sim.sources.placed).toBe(0);
    const copy = await stage({ ...world.internals.sim.options, restore: await world.save() } as never);
    expect(copy.world.hash()).toBe(world.hash());
    await copy.step(join('ada', at(3)));
    expect(only(await copy.run(650), 'spawned')[0].tick).toBe(tick + 600);
  });
});
