/** A world's state before its first tick: made from its options, or from a snapshot. */
import { LIMITS } from '../shared/limits.ts';
import type { LoadedContent } from './assets/load.ts';
import { terrainNamesOf } from './content/compile.ts';
import { furnish } from './furnish.ts';
import { InputQueue } from './intake/queue.ts';
import { writeChunk } from './intake/terrain.ts';
import { tooManyNames } from './reload.ts';
import { Sim } from './sim.ts';
import { openSnapshot, restoreWarnings } from './snapshot/open.ts';
import { restore } from './snapshot/restore.ts';
import { draftTerrain } from './terrain/patches.ts';

export interface Beginning {
  sim: Sim;
  inputs: InputQueue;
}

export async function begin(loaded: LoadedContent): Promise<Beginning> {
  if (new Set(terrainNamesOf(loaded)).size >= LIMITS.terrainNames) throw tooManyNames('rules');
  return loaded.options.restore === undefined ? beginAfresh(loaded) : resume(loaded, loaded.options.restore);
}

function beginAfresh(loaded: LoadedContent): Beginning {
  const { terrain, seed, limits } = loaded.options;
  const sim = emptySim(loaded, seed);
  for (const [x, z, draft] of terrain ? draftTerrain(terrain) : []) {
    if (writeChunk(sim, x, z, draft)) throw tooManyNames('terrain');
  }
  furnish(sim, loaded.options);
  return { sim, inputs: new InputQueue(limits.inputsPerTick) };
}

async function resume(loaded: LoadedContent, given: string | Uint8Array): Promise<Beginning> {
  const snapshot = await openSnapshot(given, loaded.options);
  const sim = emptySim(loaded, snapshot.head.seed);
  const inputs = restore(sim, snapshot.read, snapshot.head);
  if (loaded.exactRestore) return { sim, inputs };
  furnish(sim, loaded.options);
  for (const key of sim.roster.byKey.keys()) sim.roster.unclaimed.add(key);
  sim.roster.firstNewInput = inputs.nextNumber;
  sim.loaded = { ...sim.loaded, warnings: [...loaded.warnings, ...restoreWarnings(sim, snapshot, loaded.options)] };
  return { sim, inputs };
}

function emptySim(loaded: LoadedContent, seed: string | number): Sim {
  // The world does not need these again, and they can be large.
  const spent = { terrain: undefined, restore: undefined, spawnPoints: [], markers: [] };
  return new Sim({ ...loaded, options: { ...loaded.options, ...spent, seed } });
}
