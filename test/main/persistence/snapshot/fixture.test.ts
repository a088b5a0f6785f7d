import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, type World } from '../../../../dist/index.js';
import { SNAPSHOT_VERSION } from '../../../../src/main/files/snapshot-container.ts';
import { tell } from '../../threads/busy-world.ts';

const folder = join(import.meta.dirname, '../../../fixtures/stored');
const story = { seed: 'stored', reach: 48, origin: 0, creatures: 80, players: 6, ticks: 150 };
const seenIn = (world: World) => JSON.parse(JSON.stringify({ creatures: world.creatures(), players: world.players() }));

/** Run once for each new format, with TEEMING_WRITE_FIXTURE=1. The files of earlier formats are never written again. */
async function writeFixture(path: string) {
  const { worldOptions, sendInputs } = tell(story);
  const world = await createWorld({ ...worldOptions, threads: 0 });
  for (let tick = 1; tick <= story.ticks; tick++) {
    sendInputs(world, tick);
    await world.tick();
  }
  world.send({ type: 'join', player: 'latecomer', at: [0, 64, 0] });
  await world.save(path);
  writeFileSync(`${path}.expected`, JSON.stringify(seenIn(world)));
  await world.close();
}

const current = join(folder, `format-${SNAPSHOT_VERSION}.snapshot`);
if (process.env.TEEMING_WRITE_FIXTURE && !existsSync(current)) await writeFixture(current);

test('the present format has a fixture', () => {
  expect(existsSync(current)).toBe(true);
});

test.each(readdirSync(folder).filter((file) => file.endsWith('.snapshot')))(
  '%s opens whole, and runs',
  async (file) => {
    // With `terrain`, a format 1 snapshot would gain the chunks that the story has unloaded.
    const world = await createWorld({
      ...tell(story).worldOptions,
      terrain: undefined,
      threads: 0,
      restore: join(folder, file),
    });
    expect(seenIn(world)).toMatchObject(JSON.parse(readFileSync(join(folder, `${file}.expected`), 'utf8')));
    expect((await world.tick()).tick).toBe(151);
    expect(world.player('latecomer')).toBeDefined();
    const types = new Set();
    for (let i = 0; i < 200; i++) for (const { type } of (await world.tick()).events) types.add(type);
    expect([...types]).toEqual(expect.arrayContaining(['attack', 'spawned', 'removed']));
    await world.close();
  },
);
