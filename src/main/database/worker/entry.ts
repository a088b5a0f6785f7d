/** The thread that all worlds' databases share. It keeps nothing but connections, so that losing it loses nothing. */
import { type MessagePort, workerData } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import type { Address } from '../../content/load/store-address.ts';
import { type Changes, NO_CONTENT, type StoredContent, type ZoneChanges } from '../protocol.ts';
import { BRIEF_MS, Client, PATIENT_MS } from './client.ts';
import { readContent, readTemplates, writeContent } from './content.ts';
import { Holding } from './ownership.ts';
import { readPayouts } from './payouts.ts';
import { readPlayers } from './progress.ts';
import { stopSqlite } from './sqlite.ts';
import { readTimers, write } from './state.ts';
import { admit, countWrites, type JoinTarget, readHolder, readSnapshot, takeZone, writeZone } from './zones.ts';

/** What one world may ask of its database. */
// oxlint-disable-next-line typescript/explicit-function-return-type
function callsFor(address: Address, world: string) {
  const client = new Client(address, world);
  const use = client.use.bind(client);
  const together = client.write.bind(client);
  const holding = new Holding(address, world, use, (action) => together(action, PATIENT_MS));
  return {
    /** So that content with errors leaves no new database behind. */
    peekContent: async () => (await client.peek((db) => readContent(db, world))) ?? NO_CONTENT,
    readTemplates: () => use(readTemplates),
    claim: (run: string) => holding.claim(run),
    release: (run: string, wasSaved: boolean) => holding.release(run, wasSaved),
    readPayouts: () => use((db) => readPayouts(db, world)),
    readTimers: () => use((db) => readTimers(db, world)),
    readPlayers: (players: string[]) => use((db) => readPlayers(db, address.kind, players), BRIEF_MS),
    writeContent: (content: StoredContent) => use((db) => writeContent(db, world, content)),
    write: (changes: Changes) =>
      together((db) => write(db, address.kind, world, changes, holding.enter(changes.version.run))),
    readHolder: () => use((db) => readHolder(db, world)),
    countWrites: () => use((db) => countWrites(db, world)),
    takeZone: (room: string, from: string | null) => use((db) => takeZone(db, world, room, from)),
    readSnapshot: () => use((db) => readSnapshot(db, world)),
    admit: (target: JoinTarget, player: string) => use((db) => admit(db, address.kind, world, target, player)),
    writeZone: (zone: ZoneChanges, changes: Changes | null) =>
      together((db) =>
        writeZone(db, address.kind, world, zone, changes && { changes, holder: holding.enter(changes.version.run) }),
      ),
    dropSilent: async (ms: number) => client.dropSilent(ms),
    close: () => {
      holding.leave();
      return client.close();
    },
  };
}

const control = {
  /** Answers one world's calls on a port of its own. */
  serve: async (address: Address, world: string, port: MessagePort) =>
    expose(callsFor(address, world), port as unknown as Endpoint),
  stop: stopSqlite,
};

export type Calls = ReturnType<typeof callsFor>;
export type ThreadControl = typeof control;

expose(control, workerData as Endpoint);
