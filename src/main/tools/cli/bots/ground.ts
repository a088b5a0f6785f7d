import { CHUNK_SIZE, chunkKey } from '../../../../shared/navigation/terrain/layout.ts';
import type { TerrainOptions } from '../../../content/schema/terrain.ts';
import { type Draft, fullColumn, type FullSpan } from '../../../content/terrain/columns.ts';
import { applyPatches, chunkRectangle, draftTerrain, overlap } from '../../../content/terrain/patches.ts';
import type { Input, Position } from '../../../world/api.ts';

const HEIGHT = 2;
/** Up and down alike, so that a bot never drops into a place that it cannot leave. */
const STEP = 1;
const NONE: readonly FullSpan[] = [];

interface Chunk extends Draft {
  x: number;
  z: number;
}

/** The bots' own map, as a game's client has one. A world never checks where its players walk. */
export class Ground {
  /** Goes up with every edit. */
  version = 0;
  private readonly chunks = new Map<number, Chunk>();
  private list: Chunk[] | null = null;

  constructor(terrain: TerrainOptions | undefined) {
    for (const [x, z, draft] of terrain ? draftTerrain(terrain) : []) this.load(x, z, draft);
  }

  /** Keeps up with an input that the world is sent. */
  follow(input: Input): void {
    if (input.type === 'loadChunk') {
      const { at, palette, columns } = input.chunk;
      this.load(at[0], at[1], { palette: palette.map(fullColumn), columns });
    } else if (input.type === 'unloadChunk') this.chunks.delete(chunkKey(...input.chunk));
    else if (input.type === 'patch') {
      for (const chunk of this.chunks.values()) {
        const area = overlap(input, chunkRectangle(chunk.x, chunk.z));
        if (area) this.load(chunk.x, chunk.z, applyPatches(chunk, area, [input]));
      }
    } else return;
    this.version++;
    this.list = null;
  }

  /** The floor that someone at `from` comes to in the next column, or null if the way is shut. */
  step(from: Position, x: number, z: number): number | null {
    const y = from[1];
    for (const { floor, ceiling } of this.spans(x, z)) {
      if (Math.abs(floor - y) > STEP || ceiling < Math.max(floor, y) + HEIGHT) continue;
      if (floor <= y || this.isOpen([from[0], floor + HEIGHT - 0.5, from[2]], y)) return floor;
    }
    return null;
  }

  /** Whether nothing solid lies between two who stand close together. */
  isClear(from: Position, to: Position): boolean {
    const y = Math.max(from[1], to[1]) + 0.5;
    if (![from, to].every((end) => this.isOpen([end[0], y, end[2]], end[1]))) return false;
    return [0.2, 0.4, 0.6, 0.8].every((t) =>
      this.isOpen([from[0] + (to[0] - from[0]) * t, y, from[2] + (to[2] - from[2]) * t], y),
    );
  }

  /** The middle of the nearest column with room to stand, on the floor nearest in height. */
  standNear([atX, y, atZ]: Position, radius: number): Position | null {
    for (let ring = 0; ring <= radius; ring++) {
      for (let dz = -ring; dz <= ring; dz++) {
        for (let dx = -ring; dx <= ring; dx += Math.abs(dz) === ring ? 1 : ring * 2) {
          const [x, z] = [Math.floor(atX) + dx + 0.5, Math.floor(atZ) + dz + 0.5];
          const floors = this.spans(x, z).flatMap(({ floor, ceiling }) => (ceiling - floor >= HEIGHT ? [floor] : []));
          if (floors.length > 0) return [x, floors.sort((a, b) => Math.abs(a - y) - Math.abs(b - y))[0], z];
        }
      }
    }
    return null;
  }

  /** Somewhere to stand, in any storey. It may miss where there is next to no open ground. */
  anywhere(random: () => number): Position | null {
    const chunks = (this.list ??= [...this.chunks.values()]);
    for (let tries = 0; tries < 32 && chunks.length > 0; tries++) {
      const chunk = chunks[Math.floor(random() * chunks.length)];
      const [x, z] = [chunk.x, chunk.z].map((edge) => (edge + random()) * CHUNK_SIZE);
      const spans = this.spans(x, z);
      const y = spans[Math.floor(random() * spans.length)]?.floor ?? 0;
      const found = this.standNear([x, y, z], tries < 24 ? 0 : CHUNK_SIZE);
      if (found) return found;
    }
    return null;
  }

  private isOpen([x, top, z]: Position, bottom: number): boolean {
    return this.spans(x, z).some(({ floor, ceiling }) => floor <= bottom && top < ceiling);
  }

  private spans(atX: number, atZ: number): readonly FullSpan[] {
    const x = Math.floor(atX);
    const z = Math.floor(atZ);
    const chunk = this.chunks.get(chunkKey(x >> 5, z >> 5));
    const column = chunk?.palette[chunk.columns[((z & 31) << 5) | (x & 31)]];
    return !column || column.solid ? NONE : column.spans;
  }

  private load(x: number, z: number, { palette, columns }: Draft): void {
    this.chunks.set(chunkKey(x, z), { x, z, palette, columns });
  }
}
