import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createWorld, type WorldOptions } from '../../../../dist/index.js';
import { FEED_EVENTS } from '../../../../dist/shared/wire/format.js';
import { diceOf } from '../../../simulation/dice.ts';
import { tell } from '../../threads/busy-world.ts';
import { watchClients } from './client.ts';
import { watchMirrors } from './mirrors.ts';

interface Run {
  seed: string;
  options: WorldOptions;
  origin?: number;
  ticks?: number;
  reads: ('feeds' | 'views')[];
}

/** A busy world whose players also fly and teleport, and which is reloaded and restored. The story is the seed's alone. */
async function play({ seed, options, origin = 0, ticks = 100, reads }: Run) {
  const { worldOptions, sendInputs } = tell({ seed, reach: 60, origin, creatures: 150, players: 6, ticks, options });
  worldOptions.spells!.Bolt = {
    damage: 2,
    range: 12,
    castMs: 500,
    cooldownMs: 1500,
    radius: 3,
    lingerMs: 600,
    everyMs: 300,
  };
  worldOptions.effects = { ...worldOptions.effects, Renew: { heal: 1, everyMs: 200, durationMs: 600 } };
  const { chance, pick, between } = diceOf(seed);
  const host = diceOf(`${seed} host`);
  const radius = options.viewRadius ?? 0;
  const mirrors = reads.includes('feeds') ? watchMirrors(radius, seed) : null;
  let views = watchClients(radius);
  let { templates } = worldOptions;
  let world = await createWorld(worldOptions);
  onTestFinished(() => world.close());
  for (let tick = 1; tick <= ticks; tick++) {
    if (tick % 15 === 0) {
      const refitted = Object.entries(templates!).map(([name, old]) => [name, { ...old, health: between(30, 60) }]);
      templates = Object.fromEntries(refitted);
      await world.reload({ templates });
      for (let i = 0; i < 4; i++) mirrors?.interrupt(world);
    }
    if (tick % 70 === 0) {
      const restore = await world.save();
      await world.close();
      world = await createWorld({ ...worldOptions, templates, restore });
      views = watchClients(radius);
      if (tick === 70) mirrors?.interrupt(world);
    }
    sendInputs(world, tick);
    for (const { key, at } of world.players()) {
      const hop = () => pick([0, 3, 20, 50]) * pick([-1, 1]);
      if (chance(0.02))
        world.send({ type: 'effect', effect: 'Renew', ...pick([{ player: key }, { creature: between(1, 150) }]) });
      if (chance(0.03)) world.movePlayer(key, origin + hop(), at[1] + hop(), -origin + hop());
    }
    const state = { isRunning: true };
    const ticking = world.tick().finally(() => (state.isRunning = false));
    if (host.chance(0.15)) {
      for (let turns = host.between(0, 3); turns > 0; turns--) await (options.threads ? setImmediate() : undefined);
      if (state.isRunning) mirrors?.interrupt(world);
    }
    const result = await ticking;
    try {
      mirrors?.check(world, result);
      if (reads.includes('views')) views.check(world as never);
    } catch (cause) {
      throw new Error(`Tick ${tick}: ${(cause as Error).message}`, { cause });
    }
  }
  return { hash: world.hash(), tally: mirrors?.tally };
}

test('mirrors stay equal to a world in which everything happens', async () => {
  const { tally } = await play({ seed: 'all', ticks: 300, options: { threads: 0, viewRadius: 24 }, reads: ['feeds'] });
  const { events, ...counts } = tally!;
  expect(Object.keys(FEED_EVENTS).filter((type) => !events.has(type))).toEqual([]);
  expect(Object.entries(counts).filter(([, count]) => count === 0)).toEqual([]);
});

test.each([
  ['a tiny radius', 0, { viewRadius: 0.5 }],
  ['a small radius, in small regions', 0, { viewRadius: 6, regionSize: 1 }],
  ['a huge radius', 0, { viewRadius: 1024 }],
  ['far coordinates', 1_000_000, { viewRadius: 16 }],
  ['one tick a second', 0, { viewRadius: 16, tickRate: 1 }],
  ['a fractional tick rate, and sleepers', -4000, { viewRadius: 30, tickRate: 7.5, sleepDistance: 15 }],
  ['240 ticks a second', 0, { viewRadius: 16, tickRate: 240 }],
])('mirrors stay equal to the world with %s', async (seed, origin, options) => {
  const { tally } = await play({ seed, origin, options: { threads: 0, ...options }, reads: ['feeds'] });
  expect(tally!.held).toBeGreaterThan(100);
});

test('the hash does not depend on who reads what, or on threads', async () => {
  const run = async (options: WorldOptions, ...reads: Run['reads']) =>
    (await play({ seed: 'readers', ticks: 100, options, reads })).hash;
  const plain = await run({ threads: 0 });
  expect(await run({ threads: 0, viewRadius: 20 }, 'feeds', 'views')).toBe(plain);
  expect(await run({ threads: 2, viewRadius: 12, regionSize: 1 }, 'feeds')).toBe(plain);
});
