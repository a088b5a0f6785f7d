import { LIMITS } from '../shared/limits.ts';
import { type LoadedContent, loadContent, type Origin } from './assets/load.ts';
import { terrainNamesOf } from './content/compile.ts';
import { place } from './intake/places.ts';
import { writeChunk } from './intake/terrain.ts';
import { packFolders, pickReloadable, tooManyNames } from './reload.ts';
import type { WorldOptions } from './schema/options.ts';
import { Sim } from './sim.ts';
import { draftTerrain } from './terrain/patches.ts';
import { Pool } from './threads/pool.ts';
import { World } from './world.ts';

/** Makes a world. Bad options or rules reject with a `ContentError` that lists every fault. */
export function createWorld(options: WorldOptions = {}): Promise<World> {
  return openWorld(options);
}

/** The same, for options that came from a world file. */
export async function openWorld(options: WorldOptions, origin?: Origin): Promise<World> {
  const loaded = await loadContent(options, origin);
  const sim = furnish(loaded);
  const pool = new Pool(sim);
  try {
    await pool.ready();
  } catch (error) {
    await pool.close();
    throw error;
  }
  return new World(sim, pool, { ...pickReloadable(options), assets: packFolders(loaded.options) });
}

/** What the options place is there as if the host had placed it on tick 1. */
function furnish(loaded: LoadedContent): Sim {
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
  return sim;
}
