import { type LoadedContent, loadContent, type Origin } from './assets/load.ts';
import { begin } from './begin.ts';
import { packFolders, pickReloadable } from './reload.ts';
import type { WorldOptions } from './schema/options.ts';
import { Pool } from './threads/pool.ts';
import { World } from './world.ts';

/** Makes a world. Bad options or rules reject with a `ContentError` that lists every fault. */
export function createWorld(options: WorldOptions = {}): Promise<World> {
  return openWorld(options);
}

/** The same, for options that came from a world file. */
export async function openWorld(options: WorldOptions, origin?: Origin): Promise<World> {
  const loaded = await loadContent(options, origin);
  return openLoaded(loaded, options);
}

/** The same, for content that has been loaded already. `options` are what a reload reads again. */
export async function openLoaded(loaded: LoadedContent, options: WorldOptions): Promise<World> {
  const { sim, inputs } = await begin(loaded);
  const pool = new Pool(sim);
  try {
    await pool.ready();
  } catch (error) {
    await pool.close();
    throw error;
  }
  return new World(sim, pool, inputs, { ...pickReloadable(options), assets: packFolders(loaded.options) });
}
