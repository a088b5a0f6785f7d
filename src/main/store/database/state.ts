/** What a running world writes: players' progress and respawn timers. */
import { byCodeUnit } from '../../../shared/order.ts';
import type { Address } from '../address.ts';
import type { Changes, Progress, StoredTimers, TimerChanges } from '../protocol.ts';
import { toKey } from '../text.ts';
import { type Database, inChunks, upsert } from './tables.ts';

export const wallClockMs = (): number => Math.round(performance.timeOrigin + performance.now());

/** In the order asked, with null for a player who has no row. */
export async function readPlayers(db: Database, players: string[]): Promise<(Progress | null)[]> {
  const keys = players.map(toKey);
  const found = new Map<string, Progress>();
  for (const chunk of inChunks(keys)) {
    const query = db.selectFrom('player_progress').select(['player', 'level', 'experience']);
    for (const { player, level, experience } of await query.where('player', 'in', chunk).execute()) {
      // SQLite lets a fraction into any column.
      found.set(player, { level: Math.floor(Number(level)), experience: Math.floor(Number(experience)) });
    }
  }
  return keys.map((key) => found.get(key) ?? null);
}

export async function readTimers(db: Database, name: string): Promise<StoredTimers & { downtimeMs: number }> {
  const world = toKey(name);
  const clock = await db.selectFrom('world_clocks').selectAll().where('world', '=', world).executeTakeFirst();
  const rows = await db.selectFrom('respawn_timers').select(['source', 'due_ms']).where('world', '=', world).execute();
  return {
    clockMs: clock?.clock_ms ?? 0,
    dueMs: new Map(rows.map(({ source, due_ms }) => [source, parseTimes(source, due_ms)])),
    downtimeMs: clock && rows.length > 0 ? Math.max(0, wallClockMs() - Number(clock.written_at_ms)) : 0,
  };
}

function parseTimes(source: string, text: string): number[] {
  try {
    const times = JSON.parse(text) as unknown[];
    if (times.every(Number.isFinite)) return times as number[];
  } catch {
    // Said below.
  }
  throw new Error(`respawn_timers: due_ms of ${JSON.stringify(source)} must be a JSON list of numbers`);
}

export function write(db: Database, kind: Address['kind'], name: string, { players, timers }: Changes): Promise<void> {
  return transact(db, kind, async (transaction) => {
    await writePlayers(transaction, players);
    if (timers) await writeTimers(transaction, name, timers);
  });
}

/** In the transaction that is open, if one is. */
export function transact<Result>(
  db: Database,
  _kind: Address['kind'],
  action: (transaction: Database) => Promise<Result>,
): Promise<Result> {
  return db.isTransaction ? action(db) : db.transaction().execute(action);
}

export function writePlayers(db: Database, players: Iterable<readonly [string, Progress]>): Promise<void> {
  const rows = Array.from(players, ([player, { level, experience }]) => ({ player: toKey(player), level, experience }));
  // In one order, so that two worlds cannot deadlock.
  rows.sort((a, b) => byCodeUnit(a.player, b.player));
  return upsert(db, 'player_progress', ['player'], rows);
}

export async function writeTimers(
  db: Database,
  name: string,
  { clockMs, dueMs, isWhole }: TimerChanges,
): Promise<void> {
  const world = toKey(name);
  await upsert(db, 'world_clocks', ['world'], [{ world, clock_ms: clockMs, written_at_ms: wallClockMs() }]);
  const remove = db.deleteFrom('respawn_timers').where('world', '=', world);
  await (isWhole ? remove : remove.where('last_due_ms', '<=', clockMs)).execute();
  const rows = [];
  const emptied = [];
  for (const [source, times] of dueMs) {
    if (times.length === 0) emptied.push(source);
    else
      rows.push({ world, source, due_ms: JSON.stringify(times), last_due_ms: times.reduce((a, b) => Math.max(a, b)) });
  }
  for (const chunk of inChunks(emptied)) await remove.where('source', 'in', chunk).execute();
  await upsert(db, 'respawn_timers', ['world', 'source'], rows);
}
