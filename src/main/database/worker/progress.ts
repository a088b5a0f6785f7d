/** Players' rows. A change to a row that someone has locked waits in `player_changes`, so nobody waits for the lock. */
import { sql } from 'kysely';
import { byCodeUnit } from '../../../shared/base/order.ts';
import type { Address } from '../../content/load/store-address.ts';
import { append, applyChanges, type Change, type Levels, type PlayerProgress } from '../changes.ts';
import type { Changes } from '../protocol.ts';
import { toKey } from '../text.ts';
import { unlessLocked } from './locks.ts';
import { type Database, inChunks, type Tables, upsert, wallClockMs } from './tables.ts';

type Kind = Address['kind'];

interface Pending {
  levels: Levels;
  changes: readonly Change[];
}

/** In the order asked, with null for a player who has no row. */
export async function readPlayers(db: Database, kind: Kind, players: string[]): Promise<(PlayerProgress | null)[]> {
  const keys = players.map(toKey);
  const found = await readRows(db, keys);
  // After the rows, so that a change which is applied in between is not counted twice.
  for (const chunk of kind === 'postgres' ? inChunks(keys) : []) {
    const waiting = await db.selectFrom('player_changes').selectAll().where('player', 'in', chunk).execute();
    for (const [key, { changes, levels }] of byPlayer(waiting))
      found.set(key, applyChanges(found.get(key) ?? null, changes, levels)!);
  }
  return keys.map((key) => found.get(key) ?? null);
}

/** It applies any world's waiting changes too. True if some still wait. */
export async function changePlayers(
  db: Database,
  kind: Kind,
  { players, levels }: Pick<Changes, 'players' | 'levels'>,
): Promise<boolean> {
  const work = byPlayer(kind === 'postgres' ? await takeWaiting(db) : []);
  for (const [player, changes] of players) add(work, toKey(player), { levels, changes });
  const keys = [...work.keys()].sort(byCodeUnit);
  // On SQLite, beginning has locked everything.
  const rows = kind === 'postgres' ? await lockRows(db, keys) : await readRows(db, keys);
  const written: Tables['player_progress'][] = [];
  const waiting: Tables['player_changes'][] = [];
  for (const player of keys) {
    const pending = work.get(player)!;
    if (kind === 'postgres' && !rows.has(player))
      waiting.push({ player, written_at_ms: wallClockMs(), changes: JSON.stringify(pending) });
    else written.push({ player, ...applyChanges(rows.get(player) ?? null, pending.changes, pending.levels)! });
  }
  await upsert(db, 'player_progress', ['player'], written);
  for (const chunk of inChunks(waiting)) await db.insertInto('player_changes').values(chunk).execute();
  return waiting.length > 0;
}

async function takeWaiting(db: Database): Promise<Tables['player_changes'][]> {
  const free = sql`select ctid from player_changes for update skip locked`;
  const query = sql<Tables['player_changes']>`delete from player_changes where ctid in (${free}) returning *`;
  return (await query.execute(db)).rows;
}

/** Leaves out the rows that someone else has locked. A missing row is made, so as to lock it, and given as null. */
async function lockRows(db: Database, keys: string[]): Promise<Map<string, PlayerProgress | null>> {
  const rows = new Map<string, PlayerProgress | null>(await readRows(db, keys, true));
  const others = keys.filter((key) => !rows.has(key));
  const locked = await readRows(db, others);
  for (const chunk of inChunks(others.filter((key) => !locked.has(key)))) {
    for (const player of await makeRows(db, chunk)) rows.set(player, null);
  }
  return rows;
}

/** Gives the keys that it made. Another's uncommitted insert can be neither seen nor skipped, so it is found by halves. */
async function makeRows(db: Database, keys: string[]): Promise<string[]> {
  const insert = db.insertInto('player_progress').values(keys.map((player) => ({ player, level: 1, experience: 0 })));
  const query = insert.onConflict((conflict) => conflict.doNothing()).returning('player');
  const made = await unlessLocked(db, () => query.execute());
  if (made || keys.length === 1) return made?.map(({ player }) => player) ?? [];
  const half = keys.length >> 1;
  return [...(await makeRows(db, keys.slice(0, half))), ...(await makeRows(db, keys.slice(half)))];
}

async function readRows(db: Database, keys: string[], locks = false): Promise<Map<string, PlayerProgress>> {
  const found = new Map<string, PlayerProgress>();
  for (const chunk of inChunks(keys)) {
    const query = db
      .selectFrom('player_progress')
      .select(['player', 'level', 'experience'])
      .where('player', 'in', chunk);
    for (const { player, level, experience } of await (locks ? query.forUpdate().skipLocked() : query).execute()) {
      // SQLite lets a fraction into any column.
      found.set(player, { level: Math.floor(Number(level)), experience: Math.floor(Number(experience)) });
    }
  }
  return found;
}

function byPlayer(waiting: Tables['player_changes'][]): Map<string, Pending> {
  const work = new Map<string, Pending>();
  for (const { player, changes } of waiting.sort((a, b) => Number(a.written_at_ms) - Number(b.written_at_ms)))
    add(work, player, JSON.parse(changes) as Pending);
  return work;
}

function add(work: Map<string, Pending>, key: string, { levels, changes }: Pending): void {
  work.set(key, { levels, changes: changes.reduce<readonly Change[]>(append, work.get(key)?.changes ?? []) });
}
