import { LIMITS } from '../../../shared/base/limits.ts';
import { chunkKey } from '../../../shared/navigation/chunks.ts';
import type { InputOf } from '../../content/schema/inputs.ts';
import { type Draft, fullColumn } from '../../content/terrain/columns.ts';
import { applyPatches, chunkRectangle, overlap } from '../../content/terrain/patches.ts';
import type { Refusal } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import { prepareChunk } from '../spawning/placing.ts';
import { afterEdit, beforeUnload } from './after-edit.ts';

/** Loading over a loaded chunk is an edit of all its columns. */
export function loadChunk(sim: Sim, { chunk }: InputOf<'loadChunk'>): Refusal {
  if (sim.state.shape.mesh) return 'noBlocks';
  const [x, z] = chunk.at;
  const refusal = writeChunk(sim, x, z, { palette: chunk.palette.map(fullColumn), columns: chunk.columns });
  return refusal ?? afterEdit(sim, [chunkRectangle(x, z)]);
}

export function writeChunk(sim: Sim, x: number, z: number, draft: Draft): 'limit' | undefined {
  const { terrain } = sim;
  if (!terrain.hasRoomFor(x, z, draft)) return 'limit';
  const isNew = !terrain.chunks.has(chunkKey(x, z));
  const chunk = terrain.write(x, z, draft);
  if (isNew) prepareChunk(sim, chunk);
  return undefined;
}

export function unloadChunk(sim: Sim, input: InputOf<'unloadChunk'>): Refusal {
  if (sim.state.shape.mesh) return 'noBlocks';
  const chunk = sim.terrain.chunkAt(...input.chunk);
  if (!chunk) return 'unknown';
  beforeUnload(sim, chunk);
  sim.terrain.unload(chunk);
}

/** It changes the chunks that are loaded now, and is not remembered for any that come later. */
export function patch(sim: Sim, input: InputOf<'patch'>): Refusal {
  if (sim.state.shape.mesh) return 'noBlocks';
  const { terrain } = sim;
  const chunks = terrain.chunksIn(input);
  if (chunks.length === 0) return 'unloaded';
  // Each kind of column may gain a patched twin.
  const spans = chunks.reduce((sum, { spanCount }) => sum + spanCount * 2 + LIMITS.spansPerColumn, 0);
  if (!terrain.hasRoomFor(chunks[0].x, chunks[0].z, { palette: [fullColumn(input)], columns: [] }, spans))
    return 'limit';
  const areas = chunks.map((chunk) => {
    const area = overlap(input, chunkRectangle(chunk.x, chunk.z))!;
    terrain.write(chunk.x, chunk.z, applyPatches(terrain.read(chunk), area, [input]));
    return area;
  });
  afterEdit(sim, areas);
}
