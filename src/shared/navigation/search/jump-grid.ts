import { CHUNK_COLUMNS, CHUNK_SIZE } from '../chunks.ts';
import { Heights, heightsIn } from '../terrain/heights.ts';
import { LAYERED, NO_FLOOR, WAY_X, WAY_Z } from '../terrain/layout.ts';
import { passesThrough } from '../terrain/standing.ts';
import type { Terrain } from '../terrain/terrain.ts';
import { step } from '../terrain/walk.ts';
import type { Body } from '../types.ts';
import { ONWARD } from './ways.ts';

/**
 * Marks a column that a flat grid cannot stand for: it or a neighbour has several floors, or a step between two of
 * them cannot be taken both ways. Slopes, roofs and water do not make ground rough.
 */
export const ROUGH = 256;

/** The chunk with a rim of one column. */
const WIDTH = CHUNK_SIZE + 2;
const OFFSETS = Int32Array.from(WAY_X, (dx, way) => WAY_Z[way] * WIDTH + dx);
const columns = new Int32Array(WIDTH * WIDTH);
const floors = new Float32Array(WIDTH * WIDTH);
const heights = new Heights();

/** The one floor that the body can stand on in a column; `NO_FLOOR` for none, and `LAYERED` for several. */
export function onlyFloor(terrain: Terrain, column: number, body: Body): number {
  const ground = terrain.surface.ground[column];
  if (body.isPlain && ground !== LAYERED) return ground;
  let floor = NO_FLOOR;
  let storeys = 0;
  for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span)) {
    // Even a storey that it keeps off bars a swimmer's diagonal steps.
    if (heightsIn(terrain, span, body, heights)) storeys++;
    if (passesThrough(terrain, column, span, body)) floor = terrain.spans.floor[span];
  }
  return storeys > 1 ? LAYERED : floor;
}

/** One chunk, as a walker's search that jumps sees it. */
export class JumpGrid {
  /** For each column, `ROUGH` or else the set of ways in which its neighbour is open. */
  readonly cells = new Uint16Array(CHUNK_COLUMNS);
  /**
   * For each straight way and each line along it, a bit for every column at which a run must stop. The highest bit is
   * the first that the run meets.
   */
  readonly stops = new Int32Array(4 * CHUNK_SIZE);

  constructor(terrain: Terrain, body: Body, chunkX: number, chunkZ: number) {
    for (let z = -1, i = 0; z <= CHUNK_SIZE; z++) {
      for (let x = -1; x <= CHUNK_SIZE; x++, i++) {
        columns[i] = terrain.columnAt(chunkX * CHUNK_SIZE + x, chunkZ * CHUNK_SIZE + z);
        floors[i] = onlyFloor(terrain, columns[i], body);
      }
    }
    this.findRough(terrain, body);
    for (let z = 0; z < CHUNK_SIZE; z++) {
      for (let x = 0; x < CHUNK_SIZE; x++) this.describe(x, z);
    }
  }

  private findRough(terrain: Terrain, body: Body): void {
    for (let z = -1, i = 0; z <= CHUNK_SIZE; z++) {
      for (let x = -1; x <= CHUNK_SIZE; x++, i++) {
        if (floors[i] === NO_FLOOR) continue;
        if (floors[i] === LAYERED) {
          this.roughen(x - 1, z - 1, x + 1, z + 1);
          continue;
        }
        if (x < CHUNK_SIZE && isLedge(terrain, body, i, i + 1)) this.roughen(x, z - 1, x + 1, z + 1);
        if (z < CHUNK_SIZE && isLedge(terrain, body, i, i + WIDTH)) this.roughen(x - 1, z, x + 1, z + 1);
      }
    }
  }

  private roughen(minX: number, minZ: number, maxX: number, maxZ: number): void {
    for (let z = Math.max(minZ, 0); z <= Math.min(maxZ, 31); z++) {
      for (let x = Math.max(minX, 0); x <= Math.min(maxX, 31); x++) this.cells[(z << 5) | x] = ROUGH;
    }
  }

  private describe(x: number, z: number): void {
    const { cells, stops } = this;
    const i = (z + 1) * WIDTH + x + 1;
    if (floors[i] === NO_FLOOR) return;
    let cell = cells[(z << 5) | x];
    if (cell !== ROUGH) {
      for (let way = 0; way < 8; way++) if (floors[i + OFFSETS[way]] !== NO_FLOOR) cell |= 1 << way;
      cells[(z << 5) | x] = cell;
    }
    if (cell === 255) return;
    if (stopsRun(cell, 0)) stops[z] |= 1 << (31 - x);
    if (stopsRun(cell, 2)) stops[32 + x] |= 1 << (31 - z);
    if (stopsRun(cell, 4)) stops[64 + z] |= 1 << x;
    if (stopsRun(cell, 6)) stops[96 + x] |= 1 << z;
  }
}

/** Stands in for a chunk in which a search must take single steps. */
export const ALL_ROUGH: Pick<JumpGrid, 'cells' | 'stops'> = {
  cells: new Uint16Array(CHUNK_COLUMNS).fill(ROUGH),
  stops: new Int32Array(4 * CHUNK_SIZE).fill(-1),
};

function stopsRun(cell: number, way: number): boolean {
  return cell === ROUGH || ONWARD[(way << 8) | cell] !== 1 << way;
}

function isLedge(terrain: Terrain, body: Body, a: number, b: number): boolean {
  if (floors[b] === NO_FLOOR || floors[b] === LAYERED) return false;
  // A wide body may leave the foot of a ledge on the level, and not come back.
  if (floors[b] === floors[a] && body.width <= 1) return false;
  return (
    step(terrain, columns[a], floors[a], columns[b], body) === NO_FLOOR ||
    step(terrain, columns[b], floors[b], columns[a], body) === NO_FLOOR
  );
}
