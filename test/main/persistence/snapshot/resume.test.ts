import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createWorld } from '../../../../dist/index.js';
import { isLong } from '../../../support/long.ts';
import { type Story, tell } from '../../threads/busy-world.ts';

async function reopen(world, options) {
  const restored = await createWorld({ ...options, restore: await world.save() });
  expect(restored.hash()).toBe(world.hash());
  await world.close();
  expect(restored.warnings.filter(({ code }) => code.startsWith('snapshot'))).toEqual([]);
  return restored;
}

/** Runs a story. At each stop it saves, closes, and goes on in a new world with that partition. */
async function playWithStops(story: Story, stops: Map<number, object>) {
  const { worldOptions, sendInputs } = tell(story);
  let world = await createWorld({ ...worldOptions, threads: 0 });
  const events = [];
  const hashes = [];
  for (let tick = 1; tick <= story.ticks; tick++) {
    // Moved first, so that a second join is a duplicate in a restored world too.
    for (const { key, at } of world.players()) world.movePlayer(key, ...at);
    sendInputs(world, tick);
    if (stops.has(tick)) world = await reopen(world, { ...worldOptions, ...stops.get(tick) });
    events.push(JSON.stringify((await world.tick()).events));
    if (tick % 20 === 0) hashes.push(world.hash());
  }
  const { alive, byState, spawned, killed } = world.stats();
  await world.close();
  return { events, hashes, stats: { alive, byState, spawned, killed } };
}

test('a world saved at random ticks, with inputs queued, goes on as one that never stopped', async () => {
  const partition = fc.record({ threads: fc.constantFrom(0, 0, 0, 2), regionSize: fc.constantFrom(1, 4, 1e6) });
  const stops = fc.array(fc.tuple(fc.integer({ min: 1, max: 300 }), partition), { minLength: 4, maxLength: 4 });
  const options = fc.constantFrom(
    {},
    { sleepDistance: 30 },
    { limits: { pathNodesPerTick: 3000, creatures: 330 } },
    {
      worldSpawns: {
        minPlayerDistance: 6,
        everySeconds: 1,
        nearPlayers: { distance: 40, cap: 5, despawnDistance: 50 },
      },
    },
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(), stops, options, async (seed, stopList, extra) => {
      const story = {
        seed: `${seed}`,
        reach: 64,
        origin: 1000,
        creatures: 300,
        players: 12,
        ticks: 320,
        options: extra,
      };
      const unbroken = await playWithStops(story, new Map());
      expect(unbroken.stats.killed).toBeGreaterThan(10);
      expect(await playWithStops(story, new Map(stopList))).toEqual(unbroken);
    }),
    { seed: 6, numRuns: isLong ? 8 : 2, endOnFailure: true },
  );
});

test('ticks and terrain edits that follow a call of save are not in the snapshot', async () => {
  const { worldOptions, sendInputs } = tell({ seed: 'a', reach: 96, origin: 0, creatures: 300, players: 8, ticks: 0 });
  const world = await createWorld({ ...worldOptions, threads: 0 });
  for (let tick = 1; tick < 60; tick++) {
    sendInputs(world, tick);
    await world.tick();
  }
  const hash = world.hash();
  const saving = world.save();
  world.send({ type: 'patch', min: [-90, -90], max: [0, 90], floor: 70 });
  world.send({ type: 'unloadChunk', chunk: [1, 1] });
  for (let tick = 60; tick < 80; tick++) {
    sendInputs(world, tick);
    await world.tick();
  }
  const restored = await createWorld({ ...worldOptions, threads: 0, restore: await saving });
  expect(restored.hash()).toBe(hash);
  await Promise.all([world.close(), restored.close()]);
});
