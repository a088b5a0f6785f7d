/** What a running world writes: players' progress, payouts and respawn timers. */
import type { Address } from '../../content/load/store-address.ts';
import type { Changes, Outcome, StoredTimers, TimerChanges } from '../protocol.ts';
import { toKey } from '../text.ts';
import { writePayouts } from './payouts.ts';
import { changePlayers } from './progress.ts';
import { type Database, inChunks, type Tables, upsert, wallClockMs } from './tables.ts';

export type Holder = Pick<Tables['worlds'], 'holder' | 'machine' | 'pid'>;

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

/** Call it in a transaction. */
export async function write(
  db: Database,
  kind: Address['kind'],
  name: string,
  changes: Changes,
  holder: Holder,
): Promise<Outcome> {
  const world = toKey(name);
  const { run, number } = changes.version;
  const { numUpdatedRows } = await db
    .updateTable('worlds')
    .set({ written_by: run, writes: number, ...holder })
    .where('world', '=', world)
    .where('run', '=', run)
    .where('writes', '<', number)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) {
    const row = await db.selectFrom('worlds').select('run').where('world', '=', world).executeTakeFirst();
    // It was written before, and what came of it then is not known.
    return row?.run === run ? 'deferred' : 'replaced';
  }
  const isDeferred = await changePlayers(db, kind, changes);
  await writePayouts(db, world, changes);
  if (changes.timers) await writeTimers(db, name, changes.timers);
  return isDeferred ? 'deferred' : 'written';
}

/** In the transaction that is open, if one is. */
export function transact<Result>(db: Database, action: (transaction: Database) => Promise<Result>): Promise<Result> {
  return db.isTransaction ? action(db) : db.transaction().execute(action);
}

async function writeTimers(db: Database, name: string, { clockMs, dueMs, isWhole }: TimerChanges): Promise<void> {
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
