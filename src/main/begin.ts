import { LIMITS } from '../shared/limits.ts';
import type { LoadedContent } from './assets/load.ts';
import { terrainNamesOf } from './content/compile.ts';
import { place } from './intake/places.ts';
import { InputQueue } from './intake/queue.ts';
import { writeChunk } from './intake/terrain.ts';
import { tooManyNames } from './reload.ts';
import { Sim } from './sim.ts';
import { draftTerrain } from './terrain/patches.ts';

export async function begin(loaded: LoadedContent): Promise<{ sim: Sim; inputs: InputQueue }> {
  if (new Set(terrainNamesOf(loaded)).size >= LIMITS.terrainNames) throw tooManyNames('rules');
  const { terrain, spawnPoints, markers, beacons, suppressors } = loaded.options;
  // The world does not need these again, and they can be large.
  const sim = new Sim({ ...loaded, options: { ...loaded.options, terrain: undefined, spawnPoints: [], markers: [] } });
  for (const [x, z, draft] of terrain ? draftTerrain(terrain) : []) {
    if (writeChunk(sim, x, z, draft)) throw tooManyNames('terrain');
  }
  for (const spawnPoint of spawnPoints) place(sim, { spawnPoint });
  for (const marker of markers) place(sim, { marker });
  for (const beacon of beacons) place(sim, { beacon });
  for (const suppressor of suppressors) place(sim, { suppressor });
  return { sim, inputs: new InputQueue(sim.options.limits.inputsPerTick) };
}
