/**
 * Zones, and the players who move between them. Two fences make a stale writer harmless, whatever it believes:
 * only the room that holds a zone writes for it, and only of players whom it has had since their last move.
 */
import { LIMITS } from '../../../shared/base/limits.ts';
import type { Address } from '../../content/load/store-address.ts';
import type { Position } from '../../content/schema/fields.ts';
import { applyChange, type Change, experienceBetween, type Levels, NEWCOMER } from '../changes.ts';
import type { Changes, ForeignPlayers, ZoneChanges, ZonePlayer } from '../protocol.ts';
import { toKey } from '../text.ts';
import { changePlayers, readPlayers } from './progress.ts';
import { type Holder, transact, write } from './state.ts';
import { type Database, inChunks, type Tables, upsert, wallClockMs } from './tables.ts';

type Kind = Address['kind'];
type PlaceRow = Tables['player_places'];

export interface JoinTarget {
  room: string;
  /** Every zone that there is. The first takes new players, and those whose zone is gone. */
  zones: string[];
}

/** The room that last took the zone and has not given it up. It may be dead. */
export async function readHolder(db: Database, zone: string): Promise<string | null> {
  return (await db.selectFrom('zones').select('room').where('zone', '=', zone).executeTakeFirst())?.room ?? null;
}

/** It rises about once a second while the zone runs. */
export async function countWrites(db: Database, zone: string): Promise<number> {
  const row = await db.selectFrom('worlds').select('writes').where('world', '=', toKey(zone)).executeTakeFirst();
  return Number(row?.writes ?? 0);
}

/** False if the holder is no longer `from`. It waits for any write of the old holder that has begun. */
export async function takeZone(db: Database, zone: string, room: string, from: string | null): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await db
    .insertInto('zones')
    .values({ zone, room })
    .onConflict((conflict) =>
      conflict
        .column('zone')
        .doUpdateSet({ room })
        .where('zones.room', from === null ? 'is' : '=', from),
    )
    .executeTakeFirst();
  if (numInsertedOrUpdatedRows !== 1n) return false;
  // Colyseus has found the old room dead, so its world need not be asked.
  if (from !== null) await freeName(db, zone);
  return true;
}

async function freeName(db: Database, zone: string): Promise<void> {
  await db.updateTable('worlds').set({ holder: null }).where('world', '=', toKey(zone)).execute();
}

export async function readSnapshot(db: Database, zone: string): Promise<Uint8Array | undefined> {
  const row = await db.selectFrom('zone_snapshots').select('snapshot').where('zone', '=', zone).executeTakeFirst();
  return row && new Uint8Array(row.snapshot);
}

/** The player, who may enter only if `zone` is this one. Null if the room no longer holds it. */
export function admit(
  db: Database,
  kind: Kind,
  zone: string,
  target: JoinTarget,
  key: string,
): Promise<ZonePlayer | null> {
  return transact(db, async (transaction) => {
    if (!(await holds(transaction, kind, zone, target.room))) return null;
    const player = toKey(key);
    let place = (await readPlaces(transaction, kind, [player])).get(player);
    if (!place || !target.zones.includes(place.zone)) {
      const moves = place ? Number(place.moves) + 1 : 0;
      const pets = place?.pets ?? null;
      place = { player, zone: target.zones[0], moves, x: null, y: null, z: null, health: null, pets, ...NEWCOMER };
    }
    const progress = (await readPlayers(transaction, kind, [key]))[0] ?? NEWCOMER;
    if (place.zone === zone) await upsert(transaction, 'player_places', ['player'], [{ ...place, ...progress }]);
    const at = [place.x, place.y, place.z];
    // People may edit these rows by hand.
    const isPlace = at.every((value) => typeof value === 'number' && Math.abs(value) <= LIMITS.coordinate);
    const health = place.health === null ? NaN : Math.floor(Number(place.health));
    return {
      ...progress,
      zone: place.zone,
      moves: Number(place.moves),
      at: isPlace ? (at as Position) : null,
      health: health >= 0 ? health : null,
      pets: place.pets,
    };
  });
}

/** One transaction, so a player's progress changes hands with the player or not at all. */
export function writeZone(
  db: Database,
  kind: Kind,
  zone: string,
  { room, players, snapshot, isLast }: ZoneChanges,
  world: { changes: Changes; holder: Holder } | null,
): Promise<ForeignPlayers> {
  return transact(db, async (transaction) => {
    if (!(await holds(transaction, kind, zone, room))) return null;
    const places = await readPlaces(transaction, kind, Array.from(players.keys(), toKey));
    const own = new Map<string, ZonePlayer>();
    for (const [key, saved] of players) {
      const place = places.get(toKey(key));
      if (place?.zone === zone && Number(place.moves) === saved.moves) own.set(key, saved);
    }
    const levels = world?.changes.levels ?? [];
    const progress = new Map<string, Change[]>();
    for (const [key, saved] of own) progress.set(key, [changeOf(places.get(toKey(key))!, saved, levels)]);
    if (!world) await changePlayers(transaction, kind, { players: progress, levels });
    else {
      const outcome = await write(transaction, kind, zone, { ...world.changes, players: progress }, world.holder);
      if (outcome === 'replaced') return null;
    }
    const rows = Array.from(own, ([key, { zone: next, moves, at, health, pets, level, experience }]) => {
      const [x, y, z] = at ?? [null, null, null];
      return {
        player: toKey(key),
        zone: next,
        moves: next === zone ? moves : moves + 1,
        x,
        y,
        z,
        health,
        pets,
        level,
        experience,
      };
    });
    await upsert(transaction, 'player_places', ['player'], rows);
    if (snapshot) {
      const bytes = Buffer.from(snapshot.buffer, snapshot.byteOffset, snapshot.byteLength);
      await upsert(transaction, 'zone_snapshots', ['zone'], [{ zone, snapshot: bytes, written_at_ms: wallClockMs() }]);
    }
    if (isLast) await transaction.updateTable('zones').set({ room: null }).where('zone', '=', zone).execute();
    if (isLast && world) await freeName(transaction, zone);
    return [...players.keys()].filter((key) => !own.has(key));
  });
}

/** A gain where it can be one, so as to keep what a world that is no zone has added to the row. */
function changeOf(place: PlaceRow, { level, experience }: ZonePlayer, levels: Levels): Change {
  const total = { level, experience };
  if (place.level === null) return total;
  const before = { level: Number(place.level), experience: Number(place.experience) };
  const gain = experienceBetween(before, total, levels);
  const reached = gain < 0 ? null : applyChange(before, { gain, total }, levels);
  return reached?.level === level && reached.experience === experience ? { gain, total } : total;
}

/** The answer stands until the transaction ends. On SQLite, beginning has locked everything. */
async function holds(db: Database, kind: Kind, zone: string, room: string): Promise<boolean> {
  const query = db.selectFrom('zones').select('room').where('zone', '=', zone);
  return (await (kind === 'postgres' ? query.forUpdate() : query).executeTakeFirst())?.room === room;
}

/** Locks them too, and in one order. */
async function readPlaces(db: Database, kind: Kind, players: string[]): Promise<Map<string, PlaceRow>> {
  const places = new Map<string, PlaceRow>();
  for (const chunk of inChunks(players.toSorted())) {
    const query = db.selectFrom('player_places').selectAll().where('player', 'in', chunk).orderBy('player');
    for (const row of await (kind === 'postgres' ? query.forUpdate() : query).execute()) places.set(row.player, row);
  }
  return places;
}
