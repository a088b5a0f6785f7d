/** The database's own thread. It keeps nothing but a connection, so that losing it loses nothing. */
import { type MessagePort, workerData } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { sql } from 'kysely';
import type { Address } from '../address.ts';
import { type Changes, NO_CONTENT, type StoredContent, type TimerChanges, type ZoneChanges } from '../protocol.ts';
import { openDatabase, peek } from './connect.ts';
import { readContent, readTemplates, writeContent } from './content.ts';
import { readPlayers, readTimers, write } from './state.ts';
import type { Database } from './tables.ts';
import { admit, type Door, readHolder, readSnapshot, takeZone, writeZone } from './zones.ts';

const { address, world, port } = workerData as { address: Address; world: string; port: MessagePort };
let connection: Database | null = null;
let queue: Promise<unknown> = Promise.resolve();

/** One call at a time. After a failure the next starts on a new connection, whatever state the old was left in. */
function use<Result>(action: (db: Database) => Promise<Result>): Promise<Result> {
  const result = queue.then(async () => action((connection ??= await openDatabase(address))));
  queue = result.catch(() => {
    if (address.kind === 'sqlite') return;
    connection?.destroy().catch(() => {});
    connection = null;
  });
  return result.catch(rethrowPlain);
}

/** Comlink copies only an error's message, and one for several addresses of a host has none. */
function rethrowPlain(error: Error): never {
  const [cause] = error instanceof AggregateError ? (error.errors as Error[]) : [error];
  throw new Error(cause.message);
}

const calls = {
  /** So that content with errors leaves no new database behind. */
  peekContent: async () => (await peek(address, (db) => readContent(db, world)).catch(rethrowPlain)) ?? NO_CONTENT,
  readTemplates: () => use(readTemplates),
  readTimers: () => use((db) => readTimers(db, world)),
  readPlayers: (players: string[]) => use((db) => readPlayers(db, players)),
  writeContent: (content: StoredContent) => use((db) => writeContent(db, world, content)),
  write: (changes: Changes) => use((db) => write(db, address.kind, world, changes)),
  readHolder: () => use((db) => readHolder(db, world)),
  takeZone: (room: string, from: string | null) => use((db) => takeZone(db, world, room, from)),
  readSnapshot: () => use((db) => readSnapshot(db, world)),
  admit: (door: Door, player: string) => use((db) => admit(db, address.kind, world, door, player)),
  writeZone: (changes: ZoneChanges, timers: TimerChanges | null) =>
    use((db) => writeZone(db, address.kind, world, changes, timers)),
  async close(): Promise<void> {
    await queue;
    // So that the one file holds everything, even if another program has it open.
    if (connection && address.kind === 'sqlite') await sql`pragma wal_checkpoint(passive)`.execute(connection);
    await connection?.destroy();
  },
};

export type Calls = typeof calls;

expose(calls, port as unknown as Endpoint);
