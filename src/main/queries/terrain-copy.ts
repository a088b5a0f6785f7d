import { SharedState } from '../../shared/jobs/shared-state.ts';
import type { Navigation } from '../../shared/navigation/navigation.ts';
import type { Input } from '../content/schema/inputs.ts';
import type { TerrainOptions } from '../content/schema/terrain.ts';
import { type Draft, fullColumn } from '../content/terrain/columns.ts';
import { applyPatches, chunkRectangle, draftTerrain, overlap } from '../content/terrain/patches.ts';
import type { Sim } from '../state/sim.ts';
import { type LoadedChunk, TerrainStore } from '../state/terrain-store.ts';

/** A map such as a game's client has. It takes an edit when it is sent, a tick before the world does. */
export class TerrainCopy {
  readonly navigation: Navigation;
  readonly #store: TerrainStore;
  readonly #meshChunks: LoadedChunk[] | null;

  constructor(sim: Sim, terrain: TerrainOptions | undefined) {
    // Tables that stay empty take no memory.
    const state = new SharedState({ ...sim.state.shape, taskCount: 0, viewRadius: undefined });
    this.navigation = state.navigation;
    this.#store = new TerrainStore(state);
    // A mesh is the world's own, and so are its doors.
    this.#meshChunks = state.shape.mesh ? [...sim.terrain.chunks.values()] : null;
    for (const [x, z, draft] of terrain && !terrain.mesh ? draftTerrain(terrain) : []) this.#write(x, z, draft);
  }

  get chunks(): Iterable<{ readonly x: number; readonly z: number }> {
    return this.#meshChunks ?? this.#store.chunks.values();
  }

  /** Returns whether the input is about terrain. */
  follow(input: Input): boolean {
    const store = this.#store;
    if (input.type === 'loadChunk') {
      const { at, palette, columns } = input.chunk;
      this.#write(at[0], at[1], { palette: palette.map(fullColumn), columns });
    } else if (input.type === 'unloadChunk') {
      const chunk = store.chunkAt(...input.chunk);
      if (chunk) store.unload(chunk);
    } else if (input.type === 'patch') {
      for (const chunk of store.chunksIn(input)) {
        const area = overlap(input, chunkRectangle(chunk.x, chunk.z))!;
        this.#write(chunk.x, chunk.z, applyPatches(store.read(chunk), area, [input]));
      }
    } else return false;
    return true;
  }

  #write(x: number, z: number, draft: Draft): void {
    if (this.#store.hasRoomFor(x, z, draft)) this.#store.write(x, z, draft);
  }
}
