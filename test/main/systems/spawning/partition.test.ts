import { expect, test } from 'vitest';
import { chunkFromHeights, type Position } from '../../../../src/index.ts';
import { stage } from '../../../support/world.ts';
import { join, move } from './support.ts';

const NPCs = [{ Id: 'Wolf', Flock: 'Pack_Small', RealtimeRespawnTime: 1 }, { Id: 'Deer' }];
const rules = (ExclusionRadius: number) => ({
  world: { Wild: { Environments: ['Env_Forest'], NPCs } },
  beacons: { Auto: { Environments: ['Env_Forest'], NPCs, MaxSpawnedNPCs: 6, InitialSpawnDelayRange: [0, 1] } },
  markers: { Den: { NPCs, ExclusionRadius, RealtimeRespawn: true, DeactivationDistance: 80 } },
});

async function play(threads: number, regionSize: number, backwards: boolean) {
  const markers = Array.from({ length: 900 }, (_, i) => {
    return { name: `m${i}`, rule: 'Den', at: [(i % 30) * 8 - 120, 64, Math.floor(i / 30) * 8 - 120] as Position };
  });
  if (backwards) markers.reverse();
  const templates = { Wolf: {}, Deer: {} };
  const { world, step, events } = await stage({ threads, regionSize, templates, markers, rules: rules(12) });
  await step(join(), join([60, 64, 60], 'bob'));
  for (let i = 1; i < 160; i++) {
    const at: [number, number] = [((i >> 4) % 4) - 2, 0];
    if (i === 80) await world.reload({ rules: rules(70) });
    if (i % 16 === 2) world.send({ type: 'unloadChunk', chunk: at });
    if (i % 16 === 9)
      world.send({ type: 'loadChunk', chunk: chunkFromHeights(at, () => 63, { environment: 'Env_Forest' }) });
    await step(move([-i / 2, 64, 0]), { type: 'kill', creature: i });
  }
  return { events, hash: world.hash() };
}

test('rules, streaming and a reload do not depend on threads, regions or the order of placing', async () => {
  const inline = await play(0, 64, false);
  const kinds = inline.events.map((event) => (event.type === 'spawned' ? event.kind : event.type));
  expect(kinds).toEqual(expect.arrayContaining(['marker', 'beacon', 'world', 'parked', 'unparked', 'removed']));
  expect(await play(2, 1, true)).toEqual(inline);
});
