import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../../../../dist/index.js';
import { AT, kill, LAIR, keepThreadRunning, onBoth, open, query, spawnTicks, tempFolder } from './support.ts';

const rules = { markers: { Nest: { NPCs: [{ Name: 'Boss', RealtimeRespawnTime: 5 }], RealtimeRespawn: true } } };
const nest = { name: 'nest', rule: 'Nest', at: [8, 64, 8] };
const den = { name: 'den', template: 'Boss', at: AT, count: 3, radius: 5 };
const watcher = { type: 'join', player: 'ada', at: AT, level: 1 };

keepThreadRunning();

onBoth((fresh) => {
  test('timers of spawn points and markers go on where they stopped, over several restarts', async () => {
    const url = await fresh();
    const options = { ...LAIR, rules, spawnPoints: [den], markers: [nest] };
    const first = await open(url, options);
    await first.step(watcher);
    await first.step(kill('den'), kill('nest'));
    await first.world.flush();
    await first.run(7);
    await first.step({ type: 'despawn', creature: { source: 'den' } });
    await first.world.close();

    // Due on ticks 102, 202 and 210, of which 10 have run.
    const second = await open(url, options);
    expect(spawnTicks([...(await second.step(watcher)), ...(await second.run(29))])).toEqual([1]);
    await second.world.close();

    const third = await open(url, options);
    expect(third.world.stats().store.downtimeMs).toBeGreaterThan(0);
    expect(spawnTicks([...(await third.step(watcher)), ...(await third.run(200))])).toEqual([1, 62, 162, 170]);
    await third.world.close();
    expect(await query(url, 'select * from respawn_timers')).toEqual([]);
  });

  test('a timer keeps its time at another tick rate, and skipTime counts', async () => {
    const url = await fresh();
    const first = await open(url, LAIR);
    await first.step();
    await first.step(kill('lair'), { type: 'skipTime', durationMs: 5950 });
    await first.world.close();
    const { run } = await open(url, { ...LAIR, tickRate: 30 });
    expect(spawnTicks(await run(130))).toEqual([1 + 4 * 30]);
  });

  test('a source that the host places gets its timers then, as part of a recorded input', async () => {
    const url = await fresh();
    const options = { templates: LAIR.templates, rules };
    const places = [
      { type: 'place', spawnPoint: den },
      { type: 'place', marker: nest },
    ];
    const first = await open(url, options);
    await first.step(watcher, ...places);
    await first.step(kill('den'), kill('den'), kill('nest'));
    await first.world.close();
    // A run that never places them, and writes all its timers afresh, keeps them.
    const between = await open(url, options);
    await between.world.reload();
    await between.run(8);
    await between.world.close();

    const { world, step, run } = await open(url, options);
    const recording = join(tempFolder(), 'run.rec');
    await world.record(recording);
    await step(watcher, { type: 'place', spawnPoint: { ...den, template: 'Typo' } });
    const events = [...(await step({ type: 'skipTime', durationMs: 1000 }, ...places)), ...(await run(200))];
    expect(spawnTicks(events)).toEqual([2, 72, 172, 172]);
    await world.close();
    expect(await replay(recording)).toMatchObject({ difference: null, hash: world.hash() });
  });

  test('removing a source forgets its timers, and each world has its own', async () => {
    const url = await fresh();
    const options = { ...LAIR, spawnPoints: [...LAIR.spawnPoints, den] };
    const [north, south] = await Promise.all(['north', 'south'].map((world) => open({ url, world }, options)));
    await north.step();
    await north.step(kill('lair'), kill('den'));
    await north.world.flush();
    await north.step({ type: 'remove', name: 'den' });
    await south.step();
    await south.step(kill('den'));
    await Promise.all([north.world.close(), south.world.close()]);
    const rows = await query(url, 'select world, source from respawn_timers order by world');
    expect(rows).toEqual([
      { world: 'north', source: 'lair' },
      { world: 'south', source: 'den' },
    ]);
    expect(spawnTicks(await (await open({ url, world: 'south' }, options)).step())).toHaveLength(3);
  });

  test('a timer is kept through a failed write, and through a reload that changes its length', async () => {
    const url = await fresh();
    const options = { ...LAIR, spawnPoints: [...LAIR.spawnPoints, den] };
    const { world, step, untilTold } = await open({ url, writeEveryMs: 1e9 }, options);
    await step();
    await step(kill('den'));
    await world.reload({ templates: { Boss: { respawnTimerMs: 1e9 } } });
    await world.flush();
    expect(await query(url, 'select source from respawn_timers')).toEqual([{ source: 'den' }]);
    await query(url, 'alter table respawn_timers rename to away');
    await step(kill('lair'));
    const flushed = world.flush();
    await untilTold();
    await query(url, 'alter table away rename to respawn_timers');
    await flushed;
    expect(await query(url, 'select source from respawn_timers')).toHaveLength(2);
  });

  test('a boss that died after the snapshot stays dead, and a snapshot that agrees is left as it was', async () => {
    const url = await fresh();
    const options = { ...LAIR, rules, spawnPoints: [...LAIR.spawnPoints, den], markers: [nest] };
    const first = await open(url, options);
    await first.step(watcher);
    await first.step(kill('den'));
    const older = await first.world.save();
    await first.step(kill('lair'), kill('den'), kill('nest'));
    const newest = await first.world.save();
    await first.world.close();

    const same = await open(url, { ...options, restore: newest });
    expect(same.world.hash()).toBe((await open(undefined, { ...options, restore: newest })).world.hash());
    await same.world.close();

    const { world, run } = await open(url, { ...options, restore: older });
    expect(world.creatures().filter(({ state }) => state !== 'dead')).toMatchObject([{ source: 'den' }]);
    const events = await run(250);
    expect(events.filter(({ type }) => type !== 'spawned')).toEqual([]);
    // The store has seen one tick more than the snapshot, so the den's first death has one less to wait.
    expect(spawnTicks(events)).toEqual([102, 201, 202, 202]);
  });
});

test('a host can place a spawn point with timers of its own', async () => {
  const { world, step, run } = await open(undefined, { templates: LAIR.templates });
  const events = [...(await step({ type: 'place', spawnPoint: den, respawnInMs: [500, 100] })), ...(await run(20))];
  expect(spawnTicks(events)).toEqual([1, 3, 11]);
  expect(() => world.send({ type: 'place', beacon: nest, respawnInMs: [1] })).toThrow(/respawnInMs: goes with/);
  await world.flush();
  expect(world.stats().store).toBeNull();
});
