import { Grid } from '../base/grid.ts';
import { LIMITS } from '../base/limits.ts';
import type { Columns, Memory, Table } from '../base/memory.ts';

const POSITION = { x: Float64Array, y: Float64Array, z: Float64Array };

/** `rule` is an index plus one, and 0 in an empty row. */
const PLACED = { ...POSITION, rule: Int32Array };

const SPAWNER = {
  ...PLACED,
  /** Its name as a number, for addressing draws. */
  key: Float64Array,
  placedTick: Float64Array,
  /** When it may next try. */
  retryTick: Float64Array,
  living: Int32Array,
};

/** Occupied markers are indexed by how far they exclude, so that one wide rule does not widen every search. */
export const EXCLUSION_TIERS = [0, 64, 512, LIMITS.radius];

const MARKER_TABLE = {
  ...SPAWNER,
  /** When its respawn timer ends, on the timer clock. */
  dueTimerTick: Float64Array,
  active: Uint8Array,
  triggered: Uint8Array,
  /** The first of `EXCLUSION_TIERS` that covers its `ExclusionRadius`. */
  tier: Uint8Array,
};

const BEACON_TABLE = {
  ...SPAWNER,
  /** 0 while a player is near. */
  vacantSinceTick: Float64Array,
  automatic: Uint8Array,
};

/** `beacon` is the row, plus one, of the beacon that it belongs to and does not hold back. */
const SUPPRESSOR_TABLE = { ...PLACED, beacon: Int32Array };

/** Patrol routes, as rings of rows. `next` is a row plus one. */
const WAYPOINT_TABLE = { ...POSITION, waitTicks: Float64Array, next: Int32Array, ordinal: Int32Array };

export interface PlacedTable<C extends Columns = typeof PLACED> {
  table: Table<C>;
  grid: Grid;
}

/** What workers know of the things that the host has placed. */
export class Sources {
  readonly markers: PlacedTable<typeof MARKER_TABLE>;
  /** The markers that have a living creature, by tier. */
  readonly occupiedMarkers: Grid[];
  readonly beacons: PlacedTable<typeof BEACON_TABLE>;
  readonly suppressors: PlacedTable<typeof SUPPRESSOR_TABLE>;
  readonly waypoints: Table<typeof WAYPOINT_TABLE>;
  /** Whether a block is in a set, at `block * sets + set`. */
  readonly blockSets: Table<{ member: Uint8ArrayConstructor }>;

  constructor(memory: Memory, maxSources: number) {
    const placed = <C extends typeof PLACED>(name: string, columns: C): PlacedTable<C> => {
      const table = memory.table(name, columns, maxSources);
      return { table, grid: new Grid(memory, `${name}.grid`, table, maxSources) };
    };
    this.markers = placed('markers', MARKER_TABLE);
    this.occupiedMarkers = EXCLUSION_TIERS.map(
      (_, tier) => new Grid(memory, `markers.occupied${tier}`, this.markers.table, maxSources),
    );
    this.beacons = placed('beacons', BEACON_TABLE);
    this.suppressors = placed('suppressors', SUPPRESSOR_TABLE);
    this.waypoints = memory.table('waypoints', WAYPOINT_TABLE, Infinity);
    this.blockSets = memory.table('blockSets', { member: Uint8Array }, 1 << 30);
  }
}
