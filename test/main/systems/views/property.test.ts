import { createHash } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createWorld, type World, type WorldOptions } from '../../../../dist/index.js';
import { play, type Story, tell } from '../../threads/busy-world.ts';
import { watchClients } from './client.ts';

/** Runs a story in which every kind of input is sent, and calls `each` after every tick. */
async function run(story: Story, options: WorldOptions, each: (world: World, tick: number) => unknown) {
  const { worldOptions, sendInputs } = tell(story);
  const world = await createWorld({ ...worldOptions, ...options });
  onTestFinished(() => world.close());
  for (let tick = 1; tick <= story.ticks; tick++) {
    sendInputs(world, tick);
    await world.tick();
    await each(world, tick);
  }
  return world;
}

test.each([
  { seed: 'near', viewRadius: 9.5, regionSize: 1, reach: 100, origin: 0, players: 14 },
  { seed: 'few players', viewRadius: 24, regionSize: 1, reach: 160, origin: -999_000, players: 4 },
  { seed: 'usual', viewRadius: 40, regionSize: 4, reach: 100, origin: 500_000, players: 8 },
  { seed: 'far', viewRadius: 130, regionSize: 1000, reach: 170, origin: 0, players: 3 },
])(
  'clients that apply only their views hold what a search gives: $seed',
  async ({ viewRadius, regionSize, ...rest }) => {
    const story = { ...rest, creatures: 400, ticks: 300 };
    const { templates } = tell(story).worldOptions;
    const { check, tally } = watchClients(viewRadius);
    await run(story, { threads: 0, viewRadius, regionSize }, async (world, tick) => {
      check(world as never);
      if (tick % 70 === 0)
        await world.reload({ templates: { ...templates, Wolf: { ...templates!.Wolf, health: tick } } });
    });
    expect(Math.min(tally.entered, tally.changed, tally.left)).toBeGreaterThan(20);
    expect([...tally.states]).toEqual(expect.arrayContaining(['idle', 'combat', 'returning', 'dead']));
  },
);

const story = { seed: 'same', reach: 120, origin: 0, creatures: 900, players: 12, ticks: 150 };

test('views are the same at any thread count and region size, and leave the world as it would be', async () => {
  async function outcome(options: WorldOptions) {
    const views: string[] = [];
    const world = await run(story, { viewRadius: 30, ...options }, (world) => {
      const text = JSON.stringify(world.players().map(({ key }) => world.view(key)));
      views.push(createHash('md5').update(text).digest('hex'));
    });
    return { views, hash: world.hash() };
  }
  const expected = await outcome({ threads: 0, regionSize: 1000 });
  expect(new Set(expected.views).size).toBe(story.ticks);
  expect(await outcome({ threads: 0, regionSize: 1, checkDeterminism: true })).toEqual(expected);
  expect(await outcome({ threads: 3, regionSize: 2 })).toEqual(expected);
  expect((await play(story, { threads: 0 })).outcome.hash).toBe(expected.hash);
});
