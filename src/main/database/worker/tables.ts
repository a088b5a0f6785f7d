import { type Kysely, sql } from 'kysely';

export type Row = Record<string, unknown>;

/** PostgreSQL gives a BIGINT as a string. */
type BigInteger = number | string;

export interface Tables {
  teeming_format: { version: number };
  creature_templates: Row;
  spawn_points: Row;
  level_thresholds: { level: number; experience: BigInteger };
  player_progress: { player: string; level: BigInteger; experience: BigInteger };
  player_changes: { player: string; written_at_ms: BigInteger; changes: string };
  worlds: {
    world: string;
    /** The first run under this name, the one that may write, and the one that last did. */
    history: string;
    run: string;
    written_by: string;
    writes: BigInteger;
    oldest_checked: BigInteger;
    /** The thread that answers for the run. Null once the run has ended. */
    holder: string | null;
    machine: string;
    pid: number;
    asked: number;
    answered: number;
  };
  payouts: { world: string; page: string; bits: string; last_write: BigInteger };
  world_clocks: { world: string; clock_ms: number; written_at_ms: BigInteger };
  respawn_timers: { world: string; source: string; due_ms: string; last_due_ms: number };
  zones: { zone: string; room: string | null };
  zone_snapshots: { zone: string; snapshot: Uint8Array; written_at_ms: BigInteger };
  player_places: {
    player: string;
    zone: string;
    moves: BigInteger;
    x: number | null;
    y: number | null;
    z: number | null;
    health: BigInteger | null;
    pets: string | null;
    /** What the zone last read or wrote, so that its next write can tell what it has added. */
    level: BigInteger | null;
    experience: BigInteger | null;
  };
}

export type Database = Kysely<Tables>;

export const wallClockMs = (): number => Math.round(performance.timeOrigin + performance.now());

/** Few enough rows that one statement stays within what either database will bind. */
const CHUNK_ROWS = 500;

export function* inChunks<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let i = 0; i < items.length; i += CHUNK_ROWS) yield items.slice(i, i + CHUNK_ROWS);
}

/** Inserts rows that have the same columns, each in place of any with the same key. */
export async function upsert<Name extends keyof Tables>(
  db: Database,
  table: Name,
  key: (keyof Tables[Name] & string)[],
  rows: Tables[Name][],
): Promise<void> {
  const loose = db as unknown as Kysely<Record<string, Row>>;
  for (const chunk of inChunks<Row>(rows)) {
    const others = Object.keys(chunk[0]).filter((column) => !(key as string[]).includes(column));
    const fresh = Object.fromEntries(others.map((column) => [column, sql.ref(`excluded.${column}`)]));
    await loose
      .insertInto(table as string)
      .values(chunk)
      .onConflict((conflict) => conflict.columns(key as string[]).doUpdateSet(fresh))
      .execute();
  }
}
