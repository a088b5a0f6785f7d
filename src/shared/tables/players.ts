import type { Located } from '../base/geometry.ts';
import { Grid } from '../base/grid.ts';
import type { Memory, Table } from '../base/memory.ts';

const PLAYER_TABLE = {
  x: Float64Array,
  y: Float64Array,
  z: Float64Array,
  /** It counts as on the move until then. */
  movingUntilTick: Float64Array,
  /** Where it was before its last move, and on what tick; and the tick of that move. */
  lastX: Float64Array,
  lastZ: Float64Array,
  lastTick: Float64Array,
  movedTick: Float64Array,
  /** Its course: where it was on one tick, and its velocity in blocks a tick. Its attackers plan by this. */
  courseX: Float64Array,
  courseY: Float64Array,
  courseZ: Float64Array,
  courseTick: Float64Array,
  velocityX: Float64Array,
  velocityZ: Float64Array,
  /** 0 while it cannot be a target, and a new number each time that it can again, so a stale target never matches. */
  life: Int32Array,
  /** A new number for each join, or 0 in an empty row. */
  serial: Int32Array,
  /** Its place among the keys in sorted order, for breaking ties. */
  rank: Int32Array,
  attackerCount: Int32Array,
  /** Living creatures that count against its `nearPlayers` cap. */
  capCount: Int32Array,
  /** Where its key is in `keys`. */
  keyAt: Int32Array,
  keyLength: Int32Array,
  /** Where the JSON of its groups is in `groups`, and a new number each time that they change; 0 if it has none. */
  groupsAt: Int32Array,
  groupsLength: Int32Array,
  groupsVersion: Float64Array,
  /** The tick of each second on which it may raise a beacon; `JUST_JOINED` means at once. */
  phase: Uint8Array,
  alive: Uint8Array,
};

/** The columns that say where a player is and is going. */
export const PLAYER_MOTION = [
  'x',
  'y',
  'z',
  'movingUntilTick',
  'lastX',
  'lastZ',
  'lastTick',
  'movedTick',
  'courseX',
  'courseY',
  'courseZ',
  'courseTick',
  'velocityX',
  'velocityZ',
] as const;

/** How far a player may be from where its course says, along the ground and in height. */
export const STRAY = 0.75;
export const STRAY_UP = 0.5;

export const JUST_JOINED = 255;
export const NO_GROUPS: readonly string[] = Object.freeze([]);

/** What workers know of players. */
export class Players {
  readonly table: Table<typeof PLAYER_TABLE>;
  readonly keys: Table<{ units: Uint16ArrayConstructor }>;
  /** By row plus one, as the `chases` column has it: 1 if it has changed course on this tick. */
  readonly turns: Table<{ hasTurned: Uint8ArrayConstructor }>;
  /** The living ones. */
  readonly grid: Grid;
  readonly groups: Table<{ units: Uint16ArrayConstructor }>;
  /** What this thread has read of `groups`, by row. */
  private readonly parsedGroups: ({ version: number; groups: readonly string[] } | undefined)[] = [];

  /** How many players have groups. With none, a creature that is hostile only to groups looks for no player. */
  readonly grouped: Table<{ count: Int32ArrayConstructor }>;

  constructor(memory: Memory, maxPlayers: number) {
    this.table = memory.table('players', PLAYER_TABLE, maxPlayers);
    this.keys = memory.table('playerKeys', { units: Uint16Array }, maxPlayers * 2048);
    this.groups = memory.table('playerGroups', { units: Uint16Array }, Infinity);
    this.turns = memory.table('playerTurns', { hasTurned: Uint8Array }, maxPlayers + 1);
    this.grouped = memory.table('groupedPlayers', { count: Int32Array }, 1);
    this.grid = new Grid(memory, 'playerGrid', this.table, maxPlayers);
  }

  keyOf(row: number): string {
    const at = this.table.keyAt[row];
    return String.fromCharCode(...this.keys.units.subarray(at, at + this.table.keyLength[row]));
  }

  groupsOf(row: number): readonly string[] {
    const { groupsAt, groupsLength, groupsVersion } = this.table;
    if (groupsVersion[row] === 0) return NO_GROUPS;
    if (this.parsedGroups[row]?.version !== groupsVersion[row]) {
      let json = '';
      for (let i = 0; i < groupsLength[row]; i++) json += String.fromCharCode(this.groups.units[groupsAt[row] + i]);
      this.parsedGroups[row] = { version: groupsVersion[row], groups: JSON.parse(json) as string[] };
    }
    return this.parsedGroups[row]!.groups;
  }

  distanceSquared(row: number, at: Located): number {
    const { x, y, z } = this.table;
    const dx = x[row] - at.x;
    const dy = y[row] - at.y;
    const dz = z[row] - at.z;
    return dx * dx + dy * dy + dz * dz;
  }

  anyWithin(at: Located, radius: number): boolean {
    const count = this.grid.collect(Math.floor(at.x), Math.floor(at.z), Math.ceil(radius));
    for (let i = 0; i < count; i++) if (this.distanceSquared(this.grid.found[i], at) <= radius * radius) return true;
    return false;
  }

  /** The row of the nearest living player within `radius` against whom fewer than `cap` creatures count, or -1. */
  nearest(at: Located, radius: number, cap = Infinity): number {
    const { rank, capCount } = this.table;
    let best = -1;
    let bestDistance = radius * radius;
    const count = this.grid.collect(Math.floor(at.x), Math.floor(at.z), Math.ceil(radius));
    for (let i = 0; i < count; i++) {
      const row = this.grid.found[i];
      const distance = this.distanceSquared(row, at);
      if (capCount[row] >= cap || distance > bestDistance) continue;
      if (distance === bestDistance && best >= 0 && rank[best] < rank[row]) continue;
      best = row;
      bestDistance = distance;
    }
    return best;
  }

  /** How far off the nearest living player within `radius` is; Infinity if there is none. */
  nearestDistance(at: Located, radius: number): number {
    const row = this.nearest(at, radius);
    return row < 0 ? Infinity : Math.sqrt(this.distanceSquared(row, at));
  }
}
