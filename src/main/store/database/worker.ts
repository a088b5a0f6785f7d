/** The thread that all worlds' databases share. It keeps nothing but connections, so that losing it loses nothing. */
import { type MessagePort, workerData } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import type { Address } from '../address.ts';
import { type Changes, NO_CONTENT, type StoredContent, type TimerChanges, type ZoneChanges } from '../protocol.ts';
import { BRIEF_MS, Client } from './client.ts';
import { readContent, readTemplates, writeContent } from './content.ts';
import { stopSqlite } from './sqlite.ts';
import { readPlayers, readTimers, write } from './state.ts';
import { admit, type Door, readHolder, readSnapshot, takeZone, writeZone } from './zones.ts';

/** What one world may ask of its database. */
// oxlint-disable-next-line typescript/explicit-function-return-type
function callsFor(address: Address, world: string) {
  const client = new Client(address);
  const use = client.use.bind(client);
  const together = client.write.bind(client);
  return {
    /** So that content with errors leaves no new database behind. */
    peekContent: async () => (await client.peek((db) => readContent(db, world))) ?? NO_CONTENT,
    readTemplates: () => use(readTemplates),
    readTimers: () => use((db) => readTimers(db, world)),
    readPlayers: (players: string[]) => use((db) => readPlayers(db, players), BRIEF_MS),
    writeContent: (content: StoredContent) => use((db) => writeContent(db, world, content)),
    write: (changes: Changes) => together((db) => write(db, address.kind, world, changes)),
    readHolder: () => use((db) => readHolder(db, world)),
    takeZone: (room: string, from: string | null) => use((db) => takeZone(db, world, room, from)),
    readSnapshot: () => use((db) => readSnapshot(db, world)),
    admit: (door: Door, player: string) => use((db) => admit(db, address.kind, world, door, player)),
    writeZone: (changes: ZoneChanges, timers: TimerChanges | null) =>
      together((db) => writeZone(db, address.kind, world, changes, timers)),
    dropSilent: async (ms: number) => client.dropSilent(ms),
    close: () => client.close(),
  };
}

const control = {
  /** Answers one world's calls on a port of its own. */
  serve: async (address: Address, world: string, port: MessagePort) =>
    expose(callsFor(address, world), port as unknown as Endpoint),
  stop: stopSqlite,
};

export type Calls = ReturnType<typeof callsFor>;
export type Control = typeof control;

expose(control, workerData as Endpoint);
