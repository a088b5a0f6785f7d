/** What a thread has worked out about chunks, for one body. It all follows from the terrain, so it changes no answer. */
import type { Terrain } from '../terrain/terrain.ts';
import type { Body } from '../types.ts';
import { JumpGrid } from './jump-grid.ts';
import { ChunkComponents } from './components.ts';

const TILE_BYTES = 400;
const GRID_BYTES = 3000;

interface Tile {
  /** The terrain's revision when the tile was last found to be current. */
  checked: number;
  /** The revisions of the chunk and its eight neighbours, since a step depends on the columns around it. */
  sources: number[];
  components: ChunkComponents | null;
  grid: JumpGrid | null;
}

/** Makes each part of a tile when it is first asked for, so land on which nobody searches costs nothing. */
export class Tiles {
  readonly terrain: Terrain;
  readonly body: Body;
  /** Roughly what it holds, and how many grids and sets of components it has made. */
  bytes = 0;
  made = 0;
  private readonly byRow = new Map<number, Tile>();

  constructor(terrain: Terrain, body: Body) {
    this.terrain = terrain;
    this.body = body;
  }

  /** Null if the chunk is not loaded. */
  componentsOf(chunkX: number, chunkZ: number): ChunkComponents | null {
    if (this.terrain.chunkAt(chunkX, chunkZ) === 0) return null;
    const tile = this.tileOf(chunkX, chunkZ);
    if (tile.components) return tile.components;
    tile.components = new ChunkComponents(this.terrain, this.body, chunkX, chunkZ);
    this.bytes += tile.components.bytes;
    this.made++;
    return tile.components;
  }

  /** The chunk must be loaded. */
  gridOf(chunkX: number, chunkZ: number): JumpGrid {
    const tile = this.tileOf(chunkX, chunkZ);
    if (tile.grid) return tile.grid;
    this.bytes += GRID_BYTES;
    this.made++;
    return (tile.grid = new JumpGrid(this.terrain, this.body, chunkX, chunkZ));
  }

  private tileOf(chunkX: number, chunkZ: number): Tile {
    const row = this.terrain.chunkAt(chunkX, chunkZ);
    const tile = this.byRow.get(row) ?? this.add(row);
    if (tile.checked !== this.terrain.revision) this.check(tile, chunkX, chunkZ);
    return tile;
  }

  private add(row: number): Tile {
    const tile = {
      checked: ~this.terrain.revision,
      sources: [0, 0, 0, 0, 0, 0, 0, 0, 0],
      components: null,
      grid: null,
    };
    this.byRow.set(row, tile);
    this.bytes += TILE_BYTES;
    return tile;
  }

  private check(tile: Tile, chunkX: number, chunkZ: number): void {
    const { terrain } = this;
    let isCurrent = true;
    for (let z = chunkZ - 1, i = 0; z <= chunkZ + 1; z++) {
      for (let x = chunkX - 1; x <= chunkX + 1; x++, i++) {
        const revision = terrain.chunks.revision[terrain.chunkAt(x, z)];
        if (tile.sources[i] !== revision) isCurrent = false;
        tile.sources[i] = revision;
      }
    }
    tile.checked = terrain.revision;
    if (isCurrent) return;
    this.bytes -= (tile.components?.bytes ?? 0) + (tile.grid ? GRID_BYTES : 0);
    tile.components?.discard();
    tile.components = tile.grid = null;
  }
}
