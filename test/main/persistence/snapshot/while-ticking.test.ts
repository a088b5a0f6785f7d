import { expect, onTestFinished, test } from 'vitest';
import { createWorld } from '../../../../dist/index.js';
import { encode } from '../../../../dist/main/files/snapshot-container.js';
import { take } from '../../../../dist/main/persistence/snapshot/take.js';
import { tell } from '../../threads/busy-world.ts';

async function open(options) {
  const world = await createWorld(options);
  onTestFinished(() => world.close());
  return world;
}

/** Starts a snapshot whose parts the test takes one at a time. */
function begin(world) {
  const { sim, inputs } = world.internals;
  const { parts, release } = take(sim, inputs, true);
  const taken = [];
  return {
    taken,
    /** Goes on to the next slice of creatures. Returns false at the end. */
    step() {
      for (let next; !(next = parts.next()).done;) {
        taken.push({ ...next.value, columns: structuredClone(next.value.columns) });
        if (next.value.name === 'creatures') return true;
      }
      release();
      return false;
    },
    bytes: async () => Buffer.concat(await encode(taken)),
  };
}

test.each([0, 2])(
  'overlapping snapshots of a busy world each hold their own moment, on %i workers',
  async (threads) => {
    const story = { seed: `slices ${threads}`, reach: 64, origin: 0, creatures: 400, players: 12, ticks: 0 };
    const { worldOptions, sendInputs } = tell(story);
    const world = await open({ ...worldOptions, threads, regionSize: 1 });
    // Taking a hash looks at every creature, which would set them all aside. So the hashes come from a twin.
    const twin = await open({ ...worldOptions, threads: 0 });
    const twinInputs = tell(story).sendInputs;
    let tick = 0;
    async function run(ticks) {
      for (let i = 0; i < ticks; i++) {
        sendInputs(world, ++tick);
        twinInputs(twin, tick);
        await Promise.all([world.tick(), twin.tick()]);
      }
    }
    const saves = [];
    await run(60);
    for (let i = 0; i < 6; i++) {
      saves.push({ ...begin(world), hash: twin.hash() });
      await run(15);
      if (i > 0) while (saves[i - 1].step());
    }
    await world.reload({ templates: { ...worldOptions.templates, Wolf: { health: 7, spellIds: ['Bolt'] } } });
    while (saves.at(-1).step());

    expect(world.stats().killed).toBeGreaterThan(10);
    expect(world.internals.sim.state.creatures.views.watcher).toBeNull();
    for (const { bytes, hash } of saves) {
      const restored = await open({ ...worldOptions, threads: 0, restore: await bytes() });
      expect(restored.hash()).toBe(hash);
    }
  },
);

/** A few creatures in each of 576 regions, which makes three slices. */
const WIDE = {
  seed: 'wide',
  regionSize: 1,
  terrain: { min: [0, 0], max: [768, 768] },
  templates: { Deer: { roamRadius: 40, speedWalk: 30, bodyRemoveTimerMs: 100, respawnTimerMs: 200 } },
  spawnPoints: [{ name: 'herd', template: 'Deer', min: [0, 0], max: [768, 768], count: 4000 }],
};

test('slices that are copied while workers think, and creatures die and change regions, hold one moment', async () => {
  const world = await open({ ...WIDE, threads: 2 });
  for (let i = 0; i < 60; i++) await world.tick();
  const hash = world.hash();
  const save = begin(world);
  for (let round = 0, hasMore = true; hasMore; round++) {
    for (let i = 0; i < 10; i++) {
      for (let n = 1; n <= 20; n++) world.send({ type: 'kill', creature: round * 200 + i * 20 + n });
      await world.tick();
    }
    const ticking = world.tick();
    hasMore = save.step();
    await ticking;
  }
  expect(save.taken.filter(({ name }) => name === 'creatures')).toHaveLength(3);
  expect((await open({ ...WIDE, threads: 0, restore: await save.bytes() })).hash()).toBe(hash);
});

test('save() holds the moment of the call, whether or not the host goes on ticking', async () => {
  const world = await open({ ...WIDE, threads: 0 });
  for (let i = 0; i < 60; i++) await world.tick();
  const still = await world.save();
  const saving = world.save();
  for (let i = 0; i < 60; i++) await world.tick();
  expect(Buffer.compare(await saving, still)).toBe(0);
});
