import { CHUNK_COLUMNS } from '../../../shared/navigation/chunks.ts';
import type { Draft, FullColumn } from '../../content/terrain/columns.ts';
import { listOf, listParts, type Part, type PartReader } from '../../files/snapshot-parts.ts';
import { meshParts } from '../../mesh/stored.ts';
import type { Sim } from '../../state/sim.ts';
import type { LoadedChunk, TerrainStore } from '../../state/terrain-store.ts';
import { tooManyNames } from '../../systems/reload.ts';
import { writeChunk } from '../../systems/terrain/edits.ts';
import { changedLinks, restoreLinks } from '../../systems/terrain/mesh.ts';

interface SavedChunk {
  x: number;
  z: number;
  palette: FullColumn[];
}

/** A part ends once its chunks have this many distinct columns, counting each chunk as a few more. */
const COLUMNS_PER_PART = 4096;

/** Terrain is large and seldom changes, so a chunk is copied early only if it is about to. */
export function saveTerrain(terrain: TerrainStore): { parts: Iterable<Part>; release: () => void } {
  const waiting = new Map<LoadedChunk, Draft | null>();
  for (const chunk of terrain.chunks.values()) waiting.set(chunk, null);
  const copyEarly = (chunk: LoadedChunk): void => {
    if (waiting.get(chunk) === null) waiting.set(chunk, terrain.read(chunk));
  };
  terrain.beforeChange.add(copyEarly);

  const { option } = terrain;

  function* parts(): Generator<Part<SavedChunk[] | string>> {
    if (option !== null) yield { name: 'terrainOption', data: option, columns: {} };
    while (waiting.size > 0) {
      const batch: (SavedChunk & Draft)[] = [];
      let weight = 0;
      for (const [chunk, copy] of waiting) {
        batch.push({ x: chunk.x, z: chunk.z, ...(copy ?? terrain.read(chunk)) });
        waiting.delete(chunk);
        if ((weight += batch.at(-1)!.palette.length + 16) >= COLUMNS_PER_PART) break;
      }
      const indexes = new Uint16Array(batch.length * CHUNK_COLUMNS);
      batch.forEach(({ columns }, i) => indexes.set(columns, i * CHUNK_COLUMNS));
      yield { name: 'chunks', data: batch.map(({ x, z, palette }) => ({ x, z, palette })), columns: { indexes } };
    }
  }
  return { parts: parts(), release: () => terrain.beforeChange.delete(copyEarly) };
}

export function saveMesh({ state: { shape } }: Sim): Part[] {
  return shape.mesh ? [...meshParts(shape.mesh.baked), ...listParts('links', changedLinks(shape.mesh))] : [];
}

export function restoreTerrain(sim: Sim, read: PartReader): void {
  const { mesh } = sim.state.shape;
  if (mesh) restoreLinks(mesh, listOf(read, 'links'));
  // Format 1 has none.
  for (const { data } of read<string>('terrainOption')) sim.terrain.option = data;
  for (const { data, columns } of read<SavedChunk[]>('chunks')) {
    data.forEach(({ x, z, palette }, i) => {
      const draft = { palette, columns: columns.indexes.subarray(i * CHUNK_COLUMNS, (i + 1) * CHUNK_COLUMNS) };
      if (writeChunk(sim, x, z, draft)) throw tooManyNames('restore');
    });
  }
}
