import { channel } from 'node:diagnostics_channel';
import { loadContent, type LoadedContent, type Origin } from '../content/load/load.ts';
import { packFolders, pickReloadable } from '../content/load/reloadable.ts';
import type { WorldOptions } from '../content/schema/options.ts';
import type { DatabaseClient } from '../database/client.ts';
import { clientFor, loadMerged } from '../database/content.ts';
import { trackFiles } from '../persistence/files-in-use.ts';
import { resume } from '../persistence/store/resume.ts';
import { Pool } from '../threads/pool.ts';
import { jobSourceOf } from '../tick/jobs.ts';
import { begin } from './begin.ts';
import { loadMetricsApi } from './instruments.ts';
import { World } from './world.ts';

/** Is given each world before its host is. `teeming inspect` finds a program's worlds by it. */
export const openedWorlds = channel('teeming:world:open');

/** Makes a world. Bad options or rules reject with a `ContentError` that lists every fault. */
export function createWorld(options: WorldOptions = {}): Promise<World> {
  return openWorld(options);
}

/** The same, for options that came from a world file, or whose store is open already. */
export async function openWorld(options: WorldOptions, origin?: Origin, client = clientFor(options)): Promise<World> {
  if (!client) return openLoaded(await loadContent(options, origin), options);
  return closingOnFailure(client, async () => {
    const stored = await client.call((calls) => calls.peekContent());
    return assemble(await loadMerged(options, stored, client, origin), options, client);
  });
}

/** The same, for content that has been loaded already. `options` are what a reload reads again. */
export async function openLoaded(loaded: LoadedContent, options: WorldOptions): Promise<World> {
  const client = clientFor(loaded.options);
  return closingOnFailure(client, () => assemble(loaded, options, client));
}

async function assemble(loaded: LoadedContent, options: WorldOptions, client: DatabaseClient | null): Promise<World> {
  await loadMetricsApi();
  const { sim, inputs } = await begin(loaded, options);
  const stored = client && (await resume(sim, client));
  const pool = new Pool(jobSourceOf(sim));
  await closingOnFailure(pool, () => pool.ready());
  const world = new World(
    sim,
    pool,
    inputs,
    { ...pickReloadable(options), assets: packFolders(loaded.options) },
    stored,
  );
  trackFiles(world.internals, loaded.options);
  openedWorlds.publish(world);
  return world;
}

async function closingOnFailure<Result>(
  held: { close(): Promise<void> } | null,
  action: () => Promise<Result>,
): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    await held?.close();
    throw error;
  }
}
