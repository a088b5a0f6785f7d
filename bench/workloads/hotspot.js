import { createWorld } from 'teeming';
import { streamLand } from '../land.js';
import { measureTicks } from '../measure.js';
import { createWalkers } from '../walkers.js';

const REGION_CHUNKS = 4;
const WIDTH = REGION_CHUNKS * 32;

/** Everyone is in one region, and each player hits once a second. */
export async function measure({ creatures, threads, brief }) {
  const timers = { respawnTimerMs: 5000, bodyRemoveTimerMs: 3000 };
  const templates = { Wolf: { ...timers, detectionRange: 10 }, Deer: timers };
  const world = await createWorld({ seed: 'hotspot', threads, regionSize: REGION_CHUNKS, templates });
  await streamLand(world, REGION_CHUNKS, 'Meadow');
  for (const template of Object.keys(templates)) {
    const spawnPoint = { name: template, template, min: [0, 0], max: [WIDTH, WIDTH], count: creatures / 2 };
    world.send({ type: 'place', spawnPoint });
  }
  const bots = createWalkers(world, { count: creatures / 40, width: WIDTH, hitTicks: 20, damage: 35 });
  return measureTicks(world, { bots, warmUp: brief ? 20 : 400, ticks: brief ? 20 : 600 });
}
