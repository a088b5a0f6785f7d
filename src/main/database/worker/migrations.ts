/** The format's history. A step that has been released never changes: add another. */
import { sql } from 'kysely';
import type { Address } from '../../content/load/store-address.ts';
import type { Database } from './tables.ts';

/** Each is SQL that both databases read alike. */
export const MIGRATIONS: string[][] = [
  [
    `create table creature_templates (
      name text not null primary key,
      experience BIGINT NOT NULL default 20,
      respawn_timer_ms BIGINT NOT NULL default 180000,
      remove_timer_ms BIGINT NOT NULL default 120000,
      health bigint not null default 100,
      speed_walk double precision not null default 2,
      speed_run double precision not null default 5,
      speed_swim double precision not null default 1.5,
      roam_radius double precision not null default 8,
      height double precision not null default 2,
      step_height double precision not null default 1,
      drop_height double precision not null default 3,
      script text not null default 'idle',
      detection_range double precision,
      max_chase_distance double precision not null default 40,
      attack_range double precision not null default 1.5,
      attack_damage bigint not null default 10,
      attack_interval_ms bigint not null default 2250,
      spell_ids text not null default '[]',
      when_hit text not null default 'fight',
      flee_below double precision not null default 0,
      help_range double precision not null default 0,
      radius double precision not null default 0,
      group_names text not null default '[]',
      hostile_to text not null default '[]',
      attacks_players boolean not null default true,
      loot text not null default '[]',
      data text
    )`,
    `create table level_thresholds (
      level integer not null unique,
      experience bigint not null
    )`,
    `create table spawn_points (
      world text not null default 'default',
      name text not null,
      template text not null,
      x double precision,
      y double precision,
      z double precision,
      min_x double precision,
      min_z double precision,
      max_x double precision,
      max_z double precision,
      count bigint not null default 1,
      radius double precision not null default 0,
      waypoints text,
      primary key (world, name)
    )`,
    `create table player_progress (
      player text not null primary key,
      level bigint not null default 1 check (level between 1 and 9007199254740991),
      experience bigint not null default 0 check (experience between 0 and 9007199254740991)
    )`,
    `create table world_clocks (
      world text not null primary key,
      clock_ms double precision not null,
      written_at_ms bigint not null
    )`,
    `create table respawn_timers (
      world text not null,
      source text not null,
      due_ms text not null,
      last_due_ms double precision not null,
      primary key (world, source)
    )`,
    `create index respawn_timers_by_due on respawn_timers (world, last_due_ms)`,
    `create table zones (
      zone text not null primary key,
      room text
    )`,
    `create table zone_snapshots (
      zone text not null primary key,
      snapshot bytea not null,
      written_at_ms bigint not null
    )`,
    `create table player_places (
      player text not null primary key,
      zone text not null,
      moves bigint not null default 0,
      x double precision,
      y double precision,
      z double precision,
      health bigint
    )`,
  ],
  [
    `create table worlds (
      world text not null primary key,
      history text not null,
      run text not null,
      written_by text not null,
      writes bigint not null,
      oldest_checked bigint not null,
      holder text,
      machine text not null,
      pid integer not null,
      asked integer not null,
      answered integer not null
    )`,
    `create index worlds_by_holder on worlds (holder)`,
    `create table payouts (
      world text not null,
      page text not null,
      bits text not null,
      last_write bigint not null,
      primary key (world, page)
    )`,
    `create table player_changes (
      player text not null,
      written_at_ms bigint not null,
      changes text not null
    )`,
    `alter table player_places add column pets text`,
    `alter table player_places add column level bigint`,
    `alter table player_places add column experience bigint`,
    `alter table creature_templates add column friendly_to text not null default '[]'`,
    `alter table creature_templates add column evades boolean`,
    `alter table creature_templates add column regen_per_second double precision`,
    `alter table creature_templates add column attack_applies text not null default '[]'`,
    `alter table creature_templates add column immune_to text not null default '[]'`,
    `alter table creature_templates add column keep_distance double precision not null default 0`,
    `alter table creature_templates add column stats text not null default '{}'`,
    `alter table creature_templates add column moves text not null default '["walk","swim"]'`,
    `alter table creature_templates add column fly_height text`,
    `alter table creature_templates add column width double precision not null default 1`,
    `alter table creature_templates add column avoids text not null default '["Lava"]'`,
    `alter table spawn_points add column encounter text`,
    `alter table spawn_points add column spawn_pool text`,
    `alter table spawn_points add column overrides text`,
  ],
];

export const FORMAT_VERSION = MIGRATIONS.length;
/** "teem", as the key of an advisory lock. */
const LOCK = 0x74_65_65_6d;

/** 0 for a database that Teeming has not used. It throws for a format newer than this one, and writes nothing. */
export async function readVersion(db: Database, kind: Address['kind']): Promise<number> {
  const find =
    kind === 'sqlite'
      ? sql`select 1 from sqlite_master where name = 'teeming_format'`
      : sql`select 1 from pg_tables where tablename = 'teeming_format' and schemaname = any (current_schemas(false))`;
  if ((await find.execute(db)).rows.length === 0) return 0;
  const { version } = await db.selectFrom('teeming_format').select('version').executeTakeFirstOrThrow();
  if (version <= FORMAT_VERSION) return version;
  throw new Error(
    `its format (${version}) is newer than this version of Teeming knows (${FORMAT_VERSION}). Upgrade Teeming.`,
  );
}

/**
 * All steps are one transaction, under a lock, so neither a crash nor a second process sees half of one.
 * Kysely's own migrator uses no transaction on SQLite, and writes before it has looked at the version.
 */
export function migrate(db: Database, kind: Address['kind']): Promise<void> {
  return db.transaction().execute(async (transaction) => {
    // On SQLite, beginning has taken the lock.
    if (kind === 'postgres') await sql`select pg_advisory_xact_lock(${LOCK})`.execute(transaction);
    const version = await readVersion(transaction, kind);
    if (version === 0) {
      await sql`create table teeming_format (version integer not null)`.execute(transaction);
      await transaction.insertInto('teeming_format').values({ version }).execute();
    }
    for (const statement of MIGRATIONS.slice(version).flat()) await sql.raw(statement).execute(transaction);
    await transaction.updateTable('teeming_format').set({ version: FORMAT_VERSION }).execute();
  });
}
