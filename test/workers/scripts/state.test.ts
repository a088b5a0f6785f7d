import { expect, test } from 'vitest';
import { stage } from '../../support/world.ts';
import { moduleOf, scripted } from './support.ts';

const counter = `memory: { count: 10 }, onSpawn: (c) => c.emit('spawn'), onHit: (c) => c.emit('count', ++c.memory.count)`;
const hit = (creature) => ({ type: 'hit', creature, damage: 0 });

test("memory is each creature's own, and starts afresh for a new one", async () => {
  const { step, said } = await scripted(counter);
  const spawn = { type: 'spawn', template: 'Imp', at: [5, 64, 5] };
  await step(spawn, hit(1), hit(1), hit(2));
  await step({ type: 'despawn', creature: 2 }, spawn, hit(3));
  expect(said('count')).toEqual([11, 12, 11, 11]);
});

test('memory and published values are in the hash', async () => {
  const hashes = [];
  for (const [stored, value] of [
    [1, 'a'],
    [1, 'a'],
    [2, 'a'],
    [1, 'b'],
  ]) {
    const { step, world } = await scripted(`memory: { n: 0 }, onSpawn(c) { c.memory.n = ${stored}; }`);
    await step({ type: 'publish', key: 'key', value });
    hashes.push(world.hash());
  }
  expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 0, 2, 3]);
});

test('a published value is seen on that tick, frozen, until it is withdrawn', async () => {
  const { step, said, seen } = await scripted(
    `onUpdate(c) { const value = c.published('sky'); c.emit('sky', value && [value, Object.isFrozen(value.wind)]); }`,
  );
  await step({ type: 'publish', key: 'sky', value: { wind: [1, 'é🌧'] } });
  await step({ type: 'publish', key: 'sky', value: 'x'.repeat(1 << 20) });
  await step({ type: 'publish', key: 'sky' });
  const sky = [{ wind: [1, 'é🌧'] }, true];
  expect(said('sky')).toEqual([sky, sky, null]);
  expect(seen('refused')).toMatchObject([{ tick: 3, reason: 'limit' }]);
});

test('a reload keeps memory, and a change of script starts it again', async () => {
  const { step, said, world } = await scripted(counter, {}, { threads: 1 });
  await step(hit(1));
  await world.reload({ spells: { zap: { damage: 1 } }, templates: { Imp: { script: 'mine', spellIds: ['zap'] } } });
  await step(hit(1));
  await world.reload({ templates: { Imp: {} } });
  await step(hit(1));
  await expect(world.reload({ templates: { Imp: { script: 'mien' } } })).rejects.toThrow(/Imp\.script.*"mien"/);
  await world.reload({ templates: { Imp: { script: 'mine' } } });
  await step(hit(1));
  expect(said('count')).toEqual([11, 12, 11]);
  expect(said('spawn')).toHaveLength(2);
});

test('a script that hands over to the range detector stands guard', async () => {
  const { step, until } = await scripted(`onHit: (c) => c.handOver('rangeDetector')`, { whenHit: 'ignore' });
  await step({ type: 'join', player: 'ada', at: [5, 64, 0] });
  await expect(until('aggro', 60)).rejects.toThrow('No aggro');
  await step({ type: 'hit', creature: 1, damage: 0 });
  expect(await until('aggro', 25)).toMatchObject({ creature: 1, target: 'ada' });
});

test('busy scripts give the same events and hash however the work is split or checked', async () => {
  const scripts = [
    moduleOf(`
      export const busy = {
        memory: { sum: 0 },
        spells: ['zap'],
        onUpdate(c) {
          const roll = c.random();
          const [near] = c.neighbours(6);
          c.memory.sum += roll + (near?.health ?? 0);
          if (roll < 0.03 && near) c.attack(near.id);
          else if (roll < 0.3) c.walkTo([c.home[0] + c.random() * 9, 64, c.home[2] - c.random() * 9]);
          else if (roll < 0.32) c.handOver('idle');
          else if (!c.cast('zap')) c.wait(300);
        },
        onArrive: (c, reached) => c.emit('arrived', [reached, c.memory.sum]),
        onHit(c) { if (c.random() < 0.1) throw 'ouch'; },
        onDeath: (c) => c.summon('Imp', { idleDespawnMs: 2000 }),
      };
      export const east = { allows: ({ at }) => at[0] > 0 };`),
  ];
  const results = [];
  for (const split of [{}, { threads: 2, regionSize: 1 }, { threads: 1, checkDeterminism: true, regionSize: 99 }]) {
    const { run, events, world } = await stage({
      scripts,
      spells: { zap: { damage: 9, castMs: 200, cooldownMs: 500 } },
      templates: { Imp: { script: 'busy', health: 30 } },
      spawnPoints: [{ name: 'imps', template: 'Imp', min: [-60, -60], max: [60, 60], count: 700 }],
      rules: { world: { Imps: { Environments: ['Env_Forest'], NPCs: [{ Id: 'Imp' }], Conditions: ['east'] } } },
      ...split,
    });
    world.send({ type: 'join', player: 'ada', at: [0, 64, 0] });
    await run(150);
    expect(world.stats().jobsPerWorker.filter((jobs) => jobs > 0)).toHaveLength(split.threads ?? 0);
    expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(['killed', 'fault', 'custom']));
    results.push([world.hash(), JSON.stringify(events)].join());
  }
  expect(new Set(results).size).toBe(1);
});
