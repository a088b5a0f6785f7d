import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { createWorld } from 'teeming';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createBots } from '../../examples/manaworld/bots.js';
import { convert, isOpen } from '../../examples/manaworld/convert.js';
import { dataPath, hasData } from '../support/shared-data.ts';
import { only } from '../support/world.ts';

describe.skipIf(!hasData('manaworld'))('The Mana World', () => {
  const folder = dataPath('manaworld');
  let options, maps, mapOf, inline;

  async function play(threads) {
    const world = await createWorld({ ...options, threads });
    const bots = createBots(world, maps, 300);
    const seen = { events: [], astray: [], first: null };
    for (let tick = 1, events = []; tick <= 400; tick++) {
      bots.think(events);
      bots.send();
      ({ events } = await world.tick());
      seen.events.push(...events);
      seen.first ??= world.stats();
      if (threads > 0) continue;
      seen.astray.push(...world.creatures().filter(({ source, at }) => !isOpen(mapOf.get(source), at[0], at[2])));
      seen.astray.push(...world.players().filter(({ at }) => !maps.some((map) => isOpen(map, at[0], at[2]))));
    }
    await world.close();
    const awayFromHome = world.creatures().filter(({ at, home }) => at[0] !== home[0]).length;
    return { ...seen, awayFromHome, hash: world.hash(), last: world.stats() };
  }

  beforeAll(async () => {
    ({ options, maps } = convert(folder));
    mapOf = new Map(options.spawnPoints.map(({ name }) => [name, maps.find((map) => name.startsWith(`${map.name}.`))]));
    inline = await play(0);
  });

  test('every creature that has room is alive after the first tick', () => {
    expect([maps.length, options.spawnPoints.length, inline.first.alive]).toEqual([85, 1201, 7935]);
  });

  test('the impossible areas are reported, and leave no work or events behind them', async () => {
    const blocked = options.spawnPoints.filter(({ name }) => inline.first.blockedSpawnPoints.includes(name));
    expect([blocked.length, blocked.reduce((sum, { count }) => sum + count, 0)]).toEqual([8, 195]);
    expect(inline.last.blockedSpawnPoints).toEqual(inline.first.blockedSpawnPoints);

    const world = await createWorld({ ...options, spawnPoints: blocked, threads: 0 });
    onTestFinished(() => world.close());
    await world.tick();
    const events = [];
    for (let i = 0; i < 2000; i++) events.push(...(await world.tick()).events);
    expect(events).toEqual([]);
    expect(world.stats()).toMatchObject({ alive: 0, jobsInline: 0, paths: { nodes: 0 } });
  });

  test('no creature or bot is ever on a blocked cell', () => {
    expect(inline.awayFromHome).toBeGreaterThan(1000);
    expect(inline.astray).toEqual([]);
  });

  test("bots kill, and get that creature's XP and drops", () => {
    const { events } = inline;
    const kills = only(events, 'killed');
    expect(kills.length).toBeGreaterThan(100);
    for (const { input, template, by } of kills) {
      const { experience, loot } = options.templates[template];
      const caused = events.filter((event) => event.input === input);
      const gains = only(caused, 'experience').filter(({ player }) => player === by);
      expect(gains.reduce((sum, { gain }) => sum + gain, 0)).toBe(experience);
      const dropped = only(caused, 'loot').flatMap(({ items }) => items.map(({ item }) => item));
      expect(loot.map(({ item }) => item)).toEqual(expect.arrayContaining(dropped));
    }
    expect(only(events, 'loot').filter(({ items }) => items.length > 0).length).toBeGreaterThan(20);
  });

  test('bots die and come back', () => {
    expect(only(inline.events, 'playerSpawned').length).toBeGreaterThan(5);
  });

  test('two workers give the same events and hash', async () => {
    const { hash, events, last } = await play(2);
    expect(last.jobsPerWorker.filter((jobs) => jobs > 0)).toHaveLength(2);
    expect(hash).toBe(inline.hash);
    expect(JSON.stringify(events) === JSON.stringify(inline.events)).toBe(true);
  });

  test('the program prints its result', () => {
    const program = fileURLToPath(new URL('../../examples/manaworld/run.js', import.meta.url));
    const output = execFileSync(process.execPath, [program, folder, '40', '100'], { encoding: 'utf8' });
    expect(output).toContain('7935 creatures alive');
    expect(output).toMatch(/In 40 ticks, 100 bots made \d+ kills/);
  });
});
