/** A world's state before its first tick: made from its options, or from a snapshot. */
import { LIMITS } from '../../shared/base/limits.ts';
import { terrainNamesOf } from '../content/compile/compile.ts';
import type { LoadedContent } from '../content/load/load.ts';
import type { WorldOptions } from '../content/schema/options.ts';
import { listOf } from '../files/snapshot-parts.ts';
import { openSnapshot, restoreWarnings } from '../persistence/snapshot/open.ts';
import { restore } from '../persistence/snapshot/restore.ts';
import { InputQueue } from '../state/input-queue.ts';
import { Sim } from '../state/sim.ts';
import { createDirector } from '../systems/players/respawns.ts';
import { takeTemplateData, tooManyNames } from '../systems/reload.ts';
import { adoptMesh, layMesh, nameParts } from '../systems/terrain/mesh.ts';
import { layTerrain, updateTerrain } from '../systems/terrain/option.ts';
import { type Ground, openGround } from './ground.ts';
import { placeInitial, listsPlacements } from './place-initial.ts';

export interface InitialState {
  sim: Sim;
  inputs: InputQueue;
}

/** `written` are the options without their defaults. */
export async function begin(loaded: LoadedContent, written: WorldOptions = {}): Promise<InitialState> {
  if (new Set(terrainNamesOf(loaded)).size >= LIMITS.terrainNames) throw tooManyNames('rules');
  return loaded.options.restore === undefined ? beginAfresh(loaded) : resume(loaded, loaded.options.restore, written);
}

async function beginAfresh(loaded: LoadedContent): Promise<InitialState> {
  const { terrain, seed, limits } = loaded.options;
  const ground = await openGround(loaded);
  const sim = emptySim(loaded, seed, ground);
  if (ground.mesh) layMesh(sim, ground.mesh);
  else layTerrain(sim, terrain);
  placeInitial(sim, loaded.options);
  return { sim, inputs: new InputQueue(limits.inputsPerTick) };
}

async function resume(loaded: LoadedContent, given: string | Uint8Array, written: WorldOptions): Promise<InitialState> {
  const snapshot = await openSnapshot(given, loaded.options);
  const ground = await openGround(loaded, snapshot);
  const sim = emptySim(loaded, snapshot.head.seed, ground);
  const inputs = restore(sim, snapshot.read, snapshot.head);
  sim.stoppedScripts.replace(listOf<string>(snapshot.read, 'stoppedScripts'));
  if (loaded.exactRestore) return { sim, inputs };
  if (!ground.mesh) updateTerrain(sim, loaded.options.terrain);
  else if (ground.isChanged) adoptMesh(sim, ground.mesh);
  if (listsPlacements(loaded.options, written)) placeInitial(sim, loaded.options);
  for (const key of sim.roster.byKey.keys()) sim.roster.unclaimed.add(key);
  sim.roster.firstNewInput = inputs.nextNumber;
  sim.loaded = {
    ...sim.loaded,
    warnings: [...loaded.warnings, ...ground.warnings, ...restoreWarnings(sim, snapshot, loaded.options)],
  };
  return { sim, inputs };
}

function emptySim(loaded: LoadedContent, seed: string | number, { mesh, warnings }: Ground): Sim {
  // The world does not need these again, and they can be large.
  const spent = { terrain: undefined, restore: undefined, spawnPoints: [], markers: [] };
  const sim = new Sim(
    { ...loaded, options: { ...loaded.options, ...spent, seed }, warnings: [...loaded.warnings, ...warnings] },
    mesh,
  );
  if (mesh) nameParts(sim, mesh);
  takeTemplateData(sim);
  sim.director = createDirector(sim);
  return sim;
}
