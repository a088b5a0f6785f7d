import { CHUNK_SIZE, createWorld } from 'teeming';
import { streamLand } from '../land.js';
import { measureTicks } from '../measure.js';

/** Nothing but roaming, on the ground of `plains`, so that the script is as much of the cost as it can be. */
export async function measure({ creatures, script, threads, brief }) {
  const chunksWide = Math.ceil(Math.sqrt(creatures * 32) / CHUNK_SIZE);
  const scripts = [new URL('roam-script.js', import.meta.url)];
  const world = await createWorld({ seed: 'scripts', threads, scripts, templates: { Deer: { script } } });
  await streamLand(world, chunksWide, 'Meadow');
  const max = [chunksWide * CHUNK_SIZE, chunksWide * CHUNK_SIZE];
  world.send({ type: 'place', spawnPoint: { name: 'herd', template: 'Deer', min: [0, 0], max, count: creatures } });
  return measureTicks(world, { warmUp: brief ? 20 : 400, ticks: brief ? 20 : 600 });
}
