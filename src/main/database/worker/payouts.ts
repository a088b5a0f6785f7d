/** Pages of bits, one for each saved creature or input that has paid since. */
import { type Changes, PAGE_BITS } from '../protocol.ts';
import { toKey } from '../text.ts';
import { type Database, inChunks, upsert } from './tables.ts';

/** For each world: about a megabyte, and four million creatures. */
const MAX_PAGES = 4096;

export async function readPayouts(db: Database, name: string): Promise<Map<string, Uint8Array>> {
  const rows = await db.selectFrom('payouts').select(['page', 'bits']).where('world', '=', toKey(name)).execute();
  return new Map(rows.map(({ page, bits }) => [page, new Uint8Array(Buffer.from(bits, 'base64'))]));
}

export async function writePayouts(db: Database, world: string, changes: Changes): Promise<void> {
  const { payouts, version } = changes;
  const stored = new Map<string, string>();
  for (const chunk of inChunks([...payouts.keys()])) {
    const query = db.selectFrom('payouts').select(['page', 'bits']).where('world', '=', world);
    for (const { page, bits } of await query.where('page', 'in', chunk).execute()) stored.set(page, bits);
  }
  const rows = Array.from(payouts, ([page, list]) => {
    const bits = Buffer.alloc(PAGE_BITS / 8, stored.get(page) ?? 0, 'base64');
    for (const bit of list) bits[bit >> 3] |= 1 << (bit & 7);
    return { world, page, bits: bits.toString('base64'), last_write: version.number };
  });
  await upsert(db, 'payouts', ['world', 'page'], rows);
  if (stored.size < payouts.size) await dropOldest(db, world, changes.oldestNeeded);
}

/** A snapshot from before a dropped page's last write can no longer be checked. */
async function dropOldest(db: Database, world: string, oldestNeeded: number): Promise<void> {
  const newestFirst = db
    .selectFrom('payouts')
    .select('last_write')
    .where('world', '=', world)
    .orderBy('last_write', 'desc');
  const excess = await newestFirst.limit(1).offset(MAX_PAGES).executeTakeFirst();
  if (!excess) return;
  const through = Math.min(Number(excess.last_write), oldestNeeded);
  await db.deleteFrom('payouts').where('world', '=', world).where('last_write', '<=', through).execute();
  const row = db.updateTable('worlds').where('world', '=', world).where('oldest_checked', '<', through);
  await row.set({ oldest_checked: through }).execute();
}
