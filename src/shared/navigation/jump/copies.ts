import { CHUNK_COLUMNS } from '../chunks.ts';
import { LAYERED } from '../terrain/layout.ts';
import type { Terrain } from '../terrain/terrain.ts';

function bytesOf(array: Uint8Array | Int16Array | Int32Array, start: number, end: number): Uint8Array {
  const size = array.BYTES_PER_ELEMENT;
  return new Uint8Array(array.buffer, array.byteOffset + start * size, (end - start) * size);
}

/** All that walking reads of one chunk. Comparing it tells an edit that matters from any other, at little cost. */
export class ChunkCopy {
  /** The search in which it was last compared. */
  search = 0;
  private readonly live: Uint8Array[];
  private readonly kept: Uint8Array[];

  constructor(terrain: Terrain, row: number) {
    const { surface, chunks, offsetLow, offsetHigh, spans } = terrain;
    const first = row * CHUNK_COLUMNS;
    const end = first + CHUNK_COLUMNS;
    let last = -1;
    for (let column = first; column < end; column++) {
      if (surface.ground[column] === LAYERED) last = Math.max(last, terrain.lowestSpan(column));
    }
    this.live = [bytesOf(surface.ground, first, end)];
    if (last >= 0) {
      while (terrain.spanAbove(last) >= 0) last++;
      this.live.push(
        bytesOf(chunks.firstSpan, row, row + 1),
        ...[offsetLow, offsetHigh].map(({ byte }) => bytesOf(byte, first, end)),
        ...[spans.floor, spans.ceiling, spans.top].map((field) => bytesOf(field, chunks.firstSpan[row], last + 1)),
      );
    }
    this.kept = this.live.map((bytes) => bytes.slice());
  }

  isCurrent(): boolean {
    const { live, kept } = this;
    for (let i = 0; i < live.length; i++) if (Buffer.compare(live[i], kept[i]) !== 0) return false;
    return true;
  }
}
