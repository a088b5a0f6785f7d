/** Terrain for the map. A tile reads the same number of columns at any zoom. */
import type { Located } from '../../../shared/base/geometry.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { CHUNK_COLUMNS, CHUNK_SIZE } from '../../../shared/navigation/chunks.ts';
import type { Terrain } from '../../../shared/navigation/terrain/terrain.ts';
import type { Sim } from '../../state/sim.ts';
import {
  AIRBORNE,
  clip,
  CUT_ABOVE_FLOOR,
  type Extent,
  type Floors,
  Ground,
  Mark,
  pack,
  SURFACE,
  TILE,
  TILE_ARRAYS,
  type TileHead,
  type TileQuery,
} from './protocol.ts';

/** Past this many kinds of ground in one tile, the rest look like the first. */
const MAX_LOOKS = 1024;
const HEIGHT_SAMPLES = 4096;
/** While terrain streams in, its extent is measured no more often than this. */
const EXTENT_MS = 1000;
/** Further out, columns wrap around. */
const EDGE = LIMITS.coordinate + CHUNK_SIZE;

/** The span that is seen from above once all over `cut` is taken away, or -1 for rock. */
function shownSpan(terrain: Terrain, column: number, cut: number): number {
  const span = terrain.spanBelow(column, cut);
  // Above the whole world, a roofed map shows its top storey rather than its roof.
  return span >= 0 && (cut < terrain.spans.ceiling[span] || cut > LIMITS.height) ? span : -1;
}

export class BlockFloors implements Floors {
  private readonly sim: Sim;
  private measured = { version: -1, at: 0, extent: null as Extent | null };

  constructor(sim: Sim) {
    this.sim = sim;
  }

  footingAt(at: Located, cut: number): number {
    const { blockTerrain: terrain, navigation } = this.sim.state;
    const { floor, depth } = terrain.spans;
    const column = terrain.columnUnder(at);
    const span = terrain.spanBelow(column, at.y + AIRBORNE);
    // Over a wall, or over ground that has gone, there is no floor to be on.
    if (span < 0) return cut === SURFACE ? 0 : Mark.otherFloor;
    const marks = span === shownSpan(terrain, column, cut) ? 0 : Mark.otherFloor;
    if (at.y > floor[span] + depth[span] + AIRBORNE) return marks | Mark.flying;
    return depth[span] > 0 && navigation.isDeep(at) ? marks | Mark.swimming : marks;
  }

  cutFor(at: Located): number {
    const terrain = this.sim.state.blockTerrain;
    const { floor, ceiling } = terrain.spans;
    const column = terrain.columnUnder(at);
    const found = terrain.spanBelow(column, at.y + AIRBORNE);
    const span = found < 0 ? terrain.lowestSpan(column) : found;
    if (span < 0 || terrain.spanAbove(span) < 0) return SURFACE;
    return Math.max(floor[span], Math.min(floor[span] + CUT_ABOVE_FLOOR, ceiling[span] - 1));
  }

  extent(): Extent | null {
    const { version } = this.sim.terrain;
    const at = performance.now();
    if (version !== this.measured.version && (!this.measured.extent || at > this.measured.at + EXTENT_MS)) {
      this.measured = { version, at, extent: readExtent(this.sim) };
    }
    return this.measured.extent;
  }
}

export function readTile(sim: Sim, query: TileQuery): Uint8Array {
  const terrain = sim.state.blockTerrain;
  const { spans } = terrain;
  const step = 1 << query.level;
  const size = (TILE + 1) * (TILE + 1);
  const [floor, look] = [new Float32Array(size), new Uint16Array(size)];
  const [ground, depth] = [new Uint8Array(size), new Uint8Array(size)];
  const head: TileHead = { version: sim.terrain.version, palette: [] };
  const looks = new Map<number, number>();
  const nameOf = (number: number): string => clip(sim.terrain.names.list[number]);
  let [lastKey, lastLook] = [-1, 0];
  for (let i = 0; i < size; i++) {
    const x = (query.x * TILE + (i % (TILE + 1)) - 1) * step + (step >> 1);
    const z = (query.z * TILE + Math.floor(i / (TILE + 1)) - 1) * step + (step >> 1);
    const column = Math.abs(x) > EDGE || Math.abs(z) > EDGE ? 0 : terrain.columnAt(x, z);
    if (!terrain.isLoaded(column)) continue;
    const span = shownSpan(terrain, column, query.cut);
    ground[i] = span < 0 ? Ground.solid : span === terrain.lowestSpan(column) ? Ground.open : Ground.overCave;
    if (span < 0) continue;
    const [block, environment, fluid] = [spans.block[span], spans.environment[span], spans.fluid[span]];
    const key = (block * 65_536 + environment) * 65_536 + fluid;
    if (key !== lastKey) {
      if (!looks.has(key) && looks.size < MAX_LOOKS) {
        looks.set(key, looks.size);
        head.palette.push({ block: nameOf(block), environment: nameOf(environment), fluid: nameOf(fluid) });
      }
      [lastKey, lastLook] = [key, looks.get(key) ?? 0];
    }
    look[i] = lastLook;
    floor[i] = spans.floor[span];
    depth[i] = Math.min(255, Math.ceil(spans.depth[span]));
  }
  return pack(TILE_ARRAYS, head, { floor, look, ground, depth });
}

/** The box round the loaded chunks, with heights from a sample of their columns. */
function readExtent(sim: Sim): Extent | null {
  const { chunks } = sim.terrain;
  const terrain = sim.state.blockTerrain;
  if (chunks.size === 0) return null;
  const box = { minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity, minY: Infinity, maxY: -Infinity };
  const samplesEach = Math.min(CHUNK_COLUMNS, HEIGHT_SAMPLES / chunks.size);
  let [owed, taken] = [0, 0];
  for (const { x, z, row } of chunks.values()) {
    box.minX = Math.min(box.minX, x * CHUNK_SIZE);
    box.minZ = Math.min(box.minZ, z * CHUNK_SIZE);
    box.maxX = Math.max(box.maxX, (x + 1) * CHUNK_SIZE);
    box.maxZ = Math.max(box.maxZ, (z + 1) * CHUNK_SIZE);
    for (owed += samplesEach; taken < owed; taken++) {
      const column = row * CHUNK_COLUMNS + ((taken * 397) % CHUNK_COLUMNS);
      for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span)) {
        box.minY = Math.min(box.minY, terrain.spans.floor[span]);
        box.maxY = Math.max(box.maxY, terrain.spans.floor[span]);
      }
    }
  }
  return box.minY === Infinity ? { ...box, minY: 0, maxY: 0 } : box;
}
