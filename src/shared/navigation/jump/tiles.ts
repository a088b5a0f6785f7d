import type { Terrain } from '../terrain/terrain.ts';
import { ChunkCopy } from './copies.ts';
import { Tile } from './tile.ts';

/** Between searches no more chunks than this are kept, at about 6 kB each, or 9 kB with layers. */
const MAX_KEPT = 4096;

interface Entry {
  tile: Tile;
  /** The chunk and its eight neighbours, as they were when the tile was made. */
  sources: ChunkCopy[];
  /** The search in which they were last checked. */
  search: number;
}

/** Makes tiles as searches reach them. An edit voids only those of its own chunk and the chunks around. */
export class Tiles {
  /** How many have been made. */
  made = 0;
  private readonly terrain: Terrain;
  // Both by a chunk's row.
  private entries: (Entry | undefined)[] = [];
  private copies: (ChunkCopy | undefined)[] = [];
  private kept = 0;
  private search = 1;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
  }

  /** The tile that holds a loaded column. */
  at(x: number, z: number): Tile {
    const row = this.terrain.chunkAt(x >> 5, z >> 5);
    const entry = this.entries[row];
    return entry !== undefined && entry.search === this.search ? entry.tile : this.refresh(row, x >> 5, z >> 5);
  }

  /** Call after each search: the terrain may change before the next. */
  release(): void {
    this.search++;
    if (this.kept <= MAX_KEPT) return;
    this.entries = [];
    this.copies = [];
    this.kept = 0;
  }

  private refresh(row: number, chunkX: number, chunkZ: number): Tile {
    const old = this.entries[row];
    const sources = old?.sources ?? [];
    let isCurrent = true;
    for (let z = chunkZ - 1, i = 0; z <= chunkZ + 1; z++) {
      for (let x = chunkX - 1; x <= chunkX + 1; x++, i++) {
        const copy = this.copyOf(this.terrain.chunkAt(x, z));
        if (sources[i] !== copy) isCurrent = false;
        sources[i] = copy;
      }
    }
    if (old && isCurrent) {
      old.search = this.search;
      return old.tile;
    }
    const tile = new Tile(this.terrain, chunkX, chunkZ);
    this.made++;
    put(this.entries, row, { tile, sources, search: this.search });
    return tile;
  }

  /** The same object for as long as the chunk stays the same. */
  private copyOf(row: number): ChunkCopy {
    let copy = this.copies[row];
    if (copy === undefined) this.kept++;
    if (copy === undefined || (copy.search !== this.search && !copy.isCurrent())) {
      copy = new ChunkCopy(this.terrain, row);
      put(this.copies, row, copy);
    }
    copy.search = this.search;
    return copy;
  }
}

/** Leaves no hole, since a sparse array is slow to read. */
function put<Item>(list: (Item | undefined)[], index: number, item: Item): void {
  while (list.length < index) list.push(undefined);
  list[index] = item;
}
